"""The ways of getting a piece's joints. Each is a module here, under the name that the setting `tracker` gives it.

To add one, write a module that meets `Tracker`, and add its name to `workflow/schemas/config.schema.yaml`.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple, Protocol, cast

from signmine.signals import Joints
lazy from signmine.vision.masks import Masks
lazy from signmine.vision.tracker import Locator, Patches

POSE_FILES = "poses"  # which stands in for any tracker where a broadcast has one


class Cost(NamedTuple):
    """Against the default tracker. Jobs are bundled, and a cluster is asked for time and memory, by these."""

    time: float = 1
    memory: float = 1


@dataclass
class Piece:
    """Frames `start` up to `stop` of a broadcast, or up to its end."""

    video: Path | None
    pose: Path | None
    start: int
    stop: int | None
    settings: Mapping[str, Any]  # those of the config that tracking may use, with its paths as `Path`
    masks: Masks | None  # of the signer, if there is a clean copy
    locate: Locator  # says where each frame's mouth patch lies
    progress: Callable[[int, int], None]  # is told the frames that are done, and all
    warn: Callable[[str], None]  # of any damage in the video
    pose_out: Path  # for a tracker that keeps all of its own points


class Tracker(Protocol):
    COST: Cost

    def prepare(self, settings: Mapping[str, Any]) -> None:
        """Fetch what it needs. This is done once, on a machine that may have a network where the jobs have none."""

    def track(self, piece: Piece) -> tuple[Joints, Patches]:
        """A row of joints for each frame, and the mouth patches by those rows. Raises InputError for a bad file."""


def tracker_named(name: str | None) -> Tracker:
    """A broadcast that has a pose file has no tracker's name in its recipe."""
    return cast(Tracker, import_module(f"{__name__}.{name or POSE_FILES}"))
