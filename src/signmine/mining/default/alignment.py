"""Fit a broadcast's subtitles to its windows: for each token, a prior over the windows that may be its sign.

The prior holds what all other tokens say, through the lag and through the signs that they take. So a word's search
gains from the corpus's other words without running them, and its result doesn't depend on which words were asked for.
All times are in frames.
"""

from dataclasses import dataclass, replace

import numpy as np

from signmine.mining.bags import position, unroll
from signmine.mining.default.lag import LAGS, STEP, Lags, Timing, fit_lags
from signmine.mining.default.likelihood import SIGNED, Background
from signmine.mining.default.placing import place_cues
from signmine.mining.default.prototypes import Prototypes
from signmine.mining.default.rivals import availability
from signmine.mining.default.tokens import Tokens
from signmine.mining.windows import Windows
from signmine.signals import FPS

LEAST_SCATTER = 0.3 * FPS  # by which a sign strays, even in a cue of one word
STRAYS = 0.2  # the share of signs that stray twice as far
BAG_SPREADS = 4.0  # a bag reaches this many standard deviations to either side
LEAST_UNEXPLAINED = 0.15  # of signs, those that no token accounts for
OFF_THE_END = 0.1  # the likelihood ratio of a lag that puts a word's sign outside the recording


@dataclass
class Aligner:
    prototypes: Prototypes
    background: Background

    def __call__(self, name: str, windows: Windows, tokens: Tokens, timing: Timing) -> tuple[Windows, Lags]:
        """The windows, with all that the subtitles say of them filled in."""
        windows = replace(windows, words=self.prototypes.numbers(tokens.words.tolist()))
        shifts = np.zeros(len(tokens.cue_spans))
        if not tokens.timed:
            shifts = place_cues(name, windows, tokens, self.prototypes, self.background)
            tokens, timing = replace(tokens, cue_spans=tokens.cue_spans + shifts[:, None]), timing.once_placed()
        expected = tokens.expected(timing)
        scatter = np.hypot(timing.disorder * tokens.cue_lengths, LEAST_SCATTER)
        near = np.searchsorted(windows.frames, expected[:, None] + [LAGS[0], LAGS[-1]])  # (tokens, 2), at any lag
        ratios = self._ratios(position(name, expected.astype(int)), near, windows)
        excess = _excess(ratios, near, expected, windows)
        outside = _is_outside(expected[:, None] + LAGS, tokens.recorded) & tokens.competes[:, None]
        lags = fit_lags(np.where(outside, OFF_THE_END - 1, excess), scatter, tokens.cue, tokens.cue_spans[:, 0], timing)

        centres, spreads = expected + lags.tokens, np.hypot(scatter, lags.doubts)
        reach = np.searchsorted(windows.frames, centres[:, None] + BAG_SPREADS * spreads[:, None] * [-1, 1])
        first, stop = reach.clip(near[:, :1], near[:, 1:]).T
        begins = np.cumsum(stop - first) - (stop - first)

        # From here on, arrays have a row for each pair of a token and a window in its reach.
        token, rows = unroll(first, stop)
        priors = _scattered(windows.frames[rows], centres[token], spreads[token]) * _frames_stood_for(windows)[rows]
        unseen = (1 - np.bincount(token, priors, len(expected))).clip(0)
        priors *= windows.appeal[rows]

        pair_ratios = np.ones(len(rows), np.float32)
        for number, token_ratios in ratios.items():
            reached = token_ratios[first[number] - near[number, 0] : stop[number] - near[number, 0]]
            pair_ratios[begins[number] : begins[number] + len(reached)] = reached
        explained = SIGNED * (1 - unseen) @ tokens.competes / max(windows.weights.sum(), 1e-9)
        unexplained = max(1 - explained, LEAST_UNEXPLAINED)
        priors *= availability(token, windows.spans[rows], priors, pair_ratios, unseen, tokens.competes, unexplained)

        lags = replace(lags, cues=lags.cues + shifts, tokens=lags.tokens + shifts[tokens.cue])
        aligned = replace(
            windows,
            lag=lags.cues / FPS,
            reach=np.column_stack([first, stop, begins]),
            priors=priors.astype(np.float32),
            unseen=unseen,
            contexts=tokens.contexts,
        )
        return aligned, lags

    def _ratios(self, positions: np.ndarray, near: np.ndarray, windows: Windows) -> dict[int, np.ndarray]:
        """For each token whose word has a prototype, the likelihood ratios of the windows near it."""
        tokens = np.flatnonzero((windows.words >= 0) & (near[:, 1] > near[:, 0])).tolist()
        ratios = {}
        for token in tokens:
            signs, chances = self.prototypes.variants_of(windows.words[token], positions[token])
            vectors = windows.vectors[slice(*near[token])]
            ratios[token] = chances @ self.background.ratios(signs, vectors) + 1 - chances.sum()
        return ratios


def _excess(ratios: dict[int, np.ndarray], near: np.ndarray, expected: np.ndarray, windows: Windows) -> np.ndarray:
    """(tokens, LAGS), as `fit_lags` takes it."""
    excess, stood_for = np.zeros((len(expected), len(LAGS)), np.float32), _frames_stood_for(windows)
    for token, token_ratios in ratios.items():
        rows = slice(*near[token])
        steps = np.round((windows.frames[rows] - expected[token] - LAGS[0]) / STEP).astype(int)
        excess[token] = np.bincount(steps, SIGNED * (token_ratios - 1) * stood_for[rows] / STEP, len(LAGS))
    return excess


def _is_outside(times: np.ndarray, recorded: np.ndarray) -> np.ndarray:
    """People cut a recording so that it holds the signing of its text. For a clip of one cue, that fixes the lag."""
    return (times < recorded[0]) | (times > recorded[1])


def _frames_stood_for(windows: Windows) -> np.ndarray:
    """By each window. In unbroken signing they add up to the time that passes."""
    lengths = np.diff(windows.spans)[:, 0]
    return windows.weights * (windows.weights @ lengths) / max(windows.weights.sum(), 1e-9)


def _scattered(times: np.ndarray, centres: np.ndarray, spreads: np.ndarray) -> np.ndarray:
    """The density of a sign's time."""
    squares = ((times - centres) / spreads) ** 2
    return ((1 - STRAYS) * np.exp(-squares / 2) + STRAYS * np.exp(-squares / 8) / 2) / (np.sqrt(2 * np.pi) * spreads)
