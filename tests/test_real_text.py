"""The default preset on what real programmes bring: topics, habitual neighbours, repeats, clips and long archives."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from invented import PLAIN, invent_corpus
from makers import cues_of, recording_of, store_tables
from test_default import mine, plain_f1

from signmine.demo.programme import Programme
from signmine.demo.signs import REST, ease, invent_sign
from signmine.lexicon.evaluation import claim_signs
from signmine.mining import recordings as sampling
from signmine.mining.default.method import Default
from signmine.mining.default.parameters import Parameters
from signmine.mining.method import load_model, save_model
from signmine.signals import FPS

SENTENCES = 60


def sentence(programme, number, rng):
    """What is said, and what is signed."""
    said = rng.choice(PLAIN, 4, replace=False).tolist()
    signed = [word for word in said if rng.random() < 0.8]
    if programme == 0 and number % 2:  # it fills one programme
        said, signed = ["clay", *said], ["clay", *signed]
    if programme == 1:  # its signer has a habit, and a word is mentioned only there
        signed.insert(rng.integers(len(signed) + 1), "habit")
        said += ["local"] * (number % 5 == 0)
    if number % 6 == 0:  # "meat" has no sign, and never stands without "chicken"
        said += ["meat", "chicken"] if number % 12 else ["chicken"]
        signed += ["chicken"]
    if number % 10 == 3:  # it is signed twice for each mention
        said, signed = [*said, "brother"], ["brother", *signed, "brother"]
    return said, signed


@pytest.fixture(scope="module")
def topics():
    """The lexicon's instances, with whether each is right, and the truth."""
    inventor = np.random.default_rng(1)
    signs = {word: invent_sign(inventor) for word in [*PLAIN, "clay", "habit", "chicken", "brother"]}
    recordings, rows = [], []
    for programme in range(3):
        rng, poses, cues = np.random.default_rng(programme), list(np.tile(REST, (5 * FPS, 2, 1))), []
        for number in range(SENTENCES):
            start, (said, signed) = len(poses) / FPS, sentence(programme, number, rng)
            for word in signed:
                performance = signs[word].perform(int(rng.integers(9, 16)), rng)
                poses += [*ease(poses[-1], performance[0], 3), *performance]
                rows.append((word, f"p{programme}", (len(poses) - len(performance)) / FPS, len(poses) / FPS))
            cues.append((start - 2, max(len(poses) / FPS, start + 1) - 2, " the ".join(said)))
        recordings.append(recording_of(f"p{programme}", Programme(np.array(poses), np.zeros(len(poses)), cues, [])))
    truth = pd.DataFrame(rows, columns=["word", "broadcast", "start", "end"])
    model = Default.learn(recordings, "en", "hands")
    instances, _ = mine(model, recordings, ["clay", "local", "meat", "chicken", "brother"])
    return instances.assign(right=claim_signs(instances, truth) >= 0), truth


@pytest.mark.parametrize("word", ["clay", "chicken", "brother"])
def test_a_topic_a_neighbour_and_a_repeated_sign_are_found(topics, word):
    instances, truth = topics
    found = instances.query("word == @word and confidence >= 0.3")
    assert found["right"].mean() > 0.9
    assert found["right"].sum() > 0.8 * (truth["word"] == word).sum()


@pytest.mark.parametrize("word", ["local", "meat"])
def test_a_signers_habit_and_a_neighbours_sign_are_not_taken_for_a_words_own(topics, word):
    instances = topics[0]
    assert not (instances.loc[instances["word"] == word, "confidence"] > 0.5).any()


def test_clips_of_one_cue_each_are_mined():
    recordings, truth = invent_corpus([0.0, 0.0, 0.0])
    clips, signs = [], []
    for recording in recordings:
        for number, cue in enumerate(recording.cues.itertuples()):
            start, end = (time + np.sin(number / 3) for time in (cue.start, cue.end))  # without the drift
            name, frames = f"{recording.name}-{number}", slice(round(start * FPS), round(end * FPS))
            clips.append(replace(recording[frames], name=name, cues=cues_of((0, end - start, cue.text)), first_frame=0))
            inside = truth.query("broadcast == @recording.name and @start <= start < @end - 0.1")
            signs.append(inside.assign(broadcast=name, start=inside["start"] - start, end=inside["end"] - start))
    instances, words = mine(Default.learn(clips, "en", "hands"), clips, PLAIN)
    assert plain_f1(instances, pd.concat(signs, ignore_index=True)) > 0.9
    assert (words["status"] == "found").mean() > 0.9


def test_words_beyond_the_sample_are_learnt_from_the_archive(tmp_path, monkeypatch):
    recordings, truth = invent_corpus([1.0, 2.0, 3.0])
    monkeypatch.setattr(sampling, "SAMPLE_FRAMES", 3000)
    sample, archive = sampling.read_sample({one.name: store_tables(one, tmp_path) for one in recordings}, "hands")
    assert sum("seldom" in text for recording in sample for text in recording.cues["text"]) < 3
    save_model(tmp_path / "model.npz", Default.learn(sample, "en", "hands", archive, Parameters(sharpness=8)))
    model = load_model(tmp_path / "model.npz", Default)
    assert model.corpus.parameters == Parameters(sharpness=8)
    prototypes = model.corpus.aligner.prototypes
    assert "seldom" in prototypes.words[prototypes.owners]
    assert plain_f1(mine(model, recordings, PLAIN)[0], truth) > 0.9


def test_the_sample_is_taken_where_the_signer_is(tmp_path, monkeypatch):
    """The signer is there for the first tenth of a recording that is subtitled throughout."""
    (recording,), truth = invent_corpus([1.0])
    frames = len(recording.joints)
    rows = np.arange(10 * frames) % frames
    joints = recording.joints[rows]
    joints.erase(frames, len(joints))
    cues = recording.cues[["start", "end", "text"]].to_numpy()
    later = [(start + n * frames / FPS, end + n * frames / FPS, "news") for n in range(1, 10) for start, end, _ in cues]
    long = replace(recording, joints=joints, mouth=recording.mouth[rows], cues=cues_of(*cues, *later))
    monkeypatch.setattr(sampling, "SAMPLE_FRAMES", frames)
    sample, archive = sampling.read_sample({long.name: store_tables(long, tmp_path)}, "hands")
    assert sample[0].in_view().mean() > 0.9
    instances, _ = mine(Default.learn(sample, "en", "hands", archive), [long], PLAIN)
    assert (claim_signs(instances, truth) >= 0).mean() > 0.8
