"""A digest of the code that a step runs, so that editing or upgrading it puts the step's results out of date."""

import ast
import hashlib
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from signmine.storing import digest

SOURCE = Path(__file__).resolve().parents[2]  # holds the package
# The libraries whose releases read text differently, each with the name that it is installed by. Numerical ones only
# round differently, which is no reason to move what has been found.
READERS = {name: name for name in ("chardet", "nltk", "pysubs2", "simplemma", "ttconv")}
READERS["webvtt"] = "webvtt-py"


class _Module(NamedTuple):
    digest: str
    imports: set[str]


@cache
def code_digest(module: str) -> str:
    """Of the module and all that it imports, however indirectly. Comments, docstrings and layout don't count."""
    digests, waiting = {}, [module]
    while waiting:
        name = waiting.pop()
        if name not in digests and (found := _read(name)):
            digests[name] = found.digest
            waiting += found.imports
    return digest(digests)


@cache
def _read(name: str) -> _Module | None:
    package, *inner = name.split(".")
    if package in READERS:
        return _Module(version(READERS[package]), set())
    if package != "signmine" or not inner:  # the package itself holds only the version
        return None
    stem = SOURCE.joinpath(package, *inner)
    path = stem / "__init__.py" if stem.is_dir() else stem.with_suffix(".py")
    if not path.exists():
        return None
    tree = ast.parse(path.read_bytes())
    imports, texts = set(), set()
    for node in ast.walk(tree):
        match node:
            case ast.Import(names):
                imports |= {alias.name for alias in names}
            case ast.ImportFrom(str(parent), names):
                imports |= {parent, *(f"{parent}.{alias.name}" for alias in names)}
            case ast.Call(ast.Name("import_module")) if stem.is_dir():  # a package that picks among its modules
                imports |= {f"{name}.{child.stem}" for child in stem.glob("[!_]*.py")}
            case ast.Expr(ast.Constant(str()) as docstring):
                docstring.value = ""
            case ast.Constant(str(text)):
                texts.add(text.partition("/")[0])
    content = hashlib.sha256(ast.dump(tree).encode())
    for data in _data_files(path.parent, texts):
        content.update(data.name.encode() + data.read_bytes())
    return _Module(content.hexdigest(), imports)


def _data_files(folder: Path, names: set[str]) -> list[Path]:
    """Such as templates and weights. A module uses those that lie beside it and that it names."""
    named = [path for path in folder.iterdir() if path.name in names and not (path / "__init__.py").exists()]
    return sorted(path for top in named for path in [top, *top.rglob("*")] if path.is_file())
