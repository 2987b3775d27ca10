"""The basis is the set of broadcasts that words are mined from. One that arrives later is a newcomer: it is searched
with the saved classifiers, so that nothing already found moves."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Self

from signmine.paths import Results
from signmine.pipeline.extraction import Extraction
from signmine.pipeline.manifest import Manifest
from signmine.storing import digest, read_json, write_json
lazy from signmine.tables import read_notes

GROWTH = 0.25  # of the basis's length, that newcomers may add before it is renewed
MEMBER, NEWCOMER, TEXTLESS, SET_ASIDE = "basis", "newcomer", "no text", "set aside"


@dataclass
class Basis:
    """Broadcasts stand here by their keys."""

    settings: Any  # all that the corpus model depends on, beside the members
    members: dict[str, str]  # each with a digest of how its tables were made
    newcomers: dict[str, str] = field(default_factory=dict)
    textless: list[str] = field(default_factory=list)  # which teach nothing, and are only spotted
    set_aside: dict[str, str] = field(default_factory=dict)  # each with the cause
    unsettled: list[str] = field(default_factory=list)  # those of them whose files changed during the run

    @classmethod
    def choose(cls, last: Self | None, settings: Any, usable: dict[str, str], seconds: dict[str, float]) -> Self:
        if last and last.settings == settings and last.members.items() <= usable.items():
            newcomers = {key: tables for key, tables in usable.items() if key not in last.members}
            if sum(seconds[key] for key in newcomers) < GROWTH * sum(seconds[key] for key in last.members):
                return cls(settings, last.members, newcomers)
        return cls(settings, usable)

    @classmethod
    def load(cls, path: Path | str) -> Self:
        return cls(**read_json(path))

    def save(self, path: str) -> None:
        write_json(path, asdict(self))

    def digest(self) -> str:
        return digest([self.settings, self.members])

    def usable(self) -> list[str]:
        return sorted([*self.members, *self.newcomers, *self.textless])

    def role(self, key: str) -> str:
        if key in self.members:
            return MEMBER
        if key in self.newcomers:
            return NEWCOMER
        return TEXTLESS if key in self.textless else SET_ASIDE


def find_faults(results: Results, manifest: Manifest, subtitles: bool = True) -> dict[str, str]:
    """Why each broadcast that can't be mined is set aside, by key, as far as its tables have been written."""
    faults = {}
    for key, entry in manifest.entries.items():
        folder, cues = entry.folder(results), entry.tables(results).cues
        fault = read_notes(cues)["fault"] if subtitles and Path(cues).exists() else None
        if not fault and folder.is_finished():
            fault = Extraction.read(folder).why_unusable()
        if fault:
            faults[key] = fault
    return faults


def name_faults(manifest: Manifest, faults: dict[str, str]) -> dict[str, str]:
    """For users: by name, and with the broadcasts that can't even be opened."""
    named = {manifest.entries[key].name: manifest.entries[key].label(fault) for key, fault in faults.items()}
    return dict(sorted((named | manifest.unreadable).items()))
