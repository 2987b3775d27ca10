"""Let reviews follow a word whose headword has changed, as the first release's *abarbeiten* did to *Arbeit*."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace

lazy import pandas as pd

from signmine.lexicon.decisions import Decision
lazy from signmine.text.dictionary import dictionary_of
lazy from signmine.text.forms import split_forms


def find_renames(decisions: Iterable[Decision], vocabulary: pd.DataFrame, language: str) -> dict[str, str]:
    """For each reviewed word that is gone, the word that has its forms now and that most of its subtitles mention."""
    present = {word.casefold() for word in vocabulary["word"]}
    subtitles = defaultdict(list)
    for decision in decisions:
        if decision.subtitle and decision.word.casefold() not in present:
            subtitles[decision.word].append(decision.subtitle)
    if not subtitles:
        return {}
    dictionary, heirs = dictionary_of(language), defaultdict(list)
    for word, forms in vocabulary[["word", "forms"]].to_numpy():
        for form in forms:
            for name in {form, dictionary.uncorrected(form) if dictionary else form}:
                heirs[name].append((word, form))
    renames = {}
    for name, texts in subtitles.items():
        votes: Counter[str] = Counter()
        for forms in (split_forms(text, language) for text in texts):
            votes.update(sorted({word for word, form in heirs[name.lower()] if form in forms}))
        for word, count in votes.most_common(1):
            if count > len(texts) / 2:
                renames[name] = word
    return renames


def rename(decisions: Iterable[Decision], renames: Mapping[str, str]) -> list[Decision]:
    return [replace(one, word=renames[one.word]) if one.word in renames else one for one in decisions]
