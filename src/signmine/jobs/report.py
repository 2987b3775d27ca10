"""The jobs of `workflow/rules/report.smk`."""

import json
import logging
from pathlib import Path

import pandas as pd

from signmine import tables
from signmine.jobs import Source, Workspace, describe_job

log = logging.getLogger(__name__)


def clips(workspace: Workspace, broadcast: str, video: Source | None, clips_per_word: int) -> None:
    from signmine.report.clips import cut_clips

    results = workspace.results
    shown = _shown(workspace, clips_per_word)
    own = shown[shown["broadcast"] == broadcast]
    log.info("Cutting the clips of %s", broadcast)
    listing = Path(results.clip_list(broadcast))
    spans = sorted(set(zip(own["start"], own["end"], strict=True)))
    joints = tables.read_joints(results.joints(broadcast))
    names = cut_clips(
        listing.parent, spans, joints, video and workspace.find(video), describe_job("clips", {"video": video})
    )
    with tables.replacing(listing) as scratch:
        scratch.write_text(json.dumps([[*span, name] for span, name in zip(spans, names, strict=True)]))


def pages(workspace: Workspace, corpus: str, clips_per_word: int) -> None:
    from signmine.report.pages import remove_other_clips, write_pages

    log.info("Writing the report")
    results = workspace.results
    listings = {broadcast: Path(results.clip_list(broadcast)) for broadcast in workspace.names(corpus)}
    clip_of: dict[tuple[str, float, float], Path] = {}
    for broadcast, listing in listings.items():
        clip_of |= {
            (broadcast, start, end): listing.parent / name for start, end, name in json.loads(listing.read_text())
        }
    shown = _shown(workspace, clips_per_word)
    shown["clip"] = [clip_of[key] for key in zip(shown["broadcast"], shown["start"], shown["end"], strict=True)]
    words = tables.read_frame(results.words, tables.WORDS)
    write_pages(Path(results.index), Path(results.word_pages), words, shown, len(listings))
    remove_other_clips(Path(results.clips), {listing.parent for listing in listings.values()})


def _shown(workspace: Workspace, clips_per_word: int) -> pd.DataFrame:
    """Variants take turns for a word's clips, each starting with its typical instance."""
    instances = tables.read_frame(workspace.results.instances, tables.INSTANCES)
    instances = instances.sort_values("typical", ascending=False, kind="stable")
    instances["turn"] = instances.groupby(["word", "variant"]).cumcount()
    return instances.sort_values(["turn", "variant"], kind="stable").groupby("word").head(clips_per_word).copy()
