"""Read a table that a user has typed or saved from a spreadsheet."""

import csv
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from signmine.errors import InputError
from signmine.reading.text import read_text
from signmine.wording import clock_seconds

TIME = re.compile(r"(\d+:){1,2}\d+([.,]\d+)?")
NUMBER = re.compile(r"[+-]?(\d{1,9}([.,]\d*)?|[.,]\d+)([eE][+-]?0?\d)?")
NOTHING = {"NA", "nan", "NaN", "<NA>", "#N/A", "None", "NULL"}  # as R, pandas and spreadsheets write an empty cell
YES = {"true", "t", "yes", "y", "wahr", "ja", "vrai", "oui", "verdadero", "sí", "vero", "verdadeiro", "waar", "sant"}
NO = {"false", "f", "no", "n", "falsch", "nein", "faux", "non", "falso", "onwaar", "nee", "falskt"}


def read_rows(
    path: Path, needed: Sequence[str], optional: Sequence[str] = (), language: str = "en"
) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row that isn't empty, with its line number, and with a value for every column named here.

    The header is the first line that names the needed columns, and it shows which separator the file uses.
    """
    lines, blank = read_text(path, language).splitlines(), dict.fromkeys([*needed, *optional], "")
    for number, line in enumerate(lines, 1):
        for separator in sorted(",;\t", key=line.count, reverse=True):
            header = [name.strip().lower() for name in next(csv.reader([line], delimiter=separator), [])]
            if set(needed) <= set(header):
                separator = separator if len(header) > 1 else "\t"  # a lone column may hold commas
                for last, cells in _cells(path, lines, number, separator):
                    if any(cells[len(header) :]):
                        raise InputError(path, f"line {last} has more values than the header")
                    if any(cells):
                        row = blank | dict(zip(header, cells, strict=False))
                        yield last, row | {name: "" for name in optional if row[name] in NOTHING}
                return
    more = f", and optionally {', '.join(optional)}" if optional else ""
    raise InputError(path, f"needs a header with the columns {', '.join(needed)}{more}")


def _cells(path: Path, lines: list[str], header: int, separator: str) -> Iterator[tuple[int, list[str]]]:
    """The rows below that line, each with its last line. Unless it is strict, one stray quote swallows the rest."""
    tight = (re.sub(f'" +(?={separator}|$)', '"', line) + "\n" for line in lines[header:])
    rows, last = csv.reader(tight, delimiter=separator, skipinitialspace=True, strict=True), header
    try:
        for row in rows:
            last = header + rows.line_num
            yield last, [" ".join(cell.splitlines()).strip(" \t\xa0\0") for cell in row]
    except csv.Error as error:
        raise InputError(path, f"line {last + 1} has a value that starts with a quote but ends without") from error


def parse_number(path: Path, line: int, text: str) -> float:
    if not NUMBER.fullmatch(text):
        raise InputError(path, f"line {line}: {text!r} is not a number")
    return float(text.replace(",", "."))


def parse_time(path: Path, line: int, text: str) -> float:
    if NUMBER.fullmatch(text) and not text.startswith("-"):
        return parse_number(path, line, text)
    if not TIME.fullmatch(text):
        raise InputError(path, f"line {line}: {text!r} is not a time such as 83.4 or 1:23.4")
    return clock_seconds(text.replace(",", "."))


def parse_yes_or_no(path: Path, line: int, column: str, text: str) -> bool | None:
    """None for an empty cell. Spreadsheets write true and false in their user's language."""
    number = parse_number(path, line, text) if NUMBER.fullmatch(text) else None
    if number not in (0, 1) and text and text.lower() not in YES | NO:
        raise InputError(path, f"line {line}: {column} must be 1 or 0, not {text!r}")
    return (number == 1 or text.lower() in YES) if text else None
