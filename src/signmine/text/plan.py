"""Choose the words to mine, and find their mentions."""

from collections.abc import Mapping

import pandas as pd

from signmine.text.companions import find_companions
from signmine.text.languages import stop_words
from signmine.text.repeats import find_repeats
from signmine.text.vocabulary import Sentences, Vocabulary, count_words, find_mentions, frequent_words, listed_words
from signmine.text.wordlist import WordList
from signmine.text.words import reducer
from signmine.wording import some


def plan_words(
    cues: Mapping[str, pd.DataFrame], listed: WordList | None, language: str, stems: bool, most: int, fewest: int
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Rows of `tables.VOCABULARY`, and of `tables.MENTIONS` for the words that have at least `fewest`.

    Without a list, the words are the `most` frequent ones.
    """
    if listed is None:
        vocabulary = frequent_words(_sentences(cues), language, stems, most, fewest)
    else:
        vocabulary = listed_words(_sentences(cues), language, stems, listed)
    words, mentions = _counted(cues, vocabulary)
    mentions = mentions[mentions["word"].isin(words.loc[words["mentions"] >= fewest, "word"])]
    return words, mentions.assign(companion=find_companions(mentions, cues, language))


def other_words(cues: Mapping[str, pd.DataFrame], words: pd.DataFrame, language: str, stems: bool) -> pd.DataFrame:
    """The content words that are not among these."""
    counts = count_words(_sentences(cues), language, stems)
    table = pd.DataFrame([(word, list(own), own.total()) for word, own in counts.items()], columns=words.columns)
    return table[~table["word"].isin(words["word"])]


def plan_newcomer(
    cues: Mapping[str, pd.DataFrame], known: pd.DataFrame, listed: WordList | None, language: str, stems: bool
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The listed words or else all content words, in whatever forms a newcomer has, and its mentions of the `known`."""
    if listed is None:
        reduce = reducer(language, stems)
        names = {reduce(forms[0]): word for word, forms in known[["word", "forms"]].to_numpy()}
        counts = count_words(_sentences(cues), language, stems)
        vocabulary = {names.get(reduce(min(forms)), word): list(forms) for word, forms in counts.items()}
    else:
        vocabulary = listed_words(_sentences(cues), language, stems, listed)
    words, mentions = _counted(cues, vocabulary)
    return words, mentions[mentions["word"].isin(known["word"])]


def remarks(cues: Mapping[str, pd.DataFrame], words: pd.DataFrame, listed: bool, language: str) -> list[str]:
    """What a user should know of the plan."""
    lines = [f"{name} repeats {first}, so it adds no evidence" for name, first in find_repeats(cues.items()).items()]
    if absent := words.loc[words["mentions"] == 0, "word"].tolist():
        lines.append(f"the subtitles never mention {some(absent)}")
    if not listed and not stop_words(language):
        lines.append(f"there is no list of function words for {language!r}, so they are mined too. See --words.")
    return lines


def _sentences(cues: Mapping[str, pd.DataFrame]) -> Sentences:
    return (forms for table in cues.values() for forms in table["forms"])


def _counted(cues: Mapping[str, pd.DataFrame], vocabulary: Vocabulary) -> tuple[pd.DataFrame, pd.DataFrame]:
    mentions = find_mentions(cues, vocabulary)
    counts = mentions["word"].value_counts().reindex(list(vocabulary), fill_value=0).to_numpy()
    return pd.DataFrame({"word": list(vocabulary), "forms": list(vocabulary.values()), "mentions": counts}), mentions
