"""Open a broadcast's recordings, to learn their length and size."""

from pathlib import Path

from signmine.errors import InputError
from signmine.vision.pieces import Extent
from signmine.wording import clock
lazy from signmine.vision.posefile import PoseFile
lazy from signmine.vision.video import open_video

SLACK, SLACK_SHARE = 1, 0.002  # seconds, and of its length, by which a pose file may differ from its video


def measure(video: Path | None, pose: Path | None) -> Extent:
    """This opens both files, and so finds those that can't be opened before any work is spent."""
    extent = Extent()
    if video:
        with open_video(video) as opened:
            size = opened.width, opened.height
            extent = Extent(opened.seconds(), opened.origin, opened.timecode, size, opened.remarks(), opened.lead)
    if pose:
        poses = PoseFile(pose)
        if video and abs(poses.seconds() - extent.seconds) > max(SLACK, SLACK_SHARE * extent.seconds):
            length = f"lasts {clock(poses.seconds())} at {poses.fps:g} frames a second"
            cause = f"{length} and {video.name} {clock(extent.seconds)}, so their times can't agree"
            raise InputError(pose, f"{cause}. Make it anew, or take one of them away.")
        extent.seconds, extent.size = poses.seconds(), extent.size if video else (poses.width, poses.height)
    return extent
