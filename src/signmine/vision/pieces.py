"""Divide a broadcast into the pieces that are extracted as separate jobs.

Borders depend on the broadcast alone, so results are the same on any number of cores.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from signmine.signals import FPS

PIECE_SECONDS = 300  # bounds a job's memory and what a killed job loses; shorter pieces compile the networks more often


@dataclass
class Extent:
    seconds: float = 0.0
    origin: float = 0.0  # the first frame's time on the video file's own clock
    timecode: str | None = None  # of the first frame
    size: Sequence[int] = (0, 0)  # of the picture, in the joints' pixels
    problems: list[str] = field(default_factory=list)
    lead: float = 0.0  # seconds for which a player plays sound before the first frame

    @property
    def pieces(self) -> int:
        return max(1, round(self.seconds / PIECE_SECONDS))


def piece_frames(piece: int, pieces: int) -> tuple[int, int | None]:
    """Start and stop. The last piece runs to the real end, whatever length the file claims."""
    return piece * PIECE_SECONDS * FPS, None if piece == pieces - 1 else (piece + 1) * PIECE_SECONDS * FPS
