"""What a configuration tracks with, for the commands that look at video outside the workflow."""

from collections.abc import Callable
from pathlib import Path

from signmine.config import Config
from signmine.pipeline.trained import trained_files
from signmine.vision.models import fetch_models
from signmine.vision.mouth_reader import MouthReader
from signmine.vision.tracker import NetworkTracker


def default_tracker(config: Config) -> NetworkTracker:
    models = fetch_models(config["models"] and Path(config["models"]))
    return NetworkTracker(models, config["signer"], config["region"], config["bf16"])


def mouth_readers(config: Config) -> Callable[[], MouthReader]:
    """Each call gives a new one, for another stretch of video."""
    trained = trained_files(config | {"tracker": "default"})
    return lambda: MouthReader(trained, config["mouth"]["search"])
