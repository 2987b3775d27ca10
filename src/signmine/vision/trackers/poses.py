"""The joints of a broadcast's own .pose file. Its video, if it has one, gives the mouth patches."""

from collections.abc import Mapping
from typing import Any

from signmine.signals import Joints
from signmine.vision.trackers import Cost, Piece
lazy from signmine.vision.tracker import Patches, read_poses

COST = Cost(time=0.25)  # with a video


def prepare(settings: Mapping[str, Any]) -> None:
    """It needs nothing."""


def track(piece: Piece) -> tuple[Joints, Patches]:
    assert piece.pose
    return read_poses(piece.pose, piece.start, piece.stop, piece.video, locate=piece.locate)
