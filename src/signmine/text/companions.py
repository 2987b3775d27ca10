"""Notice a word that mostly stands beside another, as *happy* does beside *birthday*. Their signs get mixed up."""

from collections import Counter
from collections.abc import Mapping

import pandas as pd

from signmine.text.languages import stop_words
from signmine.text.words import reducer

BESIDE = 2  # forms to either side
FEWEST_MEETINGS = 3


def find_companions(mentions: pd.DataFrame, cues: Mapping[str, pd.DataFrame], language: str) -> pd.Series:
    """For each mention, the content word beside it that is beside most of its word's mentions, or else nothing."""
    reduce, stop = reducer(language, False), stop_words(language)
    around = pd.Series(None, mentions.index, object)
    for broadcast, own in mentions.groupby("broadcast"):
        sentences = cues[str(broadcast)]["forms"].tolist()
        firsts = [0, *pd.Series(map(len, sentences)).cumsum()]
        neighbours = []
        for cue, token, count in zip(own["cue"], own["token"], own["tokens"], strict=True):
            forms, first = sentences[cue], token - firsts[cue]
            near = [*forms[max(first - BESIDE, 0) : first], *forms[first + count : first + count + BESIDE]]
            neighbours.append(sorted({reduce(form) for form in near if form not in stop} - {reduce(forms[first])}))
        around[own.index] = pd.Series(neighbours, own.index, object)
    companions = pd.Series("", mentions.index)
    for _, own in around.groupby(mentions["word"]):
        for word, count in Counter(word for near in own for word in near).most_common(1):
            if count >= FEWEST_MEETINGS and count > len(own) / 2:
                companions[own.index] = [word if word in near else "" for near in own]
    return companions
