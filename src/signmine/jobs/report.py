"""The jobs of `workflow/rules/report.smk`."""

import json
import logging
from pathlib import Path

import pandas as pd

from signmine import tables
from signmine.jobs import Places, Source

log = logging.getLogger(__name__)


def clips(places: Places, broadcast: str, video: Source | None, clips_per_word: int) -> None:
    from signmine.report.clips import cut_clips

    results = places.results
    shown = _shown(places, clips_per_word)
    own = shown[shown["broadcast"] == broadcast]
    log.info("Cutting the clips of %s", broadcast)
    listing = Path(results.clip_list(broadcast))
    spans = sorted(set(zip(own["start"], own["end"], strict=True)))
    joints = tables.read_joints(results.joints(broadcast))
    names = cut_clips(
        listing.parent, spans, joints, video and places.find(video), video["fingerprint"] if video else ""
    )
    with tables.replacing(listing) as scratch:
        scratch.write_text(json.dumps([[*span, name] for span, name in zip(spans, names, strict=True)]))


def pages(places: Places, broadcasts: list[str], clips_per_word: int) -> None:
    from signmine.report.pages import remove_other_clips, write_pages

    log.info("Writing the report")
    results = places.results
    clip_of: dict[tuple[str, float, float], Path] = {}
    for broadcast in broadcasts:
        listing = Path(results.clip_list(broadcast))
        clip_of |= {
            (broadcast, start, end): listing.parent / name for start, end, name in json.loads(listing.read_text())
        }
    shown = _shown(places, clips_per_word)
    shown["clip"] = [clip_of[key] for key in zip(shown["broadcast"], shown["start"], shown["end"], strict=True)]
    words = tables.read_frame(results.words, tables.WORDS)
    write_pages(Path(results.index), Path(results.word_pages), words, shown, len(broadcasts))
    remove_other_clips(Path(results.clips), {Path(results.clip_list(broadcast)).parent for broadcast in broadcasts})


def _shown(places: Places, clips_per_word: int) -> pd.DataFrame:
    return tables.read_frame(places.results.instances, tables.INSTANCES).groupby("word").head(clips_per_word).copy()
