"""Read, check and save settings. `config/config.yaml` holds their defaults."""

from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Any

import yaml
from jsonschema import Draft202012Validator

from signmine import PIPELINE
from signmine.errors import InputError
from signmine.paths import TOP_LEVEL, Results
from signmine.reading.text import read_text

DEFAULTS = PIPELINE / "config" / "config.yaml"
TRAINED = ["mouthing_model", "forest_model", "lips_model"]
PATHS = [
    "broadcasts",
    "out",
    "words",
    "dictionary",
    "models",
    "holistic_python",
    *TRAINED,
]  # the settings that are paths

type Config = dict[str, Any]


def load_config(path: Path | None, overrides: Config, source: str = "the command line") -> Config:
    """The defaults, then the user's file, then the `overrides`."""
    return merged(read_config(DEFAULTS), chosen_config(path, overrides, source))


def chosen_config(path: Path | None, overrides: Config, source: str = "the command line") -> Config:
    """The user's file, then the `overrides` from that `source`."""
    check_config(overrides := merged(overrides), source)
    config = merged(read_config(path) if path else {}, overrides)
    config |= {key: int(value) for key, value in config.items() if isinstance(value, float)}  # 8.0 passes the schema
    at_home = [key for key in PATHS if str(config.get(key)).startswith("~/")]
    return config | {key: str(Path(config[key]).expanduser()) for key in at_home}


def absolute_paths(config: Config) -> Config:
    return config | {key: str(Path(config[key]).absolute()) for key in PATHS if config.get(key)}


def merged(*layers: Config) -> Config:
    """Each laid over the last, section by section. `mouth.tracker` is `tracker` in the section `mouth`."""
    config: Config = {}
    for key, value in (entry for layer in layers for entry in layer.items()):
        key, dot, inner = key.partition(".")
        value = {inner: value} if dot else value
        config[key] = config[key] | value if isinstance(value, dict) and isinstance(config.get(key), dict) else value
    return config


def read_config(path: Path) -> Config:
    try:
        config = yaml.safe_load(read_text(path))
    except (yaml.YAMLError, ValueError) as error:  # the second for what looks like a date
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", None) or error
        raise InputError(path, f"is not valid YAML{f' at line {mark.line + 1}' if mark else ''}: {problem}") from error
    if not isinstance(config, dict | None):
        raise InputError(path, "must hold lines of the form `key: value`")
    config = merged(_lower_case(config or {}))
    if config.get("language") is False:  # as YAML reads Norwegian's code
        config["language"] = "no"
    config.pop("discard_tracking", None)  # which the first release saved in every results folder
    check_config(config, path)
    return config


def _lower_case(value: Any) -> Any:
    if isinstance(value, dict):
        keys = (str(key).lower() for key in value)
        return {key: own if key in PATHS else _lower_case(own) for key, own in zip(keys, value.values(), strict=True)}
    return value.lower() if isinstance(value, str) else value


def check_config(config: Config, source: Path | str) -> None:
    schema = _schema()
    _check_section(config, schema["properties"], source, "")
    try:
        b"?".decode(config.get("encoding") or "ascii", "replace")
    except LookupError as error:
        raise InputError(source, f"encoding must be one such as cp1250, not {config['encoding']!r}.") from error
    if (region := config.get("region")) and not (region[0] < region[2] and region[1] < region[3]):
        raise InputError(source, f"region must be {schema['properties']['region']['description']}, not {region!r}.")


@cache
def _schema() -> Config:
    return yaml.safe_load((PIPELINE / "workflow" / "schemas" / "config.schema.yaml").read_text(encoding="utf-8"))


def _check_section(section: Config, known: Config, source: Path | str, prefix: str) -> None:
    for key, value in section.items():
        if key not in known:
            close = get_close_matches(str(key).lower(), known, 1)
            hint = f"Did you mean {close[0]!r}?" if close else f"The keys are {', '.join(known)}."
            raise InputError(source, f"unknown key {prefix + key!r}. {hint}")
        if isinstance(value, dict) and "properties" in known[key]:
            _check_section(value, known[key]["properties"], source, f"{key}.")
        elif not Draft202012Validator(known[key]).is_valid(value):
            raise InputError(source, f"{prefix}{key} must be {known[key]['description']}, not {value!r}.")


def check_results_folder(config: Config) -> None:
    """Refuse a folder in which a run would overwrite the user's files."""
    results = Results(config["out"])
    if results.root.exists() and not results.root.is_dir():
        raise InputError(results.root, "is a file, so it can't be the results folder")
    if results.root.resolve() == Path(config["broadcasts"]).resolve():
        raise InputError(results.root, "holds the broadcasts, so it can't be the results folder. Choose another --out.")
    for path in (Path(config[key]).resolve() for key in PATHS if key != "out" and config.get(key)):
        if results.would_overwrite(path):
            raise InputError(path, "lies where the run writes its results. Move it, or choose another --out.")
    taken = [name for name in TOP_LEVEL if (results.root / name).exists()]
    if taken and not Path(results.marker).exists():
        raise InputError(results.root, f"holds a {taken[0]} that signmine did not make. Choose another --out.")
