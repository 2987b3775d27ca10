"""Find the words in languages that put no spaces between them."""

from functools import cache
from importlib.util import find_spec
from typing import Any

import regex
lazy from icu4py.breakers import WordBreaker
lazy from janome.tokenizer import Tokenizer

from signmine.errors import InputError

UNSPACED = {"ja", "km", "lo", "my", "th", "yue", "zh"}
# What ICU leaves on a word: Chinese negation, "very" and pronouns before a particle, and Thai's mark of repetition.
GLUED = regex.compile("^[不没沒很]|^[我你他她][们們]?(?=[也都的不没沒])|(?<=^[我你他她][们們]?)[也都]|ๆ")


def require_segmenter(language: str) -> None:
    if language in UNSPACED and not find_spec("janome" if language == "ja" else "icu4py"):
        advice = 'In signmine\'s folder: pip install ".[segment]"'
        raise InputError(f"language {language}", f"is written without spaces, and needs a word segmenter. {advice}")


def segment(text: str, language: str) -> list[str]:
    """Words and punctuation. Japanese words come in their dictionary forms, as only the sentence tells those."""
    if language == "ja":
        pieces = [_dictionary_form(token) for token in _japanese().tokenize(text)]
    else:
        broken = WordBreaker(text.replace("\u0e4d\u0e32", "\u0e33"), language)  # Thai's am, typed as two letters
        pieces = [GLUED.sub(r" \g<0> ", piece) for piece in broken]
    return [part for piece in pieces for part in piece.split()]


def _dictionary_form(token: Any) -> str:
    """Negation has three spellings, as in 行かない, 行きません and 知らぬ."""
    is_negation = token.part_of_speech.startswith("助動詞") and token.base_form in ("ん", "ぬ")
    return "ない" if is_negation else token.base_form


@cache
def _japanese() -> Any:
    return Tokenizer()
