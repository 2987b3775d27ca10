"""Operations along time or another series. Missing frames are NaN."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.ndimage import gaussian_filter1d

from signmine.signals import seen


def smooth(values: np.ndarray, sigma: float) -> np.ndarray:
    """A Gaussian average over the frames that are present. Missing values stay missing."""
    present = np.isfinite(values)
    total = gaussian_filter1d(np.where(present, values, 0), sigma, axis=0, mode="constant")
    if present.ndim == 2 and (present == present[:, :1]).all():  # whole frames are missing, which halves the work
        present = present[:, :1]
    weight = gaussian_filter1d(present.astype(values.dtype), sigma, axis=0, mode="constant")
    return np.divide(total, weight, out=np.full_like(total, np.nan), where=present)


def bridge(values: np.ndarray, longest: int) -> np.ndarray:
    """Fill gaps of up to `longest` frames by linear interpolation."""
    present = seen(values)
    known, lost = np.flatnonzero(present), np.flatnonzero(~present)
    after = np.searchsorted(known, lost)
    inner = (after > 0) & (after < len(known))
    lost, start, end = lost[inner], known[after[inner] - 1], known[after[inner]]
    short = end - start <= longest + 1
    lost, start, end = lost[short], start[short], end[short]
    share = ((lost - start) / (end - start)).reshape(-1, *[1] * (values.ndim - 1))
    filled = values.copy()
    filled[lost] = (1 - share) * values[start] + share * values[end]
    return filled


def stack(values: np.ndarray, frames: np.ndarray, offsets: Sequence[int] | np.ndarray) -> np.ndarray:
    """(len(frames), len(offsets), …): the values around each frame, NaN beyond either end."""
    wanted = frames[:, None] + np.asarray(offsets)
    around = values[wanted.clip(0, len(values) - 1)]
    around[(wanted < 0) | (wanted >= len(values))] = np.nan
    return around


def running_sum(values: np.ndarray) -> np.ndarray:
    """With a row of zeros first, so that `sums[stop] - sums[first]` is the sum of a range. `values` has no NaN."""
    sums = np.zeros((len(values) + 1, *values.shape[1:]))
    np.cumsum(values, axis=0, out=sums[1:])
    return sums


def velocity(values: np.ndarray) -> np.ndarray:
    """The change for each frame, from the one before it to the one after."""
    padded = np.concatenate([values[:1], values, values[-1:]])
    return (padded[2:] - padded[:-2]) / 2


def spread(count: int, most: int) -> np.ndarray:
    """At most `most` of `count` indices, evenly apart."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(int)


def forward_backward(likelihoods: np.ndarray, moves: Callable[[int], np.ndarray], prior: np.ndarray) -> np.ndarray:
    """The posterior of a hidden Markov chain, as (steps, states) like the `likelihoods`.

    `moves` gives the (states, states) odds of going from a step to the next.
    """
    posterior = np.empty_like(likelihoods)
    posterior[0] = prior * likelihoods[0]
    for step in range(len(likelihoods) - 1):
        ahead = posterior[step] / posterior[step].sum() @ moves(step)
        posterior[step + 1] = ahead * likelihoods[step + 1]
    behind = np.ones(len(prior))
    for step in reversed(range(len(likelihoods) - 1)):
        behind = moves(step) @ (behind * likelihoods[step + 1])
        behind /= behind.sum()
        posterior[step] *= behind
    return posterior / posterior.sum(1, keepdims=True)
