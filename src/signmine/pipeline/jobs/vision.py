"""The jobs of `workflow/rules/vision.smk`."""

from functools import partial
from pathlib import Path
from typing import Any

from signmine import progress, tables
from signmine.paths import TrackingFolder
from signmine.pipeline.jobs.workspace import Workspace
from signmine.pipeline.mask_tables import stored_masks
from signmine.signals import Joints
from signmine.storing import link, write_text
from signmine.vision.models import SHA256, WHEEL
from signmine.vision.pieces import piece_frames
from signmine.vision.quality import Sightings
from signmine.vision.stints import bystanders
from signmine.vision.trackers import Piece, tracker_named
lazy from signmine.vision.mouth_reader import MouthReader
lazy from signmine.vision.tracker import Patches


def models(workspace: Workspace, path: str, tracker: str) -> None:
    tracker_named(tracker).prepare(_places(workspace))
    write_text(path, "")


def track(workspace: Workspace, path: str, key: str, piece: int) -> None:
    folder, entry = TrackingFolder(path), workspace.manifest.entry(key)
    recipe, pieces = entry.recipe, entry.extent.pieces
    start, stop = piece_frames(piece, pieces)
    trained = {name: file for name in recipe if name.endswith("_model") and (file := workspace.other(name))}
    mouths = MouthReader(trained, recipe["mouth_search"])
    joints = Joints.unseen(0)
    patches: Patches = {}
    with workspace.reading(key, "video", "pose") as remarks:
        if recipe["clean"]:
            notes = tables.read_notes(folder.masks(piece))
            remarks.problems, remarks.fault = notes["problems"], notes["fault"]
        if not remarks.fault:
            given = Piece(
                video=remarks.files.get("video"),
                pose=remarks.files.get("pose"),
                start=start,
                stop=stop,
                settings=recipe | trained | _places(workspace),
                masks=stored_masks(folder, pieces) if recipe["clean"] else None,
                locate=mouths.locate,
                progress=progress.tell,
                warn=partial(remarks.warn, "video"),
                pose_out=Path(folder.holistic_pose(piece)),
            )
            joints, patches = tracker_named(recipe["tracker"]).track(given)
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


def _places(workspace: Workspace) -> dict[str, Any]:
    return {setting: workspace.place(setting) for setting in ("models", "holistic_python")}
