"""The mediapipe package, on the signer's region. All of its points are kept in a .pose file."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import repeat
from typing import Any

from signmine.signals import FPS, Box, Joints
from signmine.storing import replacing
from signmine.vision.trackers import Cost, Piece, default
lazy from signmine.vision.holistic import run_holistic
lazy from signmine.vision.holistic_setup import holistic_python
lazy from signmine.vision.mouth import locate_by_mesh
lazy from signmine.vision.picture import Picture, pictures_of, to_box
lazy from signmine.vision.stints import signer_boxes
lazy from signmine.vision.tracker import Patches, read_poses
lazy from signmine.vision.video import Video, open_video

COST = Cost(time=6, memory=1.8)


def prepare(settings: Mapping[str, Any]) -> None:
    default.prepare(settings)
    holistic_python(settings["holistic_python"])


def track(piece: Piece) -> tuple[Joints, Patches]:
    assert piece.video
    python = holistic_python(piece.settings["holistic_python"])
    with open_video(piece.video) as video, replacing(piece.pose_out) as scratch:
        run_holistic(python, _framed_pictures(piece, video), (video.width, video.height), scratch)
    return read_poses(piece.pose_out, piece.start, piece.stop, piece.video, piece.start, piece.locate)


def _framed_pictures(piece: Piece, video: Video) -> Iterator[tuple[Picture, Box | None]]:
    """Unless a region is set, the default tracker finds the signer first."""
    if region := piece.settings["region"]:
        boxes: Iterator[Box | None] = repeat(to_box(region, video.width, video.height))
    else:
        joints, _ = default.track(replace(piece, locate=locate_by_mesh, progress=lambda done, total: None))
        boxes = iter(signer_boxes(joints))
    total = (piece.stop or round(video.seconds() * FPS)) - piece.start
    pictures = pictures_of(video, None, piece.masks, piece.start, piece.stop)
    for done, framed in enumerate(zip(pictures, boxes, strict=False)):
        piece.progress(done, total)
        yield framed
