"""Search for one word again, with its verdicts, as the next run would."""

from functools import cache, lru_cache
from pathlib import Path

import pandas as pd
from threadpoolctl import threadpool_limits

from signmine import tables
from signmine.errors import InputError
from signmine.lexicon.decisions import Decision
from signmine.lexicon.entries import mined_instances
from signmine.lexicon.reviews import SPOTTED, with_origins
from signmine.lexicon.settling import lessons
from signmine.lexicon.signs import beside_instances
from signmine.mining import steps
from signmine.mining.method import Method, load_model
from signmine.mining.presets import PRESETS
from signmine.mining.windows import Windows
from signmine.paths import Results
from signmine.pipeline.basis import MEMBER
from signmine.pipeline.jobs.dictionary import read_clips
from signmine.pipeline.migration import read_manifest
from signmine.storing import read_json
from signmine.workbench.snapshot import Snapshot, run_of


def search_again(results: Results, snapshot: Snapshot, word: str, decisions: list[Decision]) -> pd.DataFrame:
    """Returns the word's rows of `tables.MINED`. Its spots stay as they are, unless an instance takes their place."""
    overview = snapshot.overview
    if run_of(results) != snapshot.run or "clips" not in overview:
        raise InputError(results.root, "has no corpus model for these instances. Let `signmine run` finish.")
    if read_json(results.provenance)["settings"]["preset"] != "default":
        raise InputError(results.root, "was mined with the paper's method, which does not learn from reviews")
    keys, model = overview["keys"], _model(results.below(overview["model"]))
    names = {key: name for name, key in keys.items()}
    members = [keys[row["broadcast"]] for row in overview["broadcasts"] if row["role"] == MEMBER]
    windows = cache(lambda key: Windows.open(results.below(overview["windows"][key])))
    mentions = _mentions(results.mentions, snapshot.run)
    mentions = mentions[mentions["word"] == word]
    if mentions.empty:
        raise InputError(word, "has too few mentions to search in")
    in_basis, verdicts = mentions["broadcast"].isin(members), lessons({word: decisions}, keys)

    with threadpool_limits(1):
        clips = _dictionary_clips(results, overview["clips"], word)
        bags = steps.make_bags(model, mentions[in_basis], verdicts, {}, windows)
        candidates = steps.find_candidates(model, bags, windows, clips)
        matches, classifiers = steps.train_classifiers(model, bags, candidates, windows, clips)
        spotted = [matches[:0]]
        for key, newcomer in mentions[~in_basis].groupby("broadcast") if len(classifiers) else []:
            rejected = verdicts[(verdicts["broadcast"] == key) & ~verdicts["accepted"]]
            new_bags = steps.make_bags(model, newcomer, rejected, {}, windows)
            spotted.append(steps.spot_words(model, new_bags, classifiers, windows)[1])

    def subtitles(name: str) -> list[str]:
        return tables.read(snapshot.entries[name].tables(results).cues, tables.CUES, ["text"])["text"].to_pylist()

    found = [tables.relabel(table, names) for table in (mentions[in_basis], matches, pd.concat(spotted))]
    mined = mined_instances(found[0], found[1], subtitles, found[2])
    earlier = snapshot.mined[word]
    spots = earlier[earlier["cue"] == SPOTTED]
    return with_origins(pd.concat([mined, beside_instances(spots, mined)]), {word: decisions})


@lru_cache(1)
def _model(path: str) -> Method:
    return load_model(path, PRESETS["default"])


@lru_cache(1)
def _mentions(path: str, _run: str) -> pd.DataFrame:
    return tables.read_frame(Path(path), tables.MENTIONS)


def _dictionary_clips(results: Results, clip_words: dict[str, str], word: str) -> steps.Clips:
    words = {key: word for key, its_word in clip_words.items() if its_word == word}
    entries = read_manifest(results, as_mined=True).clips if words else {}
    return read_clips({key: entries[key].folder(results).path for key in words}, words)
