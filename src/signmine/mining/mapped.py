"""Keep a dataclass of arrays in a file that is mapped and not read, so that only the parts in use take memory."""

from collections.abc import Callable
from dataclasses import fields
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from signmine.storing import digest, replacing


def save_arrays(path: Path | str, value: Any) -> None:
    with replacing(path) as scratch, pa.OSFile(str(scratch), "wb") as file:
        for part in fields(value):
            pa.ipc.write_tensor(pa.Tensor.from_numpy(np.ascontiguousarray(getattr(value, part.name))), file)


def map_arrays[Arrays](path: Path | str, kind: type[Arrays]) -> Arrays:
    with pa.memory_map(str(path)) as file:
        return kind(*(pa.ipc.read_tensor(file).to_numpy() for _ in fields(kind)))  # type: ignore[arg-type]


class Store[Arrays]:
    """Such dataclasses by name: in a folder or, without one, in memory."""

    def __init__(self, kind: type[Arrays], folder: Path | None) -> None:
        self._kind, self._folder = kind, folder
        self._held: dict[str, Arrays] = {}

    def __setitem__(self, name: str, value: Arrays) -> None:
        if self._folder:
            save_arrays(self._path(self._folder, name), value)
        else:
            self._held[name] = value

    def __getitem__(self, name: str) -> Arrays:
        return map_arrays(self._path(self._folder, name), self._kind) if self._folder else self._held[name]

    def reader(self) -> Callable[[str], Arrays]:
        """It opens each file once, and keeps them open for as long as it lives."""
        return cache(self.__getitem__)

    def _path(self, folder: Path, name: str) -> Path:
        return folder / f"{digest(name)}.{self._kind.__name__}"
