"""Language codes, and what signmine itself knows of each language."""

import tomllib
from collections import Counter
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import langcodes

from signmine.errors import InputError
from signmine.text.segmenters import require_segmenter

_SPELLED = {
    "ar": "arabic", "cs": "czech", "da": "danish dansk", "de": "german deutsch", "el": "greek", "en": "english",
    "es": "spanish español", "fi": "finnish suomi", "fr": "french français", "he": "hebrew", "hi": "hindi",
    "hu": "hungarian magyar", "it": "italian italiano", "ja": "japanese", "ko": "korean", "nl": "dutch nederlands",
    "nb": "norwegian norsk", "pl": "polish polski", "pt": "portuguese português", "ro": "romanian", "ru": "russian",
    "sv": "swedish svenska", "th": "thai", "tr": "turkish", "uk": "ukrainian", "zh": "chinese",
}  # fmt: skip
NAMES = {name: code for code, names in _SPELLED.items() for name in names.split()}
SAME_WORDS = {"no": "nb"}  # Subtitles that are marked as Norwegian are in Bokmål.
COUNTRIES = {"cn": "zh", "cz": "cs", "dk": "da", "gr": "el", "jp": "ja", "ua": "uk"}  # whose codes are no language's
SAME_LISTS = {"bs": "hr", "sr": "hr", "ms": "id", "nn": "nb", "yue": "zh"}  # languages that share a list
CLEAR_LEAD, CLEAR_SHARE = 3, 0.2  # times the share of the set language's function words, and of the text
FEWEST_FORMS = 60  # to judge a text's language by
USUAL_SHARE, LEAST_SHARE = 0.33, 0.04  # of a text, that its language's function words surely and barely make up


@dataclass(frozen=True)
class Grammar:
    """A language's part of grammar.toml, which says what each of these is."""

    before_nouns: list[str]
    before_verbs: list[str]
    endings: list[str]
    plurals: list[str]
    participles: list[str]
    infinitives: list[str]
    verb_forms: list[tuple[str, str]]
    lemmas: dict[str, str]
    nouns: dict[str, str]
    verbs: dict[str, str]


def language_code(code: str) -> str:
    """The shortest code of a language, so that `eng` in a file name and `en-GB` in the settings agree."""
    if not langcodes.tag_is_valid(code):
        return (NAMES | COUNTRIES).get(code.lower(), code)
    shortest = langcodes.Language.get(code).prefer_macrolanguage().language or code
    return SAME_WORDS.get(shortest, shortest)


def chosen_language(code: str) -> str:
    """The shortest code of the language that a user has set, if it is one that can be read."""
    language = language_code(code)
    if not langcodes.tag_is_valid(language):
        raise InputError(f"language {code}", "is no language's code. Give one such as en, de or pt-BR.")
    require_segmenter(language)
    return language


def named_language(name: str) -> str | None:
    """The code for a name such as english or deutsch, among the languages that subtitles are commonly in."""
    return NAMES.get(name)


@cache
def function_words(language: str) -> frozenset[str]:
    """The language's function words, or none if signmine has no list for it."""
    return frozenset(_read("function_words.toml").get(SAME_LISTS.get(language, language), "").split())


@cache
def grammar(language: str) -> Grammar:
    stated = _read("grammar.toml").get(language, {})

    def pairs(key: str) -> list[tuple[str, str]]:
        parted = (pair.partition(":") for pair in stated.get(key, "").split())
        return [(first, second or first) for first, _, second in parted]

    list_keys = "before_nouns", "before_verbs", "endings", "plurals", "participles", "infinitives"
    lists = {key: stated.get(key, "").split() for key in list_keys}
    tables: dict[str, Any] = {key: dict(pairs(key)) for key in ("lemmas", "nouns", "verbs")}
    tables["lemmas"] |= {lemma: lemma for lemma in tables["lemmas"].values()}
    return Grammar(**lists, **tables, verb_forms=pairs("verb_forms"))


def other_language(forms: list[str], language: str) -> str | None:
    """The language that these forms plainly are in, if that is another and signmine has a list for both."""
    if len(forms) < FEWEST_FORMS or not function_words(language):
        return None
    shares = _shares(forms)
    best = max(shares, key=shares.__getitem__)
    return best if shares[best] > max(CLEAR_LEAD * shares[SAME_LISTS.get(language, language)], CLEAR_SHARE) else None


def doubt_language(forms: list[str], language: str) -> str | None:
    """A remark, if these forms may be of another language. They could also be glosses, or of one that is akin."""
    if len(forms) < FEWEST_FORMS:
        return None
    shares = _shares(forms)
    best, share = max(shares, key=shares.__getitem__), shares.get(SAME_LISTS.get(language, language))
    if shares[best] > (USUAL_SHARE if share is None else max(1.5 * share, CLEAR_SHARE)):
        return f"seems to be in the language {best}, not {language}"
    return f"doesn't seem to be in the language {language}" if share is not None and share < LEAST_SHARE else None


def _shares(forms: list[str]) -> dict[str, float]:
    """How much of the text each language's function words make up."""
    counts = Counter(forms)
    present = {code: counts.keys() & function_words(code) for code in _read("function_words.toml")}
    return {code: sum(counts[form] for form in found) / len(forms) for code, found in present.items()}


@cache
def _read(name: str) -> dict[str, Any]:
    return tomllib.loads((files("signmine.text") / name).read_text(encoding="utf-8"))
