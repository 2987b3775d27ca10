"""For each rule of the workflow, a function of its name that reads tables, computes and writes tables."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypedDict

from signmine.paths import Results

# Each step's module and version. Raise a version when the step's results change: Snakemake can't see into the code.
STEPS = {
    "cues": ("text", 2),
    "plan": ("text", 2),
    "models": ("vision", 1),
    "holistic": ("vision", 2),
    "track": ("vision", 2),
    "extract": ("vision", 1),
    "learn": ("mining", 2),
    "embed": ("mining", 2),
    "bags": ("mining", 2),
    "search": ("mining", 2),
    "misvm": ("mining", 2),
    "instances": ("lexicon", 2),
    "clips": ("report", 2),
    "pages": ("report", 2),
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
