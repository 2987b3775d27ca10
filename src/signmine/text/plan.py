"""Choose the words to mine, and find their mentions."""

from collections.abc import Mapping

import pandas as pd

from signmine.text.companions import find_companions
from signmine.text.vocabulary import find_mentions, frequent_words, listed_words


def plan_words(
    cues: Mapping[str, pd.DataFrame], listed: list[str] | None, language: str, stems: bool, most: int, fewest: int
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Rows of `tables.VOCABULARY`, and of `tables.MENTIONS` for the words that have at least `fewest`.

    Without a list, the words are the `most` frequent ones.
    """
    sentences = (forms for table in cues.values() for forms in table["forms"])
    if listed is None:
        vocabulary = frequent_words(sentences, language, stems, most, fewest)
    else:
        vocabulary = listed_words(sentences, language, stems, listed)
    mentions = find_mentions(cues, vocabulary)
    counts = mentions["word"].value_counts().reindex(list(vocabulary), fill_value=0)
    words = pd.DataFrame({"word": list(vocabulary), "forms": list(vocabulary.values()), "mentions": counts.to_numpy()})
    mentions = mentions[mentions["word"].isin(counts.index[counts >= fewest])]
    return words, mentions.assign(companion=find_companions(mentions, cues, language))
