"""Estimate how signing follows the subtitles in a corpus, from the instances found so far. Times are in frames."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy.ndimage import gaussian_filter1d

from signmine.mining.default.alignment import LEAST_SCATTER
from signmine.mining.default.lag import STEP, Lags, Timing
from signmine.mining.default.tokens import Tokens
from signmine.signals import FPS

FIRST_GUESS = 30  # instances' worth of belief in the timing that the round began with
DISORDER_LIMITS = (0.1, 0.5)


def refit_timing(old: Timing, found: pd.DataFrame, tokens: Mapping[str, Tokens], lags: Mapping[str, Lags]) -> Timing:
    """A step of expectation-maximisation. `found` has rows of `rounds.FOUND`."""
    weights = (found["posterior"] * found["belief"]).to_numpy(float)
    delay, offset, length, doubt = _delays(found, tokens, lags)
    trust = weights.sum() / (weights.sum() + FIRST_GUESS)

    order = np.clip(weights @ (delay * offset) / (weights @ offset**2 + 1e-9), 0, 1)
    not_lag = 1 / (1 + doubt**2 / ((old.disorder * length) ** 2 + LEAST_SCATTER**2))  # the share of each one's error
    strayed = weights @ ((not_lag * (delay - order * offset)) ** 2 + not_lag * doubt**2 - LEAST_SCATTER**2)
    disorder = np.clip(np.sqrt(max(strayed, 0) / (weights @ length**2 + 1e-9)), *DISORDER_LIMITS)

    subtitled = [broadcast for broadcast in lags.values() if len(broadcast.cues)]
    cues = [len(broadcast.cues) for broadcast in subtitled]
    drift = np.average([broadcast.drift for broadcast in subtitled], weights=cues)
    slow = np.average([broadcast.slow for broadcast in subtitled], axis=0, weights=np.sqrt(cues))
    return Timing(
        gaussian_filter1d(slow, FPS / STEP),
        float(old.drift + trust * (drift - old.drift)),
        float(old.order + trust * (order - old.order)),
        float(old.disorder + trust * (disorder - old.disorder)),
    )


def _delays(found: pd.DataFrame, tokens: Mapping[str, Tokens], lags: Mapping[str, Lags]) -> np.ndarray:
    """(4, rows): each one's time from its cue's lagged middle, its offset in the cue, that one's length, and doubt."""
    columns = np.zeros((4, len(found)))
    all_tokens, all_frames = found["token"].to_numpy(int), found["frame"].to_numpy(int)
    for name, rows in found.groupby("broadcast").indices.items():
        text, lag, token = tokens[str(name)], lags[str(name)], all_tokens[rows]
        delay = all_frames[rows] - text.cue_spans.mean(1)[text.cue[token]] - lag.tokens[token]
        columns[:, rows] = delay, text.offsets[token], text.cue_lengths[token], lag.doubts[token]
    return columns
