"""Fit the lag of each cue: the time by which its words' signs follow it.

The lag is a slow part, which holds for minutes but may jump, plus a drift from cue to cue that falls back to it. Each
is a hidden Markov chain over the cues. All times here are in frames.
"""

from dataclasses import dataclass, field, replace

import numpy as np
from scipy.ndimage import gaussian_filter1d

from signmine.series import forward_backward
from signmine.signals import FPS

STEP = 5
LEAST, MOST = -10 * FPS, 15 * FPS  # live subtitles come after the signs, prepared ones before
LAGS = np.arange(LEAST - 3 * FPS, MOST + 3 * FPS + 1, STEP)  # with room for the drift
TYPICAL_LAG, LAG_DOUBT = 2 * FPS, 5 * FPS  # before anything is known of a corpus
CREEP, JUMP = 0.05 * FPS, 1e-4  # of the slow part, in each cue: how far it strays, and the chance of a fresh start
CREEPING = 0.03  # the share of cues at which the slow part moves; at every cue, its steps would be finer than the grid
SHARED_DRIFT = 0.5  # of a cue's evidence for the slow part, as cues in a row err together
DRIFT_MEMORY = 10 * FPS  # the time in which the drift falls back by a factor of e
PLACING_DOUBT = 2 * FPS  # of where a transcript's cue has been placed
UNUSUAL = 0.2  # the chance that a broadcast's lag is unlike any other in the corpus


def _bell(values: np.ndarray, spread: float) -> np.ndarray:
    bell = np.exp(-0.5 * (values / spread) ** 2) + 1e-30
    return bell / bell.sum(-1, keepdims=True)


@dataclass
class Timing:
    """How signing follows the subtitles in a corpus. The defaults are a loose first guess."""

    lags: np.ndarray = field(default_factory=lambda: _bell(LAGS - TYPICAL_LAG, LAG_DOUBT))  # of the slow part
    drift: float = 1.3 * FPS
    order: float = 0.6  # 1 if a cue's signs come in the order of its words, 0 if in any order
    disorder: float = 0.27  # of a cue's length, by which a sign strays from where that puts it

    def once_placed(self) -> Timing:
        """For a transcript whose cues have been moved to the signing. It has no lag, but those places are rough."""
        return replace(self, lags=_bell(LAGS, PLACING_DOUBT), drift=max(self.drift, PLACING_DOUBT))


@dataclass
class Lags:
    cues: np.ndarray  # the mean of each cue's lag
    # Each token's lag as all other tokens tell it, so that a word can't vouch for itself.
    tokens: np.ndarray
    doubts: np.ndarray
    slow: np.ndarray  # the distribution of the slow part over the broadcast
    drift: float


def fit_lags(excess: np.ndarray, scatter: np.ndarray, cue: np.ndarray, starts: np.ndarray, timing: Timing) -> Lags:
    """`excess` is (tokens, LAGS): by how much the likelihood ratio exceeds 1 if the token's sign is exactly that late.

    Each token has a `cue` and strays by its `scatter`. `starts` are the cues' times.
    """
    if not len(starts):
        return Lags(starts, starts, starts, timing.lags, timing.drift)
    allowed = (LAGS >= LEAST) & (LAGS <= MOST)
    prior = ((1 - UNUSUAL) * timing.lags + UNUSUAL * _bell(LAGS - TYPICAL_LAG, 2 * LAG_DOUBT)) * allowed
    prior /= prior.sum()
    loose = _sum_by_cue(_evidence(excess, np.hypot(scatter, timing.drift)), cue, len(starts))
    creep = (1 - JUMP) * (
        (1 - CREEPING) * np.eye(len(LAGS)) + CREEPING * _bell(LAGS - LAGS[:, None], CREEP / CREEPING**0.5)
    )
    slow = chain(SHARED_DRIFT * loose, creep + JUMP * prior, prior)
    centre = (slow @ LAGS / STEP).round().astype(int) * STEP

    # From here on, lags count from each cue's slow part. What doubt remains of that widens the drift.
    offsets = LAGS - LAGS[len(LAGS) // 2]
    doubt = float((slow * (LAGS - centre[:, None]) ** 2).sum(1).mean())
    columns = ((centre[cue, None] + offsets - LAGS[0]) // STEP).clip(0, len(LAGS) - 1)
    evidence = np.take_along_axis(_evidence(excess, scatter), columns, axis=1)
    variance, gap = timing.drift**2 + doubt, np.median(np.diff(starts)) if len(starts) > 1 else DRIFT_MEMORY
    held = (np.exp(-max(gap, FPS) / DRIFT_MEMORY) * timing.drift**2 + doubt) / variance
    moves = _bell(offsets - held * offsets[:, None], (variance * (1 - held**2)) ** 0.5)
    drift = chain(_sum_by_cue(evidence, cue, len(starts)), moves, _bell(offsets, variance**0.5))
    others = drift[cue] * np.exp(-evidence)
    others /= others.sum(1, keepdims=True)
    mean = others @ offsets
    doubts = np.sqrt((others @ offsets**2 - mean**2).clip(1))
    spread = float(np.sqrt(max((drift @ offsets**2).mean() - doubt, STEP**2)))
    return Lags(centre + drift @ offsets, centre[cue] + mean, doubts, slow.mean(0), spread)


def _evidence(excess: np.ndarray, spreads: np.ndarray) -> np.ndarray:
    """The log likelihood ratio of each token at each lag, if its sign strays by its spread."""
    blurred, steps = np.zeros_like(excess), np.round(spreads / STEP).clip(1, len(LAGS))
    telling = excess.any(1)
    for step in np.unique(steps[telling]):
        rows = telling & (steps == step)
        blurred[rows] = gaussian_filter1d(excess[rows], step, axis=1, mode="constant", truncate=3)
    return np.log1p(blurred.clip(-0.9))


def _sum_by_cue(evidence: np.ndarray, cue: np.ndarray, cues: int) -> np.ndarray:
    cells = (cue[:, None] * len(LAGS) + np.arange(len(LAGS))).ravel()
    return np.bincount(cells, evidence.ravel(), cues * len(LAGS)).reshape(cues, len(LAGS))


def chain(evidence: np.ndarray, moves: np.ndarray, prior: np.ndarray) -> np.ndarray:
    """Forward-backward: each step's posterior over the states, given every step's log likelihoods."""
    likelihoods = np.exp((evidence - evidence.max(1, keepdims=True)).clip(-50))
    return forward_backward(likelihoods, lambda _: moves, prior)
