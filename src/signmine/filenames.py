"""Users' words and names as file names that are safe on any file system."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable
from functools import cache
from unicodedata import normalize

import regex

LONGEST = 40  # characters; at four bytes each, a name still has room for a suffix
RESERVED = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)  # by Windows


@cache
def file_name(text: str) -> str:
    """It depends on this text alone, and differs for texts that differ only in case or punctuation."""
    return f"{_letters(text.lower()) or 'x'}-{hashlib.sha256(text.encode()).hexdigest()[:12]}"


def plain_names(texts: Iterable[str]) -> dict[str, str]:
    """The text itself where that is safe and can't be taken for another of these, and else its `file_name`."""
    distinct = set(texts)
    clashes = Counter(_folded(name) for text in distinct for name in (text, file_name(text)))
    plain = {text for text in distinct if text and text == _letters(text) and not RESERVED.fullmatch(text)}
    return {text: text if text in plain and clashes[_folded(text)] == 1 else file_name(text) for text in distinct}


def _letters(text: str) -> str:
    return regex.sub(r"[^\p{L}\p{M}\p{N}_]+", "-", text).strip("-")[:LONGEST]


def _folded(name: str) -> str:
    return normalize("NFC", name).casefold()
