"""The jobs of `workflow/rules/mining.smk`."""

from functools import lru_cache

import pandas as pd

from signmine import tables
from signmine.jobs import Workspace
from signmine.mining import steps
from signmine.mining.bags import WindowSource
from signmine.mining.method import Method, load_model, save_model
from signmine.mining.presets import PRESETS
from signmine.mining.recordings import Recording, read_sample
from signmine.mining.windows import Windows
from signmine.storing import write_json
lazy from signmine.text.plan import plan_newcomer

OPEN_BROADCASTS = 4096  # a mapped file needs no descriptor, but a process may have only some 30,000 maps


def learn(workspace: Workspace, basis: str, preset: str, language: str, signer: str) -> None:
    results = workspace.results
    sample, archive = read_sample(results, list(workspace.basis.members), signer)
    model = PRESETS[preset].learn(sample, language, signer, archive)
    save_model(results.model, model)
    write_json(results.verdict, {"mismatched": model.mismatched()})


def embed(workspace: Workspace, broadcast: str, preset: str, language: str) -> None:
    windows = _model(workspace, preset).embed(Recording.read(workspace.results, broadcast), language)
    windows.save(workspace.results.windows(broadcast))


def bags(workspace: Workspace, batch: str, preset: str, digest: str) -> None:
    results, model = workspace.results, _model(workspace, preset)
    cues = tables.Shelf(workspace.basis.members, results.cues, tables.CUES, ["start", "end"], keep=True)
    mentions = tables.read_frame(results.mentions(batch), tables.MENTIONS)
    lessons = _lessons(workspace, workspace.basis.usable())
    tables.write(results.bags(batch), tables.BAGS, steps.make_bags(model, mentions, lessons, cues, _windows(workspace)))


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


def spot(workspace: Workspace, broadcast: str, preset: str, language: str, words: str, word_list: str | None) -> None:
    results, model, windows = workspace.results, _model(workspace, preset), _windows(workspace)
    cues = {broadcast: tables.read_frame(results.cues(broadcast), tables.CUES)}
    listed = workspace.word_list(language)
    known = tables.read_frame(results.vocabulary, tables.VOCABULARY)
    vocabulary, mentions = plan_newcomer(cues, known, listed, language, model.stems)
    classifiers = tables.read_frames(list(map(results.batch_classifiers, results.batches())), tables.CLASSIFIERS)
    rejected = _lessons(workspace, [broadcast]).query("not accepted")
    own_bags = steps.make_bags(model, mentions[mentions["word"].isin(classifiers["word"])], rejected, cues, windows)
    candidates, matches = steps.spot_words(model, own_bags, classifiers, windows)
    tables.write(results.spotted(broadcast, "vocabulary"), tables.VOCABULARY, vocabulary, {"mentions": len(mentions)})
    tables.write(results.spotted(broadcast, "bags"), tables.BAGS, own_bags)
    tables.write(results.spotted(broadcast, "candidates"), tables.CANDIDATES, candidates)
    tables.write(results.spotted(broadcast, "matches"), tables.MATCHES, matches)


def _model(workspace: Workspace, preset: str) -> Method:
    return load_model(workspace.results.model, PRESETS[preset])


def _windows(workspace: Workspace) -> WindowSource:
    return lru_cache(OPEN_BROADCASTS)(lambda name: Windows.open(workspace.results.windows(name)))


def _lessons(workspace: Workspace, broadcasts: list[str]) -> pd.DataFrame:
    lessons = tables.read_frame(workspace.results.lessons, tables.LESSONS)
    return lessons[lessons["broadcast"].isin(broadcasts)]
