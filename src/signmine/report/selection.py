"""Choose the instances that the pages show, which are the only ones that get a clip."""

from math import ceil, floor

import numpy as np
import pandas as pd

from signmine.lexicon.entries import NO_SIGN
from signmine.lexicon.signs import is_spot
from signmine.signals import FPS

GUESSES = 3  # of a word with no sign found
SPOTS_SHARE, LEAST_SPOT = 0.25, 0.3  # clips of spots, for each of an instance; the confidence of one that is shown
SURROUNDINGS = 1  # seconds; a clip has up to a second more on each side


def choose_shown(instances: pd.DataFrame, words: pd.DataFrame, clips_per_word: int) -> pd.DataFrame:
    """Of the rows that `apply_reviews` gives, with the frames `first` and `stop` of each one's clip.

    Variants take turns, each starting with its typical instance. Reviewed instances are counted apart, so that each
    run brings up new ones. Clips start and stop on whole seconds, so that one outlasts a trim or a new run.
    """
    instances = instances.assign(spot=is_spot(instances))
    instances = instances[~instances["spot"] | (instances["confidence"] >= LEAST_SPOT)]
    ranked = instances.sort_values("typical", ascending=False, kind="stable")
    ranked = ranked.assign(turn=ranked.groupby(["word", "review", "spot", "variant"]).cumcount())
    rank = ranked.sort_values(["turn", "variant"], kind="stable").groupby(["word", "review", "spot"]).cumcount()
    guessed = instances["word"].isin(words.loc[words["status"] == NO_SIGN, "word"]) & (instances["review"] == "")
    most = np.where(guessed, min(GUESSES, clips_per_word), clips_per_word)
    shown = instances[rank.sort_index() < np.where(instances["spot"], np.ceil(SPOTS_SHARE * most), most)]
    return with_surroundings(shown)


def with_surroundings(signs: pd.DataFrame) -> pd.DataFrame:
    """With the frames `first` and `stop` of a clip around each one's `start` and `end`."""
    spans = np.array([clip_span(start, end) for start, end in signs[["start", "end"]].to_numpy()], int).reshape(-1, 2)
    return signs.assign(first=spans[:, 0], stop=spans[:, 1])


def clip_span(start: float, end: float) -> tuple[int, int]:
    return max(floor(start) - SURROUNDINGS, 0) * FPS, (ceil(end) + SURROUNDINGS) * FPS
