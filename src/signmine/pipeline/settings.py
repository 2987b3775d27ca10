"""A results folder remembers its settings, so that a run without a flag is not a run with its default."""

import os
from pathlib import Path

import yaml

from signmine.config import PATHS, Config, absolute_paths, merged, read_config
from signmine.paths import Results
from signmine.storing import write_text

PLACES = ["broadcasts", "out", "models", "holistic_python"]  # which change no result
HEADING = "# This folder's settings. A run keeps them, unless its flags or its --configfile give others.\n"


def saved_settings(results: Results) -> Config:
    """A file that has moved along with the results is named where it is now."""
    if not Path(results.settings).is_file():
        return {}
    saved = read_config(Path(results.settings))
    for key in PATHS:
        if key != "out" and saved.get(key) and saved.get("out"):
            beside = os.path.normpath(results.root.resolve() / os.path.relpath(saved[key], saved["out"]))
            saved[key] = beside if Path(beside).exists() else saved[key]
    return saved


def resolve_settings(defaults: Config, earlier_defaults: Config, saved: Config, given: Config) -> Config:
    """What was once chosen goes before a default. A default that the user has edited since goes before the old one."""
    chosen = {key: value for key, value in saved.items() if value != earlier_defaults.get(key, defaults[key])}
    chosen.pop("out", None)
    return merged(defaults, chosen, given)


def changes(saved: Config, config: Config) -> list[str]:
    """As users are told of them."""
    now = absolute_paths(config)
    changed = [key for key in saved if key not in PLACES and saved[key] != now[key]]
    return [f"{key} from {_shown(saved[key])} to {_shown(now[key])}" for key in changed]


def save_settings(config: Config) -> None:
    results = Results(config["out"])
    settings = absolute_paths(config) | {"out": str(results.root.resolve())}
    write_text(results.settings, HEADING + yaml.safe_dump(settings, sort_keys=False, allow_unicode=True))


def _shown(value: object) -> str:
    return value if isinstance(value, str) else yaml.safe_dump([value], default_flow_style=True).strip()[1:-1]
