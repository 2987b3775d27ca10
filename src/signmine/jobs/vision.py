"""The jobs of `workflow/rules/vision.smk`."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import repeat
from pathlib import Path
from typing import Any

from signmine import progress, tables
from signmine.archive.mask_tables import stored_masks
from signmine.jobs import Workspace
from signmine.signals import FPS, Box, Joints
from signmine.storing import digest, read_json, replacing, write_json
from signmine.vision.models import SHA256, WHEEL, fetch_models
from signmine.vision.pieces import piece_frames
from signmine.vision.quality import Sightings
from signmine.vision.stints import bystanders, signer_boxes
lazy from signmine.vision.holistic import run_holistic
lazy from signmine.vision.holistic_setup import holistic_python
lazy from signmine.vision.mouth_reader import MouthReader
lazy from signmine.vision.picture import Picture, pictures_of, to_box
lazy from signmine.vision.tracker import Patches, Tracker, read_poses
lazy from signmine.vision.video import open_video


def models(workspace: Workspace, tracker: str) -> None:
    fetch_models(workspace.models)
    if tracker == "holistic":
        holistic_python(workspace.holistic_python)


def holistic(
    workspace: Workspace,
    broadcast: str,
    piece: str,
    pieces: int,
    video: str,
    signer: str,
    region: list[float] | None,
    bf16: bool,
    masks: object = None,
) -> None:
    path, (start, stop) = workspace.files(broadcast)["video"], piece_frames(int(piece), pieces)
    with workspace.reading(broadcast) as remarks, open_video(path) as opened:
        stored = stored_masks(workspace.results, broadcast, pieces) if masks else None
        if region:
            boxes: Iterator[Box | None] = repeat(to_box(region, opened.width, opened.height))
        else:
            tracker = Tracker(fetch_models(workspace.models), signer, bf16=bf16)
            boxes = iter(signer_boxes(tracker.track(path, start, stop, masks=stored)[0]))
        total = (stop or round(opened.seconds() * FPS)) - start

        def pictures() -> Iterator[tuple[Picture, Box | None]]:
            for done, own in enumerate(zip(pictures_of(opened, None, stored, start, stop), boxes, strict=False)):
                progress.tell(done, total)
                yield own

        with replacing(workspace.results.holistic_pose(broadcast, piece)) as scratch:
            run_holistic(holistic_python(workspace.holistic_python), pictures(), (opened.width, opened.height), scratch)
    write_json(workspace.results.holistic_fault(broadcast, piece), remarks.fault)


def track(
    workspace: Workspace,
    broadcast: str,
    tracking: str,
    piece: str,
    pieces: int,
    video: str | None,
    pose: str | None,
    tracker: str,
    signer: str,
    region: list[float] | None,
    bf16: bool,
    masks: object = None,
    mouthing_model: str | None = None,
    forest_model: str | None = None,
    lips_model: str | None = None,
    mouth_search: str = "",
) -> None:
    results, files, (start, stop) = workspace.results, workspace.files(broadcast), piece_frames(int(piece), pieces)
    trained = workspace.trained()
    mouths = MouthReader(trained, mouth_search)
    locate = mouths.locate

    def follow(warn: Callable[[Path, str], None]) -> tuple[Joints, Patches]:
        if pose:
            return read_poses(files["pose"], start, stop, files.get("video"), locate=locate)
        if tracker == "holistic":
            return read_poses(Path(results.holistic_pose(broadcast, piece)), start, stop, files["video"], start, locate)
        follower = Tracker(fetch_models(workspace.models), signer, region, bf16, trained.get("forest_model"))
        stored = stored_masks(workspace.results, broadcast, pieces) if masks else None
        return follower.track(files["video"], start, stop, progress.tell, partial(warn, files["video"]), stored, locate)

    joints = Joints.unseen(0)
    patches: Patches = {}
    with workspace.reading(broadcast) as remarks:
        if masks:
            notes = tables.read_notes(results.masks(broadcast, piece))
            remarks.problems, remarks.fault = notes["problems"], notes["fault"]
        if tracker == "holistic" and not pose:
            remarks.fault = remarks.fault or read_json(results.holistic_fault(broadcast, piece))
        if not remarks.fault:
            joints, patches = follow(remarks.warn)
    if stop is not None:  # a piece that ends early is filled up, so that rows and frames stay in step
        joints = Joints.join([joints, Joints.unseen(stop - start - len(joints))])
    tables.write_joints(results.piece_joints(broadcast, tracking, piece), joints, start, vars(remarks))
    mouth, found = mouths.describe(joints, patches), mouths.lips(len(joints))
    tables.write_mouth(results.piece_mouth(broadcast, tracking, piece), mouth, start, found)


def extract(
    workspace: Workspace, broadcast: str, pieces: int, searched: bool, size: list[int], made_from: dict[str, Any]
) -> list[str]:
    """Where the signer was `searched` for, those who turn out to be bystanders are taken out."""
    results, tracking = workspace.results, digest(made_from)
    paths = [results.piece_joints(broadcast, tracking, piece) for piece in range(pieces)]
    sightings = Sightings()
    for path in paths:
        sightings.add(tables.read_joints(path))
    others = bystanders(sightings.stints) if searched else []
    sightings.erase(others)
    erased, remarks = [(stint.first, stint.stop) for stint in others], list(map(tables.read_notes, paths))
    notes = {
        "made_from": made_from,
        "networks": None if made_from["arguments"]["pose"] else {"from": WHEEL, "sha256": SHA256},
        "size": size,
        "frames": sum(map(tables.count_rows, paths)),
        "quality": sightings.quality(),
        "problems": [problem for own in remarks for problem in own["problems"]],
        "fault": next((own["fault"] for own in remarks if own["fault"]), None),
    }
    mouths = [results.piece_mouth(broadcast, tracking, piece) for piece in range(pieces)]
    # The notes of the joints vouch for both tables, so they must never stand beside another mouth table.
    Path(results.joints(broadcast)).unlink(missing_ok=True)
    tables.concatenate(mouths, results.mouth(broadcast), tables.MOUTH, erased)
    tables.concatenate(paths, results.joints(broadcast), tables.JOINTS, erased, notes)
    return [results.joints(broadcast), results.mouth(broadcast)]
