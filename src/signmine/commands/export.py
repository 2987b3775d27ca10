"""`signmine export`: the instances, with the latest reviews, for ELAN or as training data."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd
from tqdm import tqdm

from signmine import tables
from signmine.errors import InputError
from signmine.lexicon.decisions import read_decisions
from signmine.lexicon.entries import SURE
from signmine.lexicon.exports import Setting, Source, eaf, folders, labels_of, signbank, vtt, wlasl
from signmine.lexicon.exports.outbox import Outbox
from signmine.lexicon.links import link_variants
from signmine.lexicon.reviews import UNMENTIONED, apply_reviews, by_word
from signmine.lexicon.settling import ACCEPTED, misled_words
from signmine.lexicon.signs import is_spot
from signmine.lexicon.stored import check_mined, mined_recordings, read_mined, stored_decisions
from signmine.paths import Results
from signmine.pipeline.manifest import Manifest
from signmine.pipeline.migration import read_manifest
from signmine.pipeline.recordings import Recordings
from signmine.pipeline.settings import saved_settings
from signmine.storing import read_json
from signmine.wording import counted, some

FORMATS = {
    "eaf": eaf.write,
    "clips": folders.write_clips,
    "pose": folders.write_poses,
    "wlasl": wlasl.write,
    "vtt": vtt.write,
    "signbank": signbank.write,
}


@dataclass
class Choice:
    """Which instances to export."""

    min_confidence: float = SURE  # an accepted one has 1
    accepted: bool = False
    spotted: bool = False


def export(
    folder: Path,
    kind: str,
    out: Path | None,
    choice: Choice,
    broadcasts: Path | None,
    plain: bool = False,
    dataset: str | None = None,
) -> str:
    """Returns what to tell the user."""
    results = Results(folder)
    check_mined(results)
    out = out or Path(results.exports, kind)
    if results.would_overwrite(out):
        raise InputError(out, "lies where a run writes its results. Choose another --out.")
    words, digests = tables.read_frame(results.words, tables.WORDS)["word"].tolist(), mined_recordings(results)
    names = list(digests)
    decisions = by_word(stored_decisions(results), words, names)
    misled = []
    if not choice.accepted:
        misled = misled_words(by_word(read_decisions(results.decisions), words, names), decisions)
    everything = apply_reviews(read_mined(results), decisions)
    if kind == "vtt":  # even a guess helps to time a cue
        choice = replace(choice, min_confidence=0)
    instances = _choose(everything, choice, misled)
    if instances.empty and choice.accepted:
        raise InputError(folder, "has no accepted instance, so nothing was exported. See `signmine review`.")
    if instances.empty and choice.min_confidence:
        cause = f"has no instance with a confidence of {choice.min_confidence}, so nothing was exported."
        raise InputError(folder, f"{cause} For every guess, add --min-confidence 0.")
    manifest = read_manifest(results, as_mined=True)
    setting = _setting(results, manifest, everything, words, names)
    if kind == "signbank":
        setting.links = link_variants(tables.read_frame(results.classifiers, tables.CLASSIFIERS), everything)
        setting.dataset = dataset or results.root.resolve().name

    recordings = None if kind in ("pose", "vtt", "signbank") else Recordings(results, broadcasts)
    sources = list(_sources(results, manifest, recordings, digests, instances, plain))
    if kind == "vtt":
        _add_timing(sources, Recordings(results, broadcasts), results, manifest)
    if plain and (kind != "clips" or not any(source.masks for source in sources)):
        raise InputError("--plain", "is for --format clips, of broadcasts that were mined with a clean copy")
    outbox = Outbox(out, kind)
    FORMATS[kind](outbox, tqdm(sources, "Exporting", unit=" broadcasts", disable=None, leave=False), setting)
    outbox.close()
    exported = counted(len(instances), "instance")
    if kind == "vtt":
        exported = "subtitles that are timed to the signing"
    elif kind == "signbank":
        exported = f"the signs of {exported}"
    lines = [f"Exported {exported} in {counted(len(outbox.written), 'file')}: {out.resolve()}"]
    if doubtful := len(_choose(everything, replace(choice, min_confidence=0), misled)) - len(instances):
        lines.append(
            f"Left out, as their confidence is below {choice.min_confidence}: {doubtful:,}. See --min-confidence."
        )
    if kind == "signbank" and not dataset:
        lines.append(f"Signbank takes them only into a data set with the acronym {setting.dataset}. See --dataset.")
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


def _choose(instances: pd.DataFrame, choice: Choice, misled: list[str]) -> pd.DataFrame:
    is_accepted = instances["review"] == ACCEPTED
    is_open = (instances["review"] == "") & ~instances["word"].isin(misled) & (~is_spot(instances) | choice.spotted)
    is_likely = is_open & (instances["confidence"] >= choice.min_confidence)
    chosen = instances[is_accepted if choice.accepted else is_accepted | is_likely]
    chosen = chosen.assign(cue=chosen["cue"].clip(lower=UNMENTIONED), label=labels_of(chosen))
    # Two words that share a sign may have found the very same stretch.
    return chosen.sort_values("confidence", ascending=False, kind="stable").drop_duplicates(
        ["label", "broadcast", "start", "end"]
    )


def _setting(
    results: Results, manifest: Manifest, instances: pd.DataFrame, words: list[str], names: list[str]
) -> Setting:
    glosses = instances.groupby("word")["gloss"].unique()
    labels = [gloss or word for word in words for gloss in sorted(glosses.get(word, []))]
    return Setting(list(dict.fromkeys(labels)), names, manifest.signers(), language=saved_settings(results)["language"])


def _add_timing(sources: list[Source], recordings: Recordings, results: Results, manifest: Manifest) -> None:
    overview = read_json(results.overview)
    if "windows" not in overview or read_json(results.provenance)["settings"]["preset"] != "default":
        raise InputError(results.root, "has no fit of its subtitles. Run `signmine run` with the default preset.")
    for source in sources:
        key = overview["keys"][source.name]
        source.windows_path = results.below(overview["windows"][key])
        source.all_cues = recordings.cue_reader(manifest.entries[key])


def _sources(
    results: Results,
    manifest: Manifest,
    recordings: Recordings | None,
    digests: dict[str, list[str]],
    instances: pd.DataFrame,
    plain: bool,
) -> Iterator[Source]:
    instances = instances.sort_values(["start", "word"])
    rows_of = instances.groupby("broadcast").indices
    entries = {entry.name: entry for entry in manifest.entries.values()}
    for name in digests:
        if not (entry := entries.get(name)):
            raise InputError(results.root, f"has lost {name} in a run that did not finish. Run it again.")
        video = recordings.find(entry, "video") if recordings else None
        pose = recordings.find(entry, "pose") if recordings and not video else None
        masks = recordings.masks(entry) if recordings and plain and video else None
        (width, height), paths = entry.extent.size, entry.tables(results)
        rows = instances.iloc[rows_of.get(name, [])]
        recording = next(iter(digests[name]), "")
        yield Source(
            name, rows, video, pose, (width, height), paths.cues, paths.joints, masks, entry.extent.lead, recording
        )
