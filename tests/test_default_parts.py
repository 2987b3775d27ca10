"""The default preset's parts, each against what it must compute."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from makers import bags_of, recording_of

from signmine.demo.programme import compose
from signmine.mining.bags import unroll
from signmine.mining.default.confidence import Chance
from signmine.mining.default.frames import Frames
from signmine.mining.default.lag import chain
from signmine.mining.default.likelihood import Background
from signmine.mining.default.parameters import Parameters
from signmine.mining.default.problem import Problem
from signmine.mining.default.prototypes import Claims
from signmine.mining.default.rivals import availability
from signmine.mining.default.search import search
from signmine.mining.whitening import unit
from signmine.mining.windows import Windows
from signmine.signals import Joints

spans = st.lists(st.tuples(st.integers(0, 30), st.integers(0, 9)).map(lambda pair: (pair[0], sum(pair))), min_size=1)


@pytest.fixture(scope="module")
def recording():
    return recording_of("news", compose(24, 1.0, 0))


def hands_of(recording, joints):
    return Frames.of(joints, recording.mouth).hands


def test_hands_read_the_same_at_any_place_and_size_and_for_a_left_hander(recording):
    joints = recording.joints
    hands = joints.hands[:, ::-1] * [-0.5, 0.5, 0.5] + [70, 70, 0]
    mirrored = Joints(joints.body * [-0.5, 0.5] + 70, hands, joints.face)
    np.testing.assert_allclose(hands_of(recording, mirrored), hands_of(recording, joints), atol=5e-3)


def test_handedness_is_told_for_each_stretch(recording):
    right = recording.joints
    left = Joints(right.body, right.hands[:, ::-1] * [-1, 1, 1] + [1200, 0, 0], right.face)
    features = hands_of(recording, Joints.join([right, left, right])).reshape(3, len(right), -1)[:, 400:-400]
    np.testing.assert_allclose(features[1], features[0], atol=5e-3)


def test_a_window_that_many_bags_share_is_no_evidence():
    vectors, others = unit(np.random.default_rng(0).normal(size=(2, 2000, 64))).astype(np.float32)

    def evidence(firsts):
        bags = bags_of(vectors, [(first, first + 100) for first in firsts])
        problem = Problem(
            bags, np.full(len(bags.index), 0.01, np.float32), np.full(len(bags.index), 0.1), np.zeros(len(bags)), None
        )
        return search(
            problem,
            Background(np.zeros(2000), others, Parameters.sharpness),
            Claims(others[:0], np.zeros(0), np.zeros(0, bool)),
            Parameters(),
        ).evidence

    assert evidence(range(0, 40, 5)) < 1
    vectors[50::200] = unit(vectors[0] + 0.5 * vectors[50::200])
    assert evidence(range(0, 2000, 200)) > 10


def test_the_chain_agrees_with_summing_over_all_paths():
    rng = np.random.default_rng(0)
    evidence, moves, prior = rng.normal(size=(4, 3)), rng.dirichlet(np.ones(3), 3), rng.dirichlet(np.ones(3))
    expected = np.zeros((4, 3))
    for path in map(list, product(range(3), repeat=4)):
        likelihood = np.exp(evidence[range(4), path].sum())
        expected[range(4), path] += prior[path[0]] * moves[path[:-1], path[1:]].prod() * likelihood
    np.testing.assert_allclose(chain(evidence, moves, prior), expected / expected.sum(1, keepdims=True))


def test_a_sign_that_one_token_explains_is_taken_from_the_others_alone():
    token, spans = np.repeat([0, 1], 2), np.tile([[0, 10], [10, 20]], (2, 1))
    given = (token, spans, np.full(4, 0.5), np.array([200, 0.1, 1, 1]), np.zeros(2))
    own, _, taken, left = availability(*given, np.array([True, True]), 0.3)
    assert taken < 0.05 < 0.5 < own
    assert left > 3
    assert availability(*given, np.array([False, True]), 0.3)[2:] == pytest.approx(1 / 0.3)


def test_belief_grows_with_evidence_and_is_low_where_words_do_no_better_than_decoys():
    rng = np.random.default_rng(0)
    good, bad = (Chance.fit(rng.normal(mean, 1, 300), rng.normal(0, 1, 100)) for mean in (6, 0))
    assert (np.diff([good.belief(evidence) for evidence in range(-20, 20)]) >= 0).all()
    assert good.belief(0) < 0.3 < 0.99 < good.belief(6)
    assert bad.belief(2) < 0.5
    assert bad.matched < 0.5 < 0.99 < good.matched


def test_belief_changes_little_when_the_evidence_changes_little():
    rng = np.random.default_rng(0)
    words, decoys = rng.normal(0, 1, 20), rng.normal(0, 1, 40)
    beliefs = [Chance.fit(words + gain, decoys).belief(8) for gain in np.arange(0, 3, 0.02)]
    assert beliefs[0] < 0.6 < 0.99 < beliefs[-1]
    assert np.abs(np.diff(beliefs)).max() < 0.05


@given(spans)
def test_ranges_unroll_and_cover_as_sets_do(ranges):
    pairs = [(number, value) for number, own in enumerate(ranges) for value in range(*own)]
    assert list(zip(*unroll(*np.array(ranges).T), strict=True)) == pairs
    assert Windows(None, np.array(ranges), None).covered() == len({value for _, value in pairs})
