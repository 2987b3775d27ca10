"""The discriminative search (section 3.1): how well does each window, as a classifier, rank the bags?"""

import numpy as np

from signmine.mining.bags import Bags
from signmine.mining.paper.features import WINDOW

CHUNK = 500  # exemplars at a time; bounds memory


def auc_scores(positives: Bags, negatives: Bags) -> np.ndarray:
    """For each positive window, the area under the ROC curve of ranking bags by their best correlation with it.

    Its own bag is left out. So are the windows that share frames with it in bags that overlap its own.
    """
    scores = np.empty(len(positives.vectors))
    for first in range(0, len(scores), CHUNK):
        rows = slice(first, first + CHUNK)
        exemplars = positives.vectors[rows]
        correlations = exemplars @ positives.vectors.T
        correlations[np.abs(positives.positions[rows, None] - positives.positions) < WINDOW] = -np.inf
        others = np.arange(len(positives)) != positives.index[rows, None]
        best = np.maximum.reduceat(correlations, positives.starts, axis=1)[others].reshape(len(exemplars), -1)
        scores[rows] = auc(best, np.maximum.reduceat(exemplars @ negatives.vectors.T, negatives.starts, axis=1))
    return scores


def auc(positive: np.ndarray, negative: np.ndarray) -> np.ndarray:
    """For each row, the chance that a positive score is above a negative one. A tie counts half."""
    wins = sum(((positive > column[:, None]) + 0.5 * (positive == column[:, None])).mean(1) for column in negative.T)
    return np.asarray(wins) / negative.shape[1]
