"""Spot the signs that mining has found, wherever they occur, by their looks alone.

Each window has odds of being each sign: its likelihood ratio, times how frequent the sign is there. Windows that
overlap share their frames, and any frame may also belong to a sign that is not known. All times are in frames.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy.ndimage import uniform_filter1d

from signmine.mining.bags import distinct
from signmine.mining.default.choice import MOST_CONFIDENCE, MOST_SHARED, gathered
from signmine.mining.default.learning import CorpusModel
from signmine.mining.default.likelihood import draw
from signmine.mining.default.repeats import ITSELF
from signmine.mining.variants import ESTABLISHED, ONLY_IN_DICTIONARY
from signmine.mining.whitening import unit
from signmine.mining.windows import Windows
from signmine.series import running_sum
from signmine.signals import FPS

OWN_WINDOWS, OWN_SHARE = 500, 0.15  # that are drawn from the broadcast to show chance, and their most say in it
OWN_AFTER = 100  # signs in the broadcast, at which they have half of that say
LEAST_ODDS, LEAST_POSTERIOR = 2e-4, 0.004  # of a window and a sign, to be looked at; to be part of a spot
UNMENTIONED = 3.0  # times that a sign occurs, for each instance that a mention has led to
LIKENESS_DOUBT = 2.0  # instances, at which a sign's own likeness counts as much as the usual one
LEAST_CONFIDENCE = 0.02  # of a spot that is reported
CELL, TOPIC_CELLS = 10 * FPS, 9  # a sign's frequency is counted over so many cells
TOPIC_ROUNDS = 3
OVERLAP_SAY = 0.3  # of the expected overlap with the true sign, against the probability, in choosing among windows
WINDOWS_AT_A_TIME = 2000  # bounds memory
COLUMNS = ["word", "variant", "first", "stop", "confidence"]


@dataclass
class Spotter:
    """Arrays have a row for each variant in `variants`, and then for each further sign that the corpus model knows."""

    model: CorpusModel
    variants: pd.DataFrame  # rows of `tables.CLASSIFIERS`
    directions: np.ndarray  # (signs, dimensions)
    likeness: np.ndarray  # of a usual instance to the direction
    frequencies: np.ndarray  # among all signs of the corpus
    chance: np.ndarray  # the mean affinity of the corpus's windows

    @classmethod
    def of(cls, model: CorpusModel, classifiers: pd.DataFrame) -> Self:
        """Instances that had nothing in common give no prototype, and are not looked for."""
        variants = _steadied(classifiers[classifiers["likeness"] > 0])
        variants = variants[~_known_otherwise(variants)].reset_index(drop=True)
        shape = len(variants), model.aligner.background.vectors.shape[1]
        prototypes, weights = (np.reshape(variants[name].tolist(), shape) for name in ("prototype", "weights"))
        known = model.aligner.prototypes
        is_rival = (prototypes @ known.signs.T < model.parameters.same_sign).all(0)
        directions = unit(np.vstack([unit(prototypes) + unit(weights), known.signs[is_rival]])).astype(np.float32)
        usual_likeness = variants["likeness"].median() if len(variants) else 0.0
        likeness = np.append(variants["likeness"], np.full(is_rival.sum(), usual_likeness)).astype(np.float32)
        support = np.sqrt(variants["support"] * variants["support"].mean())  # a few instances are a rough count
        frequencies = UNMENTIONED * np.append(support, known.instances[is_rival]) / max(model.signs, 1)
        chance = _chance(model.aligner.background.vectors, directions, likeness, model.parameters.spot_sharpness)
        return cls(model, variants, directions, likeness, frequencies, chance)

    def __call__(self, windows: Windows) -> pd.DataFrame:
        """A row with the `COLUMNS` for each stretch that may be one of the variants."""
        if self.variants.empty or not len(windows.frames):
            return pd.DataFrame(columns=COLUMNS)
        window, sign, ratios = self._ratios(windows)
        posterior = self._posterior(windows, window, sign, ratios)
        likely = (sign < len(self.variants)) & (posterior > LEAST_POSTERIOR)
        spots = self.variants.loc[sign[likely], ["word", "variant", "belief"]].reset_index(drop=True)
        spans = windows.spans[window[likely]].astype(np.int64)
        apart = pd.factorize(spots["word"])[0][:, None] * (windows.spans.max() + 1)  # each word on frames of its own
        mass, overlap = gathered(spans + apart, posterior[likely])
        confidence = MOST_CONFIDENCE * spots["belief"].to_numpy(float) * mass.clip(max=1)
        spots = spots.assign(first=spans[:, 0], stop=spans[:, 1], confidence=confidence)
        order = np.argsort(-(confidence + OVERLAP_SAY * overlap), kind="stable")
        chosen = distinct(spots, order[confidence[order] >= LEAST_CONFIDENCE], MOST_SHARED, within=[])
        return spots.loc[chosen, COLUMNS].sort_values("first", ignore_index=True)

    def _ratios(self, windows: Windows) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The pairs of a window and a sign that are worth a look, with their weighted likelihood ratios.

        A signer's style makes some signs look likelier everywhere, so the broadcast's own windows show chance too.
        """
        sharpness, signs_here = self.model.parameters.spot_sharpness, windows.weights.sum()
        drawn = windows.vectors[draw(windows.weights, min(OWN_WINDOWS, len(windows.frames)))].astype(np.float32)
        own_share = OWN_SHARE * signs_here / (signs_here + OWN_AFTER)
        chance = (1 - own_share) * self.chance + own_share * _chance(drawn, self.directions, self.likeness, sharpness)
        least = (np.log(LEAST_ODDS * chance / self.frequencies.clip(1e-12)) / sharpness).astype(np.float32)
        parts = []
        for first in range(0, len(windows.frames), WINDOWS_AT_A_TIME):
            likeness = windows.vectors[first : first + WINDOWS_AT_A_TIME].astype(np.float32) @ self.directions.T
            row, sign = np.nonzero(likeness > least)
            parts.append((first + row, sign, np.exp(sharpness * likeness[row, sign]) / chance[sign]))
        window, sign, ratios = map(np.concatenate, zip(*parts, strict=True))
        return window, sign, ratios * (windows.weights * windows.appeal)[window]

    def _posterior(self, windows: Windows, window: np.ndarray, sign: np.ndarray, ratios: np.ndarray) -> np.ndarray:
        """Of each pair. Signs come with their topic, so each one's frequency is fitted to its surroundings."""
        cells, signs = windows.frames // CELL - windows.frames[0] // CELL, len(self.frequencies)
        signs_around = _around(np.bincount(cells, windows.weights))[cells[window]]
        usual, doubt = self.frequencies[sign], self.model.parameters.topic_doubt
        posterior = _shared(windows.spans, window, ratios * usual)
        for _ in range(TOPIC_ROUNDS):
            counts = np.bincount(cells[window] * signs + sign, posterior, (cells[-1] + 1) * signs).reshape(-1, signs)
            others = (_around(counts)[cells[window], sign] - posterior).clip(0)
            posterior = _shared(windows.spans, window, ratios * (others + doubt * usual) / (signs_around + doubt))
        return posterior


def _steadied(variants: pd.DataFrame) -> pd.DataFrame:
    """How alike a sign's instances are is a rough figure if they are few, so it is drawn towards the usual one.

    One that came out too low would make every window pass for the sign. Prototypes are scaled by it, and so follow.
    """
    is_mined = variants["dictionary"] != ONLY_IN_DICTIONARY
    if not is_mined.any():
        return variants
    support, measured = variants["support"], variants["likeness"]
    usual = np.average(measured[is_mined], weights=support[is_mined] ** 2)
    likeness = ((support * measured + LIKENESS_DOUBT * usual) / (support + LIKENESS_DOUBT)).where(is_mined, measured)
    prototypes = [
        np.asarray(one) * scale for one, scale in zip(variants["prototype"], measured / likeness, strict=True)
    ]
    return variants.assign(likeness=likeness, prototype=prototypes)


def _known_otherwise(variants: pd.DataFrame) -> np.ndarray:
    """Whether each is a dictionary's clip of a sign that the corpus has shown to be another word's."""
    is_clip = (variants["dictionary"] == ONLY_IN_DICTIONARY).to_numpy()
    is_shown = ~is_clip & (variants["belief"].to_numpy() >= ESTABLISHED)
    taken = np.zeros(len(variants), bool)
    if is_clip.any() and is_shown.any():
        prototypes = np.array(variants["prototype"].tolist())
        likeness = (prototypes[is_clip] @ prototypes[is_shown].T).max(1)
        taken[is_clip] = likeness > variants["likeness"].to_numpy()[is_clip]
    return taken


def _chance(vectors: np.ndarray, directions: np.ndarray, likeness: np.ndarray, sharpness: float) -> np.ndarray:
    """Windows that look just like a sign most likely are that sign, and say nothing of chance."""
    return np.exp(sharpness * np.minimum(vectors @ directions.T, likeness - ITSELF)).mean(0)


def _around(counts: np.ndarray) -> np.ndarray:
    """For each cell along the first axis, the sum over those that share its topic."""
    return uniform_filter1d(counts, TOPIC_CELLS, axis=0, mode="constant") * TOPIC_CELLS


def _shared(spans: np.ndarray, window: np.ndarray, odds: np.ndarray) -> np.ndarray:
    """Odds → probabilities, against all the odds that lie on a window's frames."""
    (first, stop), frames = (spans - spans.min()).T, np.ptp(spans) + 1
    totals = np.bincount(window, odds, len(spans))
    claims = running_sum(np.cumsum(np.bincount(first, totals, frames) - np.bincount(stop, totals, frames)))
    return odds / (1 + ((claims[stop] - claims[first]) / (stop - first)).clip(0))[window]
