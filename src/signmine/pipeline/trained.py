"""Which of the files from `signmine train` a configuration uses. Each is checked before any tracking."""

from pathlib import Path

from signmine.config import Config
from signmine.errors import InputError
lazy from signmine.vision.forest.trees import Forest
lazy from signmine.vision.lips.model import LipModel
lazy from signmine.vision.mouthing import MouthingClassifier


def trained_files(config: Config) -> dict[str, Path]:
    """By their keys."""
    files: dict[str, Path] = {}
    if config["mouthing_model"]:
        MouthingClassifier.load(files.setdefault("mouthing_model", Path(config["mouthing_model"])))
    if config["tracker"] == "forest":
        if config["signer"] != "hands":
            raise InputError("tracker: forest", "needs a signer with hands, so it can't go with signer: face")
        Forest.load(files.setdefault("forest_model", _needed(config, "forest", "tracker: forest")))
    if config["mouth"]["tracker"] == "dbn":
        LipModel.load(files.setdefault("lips_model", _needed(config, "lips", "mouth.tracker: dbn")))
    return files


def _needed(config: Config, part: str, setting: str) -> Path:
    if not config[f"{part}_model"]:
        raise InputError(setting, f"needs a {part}_model. Make one with `signmine train {part}`.")
    return Path(config[f"{part}_model"])
