"""What is known of a broadcast's joints and mouth tables as a whole. It is kept in the notes of the joints."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from signmine.errors import InputError
from signmine.paths import Results
lazy from signmine.tables import read_notes


@dataclass
class Extraction:
    made_from: dict[str, Any]  # the `track` job
    networks: dict[str, Any] | None
    size: list[int]  # of the picture
    frames: int
    quality: dict[str, Any]
    problems: list[str]
    fault: str | None
    signmine: str  # the version that made them

    @classmethod
    def read(cls, results: Results, name: str) -> Self:
        return cls(**read_notes(results.joints(name)))

    @classmethod
    def find(cls, results: Results, name: str) -> Self | None:
        """None unless both tables are there."""
        if Path(results.joints(name)).exists() and Path(results.mouth(name)).exists():
            with suppress(InputError):
                return cls.read(results, name)
        return None

    @property
    def settings(self) -> dict[str, Any]:
        """The arguments of `jobs.vision.track`, in which files stand as their fingerprints."""
        return self.made_from["arguments"]
