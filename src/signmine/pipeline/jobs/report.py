"""The jobs `clips` and `pages` of `workflow/rules/report.smk`."""

from collections import defaultdict
from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd

from signmine import progress, tables
from signmine.lexicon.decisions import read_decisions
from signmine.lexicon.reviews import apply_reviews, by_word
from signmine.lexicon.settling import REJECTED, note_on_word
from signmine.lexicon.stored import read_mined
from signmine.mining.windows import Windows
from signmine.paths import Results, TrackingFolder, table_in
from signmine.pipeline.extraction import Extraction
from signmine.pipeline.jobs.workspace import Workspace
from signmine.report.layout import ClipFolder, Layout
from signmine.report.selection import choose_shown
from signmine.report.timelines import Timeline, fill_in, outline
from signmine.series import spread
from signmine.storing import read_json, write_json
from signmine.wording import MISMATCH, trial_result
lazy from signmine.report.clips import cut_clips, cut_still
lazy from signmine.report.pages import Lookout, Pages

LAG_POINTS = 300

type Paths = dict[str, str]  # by a broadcast's key, or by batch


def clips(workspace: Workspace, _: str, lexicon: str, tracking: str, key: str, clips_per_word: int, code: str) -> None:
    """`lexicon` stands for the tables that are in place, and `code` is a digest of this step's."""
    tracked, folder, video = TrackingFolder(tracking), _clip_folder(workspace, key, code), workspace.video(key)
    spans = _spans(workspace, clips_per_word, code)[workspace.manifest.entries[key].name]
    wanted = {folder.stem(*span): span for span in spans}
    cut_clips(wanted, partial(tables.read_joints, tracked.joints), video, partial(progress.tell, total=1))
    if video and not folder.still.exists() and not (extraction := Extraction.read(tracked)).fault:
        cut_still(folder.still, video, next((place["frame"] for place in extraction.quality["places"]), 0))


def pages(
    workspace: Workspace,
    path: str,
    lexicon: str,
    clips: Paths,
    cues: Paths,
    tracking: Paths,
    windows: Paths,
    bags: Paths,
    candidates: Paths,
    spotted: Paths,
    clips_per_word: int,
    code: str,
) -> None:
    results, entries = workspace.results, workspace.manifest.entries
    instances, words, shown = _shown(workspace, clips_per_word, code)
    kept = instances[instances["review"] != REJECTED]
    timelines = _outline(workspace.manifest.names(), bags, candidates, spotted, kept, shown)
    timelines_in, lookouts = defaultdict(list), {}
    for timeline in timelines:
        timelines_in[timeline.broadcast].append(timeline)
    for key in tracking:
        entry, tracked = entries[key], TrackingFolder(tracking[key])
        said = tables.read(cues[key], tables.CUES, ["start", "end", "text"])
        if entry.name in timelines_in:
            mouthing = tables.read(tracked.mouth, tables.MOUTH, ["mouthing"])["mouthing"].to_numpy()
            fill_in(timelines_in[entry.name], said.to_pylist(), mouthing)
        lag = Windows.open(windows[key]).lag if key in windows else np.zeros(0)
        curve = np.column_stack([said["start"].to_numpy()[: len(lag)], lag])[spread(len(lag), LAG_POINTS)]
        extraction, folder = Extraction.read(tracked), _clip_folder(workspace, key, code)
        seen = bool(entry.recipe["video"]), extraction.size, extraction.quality
        lookouts[entry.name] = Lookout(entry.recordings()[0], folder, *seen, curve, entry.extent.lead)
    report = Pages(Layout(Path(Results(path).report)), lookouts, clips_per_word)
    broadcasts = tables.read_frame(results.broadcasts, tables.BROADCASTS)
    decisions = by_word(read_decisions(results.decisions), words["word"])
    notes = {word: note_on_word(word_decisions) for word, word_decisions in decisions.items()}
    words = words.assign(note=[notes.get(word, "") for word in words["word"]])
    listed = report.write_words(words, instances, shown, timelines)
    report.write_broadcasts(
        broadcasts, tables.read_frame(results.signs, tables.SIGNS)["broadcast"].value_counts().to_dict()
    )
    overview = read_json(results.overview)
    report.write_index(listed, broadcasts, [MISMATCH] * overview["mismatched"], trial_result(overview["trial"]))
    write_json(workspace.run.clips_used, list(map(str, report.clips_used)), durable=False)


@cache
def _shown(workspace: Workspace, clips_per_word: int, code: str) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """The instances with the rejected ones, the words, and the instances that get a clip."""
    results = workspace.results
    words, keys = tables.read_frame(results.words, tables.WORDS), read_json(results.overview)["keys"]
    decisions = by_word(read_decisions(results.decisions), words["word"], keys)
    instances = apply_reviews(read_mined(results), decisions)
    shown = choose_shown(instances, words, clips_per_word)
    spans, times = shown[["first", "stop"]].to_numpy(copy=True), shown[["start", "end"]].to_numpy()
    for name, rows in shown.groupby("broadcast").indices.items():
        if "video" in workspace.manifest.entries[keys[name]].gone:  # any clip that holds the sign is better than none
            folder = _clip_folder(workspace, keys[name], code)
            for row in rows:
                spans[row] = folder.holding(*times[row]) or spans[row]
    return instances, words, shown.assign(first=spans[:, 0], stop=spans[:, 1])


@cache
def _spans(workspace: Workspace, clips_per_word: int, code: str) -> dict[str, list[tuple[int, int]]]:
    """The first frame and the stop of each clip, by the name of its broadcast."""
    spans, shown = defaultdict(list), _shown(workspace, clips_per_word, code)[2]
    for name, first, stop in shown[["broadcast", "first", "stop"]].itertuples(index=False):
        spans[name].append((first, stop))
    return spans


def _clip_folder(workspace: Workspace, key: str, code: str) -> ClipFolder:
    entry = workspace.manifest.entries[key]
    tracked = entry.folder(workspace.results)
    return ClipFolder.fullest(tracked, code) if "video" in entry.gone else ClipFolder(Path(tracked.clips(code)))


def _outline(
    names: dict[str, str], bags: Paths, candidates: Paths, spotted: Paths, instances: pd.DataFrame, shown: pd.DataFrame
) -> list[Timeline]:
    new_bags = tables.read_frames([table_in(folder, "bags") for folder in spotted.values()], tables.BAGS)
    new_candidates = tables.read_frames([table_in(one, "candidates") for one in spotted.values()], tables.CANDIDATES)
    timelines = []
    for batch in bags:
        its_bags = tables.read_frame(bags[batch], tables.BAGS)
        words = its_bags["word"].unique()
        its_bags = pd.concat([its_bags, new_bags[new_bags["word"].isin(words)]], ignore_index=True)
        its_candidates = tables.read_frame(candidates[batch], tables.CANDIDATES)
        its_candidates = pd.concat([its_candidates, new_candidates[new_candidates["word"].isin(words)]])
        timelines += outline(tables.relabel(its_bags, names), tables.relabel(its_candidates, names), instances, shown)
    return timelines
