"""Frames → a row of features for each window, in a channel for the hands and one for the mouth."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import scipy.sparse

from signmine.mining.bags import unroll
from signmine.mining.default import encoder
from signmine.mining.default.frames import Frames
from signmine.mining.default.parameters import Parameters
from signmine.mining.default.proposals import Proposals
from signmine.mining.whitening import Whitening, unit
from signmine.series import spread
from signmine.signals import seen

FITTING_ROWS = 20_000
WHITENING_POWER = 0.25  # 0.5 would whiten fully, and lift noise as high as signal
# A window is cut into parts, whatever its length, so that a fast sign matches a slow one.
HAND_PARTS, MOUTH_PARTS = 2, 3
HAND_AXES, MOUTH_AXES, MOUTH_ALONE_AXES = 96, 32, 48  # that are kept of a frame's features
ENCODED_DIMENSIONS, HAND_MADE_DIMENSIONS = 80, 112


@dataclass
class Pooled:
    """Windows before the metric, which `learn` changes from round to round. Each array has a row for each."""

    spans: np.ndarray
    weights: np.ndarray
    hands: np.ndarray  # the learned encoder's features and the hand-made ones; zero where nobody signs
    mouth: np.ndarray  # zero where it is not seen
    mouthing: np.ndarray  # the mean score; NaN where the mouth is not seen

    @classmethod
    def join(cls, parts: list[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))

    def __len__(self) -> int:
        return len(self.spans)

    def __getitem__(self, rows: np.ndarray) -> Self:
        return type(self)(*(values[rows] for values in vars(self).values()))


@dataclass
class Pooling:
    """Which axes of the features vary in a corpus."""

    hand_axes: Whitening  # of a frame
    mouth_axes: Whitening
    encoded: Whitening  # of a window
    hand_made: Whitening
    hand_made_weight: float

    @classmethod
    def fit(cls, sample: list[Frames], proposals: list[Proposals], by_hands: bool, parameters: Parameters) -> Self:
        hand_axes = _main_axes([frames.hands for frames in sample], HAND_AXES)
        mouth_axes = _main_axes([frames.mouth for frames in sample], MOUTH_AXES if by_hands else MOUTH_ALONE_AXES)
        pairs = [(frames, proposed.spans) for frames, proposed in zip(sample, proposals, strict=True)]
        encoded = np.concatenate([_encode(frames, windows) for frames, windows in pairs])
        hand_made = np.concatenate([pool(hand_axes(frames.hands), windows, HAND_PARTS) for frames, windows in pairs])
        return cls(
            hand_axes,
            mouth_axes,
            whiten(encoded, WHITENING_POWER, ENCODED_DIMENSIONS),
            whiten(hand_made, WHITENING_POWER, HAND_MADE_DIMENSIONS),
            parameters.hand_made_weight,
        )

    def __call__(self, frames: Frames, proposals: Proposals) -> Pooled:
        spans = proposals.spans
        hand_made = pool(self.hand_axes(frames.hands), spans, HAND_PARTS)
        encoded = unit(self.encoded(_encode(frames, spans)))
        hands = np.hstack([encoded, self.hand_made_weight * unit(self.hand_made(hand_made))])
        hands *= hand_made.any(1, keepdims=True)
        mouth = pool(self.mouth_axes(frames.mouth), spans, MOUTH_PARTS)
        scores = np.column_stack([np.nan_to_num(frames.mouthing), np.isfinite(frames.mouthing)])
        total, share_seen = pool(scores, spans, 1).T
        mouthing = total / np.where(share_seen > 0, share_seen, np.nan)
        return Pooled(spans.astype(np.int32), proposals.weights, hands, mouth, mouthing)


def whiten(rows: np.ndarray, power: float, dimensions: int) -> Whitening:
    """Fitted to a sample of the rows that are not all zero."""
    rows = rows[rows.any(1)]
    return Whitening.fit(rows[spread(len(rows), FITTING_ROWS)], power, dimensions)


def pool(features: np.ndarray, spans: np.ndarray, parts: int) -> np.ndarray:
    """The mean of each part of each window. A frame that was not seen is zero, the average, and so says nothing."""
    edges = spans[:, :1] + (spans[:, 1:] - spans[:, :1]) * np.linspace(0, 1, parts + 1)
    firsts, stops = edges[:, :-1].ravel(), edges[:, 1:].ravel()
    part, frame = unroll(np.floor(firsts).astype(int), np.ceil(stops - 1e-9).astype(int))
    shares = (np.minimum(frame + 1, stops[part]) - np.maximum(frame, firsts[part])) / (stops - firsts)[part]
    means = scipy.sparse.csr_array((shares.astype(np.float32), (part, frame)), (len(firsts), len(features)))
    return (means @ features).reshape(len(spans), parts * features.shape[1]).astype(np.float32)


def _encode(frames: Frames, spans: np.ndarray) -> np.ndarray:
    return encoder.project(encoder.shipped_weights(), pool(frames.states, spans, encoder.PARTS))


def _main_axes(features: list[np.ndarray], count: int) -> Whitening:
    rows = [values[seen(values)] for values in features]
    step = sum(map(len, rows)) // FITTING_ROWS + 1
    return Whitening.fit(np.concatenate([values[::step] for values in rows]), 0, count)
