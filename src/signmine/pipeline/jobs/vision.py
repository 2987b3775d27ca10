"""The jobs of `workflow/rules/vision.smk`."""

from collections.abc import Iterator
from functools import cache, partial
from itertools import repeat
from pathlib import Path

from signmine import progress, tables
from signmine.paths import TrackingFolder
from signmine.pipeline.jobs.workspace import Workspace
from signmine.pipeline.mask_tables import stored_masks
from signmine.signals import FPS, Box, Joints
from signmine.storing import link, read_json, replacing, write_json, write_text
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


def models(workspace: Workspace, path: str, tracker: str) -> None:
    _networks(workspace)
    if tracker == "holistic":
        holistic_python(workspace.place("holistic_python"))
    write_text(path, "")


def holistic(workspace: Workspace, path: str, key: str, piece: int) -> None:
    folder, entry = TrackingFolder(path), workspace.manifest.entry(key)
    recipe, pieces = entry.recipe, entry.extent.pieces
    start, stop = piece_frames(piece, pieces)
    masks = stored_masks(folder, pieces) if recipe["clean"] else None
    with workspace.reading(key, "video") as remarks, open_video(remarks.files["video"]) as video:
        if recipe["region"]:
            boxes: Iterator[Box | None] = repeat(to_box(recipe["region"], video.width, video.height))
        else:
            tracker = Tracker(_networks(workspace), recipe["signer"], bf16=recipe["bf16"])
            boxes = iter(signer_boxes(tracker.track(remarks.files["video"], start, stop, masks=masks)[0]))
        total = (stop or round(video.seconds() * FPS)) - start

        def pictures() -> Iterator[tuple[Picture, Box | None]]:
            for done, framed in enumerate(zip(pictures_of(video, None, masks, start, stop), boxes, strict=False)):
                progress.tell(done, total)
                yield framed

        python = holistic_python(workspace.place("holistic_python"))
        with replacing(folder.holistic_pose(piece)) as scratch:
            run_holistic(python, pictures(), (video.width, video.height), scratch)
    write_json(folder.holistic_fault(piece, pieces), remarks.fault)


def track(workspace: Workspace, path: str, key: str, piece: int) -> None:
    folder, entry = TrackingFolder(path), workspace.manifest.entry(key)
    recipe, pieces = entry.recipe, entry.extent.pieces
    start, stop = piece_frames(piece, pieces)
    trained = {name: file for name in recipe if name.endswith("_model") and (file := workspace.other(name))}
    mouths = MouthReader(trained, recipe["mouth_search"])
    joints = Joints.unseen(0)
    patches: Patches = {}
    with workspace.reading(key, "video", "pose") as remarks:
        video, pose = remarks.files.get("video"), remarks.files.get("pose")
        if recipe["clean"]:
            notes = tables.read_notes(folder.masks(piece))
            remarks.problems, remarks.fault = notes["problems"], notes["fault"]
        if recipe["tracker"] == "holistic":
            remarks.fault = remarks.fault or read_json(folder.holistic_fault(piece, pieces))
        if remarks.fault:
            pass
        elif pose:
            joints, patches = read_poses(pose, start, stop, video, locate=mouths.locate)
        elif recipe["tracker"] == "holistic":
            joints, patches = read_poses(Path(folder.holistic_pose(piece)), start, stop, video, start, mouths.locate)
        else:
            settings = recipe["signer"], recipe["region"], recipe["bf16"], trained.get("forest_model")
            masks, warn = stored_masks(folder, pieces) if recipe["clean"] else None, partial(remarks.warn, "video")
            tracker = Tracker(_networks(workspace), *settings)
            joints, patches = tracker.track(
                remarks.files["video"], start, stop, progress.tell, warn, masks, mouths.locate
            )
    if stop is not None:  # a piece that ends early is filled up, so that rows and frames stay in step
        joints = Joints.join([joints, Joints.unseen(stop - start - len(joints))])
    tables.write_joints(folder.piece_joints(piece, pieces), joints, start, remarks.notes())
    mouth, lips = mouths.describe(joints, patches), mouths.lips(len(joints))
    tables.write_mouth(folder.piece_mouth(piece, pieces), mouth, start, lips)


def join(workspace: Workspace, path: str, key: str) -> None:
    """Where the signer was searched for, those who turn out to be bystanders are taken out."""
    folder, entry = TrackingFolder(path), workspace.manifest.entry(key)
    recipe, pieces = entry.recipe, entry.extent.pieces
    paths = [folder.piece_joints(piece, pieces) for piece in range(pieces)]
    sightings, frames = Sightings(), 0
    for piece_path in paths:
        joints = tables.read_joints(piece_path)
        sightings.add(joints)
        frames += len(joints)
    others = [] if recipe["pose"] or recipe["region"] else bystanders(sightings.stints)
    sightings.erase(others)
    erased, remarks = [(stint.first, stint.stop) for stint in others], list(map(tables.read_notes, paths))
    notes = {
        "made_from": {"arguments": recipe | {"pieces": pieces}},
        "networks": None if recipe["pose"] else {"from": WHEEL, "sha256": SHA256},
        "size": entry.extent.size,
        "frames": frames,
        "quality": sightings.quality(),
        "problems": [problem for piece in remarks for problem in piece["problems"]],
        "fault": next((piece["fault"] for piece in remarks if piece["fault"]), None),
    }
    mouths = [folder.piece_mouth(piece, pieces) for piece in range(pieces)]
    if pieces == 1 and not erased:
        link(mouths[0], folder.mouth)
    else:
        tables.concatenate(mouths, folder.mouth, tables.MOUTH, erased)
    tables.concatenate(paths, folder.joints, tables.JOINTS, erased, notes)


@cache
def _networks(workspace: Workspace) -> Path:
    return fetch_models(workspace.place("models"))
