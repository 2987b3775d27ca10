"""Describe the hands in each frame: shape, palm direction, place and motion."""

from itertools import combinations

import numpy as np
from scipy.ndimage import gaussian_filter1d, uniform_filter1d
from scipy.spatial.distance import cdist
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
BESIDE_BINS = np.array([(x, y) for x in np.linspace(-1, 0.5, 5) for y in np.linspace(-0.7, 0.35, 4)])  # hand from hand
BESIDE_SOFTNESS, TOUCH_SOFTNESS = 0.25, 0.2
COMPASS = np.array([(np.cos(angle), np.sin(angle)) for angle in np.arange(8) * np.pi / 4], np.float32)
# What each part counts before the corpus has taught a metric.
WEIGHTS = {
    "bones": 0.35, "palm": 0.8, "tips": 0.8, "place": 0.7, "motion": 0.55, "headings": 1.5, "axis": 1.5,
    "wiggle": 1.5, "beside": 1.0, "touch": 0.7, "symmetry": 2.0,
}  # fmt: skip
OTHER_HAND = 0.7

INDEX_KNUCKLE, LITTLE_KNUCKLE = FINGERS[1, 1], FINGERS[4, 1]
TIP_PAIRS = np.array(list(combinations(FINGERS[:, -1], 2)))
CONTACTS = [0, FINGERS[2, 1], *FINGERS[[0, 1, 2, 4], -1]]  # wrist, palm and four fingertips

type Parts = dict[str, np.ndarray]  # each is (frames, features)


def describe_hands(joints: Joints) -> tuple[Parts, Parts, Parts, np.ndarray]:
    """The dominant hand, the other hand, the two together, and whether either is seen and raised."""
    hands = on_body(joints, joints.hands)
    hands = np.stack([bridge(hands[:, side], LONGEST_BRIDGE) for side in (LEFT, RIGHT)], axis=1)
    hands = right_handed(hands)
    raised = _raised(hands)
    return (
        _weighted(_one_hand(hands[:, RIGHT]), raised[:, RIGHT]),
        _weighted(_one_hand(hands[:, LEFT]), OTHER_HAND * raised[:, LEFT]),
        _weighted(_both_hands(hands), raised.prod(1)),
        raised.max(1) >= 0.5,
    )


def right_handed(hands: np.ndarray) -> np.ndarray:
    """Mirror the stretches in which the left hand does more of the work."""
    speed = np.nan_to_num(np.linalg.norm(_motion(hands), axis=-1))
    work = uniform_filter1d(_raised(hands) * (0.5 + speed), HANDEDNESS_SPAN, axis=0)
    mirrored = hands[:, ::-1] * np.array([-1, 1, 1], np.float32)
    return np.where((work[:, LEFT] > work[:, RIGHT])[:, None, None, None], mirrored, hands)


def _weighted(parts: Parts, presence: np.ndarray) -> Parts:
    """A hand out of view reads like one at rest: as nothing."""
    return {name: (WEIGHTS[name] * presence[:, None] * part).astype(np.float32) for name, part in parts.items()}


def _one_hand(hand: np.ndarray) -> Parts:
    points = np.nan_to_num(hand)  # 2-D poses have no depth
    bones = unit(np.diff(points[:, FINGERS], axis=2))
    palm = np.cross(points[:, INDEX_KNUCKLE] - points[:, 0], points[:, LITTLE_KNUCKLE] - points[:, 0])
    size = np.linalg.norm(points[:, FINGERS[1:, 1]] - points[:, :1], axis=-1).mean(1, keepdims=True) + 1e-6
    tips = np.linalg.norm(points[:, TIP_PAIRS[:, 0]] - points[:, TIP_PAIRS[:, 1]], axis=-1) / size
    motion = np.nan_to_num(_motion(hand))
    x, y = motion.T
    return {
        "bones": bones.reshape(len(hand), -1),
        "palm": unit(palm),
        "tips": tips.clip(max=2) - 0.6,
        "place": _soft_bins(_centre(points), PLACE_BINS, PLACE_SOFTNESS),
        "motion": motion,
        # Movement to and fro cancels out in a window's mean motion, but not in these three.
        "headings": (motion @ COMPASS.T).clip(0) ** 2,
        "axis": np.column_stack([x * x, y * y, 2**0.5 * x * y]),
        "wiggle": np.linalg.norm(_velocity(gaussian_filter1d(bones, 0.7, axis=0)), axis=-1).mean(2) ** 0.5,
    }


def _both_hands(hands: np.ndarray) -> Parts:
    points, motion = np.nan_to_num(hands[..., :2]), np.nan_to_num(_motion(hands))
    contacts = points[:, :, CONTACTS]
    gaps = np.linalg.norm(contacts[:, LEFT, :, None] - contacts[:, RIGHT, None], axis=-1)
    return {
        "beside": _soft_bins(_centre(points[:, RIGHT] - points[:, LEFT]), BESIDE_BINS, BESIDE_SOFTNESS),
        "touch": np.exp(-gaps.reshape(len(hands), -1) / TOUCH_SOFTNESS),
        "symmetry": motion.prod(1),
    }


def _soft_bins(places: np.ndarray, bins: np.ndarray, softness: float) -> np.ndarray:
    return np.exp(-0.5 * cdist(places, bins, "sqeuclidean") / softness**2)


def _centre(hands: np.ndarray) -> np.ndarray:
    return hands[..., :2].mean(-2)


def _raised(hands: np.ndarray) -> np.ndarray:
    return np.nan_to_num(expit((REST_LEVEL - _centre(hands)[..., 1]) / REST_SOFTNESS))


def _motion(hands: np.ndarray) -> np.ndarray:
    velocity = _velocity(_centre(hands))
    return velocity / (np.linalg.norm(velocity, axis=-1, keepdims=True) + BRISK)


def _velocity(values: np.ndarray) -> np.ndarray:
    padded = np.concatenate([values[:1], values, values[-1:]])
    return (padded[2:] - padded[:-2]) / 2
