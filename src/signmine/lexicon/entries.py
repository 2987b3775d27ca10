"""Matches → the instances of each word, and what to tell of the word as a whole."""

from collections.abc import Callable

import pandas as pd

from signmine import tables
from signmine.signals import FPS
from signmine.wording import counted

SURE = 0.8
SURE_INSTANCES = 3  # two windows can agree by chance
FOUND, UNCERTAIN, NO_SIGN, TOO_FEW = "found", "uncertain", "no sign found", "too few mentions"


def to_instances(matches: pd.DataFrame, subtitles_of: Callable[[str], pd.Series]) -> pd.DataFrame:
    """Rows of `tables.INSTANCES`, each word's surest first."""
    instances = matches.assign(start=matches["first"] / FPS, end=matches["stop"] / FPS, variant=1, subtitle="")
    for broadcast, own in instances.groupby("broadcast"):
        instances.loc[own.index, "subtitle"] = subtitles_of(broadcast).to_numpy()[own["cue"]]
    order = instances.sort_values(["word", "confidence", "broadcast", "start"], ascending=[True, False, True, True])
    return order[tables.INSTANCES.names].round({"confidence": 3}).reset_index(drop=True)


def describe_words(vocabulary: pd.DataFrame, instances: pd.DataFrame, min_mentions: int) -> pd.DataFrame:
    """Rows of `tables.WORDS`, in the vocabulary's order."""
    groups = dict(list(instances.groupby("word")))
    rows = []
    for word, forms, mentions in vocabulary[["word", "forms", "mentions"]].itertuples(index=False):
        own = groups.get(word, instances[:0])
        status = _status(mentions, len(own), int((own["confidence"] >= SURE).sum()), min_mentions)
        rows.append((word, mentions, len(own), own["variant"].nunique(), *status, ", ".join(forms)))
    return pd.DataFrame(rows, columns=tables.WORDS.names)


def _status(mentions: int, instances: int, sure: int, min_mentions: int) -> tuple[str, str]:
    if mentions < min_mentions:
        return TOO_FEW, f"{counted(mentions, 'mention')}, and at least {min_mentions} are needed"
    if not instances:
        return NO_SIGN, f"nothing recurs around its {mentions:,} mentions"
    reason = f"{sure:,} of {counted(instances, 'instance')} at a confidence of {SURE} or more"
    return FOUND if sure >= SURE_INSTANCES else UNCERTAIN, reason
