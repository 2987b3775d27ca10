"""Score each frame's mouth: whether it is open, by an SVM on local binary patterns, and whether it is mouthing.

Users have no open and closed labels, so a piece labels itself: frames whose lips the face mesh puts clearly apart or
clearly together train the classifier that scores all of its frames.
"""

from typing import Any

import numpy as np
from scipy.special import expit

from signmine.series import smooth
from signmine.vision.mouth import lbp

# Gaps are shares of the distance between the outer eye corners, above what the face mesh gives this signer's shut lips.
CLOSED_GAP, OPEN_GAP = 0.005, 0.015
SHUT_QUANTILE = 0.1
FEWEST_EXAMPLES = 25  # of each class; with fewer, the gap itself is the better score
MOST_EXAMPLES = 500  # of each class; bounds time and memory
MARGIN_LOGIT = 3.0  # a frame on the SVM's margin scores 0.95 or 0.05
CHUNK = 1000  # patches mapped at a time
SYLLABLE = 2.0  # frames of smoothing, which carry a word over its closed-lip sounds
OPENNESS_WEIGHT, CHANGE_WEIGHT = 4.0, 2.0


def mouthing_classifier() -> Any:
    """A χ² kernel SVM on `lbp` histograms, made linear by the kernel's explicit feature map."""
    # scikit-learn takes a second to import, and poses without pictures never need it.
    from sklearn.kernel_approximation import AdditiveChi2Sampler
    from sklearn.pipeline import make_pipeline
    from sklearn.svm import LinearSVC

    return make_pipeline(AdditiveChi2Sampler(), LinearSVC(C=0.1, class_weight="balanced", random_state=0))


def score_gaps(gaps: np.ndarray) -> np.ndarray:
    """Openness from the lip gap alone, for poses that come without pictures."""
    return expit(MARGIN_LOGIT * (2 * _above_shut(gaps) - OPEN_GAP - CLOSED_GAP) / (OPEN_GAP - CLOSED_GAP))


def score_patches(patches: np.ndarray, gaps: np.ndarray) -> np.ndarray:
    excess = _above_shut(gaps)
    closed, opened = _spread(np.flatnonzero(excess < CLOSED_GAP)), _spread(np.flatnonzero(excess > OPEN_GAP))
    if min(len(closed), len(opened)) < FEWEST_EXAMPLES:
        return score_gaps(gaps)
    examples = np.concatenate([closed, opened])
    classifier = mouthing_classifier().fit(lbp(patches[examples]), excess[examples] > OPEN_GAP)
    margins = [classifier.decision_function(lbp(patches[i : i + CHUNK])) for i in range(0, len(patches), CHUNK)]
    return expit(MARGIN_LOGIT * np.concatenate(margins))


def score_mouthing(openness: np.ndarray, sift: np.ndarray) -> np.ndarray:
    """A mouth that forms words is often open, and changes its look faster than is usual in this piece."""
    logit = OPENNESS_WEIGHT * (smooth(openness, SYLLABLE) - 0.5)
    if len(sift) > 1 and np.isfinite(sift).any():
        rooted = np.sqrt(sift / (sift.sum(1, keepdims=True) + 1))
        change = np.log(smooth(np.linalg.norm(np.gradient(rooted, axis=0), axis=1), SYLLABLE) + 1e-3)
        if (known := np.isfinite(change)).any():
            logit[known] += CHANGE_WEIGHT * (change[known] - change[known].mean())
    return expit(logit)


def _above_shut(gaps: np.ndarray) -> np.ndarray:
    return gaps - np.nanquantile(gaps, SHUT_QUANTILE) if np.isfinite(gaps).any() else gaps


def _spread(frames: np.ndarray) -> np.ndarray:
    return frames[:: len(frames) // MOST_EXAMPLES + 1]
