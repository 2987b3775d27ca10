"""Every sign that was recognised anywhere: the words' instances, and the spots that no subtitle accounts for."""

import numpy as np
import pandas as pd

from signmine import tables
from signmine.lexicon.reviews import SPOTTED
from signmine.lexicon.settling import REJECTED
from signmine.mining.bags import distinct
from signmine.signals import FPS

LIKELY = 0.3  # the confidence from which on a sign gives its word to a hit of `find`
MOST_SHARED = 0.2  # of its frames, that a row may have in common with surer ones


def new_spots(spots: pd.DataFrame, mined: pd.DataFrame) -> pd.DataFrame:
    """Rows of `tables.SPOTS` with their `broadcast` → rows of `tables.MINED`, for stretches that have no surer one."""
    times = {"start": spots["first"] / FPS, "end": spots["stop"] / FPS, "confidence": spots["confidence"].round(3)}
    return beside_instances(spots.assign(**times, typical=False, cue=SPOTTED, subtitle=""), mined)


def beside_instances(spots: pd.DataFrame, mined: pd.DataFrame) -> pd.DataFrame:
    """Where a word has an instance already, its subtitle has had a say, and so the spot goes however sure it is."""
    both = pd.concat([mined[tables.MINED.names], spots[tables.MINED.names]], ignore_index=True)
    both = _without_overlaps(both, ["broadcast", "word"], settled=len(mined))
    both = both.sort_values("confidence", ascending=False, kind="stable")
    both = _without_overlaps(both, ["broadcast"])
    return both[both["cue"] == SPOTTED].sort_values(["word", "broadcast", "start"], ignore_index=True)


def is_spot(instances: pd.DataFrame) -> pd.Series:
    """Of the rows that `apply_reviews` gives, those that only their looks speak for."""
    return (instances["cue"] == SPOTTED) & (instances["review"] == "")


def in_variant(instances: pd.DataFrame) -> pd.Series:
    """Of the rows that `apply_reviews` gives, those that make up a variant: neither rejected nor a mere spot."""
    return (instances["review"] != REJECTED) & ~is_spot(instances)


def list_signs(instances: pd.DataFrame) -> pd.DataFrame:
    """The rows that `apply_reviews` gives → those of `tables.SIGNS`. Of two on one stretch, the surer stays."""
    signs = instances[instances["review"] != REJECTED].sort_values("confidence", ascending=False, kind="stable")
    signs = _without_overlaps(signs, ["broadcast"])
    signs = signs.assign(subtitled=signs["cue"] >= 0).sort_values(["broadcast", "start"], ignore_index=True)
    return signs[tables.SIGNS.names]


def name_hits(hits: pd.DataFrame, signs: pd.DataFrame) -> pd.DataFrame:
    """Stretches of frames → their times, with the `word` that is likely signed in the middle of each, if any is."""
    hits = hits.assign(start=hits["first"] / FPS, end=hits["stop"] / FPS, likeness=hits["likeness"].round(3))
    signs, words = signs[signs["confidence"] >= LIKELY], []
    for name, start, end in hits[["broadcast", "start", "end"]].itertuples(index=False):
        middle = (start + end) / 2
        there = signs[(signs["start"] <= middle) & (middle < signs["end"]) & (signs["broadcast"] == name)]
        words.append(there["word"].iloc[0] if len(there) else "")
    return hits.assign(word=words)[["broadcast", "start", "end", "likeness", "word"]].reset_index(drop=True)


def _without_overlaps(signs: pd.DataFrame, within: list[str], settled: int = 0) -> pd.DataFrame:
    """Of two rows on one stretch, the earlier in the table stays. The first `settled` rows all do."""
    frames = (signs[["start", "end"]].to_numpy(float) * FPS).round().astype(int)
    with_frames = signs.assign(first=frames[:, 0], stop=frames[:, 1])
    return signs.iloc[distinct(with_frames, np.arange(len(signs)), MOST_SHARED, within, settled)]
