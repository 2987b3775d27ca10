"""Choose the words to mine, and find their mentions."""

from collections.abc import Collection, Iterable, Mapping

import pandas as pd

from signmine.text.companions import find_companions
from signmine.text.corpus import Text
from signmine.text.languages import function_words
from signmine.text.listed import listed_words
from signmine.text.repeats import find_repeats
from signmine.text.vocabulary import Vocabulary, find_mentions, forms_of, frequent_words
from signmine.text.wordlist import WordList
from signmine.wording import some


def plan_words(
    text: Text, listed: WordList | None, most: int, fewest: int, with_clips: Collection[str] = ()
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Rows of `tables.VOCABULARY`, and of `tables.MENTIONS` for the words that have at least `fewest`, or have clips.

    Without a list, the words are the `most` frequent ones, and those that the dictionary has clips of.
    """
    vocabulary = frequent_words(text, most, fewest) if listed is None else listed_words(text, listed)
    if listed is None and with_clips:
        further = set(with_clips) - find_headwords(with_clips, describe_words(text, vocabulary)).keys()
        spellings = {name.casefold(): name for name in sorted(further)}
        vocabulary |= listed_words(text, {name: [] for name in spellings.values()})
    words, mentions = _counted(text, vocabulary)
    is_mined = (words["mentions"] >= fewest) | words["word"].isin(find_headwords(with_clips, words).values())
    mentions = mentions[mentions["word"].isin(words.loc[is_mined, "word"])]
    return words, mentions.assign(companion=find_companions(mentions, text))


def find_headwords(names: Iterable[str], words: pd.DataFrame) -> dict[str, str]:
    """For each name that is one of these words, in any capitals, or else is a form of one: that word."""
    by_form = {form.casefold(): word for word, forms in words[["word", "forms"]].to_numpy()[::-1] for form in forms}
    by_name = {word.casefold(): word for word in words["word"][::-1]}
    exact = set(words["word"])
    found = {}
    for name in names:
        if word := name if name in exact else by_name.get(name.casefold()) or by_form.get(name.casefold()):
            found[name] = word
    return found


def describe_words(text: Text, vocabulary: Vocabulary) -> pd.DataFrame:
    """Each `word` with its `forms`."""
    return pd.DataFrame({"word": list(vocabulary), "forms": [forms_of(text, runs) for runs in vocabulary.values()]})


def other_words(text: Text, words: pd.DataFrame) -> pd.DataFrame:
    """The content words that are not among these."""
    rows = [(word, forms_of(text, runs), runs.total()) for word, runs in text.ranked_words().items()]
    table = pd.DataFrame(rows, columns=words.columns)
    return table[~table["word"].isin(words["word"])]


def plan_newcomer(text: Text, known: pd.DataFrame, listed: WordList | None) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The listed words or else all content words, in whatever forms a newcomer has, and its mentions of the `known`."""
    vocabulary = _as_known(text, known) if listed is None else listed_words(text, listed)
    words, mentions = _counted(text, vocabulary)
    return words, mentions[mentions["word"].isin(known["word"])]


def remarks(cues: Mapping[str, pd.DataFrame], words: pd.DataFrame, listed: bool, language: str) -> list[str]:
    """What a user should know of the plan."""
    lines = [f"{name} repeats {first}, so it adds no evidence" for name, first in find_repeats(cues.items()).items()]
    if absent := words.loc[words["mentions"] == 0, "word"].tolist():
        lines.append(f"the subtitles never mention {some(absent)}")
    if not listed and not function_words(language):
        lines.append(f"there is no list of function words for {language!r}, so they are mined too. See --words.")
    return lines


def _as_known(text: Text, known: pd.DataFrame) -> Vocabulary:
    """One broadcast is little evidence. Where it gives a form a new word, a known word that has the form gets it."""
    names = set(known["word"])
    owners = {text.key(form): word for word, forms in known[["word", "forms"]].to_numpy()[::-1] for form in forms}
    vocabulary: Vocabulary = {}
    for word, runs in frequent_words(text).items():
        for run in runs:
            owner = word if word in names else owners.get(text.key(text.form_of(run)), word)
            vocabulary.setdefault(owner, []).append(run)
    return vocabulary


def _counted(text: Text, vocabulary: Vocabulary) -> tuple[pd.DataFrame, pd.DataFrame]:
    mentions = find_mentions(text, vocabulary)
    counts = mentions["word"].value_counts().reindex(list(vocabulary), fill_value=0).to_numpy()
    return describe_words(text, vocabulary).assign(mentions=counts), mentions
