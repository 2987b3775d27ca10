"""Centre and decorrelate feature vectors."""

from dataclasses import dataclass
from typing import Self

import numpy as np


@dataclass
class Whitening:
    mean: np.ndarray
    matrix: np.ndarray

    @classmethod
    def fit(cls, sample: np.ndarray, power: float, dimensions: int | None = None, ridge: float = 0.0) -> Self:
        """Keep the main axes of the sample's rows, each divided by its variance to the `power`.

        0 is plain PCA and 0.5 is full whitening. `ridge`, a share of the mean variance, keeps the axes that hold only
        noise from being blown up. A feature that the sample never shows gets no weight.
        """
        present = np.isfinite(sample)
        mean = (np.where(present, sample, 0).sum(0, dtype=float) / np.maximum(present.sum(0), 1)).astype(np.float32)
        centred = np.nan_to_num(sample - mean, copy=False)
        variances, axes = np.linalg.eigh((centred.T @ centred).astype(float) / max(len(sample), 1))
        kept = np.flatnonzero(variances > 1e-6 * variances.max(initial=0))[::-1][:dimensions]
        scales = (variances[kept] + ridge * variances[kept].sum() / max(len(kept), 1)) ** -power
        return cls(mean, (axes[:, kept] * scales).astype(np.float32))

    def __call__(self, vectors: np.ndarray) -> np.ndarray:
        """A missing feature counts as average, so it adds nothing to any dot product."""
        return np.nan_to_num(vectors - self.mean, copy=False) @ self.matrix


def length(vectors: np.ndarray) -> np.ndarray:
    """Along the last axis. Several times faster than `np.linalg.norm` on many short vectors."""
    return np.sqrt(np.einsum("...i,...i->...", vectors, vectors))


def unit(vectors: np.ndarray) -> np.ndarray:
    """Scaled to length 1 along the last axis. Zero stays zero."""
    return vectors / (length(vectors)[..., None] + 1e-12)
