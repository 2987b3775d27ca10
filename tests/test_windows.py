"""Proposing and encoding windows, which needs no text."""

import numpy as np
import pytest
from makers import cues_of, recording_of

from signmine.demo.programme import Programme
from signmine.demo.signs import REST, ease, invent_sign
from signmine.mining.default.describing import Describer
from signmine.mining.default.parameters import Parameters
from signmine.signals import FPS, LEFT

CLASPED = np.array([-0.15, 1.45, 1.2, *REST[3:]])  # at the waist, in full view
IDLE = np.array([-0.3, 1.35, 1.3, 0, 0, 0, 0, 0, 0.3])
LENGTH = 11  # frames of a sign


def one_handed_signs(count):
    rng = np.random.default_rng(1)
    signs = (invent_sign(rng) for _ in range(10 * count))
    return [sign for sign in signs if not sign.two_handed and max(sign.start[1], sign.end[1]) < 0.95][:count]


def perform(signs, rest=REST, idle=REST, pause=2 * FPS):
    """Five signs at a time, with a pause between. Returns the recording, which has no text, and the signs' spans."""
    rng, spans = np.random.default_rng(0), []
    poses = list(np.tile(rest, (pause, 2, 1)))
    for number, sign in enumerate(signs, 1):
        performance = sign.perform(LENGTH, rng)
        performance[:, LEFT] = idle
        poses += [*ease(poses[-1], performance[0], 3), *performance]
        spans.append((len(poses) - LENGTH, len(poses)))
        if number % 5 == 0:
            poses += [*ease(poses[-1], np.tile(rest, (2, 1)), 4), *np.tile(rest, (pause, 2, 1))]
    return recording_of("news", Programme(np.array(poses), np.zeros(len(poses)), [], [])), np.array(spans)


def overlaps(spans, windows):
    """(spans, windows), over their union."""
    shared = np.minimum(spans[:, 1:], windows.spans[:, 1]) - np.maximum(spans[:, :1], windows.spans[:, 0])
    union = np.maximum(spans[:, 1:], windows.spans[:, 1]) - np.minimum(spans[:, :1], windows.spans[:, 0])
    return (shared / union).clip(0)


@pytest.fixture(scope="module")
def signs():
    return one_handed_signs(30)


@pytest.fixture(scope="module")
def describe(signs):
    return Describer.fit([perform(signs * 2)[0], perform(signs * 2, CLASPED, IDLE)[0]], True, Parameters())


def test_signs_get_windows_without_any_text(signs, describe):
    recording, spans = perform(signs)
    assert recording.cues.equals(cues_of())
    assert np.median(overlaps(spans, describe(recording)).max(1)) > 0.75


def test_hands_that_rest_clasped_in_view_give_no_windows(signs, describe):
    recording, spans = perform(signs, rest=CLASPED, idle=CLASPED)
    windows = describe(recording)
    assert (overlaps(spans, windows).max(0) > 0).mean() > 0.98
    assert (overlaps(spans, windows).max(1) > 0.5).mean() > 0.95


def test_a_frozen_picture_gives_no_windows_after_its_first_moments(signs, describe):
    recording, spans = perform(signs[:3])
    recording.joints.hands[spans[0, 1] :] = recording.joints.hands[spans[0, 1] - 1]
    assert spans[0, 1] - 2 <= describe(recording).spans.max() <= spans[0, 1] + FPS // 2


def test_an_idle_hand_that_stays_up_does_not_change_a_one_handed_sign(signs, describe):
    def vectors(idle):
        recording, spans = perform(signs, idle=idle)
        windows = describe(recording)
        return windows.vectors[overlaps(spans, windows).argmax(1)]

    likeness = vectors(REST) @ vectors(IDLE).T
    assert np.median(np.diag(likeness)) > 0.8
    assert (likeness.argmax(1) == np.arange(len(signs))).mean() > 0.9
