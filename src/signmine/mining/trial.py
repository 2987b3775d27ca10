"""Measure spotting without any annotation: hide part of the text, and see whether the spotted signs predict it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from signmine.mining.bags import WindowSource
from signmine.mining.method import Method
from signmine.series import spread
from signmine.signals import FPS

BLOCK, EVERY = 120 * FPS, 4  # every fourth stretch of so many frames is hidden
MOST_BLOCKS = 30  # bounds the time
LIKELY = 0.5  # confidence of a spot that is tried
NEAR = 5 * FPS  # frames to either side of a cue, once that is moved by its lag


@dataclass
class Trial:
    minutes: float  # whose text was hidden
    spots: int
    borne_out: float  # their share that lies near a hidden mention of their word
    by_chance: float  # the share that would, if they lay anywhere in the hidden stretches


def try_hidden_text(
    model: Method,
    classifiers: pd.DataFrame,
    matches: pd.DataFrame,
    mentions: pd.DataFrame,
    frames: Mapping[str, int],
    cue_spans: Callable[[str], np.ndarray],
    windows: WindowSource,
) -> Trial:
    """`frames` is the length of each broadcast that was mined, and `cue_spans` gives its cues' (cues, 2) in seconds."""
    blocks = [
        (name, first, min(first + BLOCK, size)) for name, size in frames.items() for first in range(0, size, BLOCK)
    ]
    blocks = blocks[min(1, len(blocks) - 1) :: EVERY]
    blocks = [blocks[number] for number in spread(len(blocks), MOST_BLOCKS)]
    hidden = pd.concat([_within(matches, *block) for block in blocks])
    spotter = model.spotter(_without(classifiers, hidden, windows))
    mentions_in = dict(list(mentions.groupby("broadcast")))
    spots, covered = [], []  # each spot's word and whether it is near a mention; each word's frames that are
    for name, first, stop in blocks:
        is_near = _near_mentions(mentions_in.get(name, mentions[:0]), cue_spans(name), windows(name).lag, first, stop)
        covered += [(word, near.sum()) for word, near in is_near.items()]
        found = spotter(windows(name).stretch(first, stop)).query("confidence >= @LIKELY")
        for word, middle in zip(found["word"], (found["first"] + found["stop"]) // 2, strict=True):
            spots.append((word, word in is_near and bool(is_near[word][middle - first])))
    length = sum(stop - first for _, first, stop in blocks)
    if not spots:
        return Trial(length / FPS / 60, 0, 0.0, 0.0)
    table = pd.DataFrame(spots, columns=["word", "borne_out"])
    chances = pd.DataFrame(covered, columns=["word", "frames"]).groupby("word")["frames"].sum() / length
    by_chance = table["word"].map(chances).fillna(0).mean()
    return Trial(length / FPS / 60, len(table), float(table["borne_out"].mean()), float(by_chance))


def _within(matches: pd.DataFrame, broadcast: str, first: int, stop: int) -> pd.DataFrame:
    middles = (matches["first"] + matches["stop"]) // 2
    return matches[(matches["broadcast"] == broadcast) & (first <= middles) & (middles < stop)]


def _without(classifiers: pd.DataFrame, hidden: pd.DataFrame, windows: WindowSource) -> pd.DataFrame:
    """With these instances taken out of the prototypes. That can't be done for an SVM, so those are left out."""
    rows = {(row["word"], row["variant"]): row for row in classifiers.to_dict("records")}
    sums = {key: row["prototype"] * row["likeness"] * row["support"] for key, row in rows.items()}
    for match in hidden.to_dict("records"):
        key, source = (match["word"], match["variant"]), windows(match["broadcast"])
        near = np.r_[source.between(match["first"], match["stop"])]
        window = near[(source.spans[near] == (match["first"], match["stop"])).all(1)][:1]
        sums[key] = sums[key] - match["confidence"] * source.vectors[window].sum(0, dtype=np.float32)
        rows[key]["support"] -= match["confidence"]
    kept = [
        row | {"prototype": sums[key] / (row["likeness"] * row["support"]), "weights": 0 * row["weights"]}
        for key, row in rows.items()
        if row["support"] > 0.1 and row["likeness"] > 0
    ]
    return pd.DataFrame(kept, columns=classifiers.columns)


def _near_mentions(
    mentions: pd.DataFrame, cue_spans: np.ndarray, lags: np.ndarray, first: int, stop: int
) -> dict[str, np.ndarray]:
    """For each word, whether each frame of the stretch is near a mention."""
    reaches = ((cue_spans + (lags[:, None] if len(lags) else 0)) * FPS).astype(int) + np.array([-NEAR, NEAR]) - first
    is_near: dict[str, np.ndarray] = {}
    for word, (start, end) in zip(mentions["word"], reaches[mentions["cue"]].tolist(), strict=True):
        if end > 0 and start < stop - first:
            is_near.setdefault(word, np.zeros(stop - first, bool))[max(start, 0) : end] = True
    return is_near
