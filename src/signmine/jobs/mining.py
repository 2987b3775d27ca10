"""The jobs of `workflow/rules/mining.smk`."""

import json
import logging
from functools import lru_cache

from signmine import tables
from signmine.jobs import Workspace
from signmine.mining import steps
from signmine.mining.bags import WindowSource
from signmine.mining.method import Method, Recording, load_model, read_sample, save_model
from signmine.mining.presets import PRESETS
from signmine.mining.windows import Windows

OPEN_BROADCASTS = 128  # each may hold a file open, and a process may have as few as 256

log = logging.getLogger(__name__)


def learn(workspace: Workspace, corpus: str, preset: str, language: str, signer: str) -> None:
    log.info("Learning the corpus model")
    results = workspace.results
    model = PRESETS[preset].learn(read_sample(results, workspace.names(corpus)), language, signer)
    save_model(results.model, model)
    with tables.replacing(results.verdict) as scratch:
        scratch.write_text(json.dumps({"mismatched": model.mismatched()}))


def embed(workspace: Workspace, broadcast: str, preset: str, language: str) -> None:
    log.info("Describing the signing in %s", broadcast)
    windows = _model(workspace, preset).embed(Recording.read(workspace.results, broadcast), language)
    windows.save(workspace.results.windows(broadcast))


def bags(workspace: Workspace, batch: str, corpus: str, preset: str, digest: str) -> None:
    results, model = workspace.results, _model(workspace, preset)
    cues = {
        name: tables.read_frame(results.cues(name), tables.CUES, ["start", "end"]) for name in workspace.names(corpus)
    }
    mentions = tables.read_frame(results.mentions(batch), tables.MENTIONS)
    reviews = tables.read_frame(results.lessons, tables.REVIEWS)
    tables.write(results.bags(batch), tables.BAGS, steps.make_bags(model, mentions, reviews, cues, _windows(workspace)))


def search(workspace: Workspace, batch: str, preset: str) -> None:
    results, model = workspace.results, _model(workspace, preset)
    candidates = steps.find_candidates(model, tables.read_frame(results.bags(batch), tables.BAGS), _windows(workspace))
    tables.write(results.candidates(batch), tables.CANDIDATES, candidates)


def misvm(workspace: Workspace, batch: str, preset: str) -> None:
    results, model = workspace.results, _model(workspace, preset)
    all_bags = tables.read_frame(results.bags(batch), tables.BAGS)
    candidates = tables.read_frame(results.candidates(batch), tables.CANDIDATES)
    matches, classifiers = steps.train_classifiers(model, all_bags, candidates, _windows(workspace))
    tables.write(results.matches(batch), tables.MATCHES, matches)
    tables.write(results.batch_classifiers(batch), tables.CLASSIFIERS, classifiers)


def _model(workspace: Workspace, preset: str) -> Method:
    return load_model(workspace.results.model, PRESETS[preset])


def _windows(workspace: Workspace) -> WindowSource:
    return lru_cache(OPEN_BROADCASTS)(lambda name: Windows.open(workspace.results.windows(name)))
