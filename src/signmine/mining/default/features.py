"""Describe the hands in each frame: shape, palm direction, place and motion.

These features go into the learned encoder, and also stand beside it, as they keep detail that it has learnt to ignore.
A change to them needs the encoder to be trained again.
"""

from dataclasses import dataclass
from itertools import combinations
from typing import Self

import numpy as np
from scipy.special import expit

from signmine.mining.default.hands import LOWEST_SIGN, centre, mirror, motion
from signmine.mining.whitening import length, unit
from signmine.series import velocity
from signmine.signals import FINGERS, LEFT, RIGHT

# Lengths are in shoulder widths, from the nose.
PLACE_BINS = np.array([(x, y) for x in np.linspace(-1, 1, 5) for y in np.linspace(-0.5, 1.5, 5)], np.float32)
BESIDE_BINS = np.array([(x, y) for x in np.linspace(-1, 0.5, 5) for y in np.linspace(-0.7, 0.35, 4)], np.float32)
PLACE_SOFTNESS, BESIDE_SOFTNESS, TOUCH_SOFTNESS, REST_SOFTNESS = 0.35, 0.25, 0.2, 0.12
CHEST = np.array([0, 0.6], np.float32)
COMPASS = np.array([(np.cos(angle), np.sin(angle)) for angle in np.arange(8) * np.pi / 4], np.float32)

WRIST, KNUCKLES, TIPS = 0, FINGERS[1:, 1], FINGERS[:, -1]
TIP_PAIRS = np.array(list(combinations([WRIST, *TIPS], 2)))
CONTACTS = [WRIST, KNUCKLES[1], *TIPS[[0, 1, 2, 4]]]

# What each part counts beside the encoder, before the corpus has taught a metric.
WEIGHTS = {
    "bones": 0.35, "palm": 0.8, "tips": 0.8, "place": 0.7, "motion": 0.55, "headings": 1.5, "axis": 1.5,
    "wiggle": 1.5, "beside": 1.0, "touch": 0.7, "symmetry": 2.0,
}  # fmt: skip
OTHER_HAND = 0.7


@dataclass
class HandFeatures:
    """Named parts, which are zero where a hand is not seen. The left hand is described by its mirror image."""

    each: dict[str, np.ndarray]  # (frames, side, features)
    both: dict[str, np.ndarray]  # (frames, features)
    raised: np.ndarray  # (frames, side), from 0 for a hand that is down or unseen to 1

    @classmethod
    def of(cls, hands: np.ndarray) -> Self:
        """`hands` is (frames, side, points, xyz), with the dominant hand on the right."""
        seen = np.isfinite(hands[:, :, WRIST, :1]).astype(np.float32)
        each = _each_hand(np.stack([mirror(hands[:, LEFT]), hands[:, RIGHT]], axis=1))
        both = _both_hands(hands)
        raised = np.nan_to_num(expit((LOWEST_SIGN - centre(hands)[..., 1]) / REST_SOFTNESS))
        return cls(
            {name: part * seen for name, part in each.items()},
            {name: part * seen.prod(1) for name, part in both.items()},
            raised,
        )

    def encoder_input(self) -> tuple[np.ndarray, np.ndarray]:
        """(frames, side, features) and (frames, features)."""
        return np.concatenate(list(self.each.values()), axis=-1), np.hstack(list(self.both.values()))

    def weighted(self, two_handed: np.ndarray) -> np.ndarray:
        """(frames, features). The other hand counts by the probability that it takes part in the sign."""
        dominant = self.raised[:, RIGHT, None]
        other = self.raised[:, LEFT, None] * two_handed[:, None]
        each = np.concatenate([WEIGHTS[name] * part for name, part in self.each.items() if name in WEIGHTS], axis=-1)
        both = np.hstack([WEIGHTS[name] * part for name, part in self.both.items()])
        return np.hstack([dominant * each[:, RIGHT], OTHER_HAND * other * each[:, LEFT], dominant * other * both])


def _each_hand(hands: np.ndarray) -> dict[str, np.ndarray]:
    def flat(values: np.ndarray) -> np.ndarray:
        return values.reshape(len(hands), 2, -1)

    points = np.nan_to_num(hands)  # 2-D poses have no depth
    middle = centre(points)
    bones = unit(np.diff(points[:, :, FINGERS], axis=3))  # (frames, side, finger, bone, xyz)
    to_knuckles = points[:, :, KNUCKLES] - points[:, :, WRIST, None]
    size = length(to_knuckles).mean(2, keepdims=True) + 1e-6
    tip_gaps = length(points[:, :, TIP_PAIRS[:, 0]] - points[:, :, TIP_PAIRS[:, 1]]) / size
    outline = (points[:, :, [WRIST, *TIPS], :2] - middle[:, :, None]) / size[..., None]
    moving = np.nan_to_num(motion(hands))
    across, down = moving[..., 0], moving[..., 1]
    return {
        "seen": np.ones_like(size),
        "bones": flat(bones),
        "bends": flat(np.einsum("...i,...bi->...b", bones[:, :, :, 0], bones[:, :, :, 1:])),
        "palm": unit(np.cross(to_knuckles[:, :, 0], to_knuckles[:, :, -1])),
        "tips": tip_gaps.clip(max=2.5) - 0.8,
        "outline": flat(outline.clip(-2, 2)),
        "place": _soft_bins(middle, PLACE_BINS, PLACE_SOFTNESS),
        "position": np.concatenate([middle - CHEST, points[:, :, TIPS[1], :2] - CHEST], axis=-1),
        "motion": moving,
        # Movement to and fro cancels out in a window's mean motion, but not in these three.
        "headings": (moving @ COMPASS.T).clip(0) ** 2,
        "axis": np.stack([across**2, down**2, 2**0.5 * across * down], axis=-1),
        "wiggle": length(velocity(bones)).mean(-1) ** 0.5,
    }


def _both_hands(hands: np.ndarray) -> dict[str, np.ndarray]:
    points = np.nan_to_num(hands[..., :2])
    contacts = points[:, :, CONTACTS]
    gaps = length(contacts[:, LEFT, :, None] - contacts[:, RIGHT, None])
    return {
        "beside": _soft_bins(centre(points[:, RIGHT] - points[:, LEFT]), BESIDE_BINS, BESIDE_SOFTNESS),
        "touch": np.exp(-gaps.reshape(len(hands), -1) / TOUCH_SOFTNESS),
        "symmetry": np.nan_to_num(motion(hands)).prod(1),
    }


def _soft_bins(places: np.ndarray, bins: np.ndarray, softness: float) -> np.ndarray:
    squared = (places[..., :1] - bins[:, 0]) ** 2 + (places[..., 1:] - bins[:, 1]) ** 2
    return np.exp(-np.minimum(0.5 * squared / softness**2, 30))  # smaller numbers would slow the arithmetic
