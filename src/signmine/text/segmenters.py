"""Find the words in languages that put no spaces between them."""

from functools import cache
from importlib.util import find_spec
from typing import Any

lazy from icu4py.breakers import WordBreaker
lazy from janome.tokenizer import Tokenizer

from signmine.errors import InputError

UNSPACED = {"ja", "km", "lo", "my", "th", "yue", "zh"}


def require_segmenter(language: str) -> None:
    if language in UNSPACED and not find_spec("janome" if language == "ja" else "icu4py"):
        advice = 'In signmine\'s folder: pip install ".[segment]"'
        raise InputError(f"language {language}", f"is written without spaces, and needs a word segmenter. {advice}")


def segment(text: str, language: str) -> list[str]:
    """Words and punctuation. Japanese words come in their dictionary forms, as only the sentence tells those."""
    if language == "ja":
        pieces = [token.base_form for token in _japanese().tokenize(text)]
    else:
        pieces = list(WordBreaker(text, language))
    return [part for piece in pieces for part in piece.split()]


@cache
def _japanese() -> Any:
    return Tokenizer()
