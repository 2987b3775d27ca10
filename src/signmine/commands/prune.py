"""`signmine prune`: the only command that deletes tracking."""

import sys
from dataclasses import dataclass
from pathlib import Path

from signmine.errors import InputError
from signmine.paths import Results, TrackingFolder
from signmine.pipeline.extraction import Extraction
from signmine.pipeline.manifest import Entry, Manifest
from signmine.pipeline.processes import claim
from signmine.pipeline.recipes import SETTINGS, make_recipe
from signmine.pipeline.steps import STEPS
from signmine.pipeline.tracking_tasks import slowness_of
from signmine.signals import FPS
from signmine.storing import remove
from signmine.tables import count_rows
from signmine.wording import clock, counted, print_table, some

DIGEST = "[0-9a-f]" * 16
GONE = "its recording has gone"


@dataclass
class Unused:
    folder: Path
    name: str
    reason: str
    seconds: float  # of the recording
    cost: float  # seconds of one core, to track it again
    megabytes: float


def prune(folder: Path, gone: bool, confirmed: bool) -> None:
    """With `gone`, the broadcasts that are mined without their recordings count as unused."""
    results = Results(folder)
    if not Path(results.settings).is_file():
        raise InputError(folder, "is not a results folder of signmine")
    with claim(results):
        manifest = Manifest.load(results.manifest)
        if not manifest:
            print("Nothing to prune until `signmine run` has said what is in use.")
            return
        leaving = {
            key for key, entry in manifest.entries.items() if gone and not any(map(entry.has, ["video", "pose"]))
        }
        used = [entry for key, entry in manifest.entries.items() if key not in leaving]
        # The lexicon that is in place may be older than the last run, and exporting it needs its tables.
        mined = Manifest.load(results.mined_manifest) or Manifest()
        used += [entry for key, entry in mined.entries.items() if key not in leaving]
        used += [*manifest.clips.values(), *mined.clips.values()]
        unused = _find_unused(results, manifest, used)
        if not unused:
            print("All tracking is in use.")
            return
        _list(unused)
        if leaving:
            names = some([manifest.entries[key].name for key in sorted(leaving)])
            print(f"These leave the lexicon, and without their recordings that can't be undone: {names}.")
        if not confirmed and not _agrees():
            print("Nothing was deleted. To delete without being asked, add --yes.")
            return
        if leaving:
            remove(results.mined)  # so that nothing is exported from a lexicon that has lost tables
        for key in leaving:
            for table in [*results.named(manifest.entries[key].name).public_files()]:
                remove(table)
            del manifest.entries[key]
        for one in unused:
            remove(one.folder)
        _remove_unused_cues(results, used)
        manifest.former = {
            key: entry for key, entry in manifest.former.items() if Path(entry.folder(results).path).exists()
        }
        manifest.save(results.manifest)
    print(
        "Deleted. Reviews are kept."
        + " Run `signmine run` to take those broadcasts out of the lexicon." * bool(leaving)
    )


def _find_unused(results: Results, manifest: Manifest, used: list[Entry]) -> list[Unused]:
    in_use = {Path(entry.folder(results).path) for entry in used}
    former, present = (
        {Path(entry.tracking).parent.name: entry for entry in entries.values()}
        for entries in (manifest.former, manifest.entries)
    )
    unused = []
    for path in sorted(set(Path(results.tracking).glob(f"{DIGEST}/{DIGEST}.*/")) - in_use):
        folder, now = TrackingFolder(path), present.get(path.parent.name)
        entry = now or former.get(path.parent.name)
        if folder.is_finished():
            extraction = Extraction.read(folder)
            recipe, frames = make_recipe(extraction.settings), extraction.frames
            reason = _reason(recipe, now)
        else:
            frames = sum(map(count_rows, Path(folder.pieces).glob("*.joints.parquet")))
            recipe, reason = entry.recipe if entry else make_recipe({"video": True}), "unfinished"
        hours = frames / FPS / 3600
        cost = hours * STEPS["track"].seconds[1] * slowness_of(recipe)
        size = sum(file.stat().st_size for file in path.rglob("*") if file.is_file())
        unused.append(Unused(path, entry.name if entry else path.parent.name, reason, frames / FPS, cost, size / 1e6))
    return sorted(unused, key=lambda one: one.name)


def _reason(recipe: dict[str, object], now: Entry | None) -> str:
    if not now:
        return "not among the broadcasts at the last run"
    if not now.has("video") and not now.has("pose"):
        return GONE
    if other := [f"{key} {recipe[key]}" for key in SETTINGS if recipe[key] != now.recipe[key]]:
        return f"tracked with {', '.join(other)}"
    return "tracked with other files or an earlier signmine"


def _list(unused: list[Unused]) -> None:
    rows = [(one.name, clock(one.seconds), f"{one.megabytes:,.1f}", clock(one.cost + 1), one.reason) for one in unused]
    print_table([("Broadcast", "Length", "MB", "To track again", "Why it is listed"), *rows])
    megabytes, cost = sum(one.megabytes for one in unused), sum(one.cost for one in unused)
    again = f"Tracking it all again would take about {clock(cost + 1)} on one core, and needs the recordings."
    print(f"\n{counted(len(unused), 'folder')} of tracking, {megabytes:,.1f} MB. {again}")


def _agrees() -> bool:
    print("Delete it? [y/N] ", end="", flush=True)
    answer = sys.stdin.readline()
    print(end="" if sys.stdin.isatty() and answer else "\n")
    return answer.strip().lower() in ("y", "yes")


def _remove_unused_cues(results: Results, used: list[Entry]) -> None:
    wanted = {Path(entry.tables(results).cues) for entry in used}
    for path in set(Path(results.tracking).glob(f"{DIGEST}/cues.*.parquet")) - wanted:
        path.unlink()
    for folder in Path(results.tracking).glob(f"{DIGEST}/"):
        if not any(folder.iterdir()):
            folder.rmdir()
