from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from makers import bags_of, joints_of, recording_of, truth_of

from signmine.demo.programme import compose
from signmine.lexicon.evaluation import found_signs
from signmine.mining.default.borders import fit_extent
from signmine.mining.default.hands import describe_hands
from signmine.mining.default.method import Default
from signmine.mining.default.search import search
from signmine.mining.method import SAMPLE_FRAMES, choose_sample, load_model, save_model
from signmine.mining.whitening import unit
from signmine.mining.windows import Windows
from signmine.signals import FPS, Joints
from signmine.text.vocabulary import find_mentions


@pytest.fixture(scope="module")
def programmes():
    return {f"p{seed}": compose(24, lag, seed) for seed, lag in enumerate([1.0, 3.0, 2.0])}


@pytest.fixture(scope="module")
def recordings(programmes):
    return [recording_of(name, programme) for name, programme in programmes.items()]


@pytest.fixture(scope="module")
def model(recordings, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "model.npz"
    save_model(path, Default.learn(recordings, "en", "hands"))
    return load_model(path, Default)


def mine(model, recordings, word):
    windows, cues = {r.name: model.embed(r, "en") for r in recordings}, {r.name: r.cues for r in recordings}
    bags = model.bags(find_mentions(cues, {word: [word]}), cues, windows.get)
    matches = model.misvm(bags, model.search(bags, windows.get), windows.get)
    return matches.assign(word=word, start=matches["first"] / FPS, end=matches["stop"] / FPS)


def test_planted_signs_are_found(model, recordings, programmes):
    words = ["rain", "coast", "night"]
    instances = pd.concat(mine(model, recordings, word) for word in words)
    found = found_signs(instances, truth_of(programmes).query("word in @words"))
    assert found.mean() > 0.9
    assert found.sum() > 0.9 * len(instances)


@pytest.mark.parametrize("shift", [-7, 9])
def test_the_lag_follows_shifted_subtitles(model, recordings, shift):
    recording = recordings[2]
    cues = recording.cues.assign(start=recording.cues["start"] - shift, end=recording.cues["end"] - shift)
    lag, shifted = (np.median(model.embed(r, "en").lag) for r in (recording, replace(recording, cues=cues)))
    assert lag == pytest.approx(2, abs=0.7)
    assert shifted - lag == pytest.approx(shift, abs=0.2)


def test_frames_without_hands_have_no_windows(model, recordings):
    joints = recordings[0].joints[np.arange(len(recordings[0].joints))]
    joints.hands[300:400] = np.nan
    frames = model.embed(replace(recordings[0], joints=joints), "en").frames
    assert len(frames) > 500
    assert not np.isin(frames, range(300, 400)).any()


def test_hands_read_the_same_at_any_place_and_size_and_for_a_left_hander(programmes):
    joints = joints_of(programmes["p0"])
    mirrored = Joints(
        joints.body * [-0.5, 0.5] + 70, joints.hands[:, ::-1] * [-0.5, 0.5, 0.5] + [70, 70, 0], joints.face
    )
    np.testing.assert_allclose(describe_hands(mirrored), describe_hands(joints), atol=2e-3)


def test_handedness_is_told_for_each_stretch(programmes):
    right = joints_of(programmes["p0"], nose=(0, 0))
    left = Joints(right.body, right.hands[:, ::-1] * [-1, 1, 1], right.face)
    features = describe_hands(Joints.join([right, left, right])).reshape(3, len(right), -1)[:, 200:-200]
    np.testing.assert_allclose(features[1], features[0], atol=2e-3)


def test_a_signs_extent_is_where_its_instances_are_alike():
    rng = np.random.default_rng(0)
    vectors, matched = unit(rng.normal(size=(600, 64))), np.array([100, 250, 400, 590])
    sign = unit(rng.normal(size=(12, 64)))
    for frame in matched:
        vectors[frame - 3 : frame + 9] = sign
    windows = Windows(np.arange(600), vectors, np.zeros(0))
    assert fit_extent(np.array(["a"] * 4), matched, np.ones(4), lambda _: windows) == range(-3, 9)


def test_a_window_that_many_bags_share_is_no_evidence():
    rng = np.random.default_rng(0)
    vectors, background = unit(rng.normal(size=(2, 2000, 64))).astype(np.float32)
    assert search(bags_of(vectors, [(first, first + 100) for first in range(0, 40, 5)]), background).evidence < 1
    vectors[50::200] = unit(vectors[0] + 0.5 * vectors[50::200])
    assert search(bags_of(vectors, [(first, first + 100) for first in range(0, 2000, 200)]), background).evidence > 10


@pytest.mark.parametrize("lengths", [[1000, 2000], [90_000] * 2000, [100] * 5000, [10**6], [500, 10**6]])
def test_the_sample_is_bounded_and_a_small_corpus_is_used_whole(lengths):
    sample = choose_sample({f"{i:04}": length for i, length in enumerate(lengths)})
    assert all(0 < frames <= lengths[int(name)] for name, frames in sample.items())
    assert sum(sample.values()) <= SAMPLE_FRAMES
    assert len(lengths) > 2 or sum(sample.values()) == min(sum(lengths), SAMPLE_FRAMES)
