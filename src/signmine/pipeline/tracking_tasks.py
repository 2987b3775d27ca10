"""The tasks that give a broadcast its tables. The manifest says where those lie."""

from typing import Any

from signmine.paths import Results, RunFolder
from signmine.pipeline.manifest import Entry
from signmine.pipeline.recipes import Recipe
from signmine.pipeline.tasks import Task
from signmine.vision.trackers import tracker_named

WITHOUT_VIDEO = 0.005  # the time for reading a pose file alone, against tracking a video


def slowness_of(recipe: Recipe) -> float:
    """Of the step `track`."""
    return tracker_named(recipe["tracker"]).COST.time if recipe["video"] else WITHOUT_VIDEO


def cues_task(results: Results, key: str, entry: Entry, settings: dict[str, Any]) -> Task:
    path = results.below(entry.cues)
    return Task("cues", path, entry.cues, [path], {"key": key} | settings, size=entry.extent.seconds / 3600)


def models_task(folder: RunFolder, tracker: str) -> Task:
    """What it fetches lies outside the results, so every run that tracks makes sure of it."""
    return Task("models", folder.models, "", [folder.models], {"tracker": tracker})


def tracking_task(results: Results, key: str, entry: Entry, models: Task) -> Task:
    folder, recipe, pieces = entry.folder(results), entry.recipe, entry.extent.pieces
    hours = entry.extent.seconds / 3600

    def task(step: str, files: list[str], after: dict[str, list[Task]], piece: int | None = None) -> Task:
        """Of the whole broadcast, or of one piece."""
        arguments = {"key": key} if piece is None else {"key": key, "piece": piece}
        size = hours if piece is None else hours / pieces
        return Task(step, folder.path, entry.tracking, files, arguments, after=after, size=size)

    join = task("join", [folder.joints, folder.mouth], {"pieces": []})
    if folder.is_finished():
        return join
    pair = task("pair", [folder.pair_fault], {})
    for piece in range(pieces):
        sources = {"models": [] if recipe["pose"] else [models]}
        if recipe["clean"]:
            sources["masks"] = [task("segment", [folder.masks(piece)], {"pairing": [pair]}, piece)]
        track = task("track", [folder.piece_mouth(piece, pieces), folder.piece_joints(piece, pieces)], sources, piece)
        track.slowness = slowness_of(recipe)
        track.bulk = tracker_named(recipe["tracker"]).COST.memory
        join.after["pieces"].append(track)
    return join
