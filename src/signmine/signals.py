"""What is known of the signer in each frame: the data that `vision` hands to `mining`.

Frame i is at i / FPS seconds from the video's first frame. Coordinates are pixels of the source picture, with y
pointing down. Left and right are the signer's own. Whatever was not seen is NaN.
"""

from dataclasses import dataclass
from enum import IntEnum
from typing import Self

import numpy as np

FPS = 25
LEFT, RIGHT = 0, 1
HAND_POINTS = 21  # in MediaPipe's order: the wrist, then four points along each finger from thumb to little finger
SIFT_SIZE = 128
LIP_POINTS = 24  # around the outer lips, from the signer's right corner along the upper lip
LIP_STAGES = ["closed", "semi-open", "open"]

type Box = tuple[int, int, int, int]  # left, top, right and bottom


class Body(IntEnum):
    NOSE = 0
    LEFT_SHOULDER = 1
    RIGHT_SHOULDER = 2
    LEFT_ELBOW = 3
    RIGHT_ELBOW = 4
    LEFT_WRIST = 5
    RIGHT_WRIST = 6


class Face(IntEnum):
    RIGHT_EYE = 0  # outer corner
    LEFT_EYE = 1
    RIGHT_LIP_CORNER = 2
    LEFT_LIP_CORNER = 3
    UPPER_LIP = 4  # middle of the inner edge
    LOWER_LIP = 5
    FOREHEAD = 6
    CHIN = 7
    RIGHT_CHEEK = 8
    LEFT_CHEEK = 9


WRISTS = [Body.LEFT_WRIST, Body.RIGHT_WRIST]
FINGERS = np.array([[0, *range(first, first + 4)] for first in range(1, HAND_POINTS, 4)])  # wrist to tip


def missing(*shape: int) -> np.ndarray:
    return np.full(shape, np.nan, np.float32)


def seen(values: np.ndarray) -> np.ndarray:
    """For each row along the first axis, whether anything in it was seen."""
    return np.isfinite(values).any(axis=tuple(range(1, values.ndim)))


def root_sift(sift: np.ndarray) -> np.ndarray:
    """Descriptors whose distances suit histograms, and ignore contrast."""
    return np.sqrt(sift / (sift.sum(1, keepdims=True) + 1))


@dataclass
class Joints:
    body: np.ndarray  # (frames, Body, xy)
    hands: np.ndarray  # (frames, side, HAND_POINTS, xyz); z is depth from the wrist, on the scale of x
    face: np.ndarray  # (frames, Face, xy)

    @classmethod
    def unseen(cls, frames: int) -> Self:
        return cls(missing(frames, len(Body), 2), missing(frames, 2, HAND_POINTS, 3), missing(frames, len(Face), 2))

    @classmethod
    def join(cls, parts: list[Self]) -> Self:
        return cls(
            *(np.concatenate(arrays) for arrays in zip(*((p.body, p.hands, p.face) for p in parts), strict=True))
        )

    def __len__(self) -> int:
        return len(self.body)

    def __getitem__(self, frames: slice | np.ndarray) -> Self:
        return type(self)(self.body[frames], self.hands[frames], self.face[frames])

    def erase(self, first: int, stop: int) -> None:
        for points in (self.body, self.hands, self.face):
            points[first:stop] = np.nan

    def shoulder_width(self) -> np.ndarray:
        return np.linalg.norm(self.body[:, Body.LEFT_SHOULDER] - self.body[:, Body.RIGHT_SHOULDER], axis=-1)


@dataclass
class Lips:
    """Only the lip tracker finds these."""

    contours: np.ndarray  # (frames, LIP_POINTS, xy)
    stages: np.ndarray  # (frames,), places in LIP_STAGES, or −1

    @classmethod
    def unseen(cls, frames: int) -> Self:
        return cls(missing(frames, LIP_POINTS, 2), np.full(frames, -1))


@dataclass
class Mouth:
    openness: np.ndarray  # (frames,), from 0 for closed lips to 1 for open ones
    mouthing: np.ndarray  # (frames,), from 0 for a still mouth to 1 for one that forms words
    sift: np.ndarray  # (frames, SIFT_SIZE), whole numbers from 0 to 255

    def __getitem__(self, frames: slice | np.ndarray) -> Self:
        return type(self)(self.openness[frames], self.mouthing[frames], self.sift[frames])
