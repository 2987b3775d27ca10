"""The jobs of `workflow/rules/vision.smk`."""

import logging
import time

from signmine import tables
from signmine.jobs import Places, Source
from signmine.signals import FPS
from signmine.summary import clock
from signmine.vision.models import fetch_models
from signmine.vision.pieces import piece_frames

PROGRESS_EVERY = 15  # seconds

log = logging.getLogger(__name__)


def models(places: Places) -> None:
    fetch_models(places.models)


def track(
    places: Places, broadcast: str, piece: str, pieces: int, video: Source | None, pose: Source | None, signer: str
) -> None:
    from signmine.vision.extract import from_pose, from_video  # slow to import, and the other jobs don't need it

    start, stop = piece_frames(int(piece), pieces)
    part = f" (piece {int(piece) + 1} of {pieces})" if pieces > 1 else ""
    due = 0.0

    def progress(frames: int, total: int) -> None:
        nonlocal due
        if time.monotonic() >= due:
            log.info("Tracking %s%s: %s of %s", broadcast, part, clock(frames / FPS), clock(total / FPS))
            due = time.monotonic() + PROGRESS_EVERY

    if pose:
        log.info("Reading the poses of %s%s", broadcast, part)
        joints, mouth = from_pose(places.find(pose), start, stop, video and places.find(video))
    else:
        assert video
        joints, mouth = from_video(places.find(video), start, stop, fetch_models(places.models), signer, progress)
    tables.write_joints(places.results.piece_joints(broadcast, piece), joints, start)
    tables.write_mouth(places.results.piece_mouth(broadcast, piece), mouth, start)


def extract(places: Places, broadcast: str, pieces: int) -> None:
    results = places.results
    for piece_path, path, schema in (
        (results.piece_joints, results.joints, tables.JOINTS),
        (results.piece_mouth, results.mouth, tables.MOUTH),
    ):
        tables.concatenate([piece_path(broadcast, piece) for piece in range(pieces)], path(broadcast), schema)
