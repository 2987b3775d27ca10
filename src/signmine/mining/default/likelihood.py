"""How strongly a window speaks for a sign.

A prototype q gives a window x the likelihood ratio exp(β q·x) / mean of exp(β q·b) over background windows b.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from signmine.mining.whitening import length, unit

SUREST, SURER_AFTER = 1.5, 8  # a prototype's length grows from 1 towards this, once it has this many instances
LEAST_COHERENCE = 0.2
SIGNED = 0.6  # the share of a word's mentions that are taken to be signed, until its own mentions say otherwise


@dataclass
class Background:
    """Windows drawn from the whole corpus."""

    positions: np.ndarray
    vectors: np.ndarray
    sharpness: float  # β

    def extended(self, positions: np.ndarray, vectors: np.ndarray) -> Self:
        if not len(positions):
            return self
        return replace(self, positions=np.append(self.positions, positions), vectors=np.vstack([self.vectors, vectors]))

    def affinity(self, prototypes: np.ndarray, vectors: np.ndarray) -> np.ndarray:
        """The numerators: (prototypes, vectors)."""
        products = (self.sharpness * prototypes) @ vectors.T
        return np.exp(products, out=products)

    def normalisers(self, prototypes: np.ndarray) -> np.ndarray:
        """The denominators of prototypes (…, dimensions)."""
        flat = prototypes.reshape(-1, prototypes.shape[-1])
        mean = np.full(len(self.vectors), 1 / len(self.vectors), np.float32)  # as a product, it is far faster
        return (self.affinity(flat, self.vectors) @ mean).reshape(prototypes.shape[:-1])

    def ratios(self, prototypes: np.ndarray, vectors: np.ndarray) -> np.ndarray:
        ratios = self.affinity(prototypes, vectors)
        ratios /= self.normalisers(prototypes)[..., None]
        return ratios


def draw(weights: np.ndarray, count: int) -> np.ndarray:
    """Indices at even steps of the summed weights. What the background lacks would seem rare, and so seem telling."""
    sums = np.cumsum(weights, dtype=float)
    return np.searchsorted(sums, (np.arange(count) + 0.5) / count * sums[-1]) if len(sums) else np.zeros(0, int)


def true_means(sums: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Means of instances, scaled so that two of one sign have a dot product of about 1, however varied they are.

    `sums` is (signs, dimensions). The scale is the root of the mean likeness of two different instances.
    """
    counts = counts.clip(1e-6)
    coherence = (length(sums) ** 2 / counts - 1) / (counts - 1).clip(0.5)
    return sums / (counts * np.sqrt(coherence.clip(LEAST_COHERENCE, 1)))[:, None]


def prototypes_of(sums: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """From the sum of some instances' vectors, and their number. A mean of many is surer, so it is made longer."""
    return unit(sums) * np.maximum(SUREST * counts / (counts + SURER_AFTER * (SUREST - 1)), 1)[..., None]
