"""The jobs of `workflow/rules/report.smk`."""

from collections import defaultdict
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from signmine import progress, tables
from signmine.archive.extraction import Extraction
from signmine.archive.summary import MISMATCH
from signmine.jobs import STEPS, Workspace
from signmine.lexicon.decisions import read_decisions
from signmine.lexicon.reviews import REJECTED, apply_reviews, by_word
from signmine.mining.windows import Windows
from signmine.paths import Results
from signmine.report.layout import ClipFolder, Layout
from signmine.report.selection import choose_shown
from signmine.report.timelines import Timeline, fill_in, outline
from signmine.series import spread
from signmine.storing import read_json, write_text
lazy from signmine.report.clips import cut_clips, cut_still
lazy from signmine.report.pages import Lookout, Pages

LAG_POINTS = 300


def clips(workspace: Workspace, share: str, shares: int, clips_per_word: int) -> None:
    results, names = workspace.results, list(workspace.roster.entries)[int(share) :: shares]
    shown = choose_shown(*_reviewed(workspace), clips_per_word)
    rows_of, spans = shown.groupby("broadcast").indices, shown[["first", "stop"]].to_numpy()

    def tell(finished: int, part: float) -> None:
        progress.tell(finished + part, len(names))

    for number, name in enumerate(names):
        extraction = Extraction.read(results, name)
        if extraction.fault:
            continue
        folder, video = _clip_folder(results, name, extraction), workspace.video(name)
        own = {folder.stem(first, stop): (first, stop) for first, stop in spans[rows_of.get(name, [])].tolist()}
        cut_clips(own, partial(tables.read_joints, results.joints(name)), video, partial(tell, number))
        if video:
            cut_still(folder.still, video, next((place["frame"] for place in extraction.quality["places"]), 0))
    write_text(results.clips_note(share), "")


def pages(workspace: Workspace, clips_per_word: int) -> None:
    results, (instances, words) = workspace.results, _reviewed(workspace)
    shown = choose_shown(instances, words, clips_per_word)
    timelines = _timelines(workspace, instances[instances["review"] != REJECTED], shown)
    lookouts = {}
    for name in workspace.roster.entries:
        extraction = Extraction.read(results, name)
        lag = np.zeros(0) if name in workspace.basis.set_aside else Windows.open(results.windows(name)).lag
        starts = tables.read(results.cues(name), tables.CUES, ["start"])["start"].to_numpy()
        curve = np.column_stack([starts[: len(lag)], lag])[spread(len(lag), LAG_POINTS)]
        folder, filmed = _clip_folder(results, name, extraction), bool(extraction.settings["video"])
        lookouts[name] = Lookout(folder, filmed, extraction.size, extraction.quality, curve)
    report, broadcasts = (
        Pages(Layout(Path(results.report)), lookouts),
        tables.read_frame(results.broadcasts, tables.BROADCASTS),
    )
    entries = report.write_words(words, instances, shown, timelines)
    report.write_broadcasts(broadcasts)
    report.write_index(entries, broadcasts, [MISMATCH] * read_json(results.verdict)["mismatched"])


def _reviewed(workspace: Workspace) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The instances, the rejected ones too, and the words."""
    results, names = workspace.results, workspace.basis.usable()
    words = tables.read_frame(results.words, tables.WORDS)
    decisions = by_word(read_decisions(results.decisions), words["word"], names)
    return apply_reviews(tables.read_frame(results.mined, tables.MINED), decisions), words


def _clip_folder(results: Results, name: str, extraction: Extraction) -> ClipFolder:
    return Layout(Path(results.report)).clips(name, [extraction.made_from, STEPS["clips"]])


def _timelines(workspace: Workspace, instances: pd.DataFrame, shown: pd.DataFrame) -> list[Timeline]:
    results, timelines, by_broadcast = workspace.results, [], defaultdict(list)
    new_bags, new_candidates = (
        tables.read_frames([results.spotted(name, table) for name in workspace.basis.newcomers], schema)
        for table, schema in (("bags", tables.BAGS), ("candidates", tables.CANDIDATES))
    )
    for batch in results.batches():
        bags = tables.read_frame(results.bags(batch), tables.BAGS)
        bags = pd.concat([bags, new_bags[new_bags["word"].isin(bags["word"])]], ignore_index=True)
        new = new_candidates[new_candidates["word"].isin(bags["word"])]
        candidates = pd.concat([tables.read_frame(results.candidates(batch), tables.CANDIDATES), new])
        timelines += outline(bags, candidates, instances, shown)
    for timeline in timelines:
        by_broadcast[timeline.broadcast].append(timeline)
    for name, own in by_broadcast.items():
        mouthing = tables.read(results.mouth(name), tables.MOUTH, ["mouthing"])["mouthing"].to_numpy()
        fill_in(own, tables.read_frame(results.cues(name), tables.CUES, ["start", "end", "text"]), mouthing)
    return timelines
