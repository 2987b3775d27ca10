"""A recording's joints and mouth → what is known of each frame."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.ndimage import uniform_filter1d

from signmine.mining.default.encoder import encode_frames
from signmine.mining.default.features import HandFeatures
from signmine.mining.default.hands import is_signing, normalise_hands
from signmine.signals import FPS, Joints, Mouth, root_sift, seen

FACE_SPAN = 2 * FPS + 11  # frames, an odd number; what stays in the mouth patch for this long is the face


@dataclass
class Frames:
    """A row for each frame."""

    signing: np.ndarray  # whether a hand is seen and not at rest
    boundary: np.ndarray  # log odds that one sign gives way to the next at its start
    within: np.ndarray  # the probability that it is part of a sign, and not of the way from one to the next
    states: np.ndarray  # (frames, width): the learned encoder's
    hands: np.ndarray  # (frames, features), hand-made; NaN where nobody signs
    mouth: np.ndarray  # (frames, features); NaN where it is not seen
    mouthing: np.ndarray

    @classmethod
    def of(cls, joints: Joints, lips: Mouth) -> Self:
        hands = normalise_hands(joints)
        signing = is_signing(hands)
        features = HandFeatures.of(hands)
        encoded = encode_frames(features)
        hand_made = features.weighted(encoded.two_handed)
        hand_made[~signing] = np.nan
        mouth = root_sift(lips.sift)
        if seen(mouth).any():
            mouth -= _face(mouth)
        return cls(signing, encoded.boundary, encoded.within, encoded.states, hand_made, mouth, lips.mouthing)


def _face(mouth: np.ndarray) -> np.ndarray:
    """A moving average over the frames that are seen, taken twice. That is near a Gaussian's, and far faster."""
    present = seen(mouth)[:, None]
    total, weight = np.where(present, mouth, 0), present.astype(np.float32)
    for _ in range(2):
        total = uniform_filter1d(total, FACE_SPAN, axis=0, mode="constant")
        weight = uniform_filter1d(weight, FACE_SPAN, axis=0, mode="constant")
    return total / weight.clip(1e-6)
