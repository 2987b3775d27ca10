"""Let the tokens of a broadcast compete for its frames: a sign that one word explains is not another's.

This is belief propagation for an assignment, as trackers use it to share measurements among targets.
"""

import numpy as np

from signmine.mining.bags import unroll
from signmine.mining.default.likelihood import SIGNED
from signmine.series import running_sum

PASSES = 4
STRONGEST_CLAIM = 100.0  # odds; prototypes err, so no claim shuts others out for good


def availability(
    token: np.ndarray,
    spans: np.ndarray,
    priors: np.ndarray,
    ratios: np.ndarray,
    unseen: np.ndarray,
    competes: np.ndarray,
    unexplained: float,
) -> np.ndarray:
    """For each pair of a token and a window, the factor by which the other tokens change its prior.

    The first four arrays have a row for each pair, and the next two for each token. `unexplained` is the share of
    signs that belong to no token. The factor is above 1 where a sign is left over, and near 0 where it is taken.
    """
    # Each token gets a strip of the frames that it reaches, and the strips are laid end to end.
    first, stop = np.full(len(unseen), spans.max(initial=0)), np.zeros(len(unseen), spans.dtype)
    np.minimum.at(first, token, spans[:, 0])
    np.maximum.at(stop, token, spans[:, 1])
    stop = np.maximum(stop + 1, first)
    owner, frame = unroll(first, stop)
    begin, end = (spans + (np.cumsum(stop - first) - stop)[token, None]).T

    def over_frames(values: np.ndarray) -> np.ndarray:
        return np.cumsum(np.bincount(begin, values, len(frame)) - np.bincount(end, values, len(frame))).clip(0)

    wishes, factors = SIGNED * priors * ratios * competes[token], np.ones(len(token))
    wished, claims = over_frames(wishes) / unexplained, None
    for _ in range(PASSES):
        total = 1 - SIGNED + SIGNED * unseen + np.bincount(token, wishes * factors, len(unseen))
        elsewhere = np.maximum(total[owner] - over_frames(wishes * factors), 1 - SIGNED)
        odds = (wished / elsewhere).clip(max=STRONGEST_CLAIM)
        claims = odds if claims is None else np.sqrt(claims * odds)  # undamped, two rivals would take turns
        rivals = running_sum(np.bincount(frame, claims)[frame] - claims)
        factors = 1 / (unexplained * (1 + (rivals[end] - rivals[begin]) / (end - begin)))
    return factors
