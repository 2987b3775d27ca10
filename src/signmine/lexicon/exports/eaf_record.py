"""What an exported ELAN file notes of itself, so that edits to it can be told later. ELAN keeps such properties."""

import json
from typing import NamedTuple, Self

PROPERTY, FORMAT = "signmine.exported", "exported/1"
SIGNS, NUMBER = "signs", "instance"  # the tier of the instances, and the one that numbers them
ATTRIBUTES = ["word", "confidence", "variant", "gloss", "review", "reviewer", "note", NUMBER]  # tiers below the signs


class Exported(NamedTuple):
    """An instance as it was written. Times are seconds."""

    word: str
    start: float
    end: float
    origin_start: float
    origin_end: float
    confidence: float
    variant: int
    gloss: str
    review: str
    note: str


class Record(NamedTuple):
    broadcast: str
    recording: str  # a digest
    instances: list[Exported]  # their numbers count from 1

    @classmethod
    def parse(cls, text: str) -> Self:
        """Raises ValueError."""
        try:
            found, broadcast, recording, rows = json.loads(text)
            record = cls(broadcast, recording, [Exported(*row) for row in rows])
        except TypeError as error:
            raise ValueError("it lacks some fields") from error
        if found != FORMAT:
            raise ValueError(f"its format is {found}, and this version of signmine reads {FORMAT}")
        return record

    def text(self) -> str:
        return json.dumps([FORMAT, *self])
