"""For each rule of the workflow, a function of its name that reads tables, computes and writes tables.

A job is given a digest or a fingerprint of each thing that it depends on, whether or not it needs to look at that.
"""

import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from signmine.basis import Basis
from signmine.broadcasts import fingerprint
from signmine.errors import InputError
from signmine.paths import Results
from signmine.roster import Roster, folder_of

# Each step's module and version. Raise a version when the step's results change: Snakemake can't see into the code.
STEPS = {
    "cues": ("text", 4),
    "models": ("vision", 1),
    "holistic": ("vision", 3),
    "track": ("vision", 4),
    "extract": ("vision", 3),
    "basis": ("planning", 1),
    "plan": ("planning", 4),
    "learn": ("mining", 2),
    "embed": ("mining", 2),
    "bags": ("mining", 2),
    "search": ("mining", 2),
    "misvm": ("mining", 3),
    "spot": ("mining", 1),
    "instances": ("lexicon", 4),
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

    @cached_property
    def roster(self) -> Roster:
        return Roster.load(self.results)

    @cached_property
    def basis(self) -> Basis:
        return Basis.load(self.results.basis)

    def files(self, broadcast: str) -> dict[str, Path]:
        """Those that it has of subtitles, video and pose."""
        return {kind: folder_of(self.broadcasts) / file for kind, file in self.roster.entries[broadcast].files.items()}

    @contextmanager
    def reading(self, broadcast: str) -> Iterator["Remarks"]:
        """A fault in the broadcast's files is noted, so that it is set aside while the run goes on."""
        remarks, files = Remarks(), self.files(broadcast)
        try:
            yield remarks
        except InputError as error:
            # The note stands until the file changes, so a disk or a copy that is merely unsteady must not cause one.
            now = {kind: fingerprint(path) for kind, path in files.items()}
            if error.source not in files.values() or now != self.roster.entries[broadcast].fingerprints:
                raise
            remarks.fault = error.brief


class Remarks:
    """What is amiss in a broadcast, for the notes of its tables."""

    def __init__(self) -> None:
        self.problems: list[str] = []
        self.fault: str | None = None

    def warn(self, path: Path, text: str) -> None:
        log.warning("warning: %s: %s", path, text)
        self.problems.append(f"{path.name}: {text}")


def describe_job(step: str, arguments: dict[str, Any]) -> str:
    return json.dumps({"step": step, "version": STEPS[step][1], "arguments": arguments}, sort_keys=True)
