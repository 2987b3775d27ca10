"""Write files so that no one ever reads half of one, whenever a job is killed or the disk fills up."""

import hashlib
import json
import os
import secrets
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

PARTIAL = ".partial."


@contextmanager
def scratch_for(path: Path) -> Iterator[Path]:
    """A path beside it that no other process has, and that is gone afterwards."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f"{PARTIAL}{secrets.token_hex(6)}{path.suffix}")
    try:
        yield scratch
    finally:
        scratch.unlink(missing_ok=True)


@contextmanager
def replacing(path: Path | str, durable: bool = False) -> Iterator[Path]:
    """A scratch path that takes the place of `path` once it is complete. A `durable` one outlasts a power cut."""
    with scratch_for(Path(path)) as scratch:
        yield scratch
        if durable:
            with scratch.open("rb") as file:
                os.fsync(file.fileno())
        scratch.replace(path)


def write_text(path: Path | str, text: str) -> None:
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8")


def write_json(path: Path | str, value: Any, durable: bool = True) -> None:
    with replacing(path, durable) as scratch:
        scratch.write_text(json.dumps(value, indent=1))


def read_json(path: Path | str) -> Any:
    """None if there is no such file."""
    return json.loads(Path(path).read_text()) if Path(path).exists() else None


def digest(value: Any) -> str:
    """Of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def link(source: Path | str, path: Path | str) -> None:
    """Give a file a second name, which takes no room. A file system without links gets a copy."""
    source, path = Path(source), Path(path)
    if path.exists() and path.samefile(source):
        return
    try:
        with replacing(path) as scratch:
            scratch.hardlink_to(source)
    except OSError:
        if not path.exists() or _size_and_date(path) != _size_and_date(source):
            with replacing(path) as scratch:
                source.copy(scratch, preserve_metadata=True)


def _size_and_date(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns


def remove(path: Path | str) -> None:
    """A file or a folder, if it is there."""
    if Path(path).is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        Path(path).unlink(missing_ok=True)


def keep_only(folder: Path | str, wanted: Collection[str]) -> None:
    """Remove all from the folder but what has these names."""
    for path in Path(folder).glob("*"):
        if path.name not in wanted:
            remove(path)
