"""Lay the clean copy over the signed video: its place and scale in the picture, and its colours."""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

FEWEST_MATCHES = 15  # of points
DISTINCT = 0.75  # a match's distance over that of the next best
TONE_FITS, TONE_PIXELS = 4, 20_000
FLAGS = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP

type Pair = tuple[np.ndarray, np.ndarray]  # RGB pictures of one moment: the signed video's and the clean copy's


@dataclass
class Placement:
    matrix: np.ndarray  # (2, 3): from a pixel of the signed picture to one of the clean
    tones: np.ndarray  # (256, 3): for each value in the clean copy, that in the signed video

    @classmethod
    def fit(cls, pairs: list[Pair], matrix: np.ndarray) -> Self:
        """The signer is a minority of the pixels, so fitting the better half again and again leaves them out."""
        plain = cls(matrix, np.tile(np.arange(256, dtype=np.uint8)[:, None], 3))
        covered = plain.covered(pairs[0][1], pairs[0][0].shape)
        ours = np.concatenate([signed[covered] for signed, _ in pairs]).astype(float)
        theirs = np.concatenate([plain.lay(clean, signed.shape)[covered] for signed, clean in pairs]).astype(float)
        ours, theirs = (own[:: len(own) // TONE_PIXELS + 1] for own in (ours, theirs))
        values, tones = np.arange(256.0), np.tile(np.arange(256.0)[:, None], 3)
        for _ in range(TONE_FITS if len(ours) else 0):
            errors = np.abs(ours - tones[theirs.astype(int), range(3)]).max(1)
            kept = errors <= np.quantile(errors, 0.6)
            for channel in range(3):
                # Every value is added once as itself, which holds the curve where the programme lacks a tone.
                given, wanted = (np.append(own[kept, channel], values[::8]) for own in (theirs, ours))
                tones[:, channel] = np.polynomial.Polynomial.fit(given, wanted, 3)(values)
        return cls(matrix, tones.round().clip(0, 255).astype(np.uint8))

    def lay(self, clean: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
        placed = cv2.warpAffine(clean, self.matrix, shape[1::-1], flags=FLAGS, borderMode=cv2.BORDER_REPLICATE)
        return cv2.LUT(placed, self.tones[:, None])

    def covered(self, clean: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
        """The pixels of the signed picture that the copy has too."""
        return cv2.warpAffine(np.full(clean.shape[:2], 255, np.uint8), self.matrix, shape[1::-1], flags=FLAGS) > 127


def match_points(pairs: list[Pair]) -> tuple[np.ndarray | None, int]:
    """The matrix on which most SIFT matches agree, and their number."""
    sift, ours, theirs = cv2.SIFT.create(500, contrastThreshold=0.02), [], []
    for pair in pairs:
        (points, described), (others, candidates) = (sift.detectAndCompute(own, None) for own in pair)
        if len(points) and len(others) > 1:
            for best, second in cv2.BFMatcher().knnMatch(described, candidates, 2):
                if best.distance < DISTINCT * second.distance:
                    ours.append(points[best.queryIdx].pt)
                    theirs.append(others[best.trainIdx].pt)
    if len(ours) < FEWEST_MATCHES:
        return None, 0
    matrix, agreeing = cv2.estimateAffine2D(np.array(ours), np.array(theirs), ransacReprojThreshold=1.0)
    upright = matrix is not None and np.abs(matrix[[0, 1], [1, 0]]).max() < 0.05 and np.diag(matrix).min() > 0.2
    return (matrix, int(agreeing.sum())) if upright and agreeing.sum() >= FEWEST_MATCHES else (None, 0)
