"""The basis is the set of broadcasts that words are mined from. One that arrives later is a newcomer: it is searched
with the saved classifiers, so that nothing already found moves."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Self

from signmine.archive.extraction import Extraction
from signmine.archive.roster import Roster
from signmine.paths import Results
from signmine.storing import digest, read_json, write_json
lazy from signmine.tables import read_notes

GROWTH = 0.25  # of the basis's length, that newcomers may add before it is renewed
LEAST_SEEN = 0.002  # share of frames; false detections reach less
MEMBER, NEWCOMER, SET_ASIDE = "basis", "newcomer", "set aside"


@dataclass
class Basis:
    settings: Any  # all that the corpus model depends on, beside the members
    members: dict[str, str]  # each with a digest of how its tables were made
    newcomers: dict[str, str] = field(default_factory=dict)
    set_aside: dict[str, str] = field(default_factory=dict)  # each with the cause

    @classmethod
    def choose(cls, last: Self | None, settings: Any, usable: dict[str, str], seconds: dict[str, float]) -> Self:
        if last and last.settings == settings and last.members.items() <= usable.items():
            newcomers = {name: own for name, own in usable.items() if name not in last.members}
            if sum(seconds[name] for name in newcomers) < GROWTH * sum(seconds[name] for name in last.members):
                return cls(settings, last.members, newcomers)
        return cls(settings, usable)

    @classmethod
    def load(cls, path: str) -> Self:
        return cls(**read_json(path))

    def save(self, path: str) -> None:
        write_json(path, asdict(self))

    def digest(self) -> str:
        return digest([self.settings, self.members])

    def usable(self) -> list[str]:
        return sorted([*self.members, *self.newcomers])

    def role(self, name: str) -> str:
        return MEMBER if name in self.members else NEWCOMER if name in self.newcomers else SET_ASIDE


def find_faults(results: Results, roster: Roster, subtitles: bool = True) -> dict[str, str]:
    """Why each broadcast that can't be mined is set aside, as far as its tables have been written."""
    faults = dict(roster.set_aside)
    for name in roster.entries:
        if Path(results.extract_stamp(name)).exists():
            extraction = Extraction.read(results, name)
            shares = extraction.quality[part := extraction.settings["signer"]]
            if extraction.fault or sum(shares) < LEAST_SEEN * len(shares):
                where = "its region" if extraction.settings["region"] else "it"
                faults[name] = extraction.fault or f"no signer was found: {where} shows no {part}"
        if subtitles and Path(results.cues_stamp(name)).exists() and (fault := read_notes(results.cues(name))["fault"]):
            faults[name] = fault
    return dict(sorted(faults.items()))
