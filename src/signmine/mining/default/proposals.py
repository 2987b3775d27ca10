"""Propose windows: the stretches of a recording that may each be one sign. This step needs no text.

The encoder says how likely each frame is to be a boundary. That stays a guess, as real signs run into each other: every
stretch between two likely boundaries becomes a window, weighted by the probability that it is one whole sign.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.ndimage import maximum_filter1d
from scipy.special import expit

from signmine.mining.default.frames import Frames
from signmine.mining.default.parameters import Parameters
from signmine.series import running_sum
from signmine.signals import FPS, seen

SHORTEST, LONGEST = 4, 40  # frames of a window: 0.15 to 1.6 s
CLOSEST_BOUNDARIES = 3  # frames
BOUNDARY_LIMITS = (0.02, 0.97)  # no boundary is taken as impossible or as certain
MOST_TRIMMED = 3  # frames at either end of a window
LEAST_FOR_SHORT = 0.04  # that a short window counts for its length, as some signs are a mere flick
LEAST_SEEN = 0.6  # of a window's frames
USUAL_LENGTH, USUAL_LIMITS = 12.0, (7, 24)  # frames from boundary to boundary: before any is seen, and in any corpus
SPOKEN_LENGTH, SPOKEN_DOUBT = 0.28 * FPS, 0.3  # frames; log frames


@dataclass
class Proposals:
    spans: np.ndarray  # (windows, 2): the first frame and the one after the last, in the order of their middles
    weights: np.ndarray  # those of the windows over any frame of signing add up to about 1


@dataclass
class Proposer:
    parameters: Parameters
    by_hands: bool  # else the mouth alone is mined
    usual_length: float  # frames, so that fast and slow signing fare alike

    @classmethod
    def fit(cls, sample: list[Frames], by_hands: bool, parameters: Parameters) -> Self:
        signing = sum(frames.signing.sum() for frames in sample)
        boundaries = 0.0
        for frames in sample:
            peaks = _peaks(frames.boundary) & frames.signing
            boundaries += expit(frames.boundary[peaks]).sum()
        usual = np.clip(signing / boundaries, *USUAL_LIMITS) if boundaries else USUAL_LENGTH
        return cls(parameters, by_hands, float(usual))

    def __call__(self, frames: Frames) -> Proposals:
        return self._signed(frames) if self.by_hands else self._spoken(frames)

    def _signed(self, frames: Frames) -> Proposals:
        parameters = self.parameters
        edges = np.diff(frames.signing, prepend=False, append=False)  # where the hands come up, go down or are lost
        odds = np.append(frames.boundary, frames.boundary[-1:])
        boundaries = np.flatnonzero(edges | _peaks(odds) & ~maximum_filter1d(edges, 3))
        chances = expit(parameters.boundary_trust * odds[boundaries] + parameters.boundary_bias).clip(*BOUNDARY_LIMITS)
        chances = np.where(edges[boundaries], np.maximum(chances, 0.5), chances)
        first, stop = _pairs(boundaries, LONGEST, frames.signing)
        unbroken = running_sum(np.log1p(-chances))
        weights = chances[first] * chances[stop] * np.exp(unbroken[stop] - unbroken[first + 1])
        spans = np.column_stack([boundaries[first], boundaries[stop]])
        proposals = self._weigh(spans, weights, self.usual_length, parameters.length_doubt)
        spans = _trimmed(proposals.spans, frames.within < parameters.least_within)
        order = np.argsort(spans.sum(1), kind="stable")
        return Proposals(spans[order], proposals.weights[order])

    def _spoken(self, frames: Frames) -> Proposals:
        """Lips move as much within a word as between two, so windows of the mouth alone start at even steps."""
        boundaries = np.arange(0, len(frames.mouth) + 1, CLOSEST_BOUNDARIES)
        first, stop = _pairs(boundaries, round(2 * SPOKEN_LENGTH), seen(frames.mouth))
        spans = np.column_stack([boundaries[first], boundaries[stop]])
        return self._weigh(spans, np.ones(len(spans)), SPOKEN_LENGTH, SPOKEN_DOUBT)

    def _weigh(self, spans: np.ndarray, weights: np.ndarray, usual: float, doubt: float) -> Proposals:
        """Favour usual lengths, scale the weights over each frame to about 1, and drop the slightest windows."""
        first, stop = spans.T
        size = spans.max(initial=0) + 1
        fits = np.exp(-0.5 * (np.log((stop - first) / usual) / doubt) ** 2)
        weights = weights * np.where(stop - first < usual, np.maximum(fits, LEAST_FOR_SHORT), fits)
        for _ in range(2):
            cover = running_sum(np.cumsum(np.bincount(first, weights, size) - np.bincount(stop, weights, size)))
            weights = weights / np.maximum((cover[stop] - cover[first]) / (stop - first), 0.05)
        kept = np.flatnonzero(weights > self.parameters.least_window_weight)
        kept = kept[np.argsort(spans[kept].sum(1), kind="stable")]
        return Proposals(spans[kept], weights[kept].astype(np.float32))


def _trimmed(spans: np.ndarray, transition: np.ndarray) -> np.ndarray:
    """Without the frames at either end that are plainly on the way from one sign to the next."""
    first, stop = spans.T.copy()
    for _ in range(MOST_TRIMMED):
        first += transition[first] & (stop - first > SHORTEST)
        stop -= transition[stop - 1] & (stop - first > SHORTEST)
    return np.column_stack([first, stop])


def _pairs(boundaries: np.ndarray, longest: int, active: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The indices of the pairs of boundaries between which a sign may lie. It starts and ends in view."""
    reach = longest // 2
    first = np.repeat(np.arange(len(boundaries)), reach)
    stop = first + 1 + np.tile(np.arange(reach), len(boundaries))
    first, stop = first[stop < len(boundaries)], stop[stop < len(boundaries)]
    starts, ends, shown = boundaries[first], boundaries[stop], running_sum(active)
    fits = (ends - starts >= SHORTEST) & (ends - starts <= longest) & active[starts] & active[ends - 1]
    fits &= shown[ends] - shown[starts] > LEAST_SEEN * (ends - starts)
    return first[fits], stop[fits]


def _peaks(scores: np.ndarray) -> np.ndarray:
    """Whether each frame has the highest score of those less than `CLOSEST_BOUNDARIES` away, and the first such."""
    highest = scores == maximum_filter1d(scores, 2 * CLOSEST_BOUNDARIES - 1)
    return highest & (np.diff(scores, prepend=-np.inf) > 0)
