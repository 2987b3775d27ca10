"""What newcomers add to the words, and which of those would gain from a new basis."""

import pandas as pd

from signmine.lexicon.entries import FOUND, TOO_FEW

TELLING = 0.2  # of a word's mentions; with fewer in newcomers, mining it again is unlikely to end otherwise


def add_newcomers(vocabulary: pd.DataFrame, new_words: pd.DataFrame) -> pd.DataFrame:
    """Both are rows of `tables.VOCABULARY`. `new_mentions` says how many of the mentions are the newcomers'."""
    new_words = new_words[new_words["word"].isin(vocabulary["word"])]
    counts = vocabulary["word"].map(new_words.groupby("word")["mentions"].sum()).fillna(0).astype(int)
    more = new_words.explode("forms").dropna().groupby("word")["forms"].agg(set).to_dict()
    forms = [
        [*own, *sorted(more.get(word, set()) - set(own))] for word, own in vocabulary[["word", "forms"]].to_numpy()
    ]
    return vocabulary.assign(forms=forms, mentions=vocabulary["mentions"] + counts, new_mentions=counts)


def helped_by_refit(
    words: pd.DataFrame, others: pd.DataFrame, new_words: pd.DataFrame, most: int, fewest: int
) -> list[str]:
    """Words without a sure sign that newcomers mention much, and words that would now join the `most` frequent."""
    grown = (words["new_mentions"] >= TELLING * words["mentions"]) | (words["status"] == TOO_FEW)
    helped = words[(words["status"] != FOUND) & (words["mentions"] >= fewest) & grown].set_index("word")["mentions"]
    outside = pd.concat([others, new_words[~new_words["word"].isin(words["word"])]]).groupby("word")["mentions"].sum()
    needed = words["mentions"].min() + 1 if len(words) >= most else fewest
    joining = outside[(outside >= needed) & outside.index.isin(new_words["word"])]
    return pd.concat([helped, joining]).sort_values(ascending=False, kind="stable").index.tolist()
