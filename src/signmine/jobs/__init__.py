"""For each rule of the workflow, a function of its name that reads tables, computes and writes tables."""

import hashlib
import json
import logging
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypedDict

from signmine.paths import Results

# Each step's module and version. Raise a version when the step's results change: Snakemake can't see into the code.
STEPS = {
    "cues": ("text", 3),
    "plan": ("text", 3),
    "models": ("vision", 1),
    "holistic": ("vision", 2),
    "track": ("vision", 3),
    "extract": ("vision", 2),
    "learn": ("mining", 2),
    "embed": ("mining", 2),
    "bags": ("mining", 2),
    "search": ("mining", 2),
    "misvm": ("mining", 2),
    "instances": ("lexicon", 3),
    "clips": ("report", 3),
    "pages": ("report", 3),
}


class Source(TypedDict):
    """One of a broadcast's files."""

    file: str  # from the folder of the broadcasts or of their sample sheet
    fingerprint: str


@dataclass
class Workspace:
    """The settings that say where things are. They change no result."""

    results: Results
    broadcasts: Path
    words: Path | None
    models: Path | None
    holistic_python: Path | None
    mouthing_model: Path | None

    def find(self, source: Source) -> Path:
        return folder_of(self.broadcasts) / source["file"]

    def names(self, corpus: str) -> list[str]:
        """The broadcasts that a digest stands for."""
        return json.loads(Path(self.results.broadcast_list(corpus)).read_text())


class Problems(list[str]):
    """What is amiss in a user's file. Each is warned of now, and kept for the report."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def __call__(self, text: str) -> None:
        logging.getLogger(__name__).warning("warning: %s: %s", self._path, text)
        self.append(f"{self._path.name}: {text}")


def folder_of(broadcasts: Path) -> Path:
    return broadcasts.parent if broadcasts.is_file() else broadcasts


def digest_names(names: list[str]) -> str:
    return hashlib.sha256(json.dumps(names).encode()).hexdigest()[:16]


def save_names(results: Results, names: list[str]) -> None:
    for path in map(Path, (results.broadcast_list(digest_names(names)), results.names)):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(names))


def describe_job(step: str, arguments: dict[str, Any]) -> str:
    return json.dumps({"step": step, "version": STEPS[step][1], "arguments": arguments}, sort_keys=True)
