"""How strongly a window speaks for a sign.

A prototype q gives a window x the likelihood ratio exp(β q·x) / mean of exp(β q·b) over background windows b.
"""

from dataclasses import dataclass

import numpy as np

from signmine.mining.whitening import unit

SHARPNESS = 7.5  # β. Higher, and two windows that agree by chance outvote several that agree loosely.
SUREST, SURER_AFTER = 1.5, 8  # a prototype's length grows from 1 towards this, once it has this many instances
SIGNED = 0.6  # the share of a word's mentions that are taken to be signed, until its own mentions say otherwise


@dataclass
class Background:
    """Windows drawn from the whole corpus."""

    positions: np.ndarray
    vectors: np.ndarray

    def extended(self, positions: np.ndarray, vectors: np.ndarray) -> Background:
        if not len(positions):
            return self
        return Background(np.append(self.positions, positions), np.vstack([self.vectors, vectors]))

    def normalisers(self, prototypes: np.ndarray) -> np.ndarray:
        """The denominators of prototypes (…, dimensions)."""
        flat = prototypes.reshape(-1, prototypes.shape[-1])
        mean = np.full(len(self.vectors), 1 / len(self.vectors), np.float32)  # as a product, it is far faster
        return (affinity(flat, self.vectors) @ mean).reshape(prototypes.shape[:-1])

    def ratios(self, prototypes: np.ndarray, vectors: np.ndarray) -> np.ndarray:
        return affinity(prototypes, vectors) / self.normalisers(prototypes)[..., None]


def draw(weights: np.ndarray, count: int) -> np.ndarray:
    """Indices at even steps of the summed weights. What the background lacks would seem rare, and so seem telling."""
    sums = np.cumsum(weights, dtype=float)
    return np.searchsorted(sums, (np.arange(count) + 0.5) / count * sums[-1]) if len(sums) else np.zeros(0, int)


def prototypes_of(sums: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """From the sum of some instances' vectors, and their number. A mean of many is surer, so it is made longer."""
    return unit(sums) * np.maximum(SUREST * counts / (counts + SURER_AFTER * (SUREST - 1)), 1)[..., None]


def affinity(prototypes: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """The numerators: (prototypes, vectors)."""
    products = (SHARPNESS * prototypes) @ vectors.T
    return np.exp(products, out=products)
