"""Divide a broadcast into the pieces that are extracted as separate jobs.

Borders depend on the broadcast alone, so results are the same on any number of cores.
"""

from pathlib import Path

from signmine.signals import FPS

PIECE_SECONDS = 300  # bounds a job's memory and what a killed job loses; shorter pieces compile the networks more often


def count_pieces(video: Path | None, pose: Path | None) -> int:
    """This opens both files, and so finds those that can't be opened before any work is spent."""
    from signmine.vision.posefile import PoseFile  # slow to import, and most jobs never count
    from signmine.vision.video import open_video

    seconds = 0.0
    if video:
        with open_video(video) as opened:
            seconds = opened.seconds()
    return max(1, round((PoseFile(pose).seconds() if pose else seconds) / PIECE_SECONDS))


def piece_frames(piece: int, pieces: int) -> tuple[int, int | None]:
    """Start and stop. The last piece runs to the real end, whatever length the file claims."""
    return piece * PIECE_SECONDS * FPS, None if piece == pieces - 1 else (piece + 1) * PIECE_SECONDS * FPS
