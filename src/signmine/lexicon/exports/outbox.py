"""A folder of exported files, in which only what signmine wrote, and no one has changed since, is ever replaced."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from signmine.errors import InputError
from signmine.paths import MARKER
from signmine.storing import scratch_for, write_text


class Outbox:
    """Its record has a line for each file that it wrote, with the hash of what was in it."""

    def __init__(self, folder: Path, kind: str) -> None:
        if folder.is_file():
            raise InputError(folder, "is a file. Name a folder as --out.")
        self.folder, self._record = folder, folder / f".signmine-{kind}.jsonl"
        self.written: dict[str, str] = {}
        self.kept: list[str] = []  # the user's own files, or ones that they have edited
        self.outdated: list[str] = []  # edited ones that would else have been removed
        self._known: dict[str, set[str]] = defaultdict(set)
        for line in self._record.read_bytes().splitlines() if self._record.exists() else []:
            with suppress(ValueError):  # a kill may have cut it short
                name, digest = json.loads(line)
                self._known[name].add(digest)
        if not any(folder.glob("*")):  # so that a run doesn't take clips and poses for broadcasts
            folder.mkdir(parents=True, exist_ok=True)
            (folder / MARKER).touch()

    @contextmanager
    def file(self, name: str) -> Iterator[Path]:
        """Where to write the file that is to have this path below the folder."""
        path = self.folder / name
        with scratch_for(path) as scratch:
            yield scratch
            digest = _digest(scratch)
            if path.exists() and _digest(path) not in {digest, *self._known[name]}:
                self.kept.append(name)
                return
            with self._record.open("a") as record:
                record.write(f"\n{json.dumps([name, digest])}")
            scratch.replace(path)
            self.written[name] = digest

    def close(self) -> None:
        """Removes what an earlier export wrote and this one did not, such as an instance that was rejected since."""
        for name in self._known.keys() - self.written.keys():
            path = self.folder / name
            if not (path.is_file() and path.resolve().is_relative_to(self.folder.resolve())) or name in self.kept:
                continue
            if _digest(path) not in self._known[name]:
                self.outdated.append(name)
            else:
                path.unlink()
                with suppress(OSError):
                    path.parent.rmdir()
        write_text(self._record, "\n".join(map(json.dumps, self.written.items())))


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
