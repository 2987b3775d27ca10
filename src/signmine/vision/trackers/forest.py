"""The random forest of Pfister et al., which finds the head and the middle of each hand."""

from signmine.signals import Joints
from signmine.vision.trackers import Cost, Piece, default
lazy from signmine.vision.tracker import Patches

COST = Cost()

prepare = default.prepare  # the networks say who signs


def track(piece: Piece) -> tuple[Joints, Patches]:
    return default.track(piece, piece.settings["forest_model"])
