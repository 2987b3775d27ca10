"""Read the list of words that a user wants mined."""

from pathlib import Path

import regex

from signmine.errors import InputError
from signmine.text.files import read_text
from signmine.text.words import split_forms


def read_word_list(path: Path) -> list[str]:
    """One word or phrase a line, as the user spelled it. Repeats, empty lines and `#` comments are left out."""
    words: dict[tuple[str, ...], str] = {}
    for number, line in enumerate(read_text(path).splitlines(), 1):
        word = " ".join(line.strip().strip(",;").split())
        if word.startswith("#") or not (forms := split_forms(word)):
            continue
        if regex.search(r"\S\s*[,;\t]\s*[^\s,;]", line):
            raise InputError(
                path, f"line {number} ({line.strip()!r}) holds several entries. Put one word on each line."
            )
        words.setdefault(tuple(forms), word[1:-1] if regex.fullmatch('".*"', word) else word)
    if not words:
        raise InputError(path, "lists no words")
    return list(words.values())
