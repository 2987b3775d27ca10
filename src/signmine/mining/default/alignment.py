"""Fit a broadcast's subtitles to its signing: for each token, a prior over the windows that may be its sign.

The prior holds what all other tokens say, through the lag and through the signs that they take. So a word's search
gains from the corpus's other words without running them, and its result doesn't depend on which words were asked for.
"""

from dataclasses import dataclass, replace

import numpy as np

from signmine.mining.bags import position, unroll
from signmine.mining.default.lag import LAGS, STEP, Lags, Timing, fit_lags
from signmine.mining.default.likelihood import SIGNED, Background, prototypes_of
from signmine.mining.default.rivals import availability
from signmine.mining.default.tokens import Tokens
from signmine.mining.windows import Windows
from signmine.signals import FPS

LEAST_SCATTER = 0.3 * FPS  # frames by which a sign strays, even in a cue of one word
STRAYS = 0.2  # the share of signs that stray twice as far
BAG_SPREADS = 4.0  # a bag reaches this many standard deviations to either side
LEAST_UNEXPLAINED = 0.15  # of signs, those that no token accounts for


@dataclass
class Prototypes:
    """The instances that `learn` mined, sorted by word. Their sum, for one variant, is that sign's prototype."""

    words: np.ndarray
    beliefs: np.ndarray  # for each word
    starts: np.ndarray  # for each word, its first instance; then the number of instances
    variants: np.ndarray
    positions: np.ndarray
    weights: np.ndarray
    vectors: np.ndarray

    def of(self, word: int, at: int) -> tuple[np.ndarray, np.ndarray]:
        """Each variant's prototype and probability, without the instances that a token here could claim."""
        rows = slice(self.starts[word], self.starts[word + 1])
        late, variants = self.positions[rows] - at, self.variants[rows]
        weights = self.weights[rows] * ((late < LAGS[0]) | (late > LAGS[-1]))
        members = weights * (variants == np.arange(variants.max() + 1)[:, None])
        counts = members.sum(1)
        return prototypes_of(members @ self.vectors[rows], counts), self.beliefs[word] * counts / (counts.sum() + 1e-6)


def align(
    name: str,
    windows: Windows,
    mouthed: np.ndarray,
    tokens: Tokens,
    prototypes: Prototypes,
    background: Background,
    timing: Timing,
) -> tuple[Windows, Lags]:
    """The windows with their lag and priors filled in. `mouthed` multiplies each window's prior."""
    expected, scatter = tokens.expected(timing), np.hypot(timing.disorder * tokens.cue_lengths, LEAST_SCATTER)
    middles, lengths = windows.spans.mean(1), np.diff(windows.spans)[:, 0]
    # The frames that a window stands for: in unbroken signing they add up to the time that passes.
    shares = windows.weights * (windows.weights @ lengths) / max(windows.weights.sum(), 1e-9)
    near = np.searchsorted(middles, expected[:, None] + [LAGS[0], LAGS[-1]])
    ratios = _ratios(
        position(name, np.zeros(1))[0] + expected.astype(int), near, windows, tokens, prototypes, background
    )

    excess = np.zeros((len(expected), len(LAGS)), np.float32)
    for token, own in ratios.items():
        around = slice(*near[token])
        steps = np.round((middles[around] - expected[token] - LAGS[0]) / STEP).astype(int)
        excess[token] = np.bincount(steps, SIGNED * (own - 1) * shares[around] / STEP, len(LAGS))
    lags = fit_lags(excess, scatter, tokens.cue, tokens.cue_spans[:, 0], timing)

    centre, spread = expected + lags.tokens, np.hypot(scatter, lags.doubts)
    reach = np.searchsorted(middles, centre[:, None] + BAG_SPREADS * spread[:, None] * [-1, 1])
    first, stop = reach.clip(near[:, :1], near[:, 1:]).T
    owner, rows = unroll(first, stop)
    z = (middles[rows] - centre[owner]) / spread[owner]
    priors = ((1 - STRAYS) * _normal(z) + STRAYS * _normal(z / 2) / 2) / spread[owner] * shares[rows]
    unseen = (1 - np.bincount(owner, priors, len(expected))).clip(0)
    priors *= mouthed[rows]

    begins, reached = np.cumsum(stop - first) - (stop - first), np.ones(len(rows), np.float32)
    for token, own in ratios.items():
        own = own[first[token] - near[token, 0] : stop[token] - near[token, 0]]
        reached[begins[token] : begins[token] + len(own)] = own
    explained = SIGNED * (1 - unseen) @ tokens.competes / max(windows.weights.sum(), 1e-9)
    unexplained = max(1 - explained, LEAST_UNEXPLAINED)
    priors *= availability(owner, windows.spans[rows], priors, reached, unseen, tokens.competes, unexplained)
    table = np.column_stack([first, stop, begins])
    windows = replace(windows, lag=lags.cues / FPS, reach=table, priors=priors.astype(np.float32))
    return replace(windows, unseen=unseen, contexts=tokens.contexts), lags


def _normal(z: np.ndarray) -> np.ndarray:
    return np.exp(-0.5 * z**2) / np.sqrt(2 * np.pi)


def _ratios(
    places: np.ndarray,
    near: np.ndarray,
    windows: Windows,
    tokens: Tokens,
    prototypes: Prototypes,
    background: Background,
) -> dict[int, np.ndarray]:
    """For each token whose word has a prototype, the likelihood ratios of the windows near it."""
    numbers, ratios = {word: number for number, word in enumerate(prototypes.words.tolist())}, {}
    for token, word in enumerate(tokens.words.tolist()):
        if word in numbers and near[token, 1] > near[token, 0]:
            signs, chances = prototypes.of(numbers[word], places[token])
            ratios[token] = chances @ background.ratios(signs, windows.vectors[slice(*near[token])]) + 1 - chances.sum()
    return ratios
