"""The jobs of `workflow/rules/vision.smk`."""

import logging
from collections.abc import Callable, Iterator
from itertools import repeat
from pathlib import Path

from signmine import tables
from signmine.jobs import Problems, Source, Workspace
from signmine.signals import FPS, Box, Joints
from signmine.throttle import Throttle
from signmine.vision.models import fetch_models
from signmine.vision.pieces import piece_frames
from signmine.vision.quality import Sightings
from signmine.vision.stints import bystanders, signer_boxes
from signmine.wording import clock

log = logging.getLogger(__name__)

# Jobs are short, so each imports the slow modules that it alone needs.


def models(workspace: Workspace, tracker: str) -> None:
    fetch_models(workspace.models)
    if tracker == "holistic":
        from signmine.vision.holistic import holistic_python

        holistic_python(workspace.holistic_python)


def holistic(
    workspace: Workspace,
    broadcast: str,
    piece: str,
    pieces: int,
    video: Source,
    signer: str,
    region: list[float] | None,
    bf16: bool,
) -> None:
    from signmine.vision.holistic import holistic_python, run_holistic
    from signmine.vision.picture import Picture, to_box
    from signmine.vision.tracker import Tracker
    from signmine.vision.video import open_video

    start, stop = piece_frames(int(piece), pieces)
    with open_video(workspace.find(video)) as opened:
        if region:
            boxes: Iterator[Box | None] = repeat(to_box(region, opened.width, opened.height))
        else:
            tracker = Tracker(fetch_models(workspace.models), signer, bf16=bf16)
            progress = _progress("Finding the signer in", broadcast, piece, pieces)
            boxes = iter(signer_boxes(tracker.track(workspace.find(video), start, stop, progress)[0]))
        progress = _progress("Running Holistic on", broadcast, piece, pieces)
        total = (stop or round(opened.seconds() * FPS)) - start

        def pictures() -> Iterator[tuple[Picture, Box | None]]:
            for done, (frame, box) in enumerate(zip(opened.frames(start, stop), boxes, strict=False)):
                progress(done, total)
                yield Picture(frame), box

        with tables.replacing(workspace.results.holistic_pose(broadcast, piece)) as scratch:
            run_holistic(holistic_python(workspace.holistic_python), pictures(), (opened.width, opened.height), scratch)


def track(
    workspace: Workspace,
    broadcast: str,
    piece: str,
    pieces: int,
    video: Source | None,
    pose: Source | None,
    tracker: str,
    signer: str,
    region: list[float] | None,
    bf16: bool,
    mouthing_model: str | None,
) -> None:
    from signmine.vision.mouthing import MouthingClassifier
    from signmine.vision.tracker import Tracker, describe_mouth, read_poses

    results, (start, stop) = workspace.results, piece_frames(int(piece), pieces)
    classifier = MouthingClassifier.load(workspace.mouthing_model) if workspace.mouthing_model else None
    video_path = workspace.find(video) if video else None
    problems: list[str] = []
    if pose:
        log.info("Reading the poses of %s", broadcast)
        joints, patches = read_poses(workspace.find(pose), start, stop, video_path)
    elif tracker == "holistic":
        joints, patches = read_poses(Path(results.holistic_pose(broadcast, piece)), start, stop, video_path, start)
    else:
        assert video_path
        progress, problems = _progress("Tracking", broadcast, piece, pieces), Problems(video_path)
        joints, patches = Tracker(fetch_models(workspace.models), signer, region, bf16).track(
            video_path, start, stop, progress, problems
        )
    if stop is not None:  # a piece that ends early is filled up, so that rows and frames stay in step
        joints = Joints.join([joints, Joints.unseen(stop - start - len(joints))])
    tables.write_joints(results.piece_joints(broadcast, piece), joints, start, {"problems": problems})
    tables.write_mouth(results.piece_mouth(broadcast, piece), describe_mouth(joints, patches, classifier), start)


def extract(
    workspace: Workspace, broadcast: str, pieces: int, searched: bool, size: list[int], made_from: dict
) -> None:
    """Where the signer was `searched` for, those who turn out to be bystanders are taken out."""
    results = workspace.results
    paths = [results.piece_joints(broadcast, piece) for piece in range(pieces)]
    sightings = Sightings()
    for path in paths:
        sightings.add(tables.read_joints(path))
    others = bystanders(sightings.stints) if searched else []
    sightings.erase(others)
    erased = [(stint.first, stint.stop) for stint in others]
    problems = [problem for path in paths for problem in tables.read_notes(path)["problems"]]
    notes = {"made_from": made_from, "size": size, "quality": sightings.quality(), "problems": problems}
    tables.concatenate(paths, results.joints(broadcast), tables.JOINTS, erased, notes)
    paths = [results.piece_mouth(broadcast, piece) for piece in range(pieces)]
    tables.concatenate(paths, results.mouth(broadcast), tables.MOUTH, erased)


def _progress(doing: str, broadcast: str, piece: str, pieces: int) -> Callable[[int, int], None]:
    part, due = f" (piece {int(piece) + 1} of {pieces})" if pieces > 1 else "", Throttle()

    def report(frames: int, total: int) -> None:
        if due():
            log.info("%s %s%s: %s of %s", doing, broadcast, part, clock(frames / FPS), clock(total / FPS))

    return report
