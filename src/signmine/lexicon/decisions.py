"""The file of reviews: a line of JSON for each decision, only ever added to. docs/review.md gives its format."""

import json
import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Self

from filelock import BaseFileLock, FileLock

from signmine.errors import InputError
from signmine.lexicon.places import Place

FORMAT = "reviews/2"
READABLE = ["reviews/1", FORMAT]  # the first has fewer fields
ACCEPT, REJECT, CLEAR, TRIM, MOVE = "accept", "reject", "clear", "trim", "move"
NAME, NOTE, UNDO = "name", "note", "undo"
NEEDS = {ACCEPT: "at", REJECT: "at", CLEAR: "at", TRIM: "at to", MOVE: "at", NAME: "like", NOTE: "", UNDO: "undoes"}
PLACES, NUMBERS = ["at", "origin", "to"], {"confidence": (0, 1), "variant": (0, 999)}  # fields, and their ranges
MOST_MEMBERS = 24  # places that are enough to tell a variant
LONGEST = 10  # seconds of one sign


@dataclass(frozen=True)
class Decision:
    """Variants are numbered afresh by each run, so one is known by the places of its instances."""

    id: str
    word: str
    action: str
    time: str = ""
    at: Place | None = None  # the instance
    subtitle: str = ""  # its cue
    to: Place | None = None  # what it is trimmed to
    like: list[Place] = field(default_factory=list)  # the variant that it is in, moves to or that is named
    gloss: str = ""
    undoes: str = ""  # an id
    recordings: dict[str, str] = field(default_factory=dict)  # for each broadcast that it names, a digest of its file
    origin: Place | None = None  # the instance's place before any trim, which is its identity
    confidence: float = 0.0  # the instance's, as it was mined
    variant: int = 0  # the number that is wanted for a new one
    note: str = ""  # on the instance, or without one, on the word
    reviewer: str = ""

    @classmethod
    def of(cls, fields: Any) -> Self:
        """From JSON that may hold anything. Raises ValueError."""
        try:
            places = {key: _place(fields[key]) for key in PLACES if key in fields}
            decision = cls(**fields | places | {"like": [_place(place) for place in fields.get("like", [])]})
            digests = list(decision.recordings.values())
        except (TypeError, AttributeError, OverflowError) as error:
            raise ValueError("it does not have the fields of a decision") from error
        texts = [fields[key] for key in fields.keys() - {*PLACES, *NUMBERS, "like", "recordings"}] + digests
        if not all(isinstance(text, str) for text in texts) or decision.action not in NEEDS:
            raise ValueError(f"its texts must be strings, and its action one of {', '.join(NEEDS)}")
        for key, (least, most) in NUMBERS.items():
            if type(value := fields.get(key, 0)) not in (int, type(getattr(cls, key))) or not least <= value <= most:
                raise ValueError(f"its {key} must be a number from {least} to {most}")
        if lacking := [key for key in ["id", "word", *NEEDS[decision.action].split()] if not fields.get(key)]:
            raise ValueError(f"it lacks {lacking[0]!r}")
        decision.line()  # half of a surrogate pair can't be written
        return decision

    def places(self) -> list[Place]:
        return [place for place in (self.at, self.origin, self.to, *self.like) if place]

    def line(self) -> bytes:
        fields = {"format": FORMAT} | {key: value for key, value in vars(self).items() if value}
        return json.dumps(fields, ensure_ascii=False).encode() + b"\n"


def time_now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def read_decisions(path: Path | str) -> list[Decision]:
    """Those that stand, in the order in which they were made."""
    path = Path(path)
    return parse_decisions(_whole(path.read_bytes()), path) if path.exists() else []


def as_lines(decisions: Iterable[Decision]) -> str:
    """As the file has them."""
    return b"".join(decision.line() for decision in decisions).decode()


def parse_decisions(lines: bytes, path: Path) -> list[Decision]:
    """`path` is where they come from."""
    decisions = _parse(lines, path).values()
    undone = {decision.undoes for decision in decisions}
    return [decision for decision in decisions if decision.action != UNDO and decision.id not in undone]


def _parse(lines: bytes, path: Path) -> dict[str, Decision]:
    decisions = {}
    for number, line in enumerate(lines.splitlines(), 1):
        if line.strip():
            try:
                fields = json.loads(line)
                if (found := fields.pop("format", "none") if isinstance(fields, dict) else "none") not in READABLE:
                    raise ValueError(f"its format is {found}, and this version of signmine reads {FORMAT}")
                decision = Decision.of(fields)
            except ValueError as error:
                raise InputError(path, f"line {number} can't be read: {error}") from error
            decisions[decision.id] = decision  # a page may send one twice, and people may join their files
    return decisions


def lock_for(path: Path | str) -> BaseFileLock:
    """Whoever holds it is the only one to add to the file. A thread may take it again."""
    return FileLock(Path(path).with_name(f".{Path(path).name}.lock").absolute(), is_singleton=True)


def add_decisions(path: Path | str, decisions: Iterable[Decision]) -> None:
    """They are on the disk when this returns. None is written unless all could be read again."""
    lines = as_lines(decisions).encode()
    _parse(lines, Path(f"what was to be added to {path}"))
    with lock_for(path), Path(path).open("a+b") as file:
        file.seek(0)
        kept = _whole(file.read())
        file.truncate(len(kept))
        file.write(b"\n" * (kept[-1:] not in (b"", b"\n")) + lines)
        file.flush()
        os.fsync(file.fileno())


def _whole(content: bytes) -> bytes:
    """Without a last line that a kill or a full disk cut short. No page was told that it was saved."""
    last = content.rpartition(b"\n")[2]
    try:
        json.loads(last)
    except ValueError as error:
        broken_off = not last.rstrip().endswith(b"}") or str(error).startswith("Unterminated")
        if broken_off and last.startswith(b'{"format'[: len(last)]) and b"\r" not in last:
            return content.removesuffix(last)
    return content


def _place(value: Any) -> Place:
    broadcast, start, end = value
    if not (isinstance(broadcast, str) and 0 <= start < end <= min(start + LONGEST, 1e6)):
        raise ValueError(f"a place is a broadcast, a start and an end that is up to {LONGEST} s later")
    broadcast.encode()
    return broadcast, round(float(start), 3), round(float(end), 3)
