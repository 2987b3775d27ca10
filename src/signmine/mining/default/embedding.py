"""Encode windows as vectors that can be compared by their dot product. This step needs no text."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from signmine.mining.default.frames import Frames
from signmine.mining.default.likelihood import draw
from signmine.mining.default.metric import Channel, Examples, combine
from signmine.mining.default.parameters import Parameters
from signmine.mining.default.pooling import WHITENING_POWER, Pooled, Pooling, whiten
from signmine.mining.default.proposals import Proposals
from signmine.mining.windows import Windows

HAND_DIMENSIONS, MOUTH_DIMENSIONS, MOUTH_ALONE_DIMENSIONS = 80, 32, 64
USUAL_WINDOWS = 400  # that show what is common in a corpus
COMMON_SHARPNESS, MOST_ALIKE = 11.0, 0.8  # likeness counts up to the second, as a window may be among those itself
WINDOWS_AT_A_TIME = 5000  # bounds memory


@dataclass
class Embedding:
    parameters: Parameters
    by_hands: bool  # else the mouth alone is mined
    pooling: Pooling
    hands: Channel
    mouth: Channel
    usual: Pooled  # windows drawn from the corpus
    mouthing_worth: float = 0.0  # log odds, for each unit of mouthing, that a window is the sign of a subtitled word

    @classmethod
    def fit(cls, sample: list[Frames], proposals: list[Proposals], by_hands: bool, parameters: Parameters) -> Self:
        """The mouth starts with no share, so that what it is worth can be measured on signs that the hands found."""
        pooling = Pooling.fit(sample, proposals, by_hands, parameters)
        pooled = Pooled.join(list(map(pooling, sample, proposals, strict=True)))
        mouth_dimensions = MOUTH_DIMENSIONS if by_hands else MOUTH_ALONE_DIMENSIONS
        hands = Channel(whiten(pooled.hands, 0, HAND_DIMENSIONS), float(by_hands))
        mouth = Channel(whiten(pooled.mouth, WHITENING_POWER, mouth_dimensions), float(not by_hands))
        return cls(parameters, by_hands, pooling, hands, mouth, pooled[draw(pooled.weights, USUAL_WINDOWS)])

    def vectors(self, pooled: Pooled) -> np.ndarray:
        return combine([self.hands, self.mouth], [pooled.hands, pooled.mouth])

    def windows(self, pooled: Pooled) -> Windows:
        vectors = self.vectors(pooled)
        return Windows(pooled.spans.sum(1) // 2, pooled.spans, vectors, pooled.weights, self._appeal(pooled, vectors))

    def taught(self, rows: Pooled, examples: Examples, background: Pooled, metric: bool) -> Self:
        """With the channels' shares and the worth of mouthing that these instances show, and if asked their metric.

        `rows` has a window for each of the examples.
        """
        ridge = self.parameters.ridge
        hands_worth = self.hands.worth(rows.hands, examples, background.hands, ridge) if self.by_hands else 0.0
        mouth_worth = self.mouth.worth(rows.mouth, examples, background.mouth, ridge)
        if not (total := hands_worth + mouth_worth):
            return self
        hands, mouth = self.hands, self.mouth
        if metric:
            hands = hands.taught(rows.hands, examples, background.hands, ridge)
            mouth = mouth.taught(rows.mouth, examples, background.mouth, ridge)
        return replace(
            self,
            hands=replace(hands, share=hands_worth / total),
            mouth=replace(mouth, share=mouth_worth / total),
            mouthing_worth=_mouthing_worth(background.mouthing, rows.mouthing, examples.weights),
        )

    def _appeal(self, pooled: Pooled, vectors: np.ndarray) -> np.ndarray:
        """For each window, by how much its looks multiply the odds that it is some word's sign. The mean is 1.

        Mouthing raises them. What looks like much else, as pointing and moving to rest do, lowers them.
        """
        if not len(vectors) or not len(self.usual):
            return np.ones(len(vectors), np.float32)
        usual, commonness = self.vectors(self.usual), []
        for part in np.array_split(vectors, len(vectors) // WINDOWS_AT_A_TIME + 1):
            commonness.append(np.exp(COMMON_SHARPNESS * np.minimum(part @ usual.T, MOST_ALIKE)).mean(1))
        mouthing = np.nan_to_num(pooled.mouthing - _mean_seen(self.usual.mouthing))
        odds = np.exp(self.mouthing_worth * mouthing) * np.concatenate(commonness) ** -self.parameters.commonness
        return (odds / np.average(odds, weights=pooled.weights)).astype(np.float32)


def _mean_seen(values: np.ndarray) -> float:
    return float(np.nansum(values) / max(np.isfinite(values).sum(), 1))


def _mouthing_worth(background: np.ndarray, instances: np.ndarray, weights: np.ndarray) -> float:
    """The slope of the log ratio of two Gaussians of one variance, shrunk where instances are few.

    It is never negative. That would favour the hands' way to and from rest, which then recurs in every word's bags.
    """
    background, known = background[np.isfinite(background)], np.isfinite(instances)
    if not len(background):
        return 0.0
    shift = weights[known] @ (instances[known] - background.mean()) / (weights[known].sum() + 20)
    return float(max(shift, 0) / (background.var() + 0.01))
