"""The broadcasts of a run, with their fingerprints and lengths.

A run takes its roster once. Its jobs read that, so they all see one corpus while new broadcasts go on arriving.
"""

import os
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Self

from signmine.archive.broadcasts import FILES, Broadcast, fingerprint
from signmine.errors import InputError
from signmine.paths import Results
from signmine.storing import digest, read_json, write_json
from signmine.vision.pieces import Extent, measure
lazy from signmine.archive.samples import survey

MEASURE_VERSION = 1  # raise it when `measure` changes
SETTLED = 2e9  # nanoseconds; a file that changed more recently may change again without its dates showing it
READERS = 4  # threads; opening files is mostly waiting


@dataclass
class Entry:
    files: dict[str, str]  # by kind, from the folder of the broadcasts or of their sample sheet
    fingerprints: dict[str, str]
    region: list[float] | None
    extent: Extent


@dataclass
class Roster:
    entries: dict[str, Entry] = field(default_factory=dict)
    set_aside: dict[str, str] = field(default_factory=dict)  # those that can't even be opened, with the cause
    home: str = ""  # the broadcasts' folder from the results folder, which still holds when both have moved
    others: dict[str, str | None] = field(default_factory=dict)  # fingerprints of the user's other files

    @classmethod
    def take(cls, source: Path, language: str, results: Results, others: dict[str, Path | None]) -> Self:
        found, inventory, home = survey(source, language), _Inventory(results), folder_of(source)
        fingerprints = {name: fingerprint(path) if path else None for name, path in others.items()}

        def enter(broadcast: Broadcast) -> Entry | InputError:
            try:
                return inventory.enter(broadcast, home)
            except InputError as error:
                return error

        with ThreadPoolExecutor(READERS) as pool:
            entered = dict(zip(found.broadcasts, pool.map(enter, found.broadcasts.values()), strict=True))
        entries = {name: own for name, own in sorted(entered.items()) if isinstance(own, Entry)}
        faults = found.faults | {name: own for name, own in entered.items() if isinstance(own, InputError)}
        if not entries:
            raise next(iter(faults.values()))
        inventory.save()
        set_aside = {name: faults[name].brief for name in sorted(faults)}
        return cls(entries, set_aside, os.path.relpath(home, results.root), fingerprints)

    @classmethod
    def load(cls, results: Results) -> Self:
        """That of the run in progress, or else of the last. Empty before the first."""
        saved = read_json(results.roster) or {"entries": {}}
        entries = {name: Entry(**own | {"extent": Extent(**own["extent"])}) for name, own in saved["entries"].items()}
        return cls(**saved | {"entries": entries})

    def save(self, results: Results) -> None:
        if digest(read_json(results.roster)) != digest(asdict(self)):
            write_json(results.roster, asdict(self))

    def names(self) -> list[str]:
        return sorted([*self.entries, *self.set_aside])

    def digest(self) -> str:
        """Of who is on it."""
        return digest([list(self.entries), self.set_aside])


def folder_of(broadcasts: Path) -> Path:
    return broadcasts.parent if broadcasts.is_file() else broadcasts


class _Inventory:
    """Remembers fingerprints and extents, so that a run over thousands of broadcasts opens only the new ones."""

    def __init__(self, results: Results) -> None:
        self._path = results.inventory
        self._old: dict[str, Any] = read_json(self._path) or {}
        self._new: dict[str, Any] = {}

    def enter(self, broadcast: Broadcast, home: Path) -> Entry:
        paths = {kind: path for kind in FILES if (path := getattr(broadcast, kind))}
        fingerprints = {kind: self._fingerprint(path) for kind, path in paths.items()}
        key = digest([MEASURE_VERSION, fingerprints.get("video"), fingerprints.get("pose")])
        self._new[key] = self._old.get(key) or asdict(measure(broadcast.video, broadcast.pose))
        files = {kind: own.relative_to(home) if own.is_relative_to(home) else own for kind, own in paths.items()}
        names = {kind: path.as_posix() for kind, path in files.items()}
        return Entry(names, fingerprints, broadcast.region, Extent(**self._new[key]))

    def save(self) -> None:
        if self._new.keys() != self._old.keys():
            write_json(self._path, self._new)

    def _fingerprint(self, path: Path) -> str:
        """No copy can set a file's status time back, as it can the other."""
        with suppress(OSError):
            status = path.stat()
            if time.time_ns() - status.st_ctime_ns > SETTLED:
                key = digest(
                    [str(path.absolute()), status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns]
                )
                self._new[key] = self._old.get(key) or fingerprint(path)
                return self._new[key]
        return fingerprint(path)
