"""Keep what has been learnt in an `.npz` file: a dataclass of arrays, numbers, and lists or dataclasses of those."""

import zipfile
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any, get_args, get_origin, get_type_hints

import numpy as np

from signmine.errors import InputError
from signmine.storing import replacing


def save_fields(path: Path | str, format_name: str, value: object, compressed: bool = False) -> None:
    with replacing(path) as scratch, scratch.open("wb") as file:
        (np.savez_compressed if compressed else np.savez)(file, format=format_name, **_flatten(value, "model"))


def load_fields[Learnt](path: Path | str, format_name: str, kind: type[Learnt], what: str) -> Learnt:
    try:
        with np.load(path) as saved:
            if saved["format"] == format_name:
                return _build(kind, "model", saved)
    except OSError as error:
        raise InputError(Path(path), f"can't be read ({error.strerror})") from error
    except ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile:
        pass
    raise InputError(Path(path), f"is not {what} (format {format_name})")


def _flatten(value: Any, name: str) -> dict[str, Any]:
    if isinstance(value, list):
        parts = {"length": len(value)} | {str(number): own for number, own in enumerate(value)}
    elif is_dataclass(value):
        parts = {own.name: getattr(value, own.name) for own in fields(value)}
    else:
        return {name: value}
    return {key: array for part, own in parts.items() for key, array in _flatten(own, f"{name}.{part}").items()}


def _build(kind: Any, name: str, saved: Any) -> Any:
    if get_origin(kind) is list:
        return [_build(get_args(kind)[0], f"{name}.{number}", saved) for number in range(saved[f"{name}.length"])]
    if isinstance(kind, type) and is_dataclass(kind):
        hints = get_type_hints(kind)
        return kind(**{own.name: _build(hints[own.name], f"{name}.{own.name}", saved) for own in fields(kind)})
    return saved[name] if kind is np.ndarray else kind(saved[name])
