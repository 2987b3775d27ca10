"""A recording's joints and mouth → what is known of each frame."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from signmine.mining.default.encoder import encode_frames
from signmine.mining.default.features import HandFeatures
from signmine.mining.default.hands import is_signing, normalise_hands
from signmine.series import smooth
from signmine.signals import FPS, Joints, Mouth, root_sift, seen

FACE_SMOOTHING = 1.0 * FPS  # frames; what stays in the mouth patch for this long is the face and not the word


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
            mouth -= smooth(mouth, FACE_SMOOTHING)
        return cls(signing, encoded.boundary, encoded.within, encoded.states, hand_made, mouth, lips.mouthing)
