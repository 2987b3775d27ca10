"""`signmine export`: the instances, with the latest reviews, for ELAN or as training data."""

import os
from collections.abc import Iterator
from pathlib import Path

import pandas as pd
from tqdm import tqdm

from signmine import tables
from signmine.broadcasts import fingerprint
from signmine.config import read_config
from signmine.errors import InputError
from signmine.lexicon.decisions import read_decisions
from signmine.lexicon.exports import Source, eaf, folders, wlasl
from signmine.lexicon.exports.outbox import Outbox
from signmine.lexicon.reviews import ACCEPTED, REJECTED, apply_reviews, by_word, misled_words
from signmine.lexicon.stored import mined_broadcasts
from signmine.paths import TOP_LEVEL, Results
from signmine.roster import Roster, folder_of
from signmine.wording import counted, some

FORMATS = {"eaf": eaf.write, "clips": folders.write_clips, "pose": folders.write_poses, "wlasl": wlasl.write}


def export(
    folder: Path, kind: str, out: Path | None, min_confidence: float, accepted: bool, broadcasts: Path | None
) -> str:
    """Returns what to tell the user."""
    results = Results(folder)
    if not Path(results.mined).is_file():
        raise InputError(folder, "holds no instances. Name a results folder in which `signmine run` has finished.")
    out = out or Path(results.exports, kind)
    if any(out.resolve().is_relative_to(folder.resolve() / name) for name in TOP_LEVEL):
        raise InputError(out, "lies where a run writes its results. Choose another --out.")
    words, names = tables.read_frame(results.words, tables.WORDS)["word"].tolist(), mined_broadcasts(results)
    decisions = by_word(read_decisions(results.reviews), words, names)
    instances = apply_reviews(tables.read_frame(results.mined, tables.MINED), decisions)[tables.INSTANCES.names]
    wanted = instances["review"] == ACCEPTED if accepted else instances["review"] != REJECTED
    misled = [] if accepted else misled_words(by_word(read_decisions(results.decisions), words, names), decisions)
    wanted &= (instances["review"] == ACCEPTED) | ~instances["word"].isin(misled)
    instances = instances[wanted & (instances["confidence"] >= min_confidence)]

    roster = Roster.load(results)
    home = folder_of(broadcasts or Path(read_config(Path(results.settings))["broadcasts"]))
    if not broadcasts and (beside := Path(os.path.normpath(folder.resolve() / roster.home))).is_dir():
        home = beside  # it differs if the whole project has moved
    sources = list(_sources(results, roster, names, instances, None if kind == "pose" else home))
    outbox = Outbox(out, kind)
    FORMATS[kind](outbox, tqdm(sources, "Exporting", unit=" broadcasts", disable=None, leave=False), words, names)
    outbox.close()
    lines = [
        f"Exported {counted(len(instances), 'instance')} in {counted(len(outbox.written), 'file')}: {out.resolve()}"
    ]
    if outbox.kept:
        lines.append(f"Left as you edited them: {some(outbox.kept)}. For new copies, choose another --out.")
    if outbox.outdated:
        lines.append(f"No longer part of the export, but left because you edited them: {some(outbox.outdated)}.")
    if misled:
        cause = "They were mined with reviews that have since been taken back. Run `signmine run` again."
        lines.append(f"Only the accepted instances of {some(misled)} were exported. {cause}")
    return "\n".join(lines)


def _sources(
    results: Results, roster: Roster, names: list[str], instances: pd.DataFrame, home: Path | None
) -> Iterator[Source]:
    """Without the folder that is `home` to the recordings, the sources have none."""
    instances = instances.sort_values(["start", "word"])
    rows_of = instances.groupby("broadcast").indices
    for name in names:
        notes = tables.read_notes(results.joints(name))
        if name not in roster.entries:
            raise InputError(results.root, f"has lost {name} in a run that did not finish. Run `signmine run` again.")
        files, prints = roster.entries[name].files, notes["made_from"]["arguments"]
        kind = "video" if "video" in files else "pose"
        path = home and _unchanged(home / files[kind], prints[kind])
        video, pose = (path, None) if kind == "video" else (None, path)
        own = instances.iloc[rows_of.get(name, [])]
        yield Source(name, own, video, pose, tuple(notes["size"]), results.cues(name), results.joints(name))


def _unchanged(path: Path, mined: str) -> Path:
    if not path.is_file():
        raise InputError(path, "is no longer there. If the broadcasts have moved, name their folder as --broadcasts.")
    if fingerprint(path) != mined:
        raise InputError(path, "has changed since it was mined. Run `signmine run` again.")
    return path
