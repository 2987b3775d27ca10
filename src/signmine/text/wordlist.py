"""Read the list of words that a user wants mined."""

from pathlib import Path
from unicodedata import normalize

import regex

from signmine.errors import InputError
from signmine.reading.sheets import read_rows
from signmine.reading.text import read_text
from signmine.text.words import split_forms

type WordList = dict[str, list[str]]  # each word as the user spelled it, with the others of its group
SEPARATOR = regex.compile(r"[,;\t]")
COMMENT = regex.compile(r"\s#.*")


def read_word_list(path: Path, language: str = "en") -> WordList:
    """A word, a phrase or a group on each line. Repeats, empty lines and `#` comments are left out."""
    lines = list(enumerate(read_text(path, language).splitlines(), 1))
    cells = [[cell.strip('" ').lower() for cell in SEPARATOR.split(line)] for _, line in lines[:10]]
    if any("word" in own and (len(own) > 1 or path.suffix.lower() in (".csv", ".tsv")) for own in cells):
        lines = [(number, row["word"]) for number, row in read_rows(path, ["word"], language=language)]
    words: WordList = {}
    spelled: dict[tuple[str, ...], str] = {}
    for number, line in lines:
        word, _, others = COMMENT.sub("", line).strip(" ,;\t").strip('"').partition(":")
        if word.startswith("#") or not (forms := tuple(split_forms(word, language))):
            continue
        if SEPARATOR.search(word):
            advice = "Put one word on each line, or a group as buy: purchase, shop"
            raise InputError(path, f"line {number} ({line.strip()!r}) holds several entries. {advice}")
        group = words.setdefault(spelled.setdefault(forms, normalize("NFC", " ".join(word.split()))), [])
        group += [other.strip() for other in SEPARATOR.split(others) if split_forms(other)]
    if not words:
        raise InputError(path, "lists no words")
    return words
