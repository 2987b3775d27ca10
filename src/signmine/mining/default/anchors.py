"""What a word's search learns from a reviewer.

An accepted instance is an anchor: a bag of its own that is nearly sure to hold the sign. A rejected one is taken out of
the bags and put among the negatives.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from signmine.mining.bags import Bags, WindowSource
from signmine.mining.default.proposals import LONGEST
from signmine.mining.windows import Windows

ANCHOR_PRIOR = 10.0  # against about 1 for a mention. Higher, and the anchors of two variants are forced into one.
REJECTED_WEIGHT = 10  # in windows of the background
SHARED = 0.4  # of the shorter, from which on a window and a reviewed instance show the same sign
DOUBT_LEFT = 0.3  # by each anchor, of the doubt that the word has a sign

type Stretch = tuple[str, np.ndarray, np.ndarray]  # a broadcast, rows of its windows, and their priors


@dataclass
class Reviewed:
    anchors: list[Stretch]
    rejected: Bags
    barred: dict[str, np.ndarray]  # for each broadcast, the windows that were rejected

    @classmethod
    def of(cls, bags: pd.DataFrame, source: WindowSource) -> Self:
        """From the rows of `tables.BAGS` that are no mentions."""
        anchors, names, rejected = [], [], []
        barred: dict[str, np.ndarray] = {}
        for broadcast, first, stop, accepted in bags[["broadcast", "first", "stop", "positive"]].to_numpy():
            rows, shares = windows_on(source(broadcast), first, stop)
            if accepted:
                anchors.append((broadcast, rows[shares > 0.01], ANCHOR_PRIOR * shares[shares > 0.01]))
            elif len(rows):
                barred[broadcast] = np.append(barred.get(broadcast, rows[:0]), rows)
                names.append(broadcast)
                rejected.append(np.repeat(rows[shares.argmax()], REJECTED_WEIGHT))
        return cls(anchors, Bags.gather(names, rejected, source), barred)

    def belief(self, belief: float) -> float:
        return 1 - (1 - belief) * DOUBT_LEFT ** len(self.anchors) if self.anchors else belief


def is_review(bags: pd.DataFrame) -> np.ndarray:
    """Rather than a mention."""
    return bags["tokens"].to_numpy() == 0


def windows_on(windows: Windows, first: int, stop: int) -> tuple[np.ndarray, np.ndarray]:
    """The rows of the windows that show the sign between these frames, and the probability that each fits it best."""
    rows = np.r_[windows.between(first - LONGEST, stop + LONGEST)]
    starts, stops = windows.spans[rows].T
    shared = np.minimum(stops, stop) - np.maximum(starts, first)
    on = shared > SHARED * np.minimum(stops - starts, stop - first)
    fits = ((shared / (np.maximum(stops, stop) - np.minimum(starts, first))) ** 8 * windows.weights[rows] ** 0.5)[on]
    return rows[on], (fits / max(fits.sum(), 1e-30)).astype(np.float32)


def with_reviews(bags: pd.DataFrame, reviews: pd.DataFrame, source: WindowSource) -> pd.DataFrame:
    """Adds a bag for each review. An accepted one gets the cue of the mention that best accounts for it.

    That mention keeps its own bag, as what was accepted may be a repeat, with the mention's sign still to be found.
    """
    added = []
    for broadcast, first, stop, accepted in reviews[["broadcast", "first", "stop", "accepted"]].to_numpy():
        windows, cue = source(broadcast), -1
        rows, _ = windows_on(windows, first, stop)
        near = bags[(bags["broadcast"] == broadcast) & (bags["first"] < stop) & (bags["stop"] > first)]
        claims = [
            windows.priors[begin + rows[(lowest <= rows) & (rows < highest)] - lowest].sum()
            for lowest, highest, begin in windows.reach[near["token"].to_numpy(int)]
        ]
        if accepted and len(rows) and claims:
            cue = near["cue"].iloc[np.argmax(claims)]
        added.append((accepted, broadcast, cue, 0, 0, first, stop))
    columns = ["positive", "broadcast", "cue", "token", "tokens", "first", "stop"]
    return pd.concat([bags[columns], pd.DataFrame(added, columns=columns)], ignore_index=True).reset_index(names="bag")
