"""Usages → words. A word (*dog*) gathers its forms. Where the dictionary allows several, the corpus decides."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping
from functools import cache
from typing import NamedTuple

import regex
lazy from nltk.stem.snowball import SnowballStemmer

from signmine.text.capitals import capitalised_lemma
from signmine.text.dictionary import dictionary_of
from signmine.text.evidence import Evidence
from signmine.text.languages import function_words, grammar
from signmine.text.lemmas import choose_lemma
from signmine.text.usages import Usage

SNOWBALL = {
    "ar": "arabic", "da": "danish", "de": "german", "en": "english", "es": "spanish", "fi": "finnish", "fr": "french",
    "hu": "hungarian", "it": "italian", "nb": "norwegian", "nl": "dutch", "pt": "portuguese", "ro": "romanian",
    "ru": "russian", "sv": "swedish",
}  # fmt: skip
# What follows an apostrophe and is no part of the word, as in dog's and Ankara'da.
ENDINGS = {
    "de": regex.compile("(?i)'s$"),
    "en": regex.compile("(?i)'(s|ll|d|re|ve|m)$"),
    "nl": regex.compile("(?i)'s$"),
    "tr": regex.compile("'.*"),
}
# Spellings of one word differ in these letters, as in e-mail and email.
VARIABLE_LETTERS = str.maketrans(
    {"-": None, "ß": "ss", "œ": "oe", "î": "i", "ё": "e", "\N{ZERO WIDTH NON-JOINER}": None}
    | dict(zip("абвгдђежзијклмнопрстћуфхцчш", "abvgdđežzijklmnoprstćufhcčš", strict=True))  # Serbian has both scripts
    | {"љ": "lj", "њ": "nj", "џ": "dž"}
)


class Word(NamedTuple):
    name: str
    is_function: bool = False


def choose_words(
    counts: Mapping[Usage, int], language: str, stems: bool = False, expected: Collection[str] = ()
) -> dict[Usage, Word]:
    """The word of each usage. With `stems` it is all forms with one stem, and without a dictionary, one form.

    `expected` are words that the user has listed, in lower case. They count as evidence.
    """
    bare = {usage: _without_ending(usage, language) for usage in counts}
    bare_counts: Counter[Usage] = Counter()
    for usage, count in counts.items():
        bare_counts[bare[usage]] += count
    if not uses_stems(language, stems) and (dictionary := dictionary_of(language)):
        evidence = Evidence(bare_counts, dictionary, language, expected)
        words = {usage: _word(evidence, usage) for usage in bare_counts}
    else:
        words = _by_stem(bare_counts, language)
    named = _one_spelling(_join_unsure_capitals(words, bare_counts), bare_counts)
    return {usage: named[bare[usage]] for usage in counts}


def is_letter(name: str) -> bool:
    """Such as an initial. It may be fingerspelled, and so competes for signs, but it is mined only if it is listed."""
    return len(name) == 1 and name.isascii() and name.isalpha()


def uses_stems(language: str, wanted: bool) -> bool:
    return wanted and language in SNOWBALL


def plain(spelling: str) -> str:
    """What the usual spellings of a word share. A number has Western digits."""
    digits = regex.sub(r"[^\D0-9]", lambda digit: str(unicodedata.decimal(digit[0])), spelling)
    return digits.translate(VARIABLE_LETTERS)


@cache
def stemmer(language: str) -> Callable[[str], str]:
    return cache(SnowballStemmer(SNOWBALL[language]).stem) if language in SNOWBALL else str


def _word(evidence: Evidence, usage: Usage) -> Word:
    form, grammatical = usage.form, function_words(evidence.language)
    if not any(map(str.isalpha, form)) or form[0].isdecimal():
        return Word(form)
    if is_letter(form):
        return Word(form, form in grammatical)
    if name := capitalised_lemma(evidence, usage):
        return Word(name)
    if form not in grammatical:
        lemma = choose_lemma(evidence, usage)
        return Word(lemma, lemma in grammatical)
    readings = evidence.dictionary.readings(form)
    if form in grammar(evidence.language).nouns and evidence.is_surely_noun(usage):
        return Word(readings.noun)
    # The dictionary may have it under a word that is no function word, as *sommes* under *somme*.
    return Word(readings.usual if readings.usual in grammatical else form, is_function=True)


def _without_ending(usage: Usage, language: str) -> Usage:
    if language not in ENDINGS or "'" not in usage.form or usage.form in function_words(language):
        return usage
    ending = ENDINGS[language]
    return Usage(ending.sub("", usage.form), ending.sub("", usage.spelling), usage.place)


def _by_stem(counts: Mapping[Usage, int], language: str) -> dict[Usage, Word]:
    """A stem such as "beauti" is no name for a word, so its commonest form stands for it."""
    stem, grammatical = stemmer(language), function_words(language)
    forms: dict[str, Counter[str]] = defaultdict(Counter)
    for usage, count in sorted(counts.items()):
        if usage.form not in grammatical:
            forms[stem(usage.form)][usage.form] += count
    words = {}
    for usage in counts:
        if usage.form in grammatical:
            words[usage] = Word(usage.form, is_function=True)
        else:
            words[usage] = Word(forms[stem(usage.form)].most_common(1)[0][0])
    return words


def _join_unsure_capitals(words: dict[Usage, Word], counts: Mapping[Usage, int]) -> dict[Usage, Word]:
    """*Hoch* and *hoch* are two words only where the subtitles show both spellings. Else the commoner name holds."""
    shown = {word for usage, word in words.items() if usage.spelling}
    twins: dict[tuple[str, bool], Counter[Word]] = defaultdict(Counter)
    for usage, word in sorted(words.items()):
        twins[word.name.lower(), word.is_function][word] += counts[usage]
    joined: dict[Word, Word] = {}
    for group in twins.values():
        kept = max(group, key=lambda word: (word in shown, group[word]))
        joined |= {word: word if word in shown else kept for word in group}
    return {usage: joined[word] for usage, word in words.items()}


def _one_spelling(words: dict[Usage, Word], counts: Mapping[Usage, int]) -> dict[Usage, Word]:
    """Spellings of one word become the one that the corpus has most."""
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for usage, word in sorted(words.items()):
        name, written = word.name, usage.form if word.name.islower() else usage.spelling
        votes[plain(name)][name] += 0
        if plain(written) == plain(name):
            votes[plain(name)][written] += counts[usage]
    names = {key: spellings.most_common(1)[0][0] for key, spellings in votes.items()}
    return {usage: word._replace(name=names[plain(word.name)]) for usage, word in words.items()}
