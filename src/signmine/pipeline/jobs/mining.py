"""The jobs of `workflow/rules/mining.smk`. Broadcasts stand in their tables by key, so that names don't matter."""

from collections.abc import Callable, Collection
from functools import cache, lru_cache

import pandas as pd

from signmine import tables
from signmine.mining import steps
from signmine.mining.bags import WindowSource
from signmine.mining.method import Method, load_model, save_model
from signmine.mining.presets import PRESETS
from signmine.mining.recordings import Recording, read_sample
from signmine.mining.windows import Windows
from signmine.paths import MODEL, VERDICT, TrackingFolder, table_in
from signmine.pipeline.jobs.dictionary import read_clips
from signmine.pipeline.jobs.workspace import Workspace
from signmine.storing import write_json
lazy from signmine.text.corpus import Text
lazy from signmine.text.plan import plan_newcomer
lazy from signmine.text.wordlist import read_word_list

OPEN_BROADCASTS = 4096  # a mapped file needs no descriptor, but a process may have only some 30,000 maps

type Paths = dict[str, str]  # by a broadcast's key, or by batch

_open_windows = lru_cache(OPEN_BROADCASTS)(Windows.open)


def learn(_: Workspace, path: str, cues: Paths, tracking: Paths, preset: str, language: str, signer: str) -> None:
    sample, archive = read_sample({key: TrackingFolder(tracking[key]).tables(cues[key]) for key in cues}, signer)
    model = PRESETS[preset].learn(sample, language, signer, archive)
    save_model(f"{path}/{MODEL}", model)
    write_json(f"{path}/{VERDICT}", {"mismatched": model.mismatched()})


def embed(_: Workspace, path: str, model: str, cues: str, tracking: str, key: str, preset: str, language: str) -> None:
    recording = Recording.read(key, TrackingFolder(tracking).tables(cues))
    _model(model, preset).embed(recording, language).save(path)


def bags(
    _: Workspace,
    path: str,
    model: str,
    windows: Paths,
    reviewed: Paths,
    mentions: str,
    lessons: str,
    cues: Paths,
    preset: str,
) -> None:
    """`reviewed` are the windows of the newcomers in which the batch's words were reviewed."""
    shelf = tables.Shelf(cues, tables.CUES, ["start", "end"], keep=True)
    given = tables.read_frame(mentions, tables.MENTIONS), _lessons(lessons, windows | reviewed)
    tables.write(path, tables.BAGS, steps.make_bags(_model(model, preset), *given, shelf, _source(windows | reviewed)))


def search(
    _: Workspace,
    path: str,
    model: str,
    windows: Paths,
    reviewed: Paths,
    bags: str,
    clips: Paths,
    clip_words: dict[str, str],
    preset: str,
) -> None:
    """`clips` are the tracking of the dictionary's clips of the batch's words."""
    all_bags, source = tables.read_frame(bags, tables.BAGS), _source(windows | reviewed)
    candidates = steps.find_candidates(_model(model, preset), all_bags, source, read_clips(clips, clip_words))
    tables.write(path, tables.CANDIDATES, candidates)


def misvm(
    _: Workspace,
    path: str,
    model: str,
    windows: Paths,
    reviewed: Paths,
    bags: str,
    candidates: str,
    clips: Paths,
    clip_words: dict[str, str],
    preset: str,
) -> None:
    given = tables.read_frame(bags, tables.BAGS), tables.read_frame(candidates, tables.CANDIDATES)
    source, dictionary = _source(windows | reviewed), read_clips(clips, clip_words)
    matches, classifiers = steps.train_classifiers(_model(model, preset), *given, source, dictionary)
    tables.write(table_in(path, "matches"), tables.MATCHES, matches)
    tables.write(table_in(path, "classifiers"), tables.CLASSIFIERS, classifiers)


def spot(
    workspace: Workspace,
    path: str,
    model: str,
    windows: str,
    cues: str,
    vocabulary: str,
    lessons: str,
    classifiers: Paths,
    key: str,
    word_list: str | None,
    preset: str,
    language: str,
) -> None:
    method, source = _model(model, preset), _source({key: windows})
    its_cues = {key: tables.read_frame(cues, tables.CUES)}
    list_path = workspace.other("words")
    listed = read_word_list(list_path, language) if list_path else None
    known = tables.read_frame(vocabulary, tables.VOCABULARY)
    its_words, mentions = plan_newcomer(Text(its_cues, language, method.stems), known, listed)
    saved = _classifiers(*classifiers.values())
    rejected = _lessons(lessons, [key]).query("not accepted")
    its_bags = steps.make_bags(method, mentions[mentions["word"].isin(saved["word"])], rejected, its_cues, source)
    candidates, matches = steps.spot_words(method, its_bags, saved[saved["word"].isin(its_bags["word"])], source)
    tables.write(table_in(path, "vocabulary"), tables.VOCABULARY, its_words, {"mentions": len(mentions)})
    tables.write(table_in(path, "bags"), tables.BAGS, its_bags)
    tables.write(table_in(path, "candidates"), tables.CANDIDATES, candidates)
    tables.write(table_in(path, "matches"), tables.MATCHES, matches)


def signs(_: Workspace, path: str, model: str, windows: str, classifiers: Paths, preset: str) -> None:
    tables.write(path, tables.SPOTS, _spotter(model, preset, *classifiers.values())(Windows.open(windows)))


@cache
def _spotter(model: str, preset: str, *classifiers: str) -> Callable[[Windows], pd.DataFrame]:
    return _model(model, preset).spotter(_classifiers(*classifiers).sort_values(["word", "variant"]))


@cache
def _model(folder: str, preset: str) -> Method:
    return load_model(f"{folder}/{MODEL}", PRESETS[preset])


@cache
def _classifiers(*folders: str) -> pd.DataFrame:
    return tables.read_frames([table_in(folder, "classifiers") for folder in folders], tables.CLASSIFIERS)


def _source(paths: Paths) -> WindowSource:
    return lambda key: _open_windows(paths[key])


def _lessons(path: str, keys: Collection[str]) -> pd.DataFrame:
    lessons = tables.read_frame(path, tables.LESSONS)
    return lessons[lessons["broadcast"].isin(list(keys))]
