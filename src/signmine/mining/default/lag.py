"""Fit the lag of a broadcast: the seconds by which a word's sign follows its place in the subtitles."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.ndimage import gaussian_filter1d

from signmine.mining.default.search import SHARPNESS, bag_ratio
from signmine.mining.windows import Windows
from signmine.signals import FPS

LAGS = np.arange(-10 * FPS, 15 * FPS + 1)  # frames; live subtitles come after the signs, prepared ones before
TYPICAL_LAG, LAG_DOUBT = 2.0, 3.5  # seconds; the prior, before anything is known of a corpus
SCATTER = 1.2  # seconds by which single signs stray from their broadcast's lag


@dataclass
class Prototypes:
    """Signs that the corpus is sure of. Each is a probe for the lag wherever its word is mentioned."""

    words: np.ndarray
    vectors: np.ndarray
    normalisers: np.ndarray


def fit_lag(mentions: pd.DataFrame, windows: Windows, prototypes: Prototypes) -> float:
    """The lag at which the prototypes best explain the broadcast's mentions of their words."""
    score = -0.5 * ((LAGS / FPS - TYPICAL_LAG) / LAG_DOUBT) ** 2
    rows = {word: row for row, word in enumerate(prototypes.words)}
    for word, time in zip(mentions["word"], mentions["time"], strict=True):
        first = round(time * FPS) + LAGS[0]
        near = windows.between(first, first + len(LAGS))
        similarity = windows.vectors[near] @ prototypes.vectors[rows[word]]
        ratios = np.ones(len(LAGS))
        ratios[windows.frames[near] - first] = np.exp(SHARPNESS * similarity) / prototypes.normalisers[rows[word]]
        score += np.log(bag_ratio(gaussian_filter1d(ratios, SCATTER * FPS, mode="constant", cval=1)))
    return float(LAGS[score.argmax()] / FPS)
