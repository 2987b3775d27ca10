"""The default preset, from recordings to the lexicon."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from invented import LENGTHS, NEVER_SIGNED, PLAIN, SPECIAL, invent_corpus
from makers import cues_of, store_tables

from signmine.lexicon.decisions import Decision
from signmine.lexicon.entries import build_lexicon, mined_instances
from signmine.lexicon.evaluation import claim_signs, compare
from signmine.lexicon.reviews import by_word
from signmine.lexicon.settling import lessons
from signmine.mining import steps
from signmine.mining.default import describing, method
from signmine.mining.default.method import Default
from signmine.mining.method import load_model, save_model
from signmine.mining.recordings import SAMPLE_FRAMES, Recording, choose_sample
from signmine.mining.windows import Windows
from signmine.signals import FPS, SIFT_SIZE, Joints, Mouth
from signmine.text.corpus import Text
from signmine.text.plan import plan_words

WORDS = [*PLAIN, *dict.fromkeys(SPECIAL), "often", "seldom", "happy", *NEVER_SIGNED]
LAGS = [1.0, 3.0, -2.0]


def mine(model, recordings, words=WORDS, decisions=()):
    """A word may be a group, such as "buy: purchase shop"."""
    windows, cues = {r.name: model.embed(r, "en") for r in recordings}, {r.name: r.cues for r in recordings}
    listed = {word.partition(":")[0]: word.partition(":")[2].split() for word in words}
    vocabulary, mentions = plan_words(Text(cues, "en"), listed, 0, 5)
    decisions = by_word(decisions, listed, cues)
    bags = steps.make_bags(model, mentions, lessons(decisions, {name: name for name in cues}), cues, windows.get)
    matches, classifiers = steps.train_classifiers(
        model, bags, steps.find_candidates(model, bags, windows.get), windows.get
    )
    mined = mined_instances(mentions, matches, lambda name: cues[name]["text"])
    lexicon = build_lexicon(vocabulary, mined, classifiers, decisions, 5)
    return lexicon.instances, lexicon.words.set_index("word")


def plain_f1(instances, truth):
    return compare(instances, truth[truth["word"].isin(PLAIN)]).means["f1"]


def moved(recording, seconds):
    cues = recording.cues
    return replace(recording, cues=cues.assign(**{key: cues[key] + seconds for key in ("start", "end", "times")}))


def with_hands(recording, change):
    joints = recording.joints[np.arange(len(recording.joints))]
    change(joints.hands)
    return replace(recording, joints=joints)


def with_mouths(recordings, truth, telling):
    """Each word gets a mouth pattern of its own, which shows in the noise only if the mouth is `telling`."""
    rng = np.random.default_rng(0)
    patterns = {word: rng.normal(0, 12, (2, SIFT_SIZE)) for word in truth["word"].unique()}
    for recording in recordings:
        sift, mouthing = rng.normal(100, 12, (len(recording.joints), SIFT_SIZE)), np.zeros(len(recording.joints))
        for sign in truth[(truth["broadcast"] == recording.name) & telling].itertuples():
            first, stop = round(sign.start * FPS), round(sign.end * FPS)
            sift[first:stop] += np.linspace(*patterns[sign.word], stop - first)
            mouthing[first:stop] = 1
        yield replace(recording, mouth=Mouth(mouthing, mouthing, sift.clip(0, 255).astype(np.float32)))


@pytest.fixture(scope="module")
def corpus():
    return invent_corpus(LAGS)


@pytest.fixture(scope="module")
def model(corpus, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "model.npz"
    save_model(path, Default.learn(corpus[0], "en", "hands"))
    return load_model(path, Default)


@pytest.fixture(scope="module")
def lexicon(model, corpus):
    return mine(model, corpus[0])


def test_planted_signs_are_found_with_a_confidence_that_holds(model, lexicon, corpus):
    (instances, words), truth = lexicon, corpus[1]
    assert plain_f1(instances, truth) > 0.9
    assert (words.loc[PLAIN, "status"] == "found").mean() > 0.9
    assert (claim_signs(instances, truth)[instances["confidence"] >= 0.8] >= 0).mean() > 0.92
    assert not model.mismatched()


def test_words_that_are_never_signed_are_not_found(lexicon):
    assert "found" not in set(lexicon[1].loc[NEVER_SIGNED, "status"])


@pytest.mark.parametrize("word", ["often", "seldom"])
def test_frequent_and_rare_words_are_mined(lexicon, corpus, word):
    assert compare(lexicon[0], corpus[1]).words.set_index("word").loc[word, "f1"] > 0.8


@pytest.mark.parametrize("word", LENGTHS)
def test_short_and_long_signs_get_their_own_length(lexicon, corpus, word):
    """A window may keep the three frames of the way to its sign."""
    own = lexicon[0].query("word == @word")
    assert (claim_signs(own, corpus[1]) >= 0).mean() > 0.8
    assert (own["end"] - own["start"]).median() * FPS == pytest.approx(LENGTHS[word], rel=0.3, abs=3.01)


def test_a_word_signed_in_two_ways_yields_both(lexicon, corpus):
    (instances, words), truth = lexicon, corpus[1]
    own = instances.query("word == 'either'")
    claimed = claim_signs(own, truth)
    pairs = set(zip(own["variant"][claimed >= 0], truth["variant"][claimed[claimed >= 0]], strict=True))
    assert pairs in ({(1, 0), (2, 1)}, {(1, 1), (2, 0)})
    assert (words.loc[PLAIN, "variants"] == 1).mean() > 0.9
    assert (instances.groupby(["word", "variant"])["typical"].sum() == 1).all()


def test_words_that_share_a_sign_are_linked(lexicon):
    linked = lexicon[1]["linked"]
    assert linked[["buy", "purchase"]].tolist() == [["purchase"], ["buy"]]
    assert (linked[PLAIN].map(len) == 0).mean() > 0.8


def test_a_word_is_not_handed_its_neighbours_sign(lexicon):
    instances, words = lexicon
    assert words.loc["birthday", "status"] == "found"
    assert words.loc["happy", "status"] != "found"
    assert (instances.query("word == 'happy'")["confidence"] <= 0.5).all()


def test_a_phrase_is_mined(model, corpus):
    instances, _ = mine(model, corpus[0], ["happy birthday"])
    assert len(instances) > 5
    assert (claim_signs(instances.assign(word="birthday"), corpus[1]) >= 0).mean() > 0.8


def test_a_words_result_does_not_depend_on_the_other_words_asked_for(model, lexicon, corpus):
    alone = mine(model, corpus[0], ["worda"])[0]
    pd.testing.assert_frame_equal(alone, lexicon[0].query("word == 'worda'").reset_index(drop=True))


def test_a_frequent_word_is_searched_in_a_sample_and_found_in_the_rest(model, corpus, monkeypatch):
    monkeypatch.setattr(method, "SEARCHED_BAGS", 15)
    monkeypatch.setattr(method, "BAGS_AT_A_TIME", 20)
    assert compare(mine(model, corpus[0], ["often"])[0], corpus[1].query("word == 'often'")).means["f1"] > 0.8


@pytest.mark.parametrize("shift", [0, -11, 10])
def test_the_lag_follows_its_drift_and_shifted_subtitles(model, corpus, shift):
    lag = model.embed(moved(corpus[0][1], shift), "en").lag
    assert np.abs(lag - (LAGS[1] - shift + np.sin(np.arange(len(lag)) / 3))).mean() < 0.35


def test_the_lag_follows_a_jump(model, corpus):
    lag = model.embed(moved(corpus[0][0], np.repeat([0, 7], 30)), "en").lag
    assert [np.median(lag[:25]), np.median(lag[35:])] == pytest.approx([1, -6], abs=0.6)


def test_a_corpus_whose_subtitles_are_all_late_is_mined(corpus):
    recordings = [moved(recording, lag + 8) for recording, lag in zip(corpus[0], LAGS, strict=True)]
    assert plain_f1(mine(Default.learn(recordings, "en", "hands"), recordings)[0], corpus[1]) > 0.9


def test_subtitles_of_other_broadcasts_are_noticed(corpus):
    recordings = [replace(recording, cues=corpus[0][number - 1].cues) for number, recording in enumerate(corpus[0])]
    model = Default.learn(recordings, "en", "hands")
    assert model.mismatched()
    assert (mine(model, recordings)[1]["status"] == "found").mean() <= 0.05


def test_a_rerun_is_mined_but_makes_no_word_look_signed(model, corpus):
    first = corpus[0][0]
    lent = first.cues["text"].where(first.cues.index % 20 != 5, first.cues["text"] + " zebra")
    first = replace(first, cues=cues_of(*zip(first.cues["start"], first.cues["end"], lent, strict=True)))
    instances, words = mine(model, [first, *corpus[0][1:], replace(first, name="rerun")], [*PLAIN, "zebra"])
    assert words.loc["zebra", "mentions"] == 6
    assert (instances.query("word == 'zebra'")["confidence"] < 0.5).all()
    counts = instances["broadcast"].value_counts()
    assert counts["rerun"] == pytest.approx(counts["p0"], rel=0.1)


def test_no_instance_lies_where_the_hands_were_lost(model, corpus):
    lost = np.arange(20_000) % (13 * FPS) < 2 * FPS
    blanked = [with_hands(r, lambda hands: hands.__setitem__(lost[: len(hands)], np.nan)) for r in corpus[0]]
    instances, _ = mine(model, blanked)
    assert len(instances) > 300
    assert not any(lost[round(row.start * FPS) : round(row.end * FPS)].any() for row in instances.itertuples())


def test_poses_without_depth_are_mined(corpus):
    flat = [with_hands(recording, lambda hands: hands[..., 2].fill(np.nan)) for recording in corpus[0]]
    assert plain_f1(mine(Default.learn(flat, "en", "hands"), flat)[0], corpus[1]) > 0.85


def test_the_mouth_counts_for_what_it_is_worth(corpus):
    """The last programme has no subtitles, and its signs are not mouthed."""
    recordings, truth = corpus
    corpus = [*recordings[:2], replace(recordings[2], cues=cues_of())], truth.query("broadcast != 'p2'")
    telling, idle = (
        Default.learn(list(with_mouths(*corpus, own)), "en", "hands").corpus.describer for own in (True, False)
    )
    assert idle.embedding.mouth.share < 0.05 < 0.3 < telling.embedding.mouth.share
    assert idle.embedding.mouthing_worth == 0 < telling.embedding.mouthing_worth


def test_the_mouth_alone_is_mined(corpus):
    faces = [replace(r, joints=Joints.unseen(len(r.joints))) for r in with_mouths(*corpus, telling=True)]
    assert plain_f1(mine(Default.learn(faces, "en", "face"), faces)[0], corpus[1]) > 0.7


@pytest.mark.parametrize("signer", ["hands", "face"])
@pytest.mark.parametrize("frames", [1, 3, 330])
@pytest.mark.parametrize("cues", [[], [(0, 1, "♪")], [(0, 900, "rain " * 6), (0, 0, "rain snow")]])
def test_scraps_of_broadcasts_give_no_signs(model, corpus, tmp_path, signer, frames, cues):
    whole = corpus[0][0]
    scrap = replace(whole, cues=cues_of(*cues), joints=whole.joints[:frames], mouth=whole.mouth[:frames])
    for own in (model, Default.learn([scrap], "en", signer)):
        own.embed(scrap, "en").save(tmp_path / "windows")
        assert len(Windows.open(tmp_path / "windows").lag) == len(cues)
        assert mine(own, [scrap], ["rain"])[1].loc["rain", "status"] != "found"


def test_a_stretch_from_the_middle_teaches_as_well(corpus, tmp_path):
    sample = []
    for recording in [*corpus[0], replace(corpus[0][0], name="unsubtitled", cues=cues_of())]:
        paths = store_tables(recording, tmp_path)
        sample.append(stretch := Recording.read(recording.name, paths).best_stretch(2400, hands=True))
        assert np.allclose(stretch.joints.hands, recording.joints.hands[stretch.first_frame :][:2400], atol=0.02)
    model = Default.learn(sample, "en", "hands")
    assert plain_f1(mine(model, corpus[0])[0], corpus[1]) > 0.9


@pytest.mark.parametrize("lengths", [[1000, 2000], [90_000] * 2000, [100] * 5000, [10**6], [500, 10**6]])
def test_the_sample_is_bounded_and_a_small_corpus_is_used_whole(lengths):
    sample = choose_sample({f"{i:04}": length for i, length in enumerate(lengths)})
    assert all(0 < frames <= lengths[int(name)] for name, frames in sample.items())
    assert sum(sample.values()) <= SAMPLE_FRAMES
    assert len(lengths) > 2 or sum(sample.values()) == min(sum(lengths), SAMPLE_FRAMES)


def test_a_long_broadcast_has_the_same_windows_when_taken_in_stretches(model, corpus, monkeypatch):
    recording = next(with_mouths(*corpus, telling=True))
    whole = model.embed(recording, "en")
    monkeypatch.setattr(describing, "STRETCH", 1000)
    parts = model.embed(recording, "en")
    assert np.array_equal(whole.spans, parts.spans)
    assert np.allclose(whole.vectors, parts.vectors, atol=2e-3)


def test_reviews_lead_the_search_to_a_sign_and_away_from_it(model, corpus):
    """Among the mentions of common words, a rare word's sign goes unnoticed until a reviewer points at it."""
    recordings, truth = corpus
    word, rare, common = "mixed: seldom worda either", *(truth[truth["word"] == own] for own in ("seldom", "worda"))

    def found(signs, accepted=rare[:0], rejected=rare[:0]):
        decisions = [
            Decision(str(row.Index), "mixed", action, at=(row.broadcast, row.start, row.end))
            for action, rows in (("accept", accepted), ("reject", rejected))
            for row in rows.itertuples()
        ]
        instances = mine(model, recordings, [word], decisions)[0].query("review == ''")
        return instances["confidence"] @ (claim_signs(instances, signs.assign(word="mixed")) >= 0) / len(signs)

    assert found(rare[2:], accepted=rare[:2]) > max(found(rare[2:]), 0.5)
    assert found(common[6:], rejected=common[:6]) < found(common[6:]) - 0.1
