"""Colour models as smoothed histograms, which cost one look-up a pixel."""

import numpy as np
from scipy.ndimage import gaussian_filter

LEVELS = 32  # of red, green and blue
BLUR = 0.8  # levels
UNSEEN = 0.02  # the probability of a colour unlike any in the sample


def colour_codes(pixels: np.ndarray) -> np.ndarray:
    """RGB pixels (…, 3) → their places in a model."""
    levels = (pixels // (256 // LEVELS)).astype(np.int32)
    return (levels[..., 0] * LEVELS + levels[..., 1]) * LEVELS + levels[..., 2]


def colour_model(codes: np.ndarray) -> np.ndarray:
    """The probability of each code."""
    counts = np.bincount(codes.ravel(), minlength=LEVELS**3).astype(np.float32).reshape(LEVELS, LEVELS, LEVELS)
    shares = gaussian_filter(counts, BLUR, truncate=2.5).ravel() / max(codes.size, 1)
    return (1 - UNSEEN) * shares + np.float32(UNSEEN / LEVELS**3)
