"""Pooled features → vectors of length 1, with a part for the hands and a part for the mouth."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import scipy.linalg
import scipy.sparse

from signmine.mining.whitening import Whitening, unit
from signmine.series import spread

EVENING = 0.1  # the power by which the axes are evened out, so that a few coarse ones don't make all signs alike


@dataclass
class Examples:
    """Mined instances. Each is spread over a few rows, whose weights add up to its probability."""

    weights: np.ndarray
    signs: np.ndarray  # numbers the variants of all words
    mentions: np.ndarray  # numbers the mentions

    def __getitem__(self, rows: np.ndarray) -> Self:
        return type(self)(self.weights[rows], self.signs[rows], self.mentions[rows])

    def sums(self, values: np.ndarray, groups: np.ndarray) -> np.ndarray:
        """For each row, the weighted sum of the values in its group."""
        return (scipy.sparse.coo_array((self.weights, (groups, np.arange(len(groups))))) @ values)[groups]


@dataclass
class Channel:
    """Its methods take features (windows, features): `rows` for the examples, and `others` for the background."""

    window: Whitening
    share: float  # of the dot product

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        """A window in which the channel was never seen gets zeros, and so is like no other."""
        return unit(self.window(rows)) * rows.any(1, keepdims=True)

    def taught(self, rows: np.ndarray, examples: Examples, others: np.ndarray, ridge: float) -> Self:
        """Regularised LDA: keep the directions in which signs differ, and instances of one sign don't."""
        rows, examples, others = rows[rows.any(1)], examples[rows.any(1)], others[others.any(1)]
        if not len(rows) or len(others) < 2:
            return self
        counts = examples.sums(np.ones(len(rows), np.float32), examples.signs).clip(1e-9)
        freedom = (examples.weights * (1 - 1 / counts).clip(0)).sum()
        if freedom < 1:
            return self
        residuals = (rows - examples.sums(rows, examples.signs) / counts[:, None]) * np.sqrt(examples.weights)[:, None]
        within, size = (residuals.T @ residuals).astype(float) / freedom, rows.shape[1]
        within += np.eye(size) * ((ridge + size / freedom) * np.trace(within) / size + 1e-9)
        spreads, axes = scipy.linalg.eigh(np.cov(others.T), within)
        axes = (axes * spreads.clip(1e-6) ** -EVENING)[:, ::-1][:, : self.window.matrix.shape[1]]
        return replace(self, window=Whitening(others.mean(0), axes.astype(np.float32)))

    def worth(self, rows: np.ndarray, examples: Examples, others: np.ndarray, ridge: float) -> float:
        """How much an instance resembles its word's other instances, over how much chance varies that likeness.

        Channels that are added with these weights tell signs apart best, if their errors are independent.
        """
        likeness, variance = 0.0, 1e-9
        for half in (examples.signs % 2 == 0, examples.signs % 2 == 1):
            if half.any():
                # A metric finds likeness even in noise among the signs that taught it, so the other half teaches.
                metric, judged = self.taught(rows[~half], examples[~half], others, ridge), examples[half]
                vectors = metric(rows[half])
                rest = unit(judged.sums(vectors, judged.signs) - judged.sums(vectors, judged.mentions))
                likeness += judged.weights @ (rest * vectors).sum(1)
                variance += judged.weights.sum() * (rest[spread(len(rest), 500)] @ metric(others).T).var()
        return float(max(likeness, 0) / variance)


def combine(channels: list[Channel], pooled: list[np.ndarray]) -> np.ndarray:
    parts = [channel(rows) * channel.share**0.5 for channel, rows in zip(channels, pooled, strict=True)]
    return np.hstack(parts).astype(np.float32)
