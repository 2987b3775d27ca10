"""Know a file by all of its content, without reading it again while it stays untouched."""

import hashlib
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from signmine.errors import InputError
from signmine.paths import Results
from signmine.storing import read_json, write_json

SETTLED = 2e9  # nanoseconds; a file that changed more recently may change again without its dates showing it


def content_digest(path: Path) -> str:
    with path.open("rb") as file:
        size = str(path.stat().st_size).encode()
        return hashlib.file_digest(file, lambda: hashlib.sha256(size)).hexdigest()[:16]


class Inventory:
    def __init__(self, results: Results) -> None:
        self._path = results.inventory
        self._stored: dict[str, Any] = read_json(self._path) or {}
        self._used: dict[str, Any] = {}

    def content(self, path: Path, method: Callable[[Path], str] = content_digest, afresh: bool = False) -> str:
        """Any write moves a file's status time, and no copy can set that back as it can the other."""
        try:
            status = path.stat()
            if afresh or time.time_ns() - status.st_ctime_ns < SETTLED:
                return method(path)
            state = path.name, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
            return self.recall(f"{method.__name__} {state}", lambda: method(path))
        except OSError as error:
            raise InputError(path, f"can't be read ({error.strerror})") from error

    def recall(self, key: str, find_out: Callable[[], Any]) -> Any:
        if key not in self._used:
            self._used[key] = self._stored[key] if key in self._stored else find_out()
        return self._used[key]

    def save(self, complete: bool) -> None:
        """Once every file has been looked at, what was not asked for can go."""
        kept = self._used.copy() if complete else self._stored | self._used
        if kept.keys() != self._stored.keys():
            write_json(self._path, kept)
