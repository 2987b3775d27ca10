"""Divide a broadcast into the pieces that are extracted as separate jobs.

Borders depend on the broadcast alone, so results are the same on any number of cores.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from signmine.signals import FPS
lazy from signmine.vision.posefile import PoseFile
lazy from signmine.vision.video import open_video

PIECE_SECONDS = 300  # bounds a job's memory and what a killed job loses; shorter pieces compile the networks more often


@dataclass
class Extent:
    seconds: float = 0.0
    origin: float = 0.0  # the first frame's time on the video file's own clock
    timecode: str | None = None  # of the first frame
    size: Sequence[int] = (0, 0)  # of the picture, in the joints' pixels
    problems: list[str] = field(default_factory=list)

    @property
    def pieces(self) -> int:
        return max(1, round(self.seconds / PIECE_SECONDS))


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


def piece_frames(piece: int, pieces: int) -> tuple[int, int | None]:
    """Start and stop. The last piece runs to the real end, whatever length the file claims."""
    return piece * PIECE_SECONDS * FPS, None if piece == pieces - 1 else (piece + 1) * PIECE_SECONDS * FPS
