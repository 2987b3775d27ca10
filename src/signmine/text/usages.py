"""What a subtitle shows of a form beyond its letters: its capitals, and whether it stands as a noun or a verb."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import pandas as pd

from signmine.text.forms import lower, split_spellings
from signmine.text.languages import grammar

NOUN, VERB = "noun", "verb"
TITLES = {"mr", "mrs", "ms", "dr", "prof", "st", "sr", "sra", "mme"}  # whose full stop ends no sentence
TITLE_WORDS = 3  # a cue with so many words, all with capitals, is a title


class Usage(NamedTuple):
    form: str
    spelling: str = ""  # with or without capitals; empty where they say nothing, as at the start of a sentence
    place: str = ""  # NOUN after a word such as *the*, VERB after one such as *she*


def read_usages(cues: pd.DataFrame, language: str) -> Iterator[list[Usage]]:
    """Those of each cue's forms."""
    places = dict.fromkeys(grammar(language).before_nouns, NOUN) | dict.fromkeys(grammar(language).before_verbs, VERB)
    texts = cues["text"].tolist()
    has_capitals = any(text != text.lower() for text in texts)
    for text, forms in zip(texts, cues["forms"], strict=True):
        written = list(split_spellings(text, language))
        says_something = has_capitals and not _all_capitalised([spelling for _, spelling in written])
        usages: list[Usage] = []
        place = ""
        for form, (gap, spelling) in zip(forms, _align(forms, written, language), strict=True):
            may_start = not usages or (gap.strip() not in ("", ",") and usages[-1].form not in TITLES)
            is_telling = says_something and (spelling == form or not may_start or _has_inner_capital(spelling))
            usages.append(Usage(form, spelling if is_telling else "", "" if gap.strip() else place))
            place = places.get(form, "")
        yield usages


def _align(forms: Sequence[str], written: list[tuple[str, str]], language: str) -> Iterator[tuple[str, str]]:
    """The gap and spelling of each form. A cue's text also holds what is not spoken, such as a speaker's name."""
    written_forms, start = [lower(spelling, language) for _, spelling in written], 0
    for form in forms:
        try:
            start = written_forms.index(form, start) + 1
            yield written[start - 1]
        except ValueError:  # as for a word that is broken over two lines
            yield "", ""


def _all_capitalised(spellings: list[str]) -> bool:
    words = [spelling for spelling in spellings if spelling[0].isalpha()]
    is_title = len(words) >= TITLE_WORDS and all(word[0].isupper() for word in words)
    return is_title or all(word.isupper() for word in words)


def _has_inner_capital(spelling: str) -> bool:
    return spelling[1:] != spelling[1:].lower()
