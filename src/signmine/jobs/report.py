"""The jobs of `workflow/rules/report.smk`."""

import logging
from collections import defaultdict
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from signmine import tables
from signmine.jobs import STEPS, Workspace
from signmine.lexicon.decisions import read_decisions
from signmine.lexicon.reviews import REJECTED, apply_reviews, by_word
from signmine.mining.bags import spread
from signmine.mining.windows import Windows
from signmine.paths import Results
from signmine.report.layout import ClipFolder, Layout
from signmine.report.selection import choose_shown
from signmine.report.timelines import Timeline, fill_in, outline
from signmine.storing import read_json, write_text
from signmine.summary import MISMATCH
from signmine.throttle import Throttle

LAG_POINTS = 300

log = logging.getLogger(__name__)


def clips(workspace: Workspace, share: str, shares: int, clips_per_word: int) -> None:
    from signmine.report.clips import cut_clips, cut_still

    results, names, due = workspace.results, list(workspace.roster.entries), Throttle()
    shown = choose_shown(*_reviewed(workspace), clips_per_word)
    rows_of, spans = shown.groupby("broadcast").indices, shown[["first", "stop"]].to_numpy()
    for name in names[int(share) :: shares]:
        if due():
            log.info("Cutting the clips of %s", name)
        notes = tables.read_notes(results.joints(name))
        folder, video = _clip_folder(results, name, notes), workspace.files(name).get("video")
        own = {folder.stem(first, stop): (first, stop) for first, stop in spans[rows_of.get(name, [])].tolist()}
        cut_clips(own, partial(tables.read_joints, results.joints(name)), video)
        if video and not notes["fault"]:
            cut_still(folder.still, video, next((place["frame"] for place in notes["quality"]["places"]), 0))
    write_text(results.clips_note(share), "")


def pages(workspace: Workspace, clips_per_word: int) -> None:
    from signmine.report.pages import Lookout, Pages

    log.info("Writing the report")
    results, (instances, words) = workspace.results, _reviewed(workspace)
    shown = choose_shown(instances, words, clips_per_word)
    timelines = _timelines(workspace, instances[instances["review"] != REJECTED], shown)
    lookouts = {}
    for name in workspace.roster.entries:
        notes = tables.read_notes(results.joints(name))
        lag = np.zeros(0) if name in workspace.basis.set_aside else Windows.open(results.windows(name)).lag
        starts = tables.read(results.cues(name), tables.CUES, ["start"])["start"].to_numpy()
        curve = np.column_stack([starts[: len(lag)], lag])[spread(len(lag), LAG_POINTS)]
        filmed = bool(notes["made_from"]["arguments"]["video"])
        lookouts[name] = Lookout(_clip_folder(results, name, notes), filmed, notes["size"], notes["quality"], curve)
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


def _clip_folder(results: Results, name: str, notes: tables.Notes) -> ClipFolder:
    return Layout(Path(results.report)).clips(name, [notes["made_from"], STEPS["clips"]])


def _timelines(workspace: Workspace, instances: pd.DataFrame, shown: pd.DataFrame) -> list[Timeline]:
    results, timelines, by_broadcast = workspace.results, [], defaultdict(list)
    new_bags, new_candidates = (
        tables.read_frames([results.spotted(name, table) for name in workspace.basis.newcomers], schema)
        for table, schema in (("bags", tables.BAGS), ("candidates", tables.CANDIDATES))
    )
    for batch in results.batches():
        bags = tables.read_frame(results.bags(batch), tables.BAGS)
        bags = pd.concat([bags, new_bags[new_bags["word"].isin(bags["word"])]], ignore_index=True)
        candidates = pd.concat([tables.read_frame(results.candidates(batch), tables.CANDIDATES), new_candidates])
        timelines += outline(bags, candidates, instances, shown)
    for timeline in timelines:
        by_broadcast[timeline.broadcast].append(timeline)
    for name, own in by_broadcast.items():
        mouthing = tables.read(results.mouth(name), tables.MOUTH, ["mouthing"])["mouthing"].to_numpy()
        fill_in(own, tables.read_frame(results.cues(name), tables.CUES, ["start", "end", "text"]), mouthing)
    return timelines
