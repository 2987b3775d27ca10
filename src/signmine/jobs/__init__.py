"""For each rule of the workflow, a function of its name that reads tables, computes and writes tables.

A job is given a digest or a fingerprint of each thing that it depends on, whether or not it needs to look at that.
One that is known by a stamp may return the tables that it wrote.
"""

import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import yaml

from signmine.archive.basis import Basis
from signmine.archive.broadcasts import fingerprint
from signmine.archive.roster import Roster, folder_of
from signmine.errors import InputError
from signmine.paths import Results
from signmine.storing import write_text
lazy from signmine.text.wordlist import WordList, read_word_list

# Each step's module and version. Raise a version when the step's results change: Snakemake can't see into the code.
STEPS = {
    "cues": ("text", 4),
    "models": ("vision", 1),
    "pair": ("cosegmentation", 1),
    "segment": ("cosegmentation", 1),
    "holistic": ("vision", 3),
    "track": ("vision", 5),
    "extract": ("vision", 3),
    "basis": ("planning", 1),
    "plan": ("planning", 5),
    "learn": ("mining", 4),
    "embed": ("mining", 3),
    "bags": ("mining", 2),
    "search": ("mining", 3),
    "misvm": ("mining", 4),
    "spot": ("mining", 2),
    "instances": ("lexicon", 5),
    "clips": ("report", 3),
    "pages": ("report", 4),
}

log = logging.getLogger(__name__)


@dataclass
class Workspace:
    """The settings that say where things are. They change no result."""

    results: Results
    broadcasts: Path
    words: Path | None = None
    models: Path | None = None
    holistic_python: Path | None = None
    mouthing_model: Path | None = None
    forest_model: Path | None = None
    lips_model: Path | None = None

    @classmethod
    def open(cls, results: Results) -> Self:
        """From the settings that the run has saved."""
        settings = yaml.safe_load(Path(results.settings).read_text(encoding="utf-8"))
        return cls(results, **{own.name: settings[own.name] and Path(settings[own.name]) for own in fields(cls)[1:]})

    @cached_property
    def roster(self) -> Roster:
        return Roster.load(self.results)

    @cached_property
    def basis(self) -> Basis:
        return Basis.load(self.results.basis)

    def files(self, broadcast: str) -> dict[str, Path]:
        """Those that it has of subtitles, video, pose and clean."""
        return {kind: folder_of(self.broadcasts) / file for kind, file in self.roster.entries[broadcast].files.items()}

    @contextmanager
    def reading(self, broadcast: str, what: str = "recording") -> Iterator[Remarks]:
        """A fault in its recording or its subtitles is noted, so that it is set aside while the run goes on."""
        remarks, files = Remarks(), self.files(broadcast)
        try:
            yield remarks
        except InputError as error:
            if error.source not in files.values():
                raise
            remarks.fault = error.brief
        # A fault stands until the fingerprint changes. One that came of a copy under way or an unsteady disk must not.
        for kind, path in files.items():
            if (kind == "subtitles") == (what == "subtitles") and not _is(
                path, self.roster.entries[broadcast].fingerprints[kind]
            ):
                remarks.fault = f"{path.name}: changed during the run"
                write_text(self.results.retry_note(broadcast, what), "")

    def word_list(self, language: str) -> WordList | None:
        return read_word_list(_unchanged(self.words, self.roster.others["words"]), language) if self.words else None

    def trained(self) -> dict[str, Path]:
        """The files from `signmine train` that this run uses, by their keys."""
        used = {key: own for key, own in self.roster.others.items() if key.endswith("_model")}
        return {key: _unchanged(getattr(self, key), own) for key, own in used.items()}

    def video(self, broadcast: str) -> Path | None:
        """For jobs after mining, when it is too late to set the broadcast aside."""
        path = self.files(broadcast).get("video")
        return path and _unchanged(path, self.roster.entries[broadcast].fingerprints["video"])


class Remarks:
    """What is amiss in a broadcast, for the notes of its tables."""

    def __init__(self) -> None:
        self.problems: list[str] = []
        self.fault: str | None = None

    def warn(self, path: Path, text: str) -> None:
        log.warning("warning: %s: %s", path, text)
        self.problems.append(f"{path.name}: {text}")


def _is(path: Path, expected: str | None) -> bool:
    with suppress(InputError):
        return fingerprint(path) == expected
    return False


def _unchanged(path: Path, expected: str | None) -> Path:
    if not _is(path, expected):
        raise InputError(path, "changed or went during the run. Run the same command again.")
    return path


def describe_job(step: str, arguments: dict[str, Any]) -> str:
    return json.dumps({"step": step, "version": STEPS[step][1], "arguments": arguments}, sort_keys=True)
