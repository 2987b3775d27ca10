"""Find where a sign starts and ends.

The search settles on a sign's most telling moment, which may be anywhere in it. Its instances are alike for as long as
the sign lasts, and differ before and after, where other signs are made.
"""

import numpy as np

from signmine.mining.bags import WindowSource

REACH = 20  # frames to either side of the matched one
ALIKE = 0.45  # share of the greatest likeness, down to which the sign is taken to go on
SHORTEST = range(-2, 3)
# Lips look alike well beyond a word, because speech and pauses do, so a mouthed word gets a fixed length.
MOUTHED = range(-4, 5)
USUAL = range(-6, 7)  # for a single instance, which has nothing to be compared with


def fit_extent(broadcasts: np.ndarray, frames: np.ndarray, weights: np.ndarray, source: WindowSource) -> range:
    """The frames that the sign takes up, counted from each instance's matched frame."""
    if len(frames) < 2:
        return USUAL
    total, own = np.zeros((2 * REACH + 1, source(broadcasts[0]).vectors.shape[1])), np.zeros(2 * REACH + 1)
    for broadcast, frame, weight in zip(broadcasts, frames, weights, strict=True):
        windows = source(broadcast)
        rows = windows.between(frame - REACH, frame + REACH + 1)
        offsets, vectors = windows.frames[rows] - frame + REACH, weight * windows.vectors[rows].astype(np.float32)
        total[offsets] += vectors
        own[offsets] += (vectors**2).sum(1)
    likeness = (total**2).sum(1) - own  # summed over all pairs of different instances
    unlike = np.flatnonzero(likeness < ALIKE * likeness.max()) - REACH
    first = unlike[unlike < SHORTEST.start].max(initial=-REACH - 1) + 1
    return range(first, unlike[unlike >= SHORTEST.stop].min(initial=REACH + 1))
