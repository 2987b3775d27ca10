"""Open a broadcast's recordings, to learn their length and size."""

from pathlib import Path

from signmine.vision.pieces import Extent
lazy from signmine.vision.posefile import PoseFile
lazy from signmine.vision.video import open_video


def measure(video: Path | None, pose: Path | None) -> Extent:
    """This opens both files, and so finds those that can't be opened before any work is spent."""
    extent = Extent()
    if video:
        with open_video(video) as opened:
            extent = Extent(
                opened.seconds(), opened.origin, opened.timecode, (opened.width, opened.height), opened.jumps()
            )
    if pose:
        poses = PoseFile(pose)
        extent.seconds, extent.size = poses.seconds(), extent.size if video else (poses.width, poses.height)
    return extent
