"""Notice a word that mostly stands beside another, as *happy* does beside *birthday*. Their signs get mixed up."""

from collections import Counter

import pandas as pd

from signmine.text.corpus import Text

BESIDE = 2  # forms to either side
FEWEST_MEETINGS = 3


def find_companions(mentions: pd.DataFrame, text: Text) -> pd.Series:
    """For each mention, the content word beside it that is beside most of its word's mentions, or else nothing."""
    around = pd.Series(None, mentions.index, object)
    for broadcast, rows in mentions.groupby("broadcast"):
        words, cues = text.content_words(str(broadcast)).tolist(), text.cues[str(broadcast)].tolist()
        neighbours = []
        for first, count in zip(rows["token"], rows["tokens"], strict=True):
            before = range(max(first - BESIDE, 0), first)
            after = range(first + count, min(first + count + BESIDE, len(words)))
            near = {words[token] for token in (*before, *after) if cues[token] == cues[first]}
            neighbours.append(sorted(near - {"", words[first]}))
        around[rows.index] = pd.Series(neighbours, rows.index, object)
    companions = pd.Series("", mentions.index)
    for _, neighbourhoods in around.groupby(mentions["word"]):
        for word, count in Counter(word for near in neighbourhoods for word in near).most_common(1):
            if count >= FEWEST_MEETINGS and count > len(neighbourhoods) / 2:
                companions[neighbourhoods.index] = [word if word in near else "" for near in neighbourhoods]
    return companions
