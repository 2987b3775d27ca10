"""`signmine export`: the instances, with the latest reviews, for ELAN or as training data."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd
from tqdm import tqdm

from signmine import tables
from signmine.commands.recordings import Recordings
from signmine.errors import InputError
from signmine.lexicon.decisions import read_decisions
from signmine.lexicon.exports import Source, eaf, folders, vtt, wlasl
from signmine.lexicon.exports.outbox import Outbox
from signmine.lexicon.reviews import ACCEPTED, REJECTED, apply_reviews, by_word, misled_words
from signmine.lexicon.signs import is_spot
from signmine.lexicon.stored import mined_recordings, read_mined, stored_decisions
from signmine.paths import Results
from signmine.pipeline.migration import read_manifest
from signmine.storing import read_json
from signmine.wording import counted, some

FORMATS = {
    "eaf": eaf.write,
    "clips": folders.write_clips,
    "pose": folders.write_poses,
    "wlasl": wlasl.write,
    "vtt": vtt.write,
}


def export(
    folder: Path,
    kind: str,
    out: Path | None,
    min_confidence: float,
    accepted: bool,
    broadcasts: Path | None,
    plain: bool = False,
    spotted: bool = False,
) -> str:
    """Returns what to tell the user."""
    results = Results(folder)
    if not Path(results.mined).is_file():
        raise InputError(folder, "holds no current instances. Name a results folder, and let `signmine run` finish.")
    out = out or Path(results.exports, kind)
    if results.would_overwrite(out):
        raise InputError(out, "lies where a run writes its results. Choose another --out.")
    words, names = tables.read_frame(results.words, tables.WORDS)["word"].tolist(), list(mined_recordings(results))
    decisions = by_word(stored_decisions(results), words, names)
    instances = apply_reviews(read_mined(results), decisions)[tables.INSTANCES.names]
    instances = instances[~is_spot(instances) | spotted].assign(cue=instances["cue"].clip(lower=-1))
    wanted = instances["review"] == ACCEPTED if accepted else instances["review"] != REJECTED
    misled = [] if accepted else misled_words(by_word(read_decisions(results.decisions), words, names), decisions)
    wanted &= (instances["review"] == ACCEPTED) | ~instances["word"].isin(misled)
    instances = instances[wanted & (instances["confidence"] >= min_confidence)]
    if instances.empty and accepted:
        raise InputError(folder, "has no accepted instance, so nothing was exported. See `signmine review`.")
    if instances.empty and min_confidence:
        raise InputError(folder, f"has no instance with a confidence of {min_confidence}, so nothing was exported")

    recordings = None if kind in ("pose", "vtt") else Recordings(results, broadcasts)
    sources = list(_sources(results, recordings, names, instances, plain))
    if kind == "vtt":
        _add_timing(sources, Recordings(results, broadcasts), results)
    if plain and (kind != "clips" or not any(source.masks for source in sources)):
        raise InputError("--plain", "is for --format clips, of broadcasts that were mined with a clean copy")
    outbox = Outbox(out, kind)
    FORMATS[kind](outbox, tqdm(sources, "Exporting", unit=" broadcasts", disable=None, leave=False), words, names)
    outbox.close()
    exported = "subtitles that are timed to the signing" if kind == "vtt" else counted(len(instances), "instance")
    lines = [f"Exported {exported} in {counted(len(outbox.written), 'file')}: {out.resolve()}"]
    if outbox.kept:
        lines.append(f"Left as you edited them: {some(outbox.kept)}. For new copies, choose another --out.")
    if outbox.outdated:
        lines.append(f"No longer part of the export, but left because you edited them: {some(outbox.outdated)}.")
    if plain and (unmasked := [source.name for source in sources if source.video and not source.masks]):
        lines.append(f"Without a clean copy, these keep their background: {some(unmasked)}.")
    if recordings and recordings.gone:
        lack = "their clips show skeletons" if kind == "clips" else "no file is named for them"
        lines.append(f"The recordings of {some(sorted(set(recordings.gone)))} have gone, so {lack}.")
    if misled:
        cause = "They were mined with reviews that have since been taken back. Run `signmine run` again."
        lines.append(f"Only the accepted instances of {some(misled)} were exported. {cause}")
    return "\n".join(lines)


def _add_timing(sources: list[Source], recordings: Recordings, results: Results) -> None:
    overview = read_json(results.overview)
    if "windows" not in overview or read_json(results.provenance)["settings"]["preset"] != "default":
        raise InputError(results.root, "has no fit of its subtitles. Run `signmine run` with the default preset.")
    entries = read_manifest(results, as_mined=True).entries
    for source in sources:
        key = overview["keys"][source.name]
        source.windows_path = results.below(overview["windows"][key])
        source.all_cues = recordings.cue_reader(entries[key])


def _sources(
    results: Results, recordings: Recordings | None, names: list[str], instances: pd.DataFrame, plain: bool
) -> Iterator[Source]:
    instances = instances.sort_values(["start", "word"])
    rows_of = instances.groupby("broadcast").indices
    entries = {entry.name: entry for entry in read_manifest(results, as_mined=True).entries.values()}
    for name in names:
        if not (entry := entries.get(name)):
            raise InputError(results.root, f"has lost {name} in a run that did not finish. Run it again.")
        video = recordings.find(entry, "video") if recordings else None
        pose = recordings.find(entry, "pose") if recordings and not video else None
        masks = recordings.masks(entry) if recordings and plain and video else None
        (width, height), paths = entry.extent.size, entry.tables(results)
        rows = instances.iloc[rows_of.get(name, [])]
        yield Source(name, rows, video, pose, (width, height), paths.cues, paths.joints, masks, entry.extent.lead)
