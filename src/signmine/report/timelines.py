"""For a word's mentions, what the search saw and chose, as in Figure 1 of Pfister et al. All times are frames."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from signmine.signals import FPS

MOST_MENTIONS, MOST_CANDIDATES = 30, 8  # on a page, and on a timeline
MARGIN = FPS // 2
KEYS = ["word", "broadcast", "cue"]


@dataclass
class Timeline:
    word: str
    broadcast: str
    cue: int
    first: int
    stop: int
    candidates: list[tuple[int, int, float]]  # first, stop, and a score from 0 to 1
    chosen: list[tuple[int, int, float]]  # first, stop and confidence
    subtitle: str = ""
    said: tuple[int, int] = (0, 0)  # the cue's span
    mouthing: np.ndarray = field(default_factory=lambda: np.zeros(0))


def outline(
    bags: pd.DataFrame, candidates: pd.DataFrame, instances: pd.DataFrame, shown: pd.DataFrame
) -> list[Timeline]:
    """One for each cue, of the words in these bags. A frequent word's are those with a clip, and then its first."""
    bags = bags[bags["positive"] & (bags["cue"] >= 0)]
    searched = bags[["first", "stop"]].where(bags["stop"] > bags["first"])
    cues = bags.assign(**searched).groupby(KEYS, as_index=False).agg({"first": "min", "stop": "max"}).fillna(0)
    cues = cues.merge(shown[KEYS].drop_duplicates(), "left", indicator="clip")
    cues = cues.sort_values("clip", ascending=False, kind="stable").groupby("word").head(MOST_MENTIONS).sort_index()
    best = candidates.merge(cues[KEYS]).sort_values("score", ascending=False).groupby(KEYS).head(MOST_CANDIDATES)
    found = instances.merge(cues[KEYS])
    found = found.assign(first=found["start"] * FPS, stop=found["end"] * FPS)
    windows, chosen = _spans(best, "score"), _spans(found, "confidence")
    return [
        Timeline(
            word, broadcast, cue, int(first), int(stop), windows[word, broadcast, cue], chosen[word, broadcast, cue]
        )
        for word, broadcast, cue, first, stop in cues[[*KEYS, "first", "stop"]].to_numpy().tolist()
    ]


def fill_in(timelines: list[Timeline], cues: list[dict[str, Any]], mouthing: np.ndarray) -> None:
    """Those of one broadcast."""
    for own in timelines:
        cue = cues[own.cue]
        own.subtitle, own.said = cue["text"], (round(cue["start"] * FPS), round(cue["end"] * FPS))
        edges = [*own.said, *(edge for span in own.candidates + own.chosen for edge in span[:2])]
        edges += [own.first, own.stop] if own.stop else []
        own.first, own.stop = max(min(edges) - MARGIN, 0), max(edges) + MARGIN
        own.mouthing = mouthing[own.first : own.stop].copy()


def _spans(table: pd.DataFrame, value: str) -> dict[tuple[str, str, int], list[tuple[int, int, float]]]:
    spans = defaultdict(list)
    for word, broadcast, cue, first, stop, score in table[[*KEYS, "first", "stop", value]].to_numpy().tolist():
        spans[word, broadcast, cue].append((round(first), round(stop), min(max(score, 0), 1)))
    return spans
