"""Find the moments at which one sign may give way to the next, and from them the windows worth comparing.

A sign mostly keeps its hand shape and place, so the strongest changes are taken as a first guess. A classifier learns
what the frames around those look like in this corpus, and then relabels them for itself. It stays a guess: every
stretch between two cuts that may be a whole sign becomes a window, with the probability that it is one.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.ndimage import maximum_filter1d
from scipy.special import expit
lazy from sklearn.linear_model import LogisticRegression

from signmine.mining.default.frames import Frames
from signmine.mining.whitening import unit
from signmine.series import changes_over, running_sum, spread
from signmine.signals import FPS, seen

SHORTEST, LONGEST = 4, 38  # frames of a sign: 0.15 to 1.5 s
# In units of the corpus's tempo, which is the time in which the hands' posture loses half its likeness to itself:
SPACING = 1.5  # the least between two cuts that teach the classifier
TRANSITION = 0.55  # from the end of one sign to the start of the next
USUAL_LENGTH = 2.4  # from cut to cut
LENGTH_DOUBT = 0.7  # in log frames
CONTEXT = np.array([-5, -3, -1, 0, 1, 3, 5])  # frames around a cut whose changes the classifier sees
RELABELLINGS = 8
EXAMPLES = 4000  # cuts that teach the classifier; bounds its time
# A classifier taught by its own labels is too sure of itself, and takes changes within a sign for cuts.
TRUST, CAUTION, CUT_LIMITS = 0.6, 1.2, (0.02, 0.97)
CLOSEST_CUTS = 3  # frames
LEAST_WEIGHT = 0.02  # of a window; a lower limit finds a few more signs, and makes every step slower
LEAST_SEEN = 0.6  # of a window's frames
SPOKEN_LENGTH, SPOKEN_DOUBT = 0.28 * FPS, 0.3


@dataclass
class Cutter:
    tempo: float  # frames
    weights: np.ndarray  # (CONTEXT, changes)
    bias: float

    @classmethod
    def fit(cls, sample: list[Frames]) -> Self:
        active = np.concatenate([seen(frames.hands) for frames in sample])
        posture = np.concatenate([frames.posture for frames in sample])
        posture -= posture[active].sum(0) / max(int(active.sum()), 1)
        posture = unit(posture)
        tempo, changes = _tempo(posture, active), np.concatenate([frames.changes for frames in sample])
        spacing = max(round(SPACING * tempo), CLOSEST_CUTS + 3)
        model = cls(tempo, np.zeros((len(CONTEXT), changes.shape[1]), np.float32), 0.0)
        if not active.any():
            return model
        mean, scale = changes[active].mean(0), changes[active].std(0) + 1e-3
        classifier = LogisticRegression(alpha=100, tol=1e-3, warm_start=True)
        scores = changes_over(posture, [spacing])[:, 0]
        scores -= np.median(scores[_peaks(scores, spacing) & maximum_filter1d(active, 3)])
        for _ in range(RELABELLINGS):
            peaks = _peaks(scores, spacing)
            cuts = np.flatnonzero(peaks & (scores > 0) & maximum_filter1d(active, 3))
            others = np.flatnonzero(active & ~maximum_filter1d(peaks, 5))[::3]
            if not len(cuts) or not len(others):
                break
            taken = spread(len(cuts) + len(others), round(EXAMPLES * (1 + len(others) / len(cuts))))
            around = (np.append(cuts, others)[taken, None] + CONTEXT).clip(0, len(changes) - 1)
            classifier.fit(((changes[around] - mean) / scale).reshape(len(taken), -1), taken < len(cuts))
            weights = (classifier.coef_.reshape(len(CONTEXT), -1) / scale).astype(np.float32)
            model = cls(tempo, weights, float(classifier.intercept_[0] - (weights @ mean).sum()))
            scores = model._score(changes)
        return model

    @property
    def transition(self) -> int:
        return round(TRANSITION * self.tempo)

    def __call__(self, frames: Frames) -> tuple[np.ndarray, np.ndarray]:
        """Each window's span from cut to cut, and its weight."""
        scores, active = self._score(frames.changes), seen(frames.hands)
        edges = np.diff(active, prepend=False, append=False)  # where the hands come up, go down or are lost
        scores = np.append(scores, scores[-1:])
        cuts = np.flatnonzero(edges | _peaks(scores, CLOSEST_CUTS) & ~maximum_filter1d(edges, 3))
        chance = expit(TRUST * scores[cuts] - CAUTION).clip(*CUT_LIMITS)
        chance = np.where(edges[cuts], np.maximum(chance, 0.5), chance)
        first, stop = _pairs(cuts, LONGEST + self.transition, active)
        uncut = running_sum(np.log1p(-chance))
        weights = chance[first] * chance[stop] * np.exp(uncut[stop] - uncut[first + 1])
        return _weigh(np.column_stack([cuts[first], cuts[stop]]), weights, USUAL_LENGTH * self.tempo, LENGTH_DOUBT)

    def _score(self, changes: np.ndarray) -> np.ndarray:
        around = (np.arange(len(changes))[:, None] + CONTEXT).clip(0, len(changes) - 1)
        return (changes @ self.weights.T)[around, np.arange(len(CONTEXT))].sum(1) + self.bias


def spoken_windows(frames: Frames) -> tuple[np.ndarray, np.ndarray]:
    """Lips move as much within a word as between two, so windows of the mouth alone start at even steps."""
    cuts = np.arange(0, len(frames.mouth) + 1, CLOSEST_CUTS)
    first, stop = _pairs(cuts, round(2 * SPOKEN_LENGTH), seen(frames.mouth))
    return _weigh(np.column_stack([cuts[first], cuts[stop]]), np.ones(len(first)), SPOKEN_LENGTH, SPOKEN_DOUBT)


def trim(spans: np.ndarray, transition: int) -> np.ndarray:
    """Spans from cut to cut → the signs themselves, without their half of the transition at either end."""
    spare = (spans[:, 1] - spans[:, 0] - SHORTEST).clip(0, transition)
    return spans + np.column_stack([(spare + 1) // 2, -(spare // 2)])


def _pairs(cuts: np.ndarray, longest: int, active: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The pairs of cuts between which a sign may lie. It starts and ends in view."""
    first = np.repeat(np.arange(len(cuts)), longest // 2)
    stop = first + 1 + np.tile(np.arange(longest // 2), len(cuts))
    first, stop = first[stop < len(cuts)], stop[stop < len(cuts)]
    a, b, shown = cuts[first], cuts[stop], running_sum(active)
    fit = (b - a >= SHORTEST) & (b - a <= longest) & active[a] & active[b - 1]
    fit &= shown[b] - shown[a] > LEAST_SEEN * (b - a)
    return first[fit], stop[fit]


def _weigh(spans: np.ndarray, weights: np.ndarray, usual: float, doubt: float) -> tuple[np.ndarray, np.ndarray]:
    """Favour usual lengths, and scale the weights so that those of the windows over a frame add up to about 1."""
    (first, stop), size = spans.T, spans.max(initial=0) + 1
    weights = weights * np.exp(-0.5 * (np.log((stop - first) / usual) / doubt) ** 2)
    for _ in range(2):
        cover = running_sum(np.cumsum(np.bincount(first, weights, size) - np.bincount(stop, weights, size)))
        weights = weights / np.maximum((cover[stop] - cover[first]) / (stop - first), 0.05)
    kept = np.flatnonzero(weights > LEAST_WEIGHT)
    kept = kept[np.argsort(spans[kept].sum(1), kind="stable")]
    return spans[kept], weights[kept].astype(np.float32)


def _tempo(posture: np.ndarray, active: np.ndarray) -> float:
    """What likeness is left after two seconds is the signer's own, and doesn't count."""
    steps = np.array([*range(FPS), 2 * FPS])
    frames = np.flatnonzero(active)[spread(int(active.sum()), 5000)]
    later = (frames + steps[:, None]).clip(max=len(active) - 1)
    likeness = np.array(
        [(posture[frames] * posture[own])[active[own]].sum() / max(active[own].sum(), 1) for own in later]
    )
    falling = np.minimum.accumulate(likeness[:-1])
    return float(np.clip(np.interp(-(likeness[0] + likeness[-1]) / 2, -falling, steps[:-1]), 2, 12))


def _peaks(scores: np.ndarray, spacing: int) -> np.ndarray:
    """Whether each frame has the highest score of those less than `spacing` away, and the first such."""
    return (scores == maximum_filter1d(scores, 2 * spacing - 1)) & (np.diff(scores, prepend=-np.inf) > 0)
