"""Place the cues of a transcript, whose times are only spread evenly, where they are signed.

Each cue is off by a shift, which is 0 at both ends of the signing and wanders from cue to cue. The signs that are known
for its words say which shift it has. This is coarse, and the fit of the lag does the rest. All times are in frames.
"""

from functools import lru_cache

import numpy as np

from signmine.mining.bags import position
from signmine.mining.default.lag import chain
from signmine.mining.default.likelihood import SIGNED, Background
from signmine.mining.default.prototypes import Prototypes
from signmine.mining.default.tokens import Tokens
from signmine.mining.windows import Windows
from signmine.signals import FPS

STEP = FPS  # between the shifts that are tried
WANDER = 0.6 * FPS  # by which the shift changes in a second; it grows with the root of the time
LEAP = 0.02  # the chance that it changes ten times as much, as where a paragraph is not signed
WIDEST = 300 * FPS  # of those
SCATTER = 2 * FPS  # the least by which a sign strays from its word's place
TRUST = 0.5  # in a cue's evidence, since its words err together


def place_cues(name: str, windows: Windows, tokens: Tokens, known: Prototypes, background: Background) -> np.ndarray:
    """The shift of each cue. `windows.words` must be filled in."""
    middles, length = tokens.cue_spans.mean(1), np.ptp(tokens.recorded)
    if len(middles) < 2 or not len(windows.frames):
        return np.zeros(len(middles))
    # The text is spread over the signs, not over the clock, so that titles and pauses get none of it.
    signs_before = np.cumsum(windows.weights) / windows.weights.sum()
    shares = (middles - tokens.cue_spans.min()) / np.ptp(tokens.cue_spans)
    evenly = np.interp(shares, signs_before, windows.frames) - middles
    widest = min(3 * WANDER * np.sqrt(length / FPS), WIDEST)
    shifts = np.arange(-(widest // STEP), widest // STEP + 1) * STEP
    times = (middles + evenly)[tokens.cue] + tokens.offsets

    scatters = np.hypot(SCATTER, tokens.cue_lengths / 4)

    @lru_cache(1)  # the tokens of a cue come in a row, and share it
    def bell_of(scatter: float) -> np.ndarray:
        return np.exp(-0.5 * ((shifts - shifts[:, None]) / scatter) ** 2)

    evidence = np.zeros((len(middles), len(shifts)))
    for token in np.flatnonzero((windows.words >= 0) & tokens.competes).tolist():
        rows = windows.between(times[token] + shifts[0], times[token] + shifts[-1])
        signs, chances = known.variants_of(windows.words[token], position(name, times[token : token + 1])[0], widest)
        excess = (chances @ background.ratios(signs, windows.vectors[rows]) - chances.sum()) * windows.weights[rows]
        steps = np.round((windows.frames[rows] - times[token] - shifts[0]) / STEP).astype(int)
        excess, signs_there = (np.bincount(steps, values, len(shifts)) for values in (excess, windows.weights[rows]))
        bell = bell_of(scatters[token])
        evidence[tokens.cue[token]] += TRUST * np.log1p(SIGNED * (bell @ excess) / (bell @ signs_there + 1))

    spread = max(WANDER * np.sqrt(np.diff(middles).mean() / FPS), STEP / 2)
    at_the_ends = _steps(shifts, spread)
    evidence[-1] += np.log(at_the_ends)
    return evenly + chain(evidence, _steps(shifts - shifts[:, None], spread), at_the_ends) @ shifts


def _steps(changes: np.ndarray, spread: float) -> np.ndarray:
    odds = (1 - LEAP) * np.exp(-0.5 * (changes / spread) ** 2) + LEAP / 10 * np.exp(-np.abs(changes) / (10 * spread))
    return odds / odds.sum(-1, keepdims=True)
