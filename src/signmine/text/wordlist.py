"""Read and write the list of words that a user wants mined."""

from pathlib import Path
from unicodedata import normalize

import regex
lazy import pandas as pd

from signmine.errors import InputError
from signmine.reading.sheets import read_rows
from signmine.reading.text import read_text
from signmine.storing import write_text
from signmine.text.forms import split_forms

type WordList = dict[str, list[str]]  # each word as the user spelled it, with the others of its group
SEPARATOR = regex.compile(r"(?<!\d),|,(?!\d)|[;\t]")  # but not the comma in 1,000
GROUP = regex.compile(r"(?<!\d):|:(?!\d)")  # nor the colon in 10:30
COMMENT = regex.compile(r"\s#.*")
HEADING = """\
# Each line has a word, a colon and the forms that count as it, among which is the word itself.
# Delete the lines and forms that you don't want, or move a form to another line. Then: signmine run --words FILE
"""


def read_word_list(path: Path, language: str = "en") -> WordList:
    """A word, a phrase or a group on each line. Repeats, empty lines and `#` comments are left out."""
    words: WordList = {}
    spelled: dict[tuple[str, ...], str] = {}
    for number, line in _lines(path, language):
        word, *rest = GROUP.split(COMMENT.sub("", line).strip(" ,;\t").strip('"'), maxsplit=1)
        if word.startswith("#") or not (forms := tuple(split_forms(word, language))):
            continue
        if SEPARATOR.search(word):
            advice = "Put one word on each line, or a group as buy: purchase, shop"
            raise InputError(path, f"line {number} ({line.strip()!r}) holds several entries. {advice}")
        word = normalize("NFC", " ".join(word.split()))
        others = [other.strip(' "') for other in SEPARATOR.split("".join(rest)) if split_forms(other)]
        # Capitals tell two words apart where each has a group, as Morgen and morgen have in a list that was written.
        name = word if others else spelled.setdefault(forms, word)
        spelled.setdefault(forms, word)
        words.setdefault(name, []).extend(others)
    if not words:
        raise InputError(path, "lists no words")
    return words


def write_word_list(path: Path, words: pd.DataFrame) -> None:
    """From rows of `tables.VOCABULARY`. Reading it back gives the same mentions."""
    lines = []
    for word, forms, count in words[["word", "forms", "mentions"]].to_numpy():
        others = [form for form in forms if form != word.lower()]
        lines.append(f"{word}: {', '.join([word, *others])}  # {count}\n")
    write_text(path, HEADING + "".join(lines))


def _lines(path: Path, language: str) -> list[tuple[int, str]]:
    """With their numbers. From a table, they are the cells of the column `word`."""
    lines = list(enumerate(read_text(path, language).splitlines(), 1))
    rows = [[cell.strip('" ').lower() for cell in SEPARATOR.split(line)] for _, line in lines[:10]]
    rows = [cells for cells in rows if ":" not in cells[0] and not cells[0].startswith("#")]
    if any("word" in cells and (len(cells) > 1 or path.suffix.lower() in (".csv", ".tsv")) for cells in rows):
        return [(number, row["word"]) for number, row in read_rows(path, ["word"], language=language)]
    return lines
