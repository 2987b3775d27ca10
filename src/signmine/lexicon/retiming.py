"""Move each cue to the signing that translates it.

The lag says roughly where that is. The cues' starts and ends then form a hidden Markov chain: a cue holds its own
instances, starts and ends where a sign does, keeps about its length, and is followed closely by the next.
All times are in seconds.
"""

from functools import partial

import numpy as np
import pandas as pd
from scipy.ndimage import gaussian_filter1d
from scipy.special import ndtr

from signmine.mining.windows import Windows
from signmine.series import forward_backward
from signmine.signals import FPS

SHIFTS = np.arange(-30, 31) * 0.08  # that are tried for an edge, from where the lag puts it
LAG_DOUBT = 0.4  # of where the lag puts a start
LENGTH_DOUBT, LONGER_BY, LONGER_ODDS = 0.07, 0.8, 0.2  # A subtitle is often cut short by the next, unlike its signing.
USUAL_GAP, PAUSE_ODDS = 0.2, 0.005  # between two cues' signing; of any longer one
STRAYS, EDGE_DOUBT = 0.1, 0.1  # the share of instances that lie outside their cue; of an instance's edge
ANYWHERE = 0.1  # the odds of an edge where no sign starts or ends, against those at a usual frame
UNLIKELY = 1e-4  # the odds of what should not happen, such as two cues that overlap
SHORTEST = 0.2  # of a cue that is written


def retime(cues: np.ndarray, instances: pd.DataFrame, windows: Windows) -> np.ndarray:
    """`cues` is (cues, 2), and so is the result. `instances` are those of this broadcast."""
    if not len(cues) or len(windows.lag) != len(cues):
        return cues
    edges = (cues + np.asarray(windows.lag)[:, None])[..., None] + SHIFTS  # (cues, start and end, shifts)
    likelihoods = _at_sign_edges(edges, windows)
    likelihoods[:, 0] *= np.exp(-0.5 * (SHIFTS / LAG_DOUBT) ** 2)
    subtitled = instances[instances["cue"] >= 0]
    for cue, start, end, confidence in subtitled[["cue", "start", "end", "confidence"]].itertuples(index=False):
        inside = ndtr(np.array([start - edges[cue, 0], edges[cue, 1] - end]) / EDGE_DOUBT + 1)
        likelihoods[cue] *= 1 - confidence * (1 - STRAYS) * (1 - inside)
    moves = partial(_moves, edges.reshape(-1, len(SHIFTS)))
    posterior = forward_backward(likelihoods.reshape(-1, len(SHIFTS)), moves, np.ones(len(SHIFTS)))
    return (posterior.reshape(edges.shape) * edges).sum(2)


def in_order(spans: np.ndarray) -> np.ndarray:
    """With each cue after the one before, from 0 on. Two that overlap meet in the middle."""
    spans = spans.copy()
    overlaps = (spans[:-1, 1] - spans[1:, 0]).clip(0)
    spans[1:, 0] += overlaps / 2
    spans[:-1, 1] -= overlaps / 2
    reached = 0.0
    for span in spans:
        span[0] = max(span[0], reached)
        reached = span[1] = max(span[1], span[0] + SHORTEST)
    return spans


def _at_sign_edges(edges: np.ndarray, windows: Windows) -> np.ndarray:
    """How likely a sign starts at each time that is tried for a cue's start, and likewise for its end."""
    likelihoods = np.full(edges.shape, ANYWHERE)
    for side in (0, 1) if len(windows.frames) else ():
        density = gaussian_filter1d(np.bincount(windows.spans[:, side], windows.weights), 1.5)
        times = np.arange(len(density)) / FPS
        likelihoods[:, side] += np.interp(edges[:, side], times, density / density[density > 0].mean(), 0, 0)
    return likelihoods


def _moves(times: np.ndarray, step: int) -> np.ndarray:
    """(shifts, shifts): from the edge at this step to the next. Even steps are starts, and odd ones ends."""
    if step % 2:
        gaps = times[step + 1] - times[step][:, None]
        return np.where(gaps > -1 / FPS, np.exp(-gaps.clip(0) / USUAL_GAP) + PAUSE_ODDS, UNLIKELY)
    growth = SHIFTS - SHIFTS[:, None]
    longer = LONGER_ODDS * np.exp(-growth.clip(0) / LONGER_BY) * (growth > 0)
    return np.exp(-0.5 * (growth / LENGTH_DOUBT) ** 2) + longer + UNLIKELY
