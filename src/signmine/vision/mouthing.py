"""Score each frame's mouth: whether it is open, by an SVM on local binary patterns, and whether it is mouthing.

Most users have no open and closed labels, so a piece labels itself: frames whose lips the face mesh puts clearly apart
or clearly together train the classifier that scores all of its frames.
"""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from scipy.special import expit
lazy from sklearn.kernel_approximation import AdditiveChi2Sampler
lazy from sklearn.svm import LinearSVC

from signmine.errors import InputError
from signmine.reading.text import read_text
from signmine.series import smooth
from signmine.signals import root_sift
from signmine.storing import replacing
from signmine.vision.mouth import lbp

FORMAT = "signmine.mouthing/1"
# Gaps are shares of the distance between the outer eye corners, above what the face mesh gives this signer's shut lips.
CLOSED_GAP, OPEN_GAP = 0.005, 0.015
SHUT_QUANTILE = 0.1
FEWEST_EXAMPLES = 25  # of each class; with fewer, the gap itself is the better score
MOST_EXAMPLES = 500  # of each class, when a piece labels itself; bounds time and memory
SVM_C = 0.1
MARGIN_LOGIT = 3.0  # a frame on the SVM's margin scores 0.95 or 0.05
CHUNK = 500  # patches mapped at a time
SYLLABLE = 2.0  # frames of smoothing, which carry a word over its closed-lip sounds
OPENNESS_WEIGHT, CHANGE_WEIGHT = 4.0, 2.0


@dataclass
class MouthingClassifier:
    """A χ² kernel SVM on `lbp` histograms, made linear by the kernel's explicit feature map."""

    weights: np.ndarray
    intercept: float

    @classmethod
    def fit(cls, patches: np.ndarray, is_open: np.ndarray) -> Self:
        svm = LinearSVC(C=SVM_C, class_weight="balanced", random_state=0).fit(_features(patches), is_open)
        return cls(svm.coef_[0].astype(np.float32), float(svm.intercept_[0]))

    def openness(self, patches: np.ndarray) -> np.ndarray:
        margins = [_features(patches[i : i + CHUNK]) @ self.weights for i in range(0, len(patches), CHUNK)]
        return expit(MARGIN_LOGIT * (np.concatenate(margins) + self.intercept))

    def save(self, path: Path) -> None:
        with replacing(path) as scratch:
            scratch.write_text(
                json.dumps({"format": FORMAT, "intercept": self.intercept, "weights": self.weights.tolist()})
            )

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            saved = json.loads(read_text(path))
            if saved["format"] == FORMAT:
                return cls(np.array(saved["weights"], np.float32), float(saved["intercept"]))
        except ValueError, KeyError, TypeError:
            pass
        raise InputError(path, f"is not a classifier from `signmine train mouthing` (format {FORMAT})")


def score_gaps(gaps: np.ndarray) -> np.ndarray:
    """Openness from the lip gap alone, for poses that come without pictures."""
    return expit(MARGIN_LOGIT * (2 * _above_shut(gaps) - OPEN_GAP - CLOSED_GAP) / (OPEN_GAP - CLOSED_GAP))


def score_patches(patches: np.ndarray, gaps: np.ndarray) -> np.ndarray:
    excess = _above_shut(gaps)
    closed, opened = _spread(np.flatnonzero(excess < CLOSED_GAP)), _spread(np.flatnonzero(excess > OPEN_GAP))
    if min(len(closed), len(opened)) < FEWEST_EXAMPLES:
        return score_gaps(gaps)
    examples = np.concatenate([closed, opened])
    return MouthingClassifier.fit(patches[examples], excess[examples] > OPEN_GAP).openness(patches)


def score_mouthing(openness: np.ndarray, sift: np.ndarray) -> np.ndarray:
    """A mouth that forms words is often open, and changes its look faster than is usual in this piece."""
    logit = OPENNESS_WEIGHT * (smooth(openness, SYLLABLE) - 0.5)
    if len(sift) > 1 and np.isfinite(sift).any():
        change = np.log(smooth(np.linalg.norm(np.gradient(root_sift(sift), axis=0), axis=1), SYLLABLE) + 1e-3)
        if (known := np.isfinite(change)).any():
            logit[known] += CHANGE_WEIGHT * (change[known] - change[known].mean())
    return expit(logit)


def _features(patches: np.ndarray) -> np.ndarray:
    return AdditiveChi2Sampler().fit_transform(lbp(patches))


def _above_shut(gaps: np.ndarray) -> np.ndarray:
    return gaps - np.nanquantile(gaps, SHUT_QUANTILE) if np.isfinite(gaps).any() else gaps


def _spread(frames: np.ndarray) -> np.ndarray:
    return frames[:: len(frames) // MOST_EXAMPLES + 1]
