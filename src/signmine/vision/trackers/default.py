"""MediaPipe's networks on OpenVINO."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from signmine.signals import Joints
from signmine.vision.models import fetch_models
from signmine.vision.trackers import Cost, Piece
lazy from signmine.vision.tracker import NetworkTracker, Patches

COST = Cost()

_fetch_once = cache(fetch_models)


def prepare(settings: Mapping[str, Any]) -> None:
    fetch_models(settings["models"])


def track(piece: Piece, forest_model: Path | None = None) -> tuple[Joints, Patches]:
    assert piece.video
    settings, models = piece.settings, _fetch_once(piece.settings["models"])
    tracker = NetworkTracker(models, settings["signer"], settings["region"], settings["bf16"], forest_model)
    return tracker.track(piece.video, piece.start, piece.stop, piece.progress, piece.warn, piece.masks, piece.locate)
