"""Choose the words to mine, and find their mentions."""

from collections.abc import Mapping

import pandas as pd

from signmine.text.companions import find_companions
from signmine.text.languages import stop_words
from signmine.text.repeats import find_repeats
from signmine.text.vocabulary import find_mentions, frequent_words, listed_words
from signmine.text.wordlist import WordList
from signmine.wording import some


def plan_words(
    cues: Mapping[str, pd.DataFrame], listed: WordList | None, language: str, stems: bool, most: int, fewest: int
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


def remarks(cues: Mapping[str, pd.DataFrame], words: pd.DataFrame, listed: bool, language: str) -> list[str]:
    """What a user should know of the plan."""
    lines = [f"{name} repeats {first}, so it adds no evidence" for name, first in find_repeats(cues.items()).items()]
    if absent := words.loc[words["mentions"] == 0, "word"].tolist():
        lines.append(f"the subtitles never mention {some(absent)}")
    if not listed and not stop_words(language):
        lines.append(f"there is no list of function words for {language!r}, so they are mined too. See --words.")
    return lines
