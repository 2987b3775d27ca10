"""Describe the hands in each frame: shape, palm direction, place and motion."""

from itertools import combinations

import numpy as np
from scipy.ndimage import uniform_filter1d
from scipy.special import expit

from signmine.mining.body import on_body
from signmine.mining.whitening import unit
from signmine.series import bridge
from signmine.signals import FINGERS, FPS, LEFT, RIGHT, Joints

# Lengths are in shoulder widths, from the nose.
REST_LEVEL, REST_SOFTNESS = 1.6, 0.12  # a hand this far down is halfway faded out
PLACE_BINS = np.array([(x, y) for x in np.linspace(-1, 1, 5) for y in np.linspace(-0.5, 1.5, 5)])
PLACE_SOFTNESS = 0.35
BRISK = 0.05  # a frame; faster than this, the direction of motion counts and the speed hardly does
LONGEST_BRIDGE = 4  # frames; a hand lost for no longer than this is taken to move in a straight line
HANDEDNESS_SPAN = 20 * FPS  # frames; long enough to hold many signs, short enough to follow a change of signer
WEIGHTS = {"bones": 0.35, "palm": 0.8, "tips": 0.6, "place": 1.0, "motion": 0.8, "other_hand": 0.7}

INDEX_KNUCKLE, LITTLE_KNUCKLE = FINGERS[1, 1], FINGERS[4, 1]
TIP_PAIRS = np.array(list(combinations(FINGERS[:, -1], 2)))


def describe_hands(joints: Joints) -> np.ndarray:
    """(frames, features), the dominant hand first. NaN where neither hand is seen and raised."""
    hands = on_body(joints, joints.hands)
    hands = np.stack([bridge(hands[:, side], LONGEST_BRIDGE) for side in (LEFT, RIGHT)], axis=1)
    hands = right_handed(hands)
    features = np.hstack([_one_hand(hands[:, RIGHT]), WEIGHTS["other_hand"] * _one_hand(hands[:, LEFT])])
    features[_raised(hands).max(1) < 0.5] = np.nan
    return features


def right_handed(hands: np.ndarray) -> np.ndarray:
    """Mirror the stretches in which the left hand does more of the work."""
    speed = np.nan_to_num(np.linalg.norm(_motion(hands), axis=-1))
    work = uniform_filter1d(_raised(hands) * (0.5 + speed), HANDEDNESS_SPAN, axis=0)
    mirrored = hands[:, ::-1] * np.array([-1, 1, 1], np.float32)
    return np.where((work[:, LEFT] > work[:, RIGHT])[:, None, None, None], mirrored, hands)


def _one_hand(hand: np.ndarray) -> np.ndarray:
    """A hand out of view reads like one at rest: as nothing."""
    points = np.nan_to_num(hand)  # 2-D poses have no depth
    bones = np.diff(points[:, FINGERS], axis=2).reshape(len(hand), -1, 3)
    palm = np.cross(points[:, INDEX_KNUCKLE] - points[:, 0], points[:, LITTLE_KNUCKLE] - points[:, 0])
    size = np.linalg.norm(points[:, FINGERS[1:, 1]] - points[:, :1], axis=-1).mean(1, keepdims=True) + 1e-6
    tips = np.linalg.norm(points[:, TIP_PAIRS[:, 0]] - points[:, TIP_PAIRS[:, 1]], axis=-1) / size
    distances = np.linalg.norm(_centre(points)[:, None] - PLACE_BINS, axis=-1)
    parts = {
        "bones": unit(bones).reshape(len(hand), -1),
        "palm": unit(palm),
        "tips": tips.clip(max=2) - 0.6,
        "place": np.exp(-0.5 * (distances / PLACE_SOFTNESS) ** 2),
        "motion": np.nan_to_num(_motion(hand)),
    }
    return (np.hstack([WEIGHTS[name] * part for name, part in parts.items()]) * _raised(hand)[:, None]).astype("f4")


def _centre(hands: np.ndarray) -> np.ndarray:
    return hands[..., :2].mean(-2)


def _raised(hands: np.ndarray) -> np.ndarray:
    return np.nan_to_num(expit((REST_LEVEL - _centre(hands)[..., 1]) / REST_SOFTNESS))


def _motion(hands: np.ndarray) -> np.ndarray:
    centres = _centre(hands)
    padded = np.concatenate([centres[:1], centres, centres[-1:]])
    velocity = (padded[2:] - padded[:-2]) / 2
    return velocity / (np.linalg.norm(velocity, axis=-1, keepdims=True) + BRISK)
