"""The jobs of `workflow/rules/mining.smk`."""

import logging
from collections.abc import Callable
from functools import lru_cache

import pandas as pd
import pyarrow as pa

from signmine import tables
from signmine.jobs import Throttle, Workspace
from signmine.mining.bags import WindowSource
from signmine.mining.method import Method, Recording, choose_sample, load_model, save_model
from signmine.mining.presets import PRESETS
from signmine.mining.windows import Windows
from signmine.paths import Results

OPEN_BROADCASTS = 64  # each holds three files open, and a process may have as few as 256

log = logging.getLogger(__name__)


def learn(workspace: Workspace, corpus: str, preset: str, language: str, signer: str) -> None:
    log.info("Learning the corpus model")
    results = workspace.results
    frames = choose_sample({name: tables.count_rows(results.joints(name)) for name in workspace.names(corpus)})
    sample = [_recording(results, name).middle(count) for name, count in frames.items()]
    save_model(results.model, PRESETS[preset].learn(sample, language, signer))


def embed(workspace: Workspace, broadcast: str, preset: str, language: str) -> None:
    log.info("Describing the signing in %s", broadcast)
    windows = _model(workspace, preset).embed(_recording(workspace.results, broadcast), language)
    windows.save(workspace.results.windows(broadcast))


def bags(workspace: Workspace, batch: str, corpus: str, preset: str) -> None:
    results, model, windows = workspace.results, _model(workspace, preset), _windows(workspace)
    cues = {
        name: tables.read_frame(results.cues(name), tables.CUES, ["start", "end"]) for name in workspace.names(corpus)
    }
    mentions = tables.read_frame(results.mentions(batch), tables.MENTIONS)
    _each_word("Bags", mentions, lambda _, own: model.bags(own, cues, windows), results.bags(batch), tables.BAGS)


def search(workspace: Workspace, batch: str, preset: str) -> None:
    results, model, windows = workspace.results, _model(workspace, preset), _windows(workspace)
    all_bags = tables.read_frame(results.bags(batch), tables.BAGS)
    _each_word(
        "Search", all_bags, lambda _, own: model.search(own, windows), results.candidates(batch), tables.CANDIDATES
    )


def misvm(workspace: Workspace, batch: str, preset: str) -> None:
    results, model, windows = workspace.results, _model(workspace, preset), _windows(workspace)
    bags_of = tables.read_frame(results.bags(batch), tables.BAGS).groupby("word").get_group
    candidates = tables.read_frame(results.candidates(batch), tables.CANDIDATES)

    def choose(word: str, own: pd.DataFrame) -> pd.DataFrame:
        return model.misvm(bags_of(word), own, windows)

    _each_word("MI-SVM", candidates, choose, results.matches(batch), tables.MATCHES)


def _each_word(
    title: str, table: pd.DataFrame, step: Callable[[str, pd.DataFrame], pd.DataFrame], path: str, schema: pa.Schema
) -> None:
    """Apply a step to each word's rows, and write what it gives as one table."""
    parts, due, words = [], Throttle(), table.groupby("word")
    for number, (word, own) in enumerate(words, 1):
        if due():
            log.info("%s: %s (word %d of %d in its batch)", title, word, number, len(words))
        if len(part := step(word, own)):
            parts.append(part.assign(word=word))
    tables.write(path, schema, pd.concat(parts) if parts else schema.empty_table().to_pandas())


def _recording(results: Results, name: str) -> Recording:
    cues = tables.read_frame(results.cues(name), tables.CUES)
    return Recording(name, cues, tables.read_joints(results.joints(name)), tables.read_mouth(results.mouth(name)))


def _model(workspace: Workspace, preset: str) -> Method:
    return load_model(workspace.results.model, PRESETS[preset])


def _windows(workspace: Workspace) -> WindowSource:
    return lru_cache(OPEN_BROADCASTS)(lambda name: Windows.open(workspace.results.windows(name)))
