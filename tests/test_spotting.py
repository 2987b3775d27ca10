"""Signs away from the subtitles: in recordings without text, with transcripts, and as `find` looks them up."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from driving import drive
from makers import joints_of, truth_of, write_pose, write_pose_corpus
from pympi import Eaf

from signmine import tables
from signmine.api import Corpus, InputError
from signmine.cli import main
from signmine.demo.programme import compose
from signmine.filenames import file_name
from signmine.lexicon.decisions import Decision, add_decisions
from signmine.lexicon.evaluation import claim_signs
from signmine.lexicon.retiming import in_order
from signmine.mining.default.hands import is_signing, normalise_hands
from signmine.paths import Results
from signmine.pipeline.samples import survey
from signmine.pipeline.summary import summarise
from signmine.signals import FPS, Joints
from signmine.storing import read_json
from signmine.text.subtitles import read_cues

LAGS = {"monday": 2.0, "tuesday": 3.0}
BARE, TOLD = compose(8, 0.0, seed=7), compose(12, 6.0, seed=8)  # The second starts with six seconds at rest.


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    project = tmp_path_factory.mktemp("spotting")
    write_pose_corpus(project / "tv", LAGS, sentences=16)
    with (project / "tv/monday.vtt").open("a") as file:
        file.write("\n\n00:00.100 --> 00:00.400\n[music &amp; <i>applause</i>]\n")
    write_pose(project / "tv/bare.pose", joints_of(BARE))
    write_pose(project / "tv/told.pose", joints_of(TOLD))
    (project / "tv/told.txt").write_text("\n".join(text for _, _, text in TOLD.cues))
    drive(project, "report", clips_per_word=4, batches=1)
    return project


@pytest.fixture
def project(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "project")


def right_share(rows, name, programme):
    """Of the rows in that broadcast, and of its signs."""
    rows, truth = rows[rows["broadcast"] == name].reset_index(drop=True), truth_of({name: programme})
    right = (claim_signs(rows, truth) >= 0).sum()
    return right / len(rows), right / len(truth)


def test_a_recording_without_text_is_searched_for_the_signs_that_others_taught(finished):
    corpus = Corpus(finished / "results")
    signs = corpus.signs()
    precision, recall = right_share(signs.query("confidence >= 0.5"), "bare", BARE)
    assert precision > 0.9
    assert recall > 0.7
    assert not signs.query("broadcast == 'bare'")["subtitled"].any()
    assert signs.query("broadcast == 'monday'")["subtitled"].mean() > 0.6
    assert "bare" not in set(corpus.lexicon().instances["broadcast"])
    pd.testing.assert_frame_equal(pd.read_csv(finished / "results/signs.csv"), signs, check_dtype=False)
    text, status = summarise(corpus.results)
    assert ("No subtitles were found for bare" in text, status) == (True, 0)


def test_one_stretch_of_signing_has_one_row(finished):
    for _, signs in Corpus(finished / "results").signs().groupby("broadcast"):
        starts, ends = signs["start"].to_numpy(), signs["end"].to_numpy()
        longer = np.maximum((ends - starts)[:-1], (ends - starts)[1:])
        assert (ends[:-1] - starts[1:] <= 0.2 * longer + 1e-6).all()


def test_spots_predict_hidden_text_far_better_than_chance(finished):
    trial = read_json(Results(finished / "results").overview)["trial"]
    assert trial["spots"] >= 10
    assert trial["borne_out"] > max(0.9, trial["by_chance"] + 0.1)
    assert f"{trial['borne_out']:.0%} of the {trial['spots']}" in (finished / "results/report/index.html").read_text()


def test_a_new_recording_is_spotted_alone(project):
    before = Corpus(project / "results").signs()
    write_pose(project / "tv/new.pose", joints_of(compose(30, 0.0, seed=9)))
    tasks = drive(project)
    assert (tasks["embed"], tasks["signs"], tasks["learn"], tasks["search"]) == (1, 1, 0, 0)
    assert Corpus(project / "results").signs().query("broadcast != 'new'").reset_index(drop=True).equals(before)


def test_recordings_without_any_text_teach_nothing(tmp_path):
    write_pose(tmp_path / "tv/a.pose", joints_of(BARE))
    with pytest.raises(InputError, match=r"a\.pose: has no subtitles\. Put a\.vtt"):
        drive(tmp_path)
    assert main(["check", str(tmp_path / "tv")]) == 1


def test_python_spots_what_the_workflow_does(finished):
    corpus = Corpus(finished / "results")
    spots = corpus.miner().spot(tables.read_frame(corpus.results.classifiers, tables.CLASSIFIERS))
    signs = corpus.signs().query("broadcast == 'bare'")
    assert (spots.query("broadcast == 'bare'")["first"] / FPS).tolist() == signs["start"].tolist()


def test_a_sign_whose_few_instances_are_hardly_alike_takes_no_others_spots(finished):
    corpus = Corpus(finished / "results")
    classifiers = tables.read_frame(corpus.results.classifiers, tables.CLASSIFIERS)
    junk = np.random.default_rng(0).normal(0, 0.1, len(classifiers["prototype"][0]))
    vague = classifiers[:1].assign(word="vague", likeness=0.02, support=0.5, prototype=[junk], weights=[junk])
    before, after = (corpus.miner().spot(table) for table in (classifiers, pd.concat([classifiers, vague])))
    assert "vague" not in set(after.query("confidence >= 0.2")["word"])
    assert after["confidence"].sum() == pytest.approx(before["confidence"].sum(), rel=0.1)


def test_a_spot_is_shown_apart_and_can_be_reviewed_and_exported(project, capsys):
    results = project / "results"
    spots = Corpus(results).signs().query("broadcast == 'bare'").nlargest(2, "confidence")
    kept, dropped = spots.itertuples()
    assert "Spotted away" in (results / f"report/words/{file_name(kept.word)}.html").read_text()
    verdicts = {"accept": kept, "reject": dropped}
    decisions = [Decision(name, row.word, name, at=("bare", row.start, row.end)) for name, row in verdicts.items()]
    add_decisions(Results(results).reviews, decisions)

    def exported(*flags):
        assert main(["export", str(results), "--format", "pose", "--min-confidence", "0.5", *flags]) == 0
        return pd.read_csv(results / "export/pose/pose-files.csv").query("broadcast == 'bare'")

    assert exported()[["start", "cue", "variant"]].to_numpy().tolist() == [[kept.start, -1, kept.variant]]
    assert len(with_spots := exported("--spotted")) > 10
    assert dropped.start not in set(with_spots["start"])
    drive(project)
    signs = Corpus(results).signs().query("broadcast == 'bare'").set_index(["word", "start"])["confidence"]
    assert (signs[kept.word, kept.start], (dropped.word, dropped.start) in signs) == (1, False)


def test_a_transcript_is_aligned_to_its_signing(finished):
    instances = Corpus(finished / "results").lexicon().instances
    assert min(right_share(instances.query("confidence >= 0.5"), "told", TOLD)) > 0.8


def test_subtitles_are_retimed_to_the_signing_and_all_kept(project):
    assert main(["export", str(project / "results"), "--format", "vtt"]) == 0
    folder = project / "results/export/vtt"
    assert sorted(path.stem for path in folder.glob("*.vtt")) == ["monday", "told", "tuesday"]
    assert "[music &amp; applause]" in (folder / "monday.vtt").read_text()
    for name, programme in {"monday": compose(16, 2.0, 0), "told": TOLD}.items():
        cues = read_cues(folder / f"{name}.vtt")
        assert cues["text"].tolist() == [text for _, _, text in programme.cues]
        middles = [(word, (start + end) / 2) for word, start, end in programme.planted]
        texts = [" ".join(cues["text"][(cues["start"] <= time) & (time < cues["end"])]) for _, time in middles]
        assert np.mean([word in text for (word, _), text in zip(middles, texts, strict=True)]) > 0.9


def test_retimed_cues_stay_in_order():
    spans = in_order(np.random.default_rng(0).uniform(-3, 9, (50, 2)))
    assert (np.diff(spans.ravel(), prepend=0) >= 0).all()
    assert (np.diff(spans) > 0).all()


@pytest.mark.parametrize("mirrored", [False, True])
def test_a_clip_is_looked_up(project, capsys, mirrored):
    other = compose(1, 1.0, seed=11)
    word, _, end = other.planted[0]
    joints = joints_of(other, scale=120, nose=(300, 150))
    sign = joints[: round(end * FPS)]  # after more than a second at rest
    clip = Joints.join([sign, joints[np.zeros(FPS, int)]])
    if mirrored:
        clip.hands = clip.hands[:, ::-1] * [-1, 1, 1] + [600, 0, 0]
    write_pose(project / "<clip>.pose", clip)
    assert main(["find", str(project / "results"), str(project / "<clip>.pose"), "--out", str(project / "h.csv")]) == 0
    printed = capsys.readouterr().out
    assert f"most like: {word} (" in printed
    assert (pd.read_csv(project / "h.csv")["word"][:5] == word).all()
    page = Path(printed.split("Clips: ")[1].strip()).read_text()
    assert (page.count("<sign-clip"), "&lt;clip&gt;.pose" in page) == (12, True)


def test_a_sign_that_is_held_counts_from_the_moment_that_the_hands_come_into_view():
    hands = normalise_hands(joints_of(TOLD)[np.full(40, round(TOLD.planted[0][1] * FPS))])
    hands[:16] = hands[24:] = np.nan
    assert np.flatnonzero(is_signing(hands)).tolist() == list(range(16, 24))


def test_a_clip_without_a_sign_says_so(finished, tmp_path):
    corpus, at_rest = Corpus(finished / "results"), joints_of(TOLD)[: 2 * FPS]
    write_pose(tmp_path / "rest.pose", at_rest)
    at_rest.hands[:] = np.nan
    write_pose(tmp_path / "empty.pose", at_rest)
    for name, cause in {"rest": "no sign: the hands stay at rest", "empty": "shows no signer", "x": "no file"}.items():
        with pytest.raises(InputError, match=cause):
            corpus.find(tmp_path / f"{name}.pose")


def test_a_transcript_is_cut_into_sentences_and_spread(tmp_path):
    (path := tmp_path / "a.txt").write_text(
        "Good evening\r\n\r\n" + "Mr. Smith says that rain will come. " * 4, "utf-16"
    )
    cues = read_cues(path, seconds=35)
    assert cues["text"].tolist() == ["Good evening", *["Mr. Smith says that rain will come."] * 4]
    assert cues["end"].tolist() == [3, 11, 19, 27, 35]
    path.write_text("\n \n")
    with pytest.raises(InputError, match="transcript without any words"):
        read_cues(path, seconds=35)


def test_subtitles_go_before_a_transcript_and_an_elan_tier_only_if_it_is_asked_for(tmp_path):
    for name in ("a.pose", "a.txt", "a.vtt", "a.eaf", "b.pose", "b.txt", "c.pose", "c.eaf"):
        (tmp_path / name).touch()

    def chosen(with_elan):
        return [one.subtitles.name for one in survey(tmp_path, "en", with_elan).broadcasts.values()]

    assert (chosen(False), chosen(True)) == (["a.vtt", "b.txt", "c.pose"], ["a.eaf", "b.txt", "c.eaf"])


def test_translations_are_read_from_their_tier(tmp_path):
    document = Eaf()
    document.add_linked_file("a.mp4", time_origin=2000)
    for tier, text in {"Translation": "It will rain", "Gloss": "RAIN"}.items():
        document.add_tier(tier)
        document.add_annotation(tier, 1000, 2500, text)
    document.to_file(path := tmp_path / "a.eaf")
    cues = read_cues(path, tier="translation", lead=0.5)
    assert cues[["start", "end", "text"]].to_numpy().tolist() == [[2.5, 4, "It will rain"]]
    with pytest.raises(InputError, match=r"no tier 'english'\. Its tiers are default, Translation"):
        read_cues(path, tier="english")
