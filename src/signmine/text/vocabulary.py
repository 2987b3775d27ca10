"""Cues → the words to mine, and where each is mentioned."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np
import pandas as pd

from signmine.text.languages import stop_words
from signmine.text.words import reducer, split_forms

type Vocabulary = dict[str, list[str]]  # each word with its forms; a phrase's form is its parts joined by spaces
type Sentences = Iterable[Sequence[str]]  # the forms of each cue


def count_words(sentences: Sentences, language: str, stems: bool) -> dict[str, Counter[str]]:
    """Every content word with the count of each of its forms, commonest first."""
    reduce, stop = reducer(language, stems), stop_words(language)
    groups: dict[str, Counter[str]] = defaultdict(Counter)
    for form, count in sorted(Counter(form for forms in sentences for form in forms).items()):
        if form not in stop and any(character.isalpha() for character in form):
            groups[reduce(form)][form] = count
    ranked = sorted(groups.items(), key=lambda group: -group[1].total())
    # A stem such as "beauti" is no name for a word, so its commonest form stands for it.
    return {forms.most_common(1)[0][0] if stems else key: forms for key, forms in ranked}


def frequent_words(sentences: Sentences, language: str, stems: bool, most: int, fewest_mentions: int) -> Vocabulary:
    ranked = list(count_words(sentences, language, stems).items())
    return {word: list(forms) for word, forms in ranked[:most] if forms.total() >= fewest_mentions}


def listed_words(sentences: Sentences, language: str, stems: bool, words: Mapping[str, list[str]]) -> Vocabulary:
    """Each listed word with the forms that share a lemma or stem with its group, except those listed elsewhere."""
    reduce = reducer(language, stems)
    spelled = {word: [" ".join(split_forms(own, language)) for own in (word, *words[word])] for word in words}
    listed = {form for own in spelled.values() for form in own}
    lengths = _lengths(listed)

    def key(form: str) -> tuple[str, ...]:
        return tuple(map(reduce, form.split()))

    groups = defaultdict(list)
    for form in sorted({form for forms in sentences for _, form in _runs(forms, lengths)}):
        groups[key(form)].append(form)
    return {
        word: sorted({form for one in own for form in groups[key(one)] if form in own or form not in listed})
        for word, own in spelled.items()
    }


def find_mentions(cues: Mapping[str, pd.DataFrame], vocabulary: Vocabulary) -> pd.DataFrame:
    """A row for each mention in each broadcast's cues. `token` counts the forms before it in its broadcast."""
    words_of = defaultdict(list)
    for word, forms in vocabulary.items():
        for form in forms:
            words_of[form].append(word)
    lengths, rows = _lengths(words_of), []
    for broadcast, table in cues.items():
        before = 0
        for cue, forms in enumerate(table["forms"]):
            for first, form in _runs(forms, lengths):
                rows += [(word, broadcast, cue, before + first, form.count(" ") + 1) for word in words_of.get(form, ())]
            before += len(forms)
    return pd.DataFrame(rows, columns=["word", "broadcast", "cue", "token", "tokens"])


def place_tokens(cues: pd.DataFrame) -> tuple[list[str], np.ndarray, np.ndarray]:
    """Every form of a broadcast, its cue, and its time."""
    cue = np.repeat(np.arange(len(cues)), np.array([len(forms) for forms in cues["forms"]], int))
    return [form for forms in cues["forms"] for form in forms], cue, np.concatenate([[], *cues["times"]])


def _lengths(forms: Iterable[str]) -> list[int]:
    return sorted({form.count(" ") + 1 for form in forms})


def _runs(forms: Sequence[str], lengths: list[int]) -> Iterator[tuple[int, str]]:
    """Each run of consecutive forms with one of these lengths, and the place of its first."""
    for length in lengths:
        for first in range(len(forms) - length + 1):
            yield first, " ".join(forms[first : first + length])
