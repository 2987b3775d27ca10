"""Frames → window vectors of length 1, with a part for the hands and a part for the mouth."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from signmine.mining.default.hands import describe_hands
from signmine.mining.method import Recording
from signmine.mining.whitening import Whitening, unit
from signmine.series import smooth, stack
from signmine.signals import FPS, root_sift, seen

SMOOTHING = 1.0  # frames; takes out tracking jitter and leaves a short stroke
WHITENING_POWER = 0.25  # 0.5 would whiten fully, and lift noise as high as signal
FITTING_FRAMES = 40_000
FACE_SMOOTHING = 1.0 * FPS  # frames; what stays in the mouth patch for this long is the face and not the word
MOUTH_SHARE = 0.12  # of the dot product, where there are hands as well


@dataclass(frozen=True)
class Shape:
    frame_dimensions: int
    offsets: tuple[int, ...]
    dimensions: int


HANDS = Shape(64, (-3, 0, 3), 128)
MOUTH = Shape(32, (-4, -2, 0, 2, 4), 64)


@dataclass
class Channel:
    frame: Whitening
    offsets: np.ndarray
    window: Whitening

    @classmethod
    def fit(cls, features: list[np.ndarray], shape: Shape) -> Self:
        step = sum(int(seen(f).sum()) for f in features) // FITTING_FRAMES + 1
        frames = [np.flatnonzero(seen(f))[::step] for f in features]
        sample = np.concatenate([f[rows] for f, rows in zip(features, frames, strict=True)])
        frame, offsets = Whitening.fit(sample, 0, shape.frame_dimensions), np.array(shape.offsets)
        stacked = [_stack(f, frame, rows, offsets) for f, rows in zip(features, frames, strict=True)]
        return cls(frame, offsets, Whitening.fit(np.concatenate(stacked), WHITENING_POWER, shape.dimensions))

    def __call__(self, features: np.ndarray) -> np.ndarray:
        """A vector for each frame. It is zero, and so like no other, unless most of the window was seen."""
        present = np.where(seen(features), 1.0, np.nan)
        frames = np.flatnonzero(seen(features))
        frames = frames[np.isfinite(stack(present, frames, self.offsets)).mean(1) > 0.6]
        vectors = np.zeros((len(features), self.window.matrix.shape[1]), np.float32)
        vectors[frames] = unit(self.window(_stack(features, self.frame, frames, self.offsets)))
        return vectors


@dataclass
class Embedding:
    hands: Channel
    mouth: Channel
    by_hands: bool  # else the mouth alone is mined

    @classmethod
    def fit(cls, sample: list[Recording], signer: str) -> Self:
        hands = Channel.fit([describe_hands(recording.joints) for recording in sample], HANDS)
        mouth = Channel.fit([describe_lips(recording.mouth.sift) for recording in sample], MOUTH)
        return cls(hands, mouth, by_hands=signer == "hands")

    def __call__(self, recording: Recording) -> tuple[np.ndarray, np.ndarray]:
        """The frames that have a window, and their vectors. A signer whose hands are not up is not signing."""
        vectors = self.mouth(describe_lips(recording.mouth.sift))
        frames = np.flatnonzero(vectors.any(1))
        if self.by_hands:
            hands, share = self.hands(describe_hands(recording.joints)), MOUTH_SHARE if vectors.size else 0.0
            frames, vectors = (
                np.flatnonzero(hands.any(1)),
                np.hstack([hands * (1 - share) ** 0.5, vectors * share**0.5]),
            )
        return recording.first_frame + frames, vectors[frames]


def describe_lips(sift: np.ndarray) -> np.ndarray:
    rooted = root_sift(sift)
    return rooted - smooth(rooted, FACE_SMOOTHING) if seen(sift).any() else rooted


def _stack(features: np.ndarray, frame: Whitening, frames: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    reduced = smooth(np.where(seen(features)[:, None], frame(features), np.nan), SMOOTHING)
    return stack(reduced, frames, offsets).reshape(len(frames), len(offsets) * reduced.shape[1])
