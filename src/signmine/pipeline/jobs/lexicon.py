"""The job `gather` of `workflow/rules/lexicon.smk`. Here broadcasts get their names back."""

from collections import Counter
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from signmine import __version__, tables
from signmine.lexicon.appraisal import appraise_broadcasts
from signmine.lexicon.decisions import as_lines, parse_decisions
from signmine.lexicon.entries import TOO_FEW, build_lexicon, mined_instances
from signmine.lexicon.growth import add_newcomers, helped_by_refit
from signmine.lexicon.links import link_variants
from signmine.lexicon.renaming import rename
from signmine.lexicon.reviews import SPOTTED, apply_reviews, by_word, with_origins
from signmine.lexicon.settling import note_on_word
from signmine.lexicon.sign_list import list_lexicon
from signmine.lexicon.signs import list_signs, new_spots
from signmine.lexicon.spreadsheet import write_csv
from signmine.mining.method import load_model
from signmine.mining.presets import PRESETS
from signmine.mining.trial import try_hidden_text
from signmine.mining.windows import Windows
from signmine.paths import MODEL, VERDICT, PlanFolder, Results, TrackingFolder, table_in
from signmine.pipeline.basis import SET_ASIDE, Basis, name_faults
from signmine.pipeline.extraction import Extraction
from signmine.pipeline.jobs.dictionary import appraise_dictionary
from signmine.pipeline.jobs.workspace import Workspace
from signmine.pipeline.manifest import Manifest
from signmine.signals import FPS
from signmine.storing import read_json, write_json, write_text

type Paths = dict[str, str]  # by a broadcast's key, or by batch


def gather(
    workspace: Workspace,
    path: str,
    plan: str,
    model: str,
    cues: Paths,
    tracking: Paths,
    windows: Paths,
    mentions: Paths,
    matches: Paths,
    spotted: Paths,
    spots: Paths,
    basis: dict[str, Any],
    decisions: str,
    labels: str,
    settings: dict[str, Any],
) -> None:
    """`labels` is a digest of what the manifest adds."""
    draft, folder, manifest, roles = Results(path), PlanFolder(plan), workspace.manifest, Basis(**basis)
    names, fewest = manifest.names(), settings["min_mentions"]
    keys = {names[key]: key for key in roles.usable()}

    def joined(folders: Paths, table: str, schema: pa.Schema) -> pd.DataFrame:
        return tables.read_frames([table_in(one, table) for one in folders.values()], schema)

    classifiers = joined(matches, "classifiers", tables.CLASSIFIERS).sort_values(["word", "variant"])
    keyed_mentions = tables.read_frames(list(mentions.values()), tables.MENTIONS)
    keyed_matches = joined(matches, "matches", tables.MATCHES)
    all_mentions = tables.relabel(keyed_mentions, names)
    new_words = joined(spotted, "vocabulary", tables.VOCABULARY)
    vocabulary = add_newcomers(tables.read_frame(folder.vocabulary, tables.VOCABULARY), new_words)
    mined = mined_instances(
        all_mentions,
        tables.relabel(keyed_matches, names),
        lambda name: tables.read(cues[keys[name]], tables.CUES, ["text"])["text"].to_pylist(),
        tables.relabel(joined(spotted, "matches", tables.MATCHES), names),
    )
    planned = read_json(folder.contents)
    renames = planned["renames"]
    clip_words = {key: word for batch in planned["batches"].values() for key, word in batch["clips"].items()}
    standing = rename(parse_decisions(decisions.encode(), Path(workspace.results.reviews)), renames)
    reviews = by_word(standing, vocabulary["word"], keys)
    lexicon = build_lexicon(vocabulary, mined, classifiers, reviews, fewest)
    away = new_spots(_read_spots(spots, names), mined)
    signs = list_signs(apply_reviews(pd.concat([mined, away]), reviews))
    found, words = lexicon.instances, lexicon.words
    counts = all_mentions["broadcast"].value_counts().to_dict()
    counts |= {names[key]: tables.read_notes(table_in(one, "vocabulary"))["mentions"] for key, one in spotted.items()}
    extractions = {key: Extraction.read(TrackingFolder(tracking[key])) for key in roles.usable()}
    facts = _facts(manifest, roles, extractions, cues, windows)
    broadcasts = appraise_broadcasts(facts, pd.Series(counts, dtype=int), found)

    stored = with_origins(pd.concat([mined, away]), reviews)
    tables.write(draft.mined, tables.MINED, stored[stored["cue"] != SPOTTED])
    tables.write(draft.spotted, tables.MINED, stored[stored["cue"] == SPOTTED])
    new_mentions = joined(spotted, "bags", tables.BAGS).query("positive").assign(companion="")[tables.MENTIONS.names]
    tables.write(draft.mentions, tables.MENTIONS, pd.concat([keyed_mentions, new_mentions]))
    notes = {word: note_on_word(word_decisions) for word, word_decisions in reviews.items()}
    write_csv(draft.lexicon_csv, list_lexicon(found, link_variants(classifiers, found), manifest.signers(), notes))
    tables.write(draft.signs, tables.SIGNS, signs)
    write_csv(draft.signs_csv, signs)
    tables.write(draft.classifiers, tables.CLASSIFIERS, classifiers)
    tables.write(draft.instances, tables.INSTANCES, found)
    tables.write(draft.words, tables.WORDS, words, {"renames": renames})
    recordings = {name: contents for name, contents in manifest.recordings().items() if name in keys}
    tables.write(draft.broadcasts, tables.BROADCASTS, broadcasts, {"recordings": recordings})
    write_csv(draft.instances_csv, found)
    write_csv(draft.words_csv, words.assign(linked=words["linked"].map(", ".join)))
    write_csv(draft.broadcasts_csv, broadcasts)
    write_text(draft.decisions, as_lines(standing))
    manifest.save(draft.mined_manifest)
    others = tables.read_frame(folder.other_words, tables.VOCABULARY)
    rare, root = words["status"] == TOO_FEW, workspace.results.below("")
    waiting = [one.at[0].removeprefix(".") for one in standing if one.at and one.at[0] not in keys]
    trial = try_hidden_text(
        load_model(f"{model}/{MODEL}", PRESETS[settings["preset"]]),
        classifiers,
        keyed_matches,
        keyed_mentions,
        {key: extractions[key].frames for key in sorted(roles.members)},
        lambda key: tables.read_frame(cues[key], tables.CUES, ["start", "end"]).to_numpy(),
        cache(lambda key: Windows.open(windows[key])),
    )
    overview = {
        "signs": len(signs),
        "unsubtitled": int((~signs["subtitled"]).sum()),
        "trial": asdict(trial),
        "words": words.loc[~rare, ["word", "status"]].to_dict("records"),
        "too_few": words.loc[rare, "word"].tolist(),
        "instances": len(found),
        "broadcasts": broadcasts[["broadcast", "role", "seconds", "problems"]].to_dict("records"),
        "keys": keys,
        "basis": roles.digest(),
        "set_aside": name_faults(manifest, roles.set_aside),
        "gone": [entry.name for key, entry in manifest.entries.items() if entry.gone and key in extractions],
        "waiting": Counter(waiting),
        "refit": helped_by_refit(words, others, new_words, settings["vocabulary_size"], fewest),
        "dictionary": appraise_dictionary(workspace, clip_words, classifiers),
        "clips": clip_words,
        "mismatched": read_json(f"{model}/{VERDICT}")["mismatched"],
        "model": f"{model}/{MODEL}".removeprefix(root),
        "windows": {key: one.removeprefix(root) for key, one in windows.items()},
    }
    write_json(draft.overview, overview)
    inputs = {"settings": settings, "fingerprints": manifest.others, "extractions": _ways(manifest, extractions)}
    write_json(draft.provenance, {"format": "provenance/2", "signmine": __version__} | inputs)


def _read_spots(spots: Paths, names: dict[str, str]) -> pd.DataFrame:
    parts = {names[key]: tables.read(path, tables.SPOTS) for key, path in spots.items()}
    broadcasts = np.repeat(list(parts), [len(part) for part in parts.values()])
    return pa.concat_tables(parts.values()).to_pandas().assign(broadcast=pd.array(broadcasts, "str"))


def _facts(
    manifest: Manifest, basis: Basis, extractions: dict[str, Extraction], cues: Paths, windows: Paths
) -> pd.DataFrame:
    """What `appraise_broadcasts` needs of each broadcast."""
    rows: list[tuple[Any, ...]] = [(name, SET_ASIDE, 0, 0, None, [why]) for name, why in manifest.unreadable.items()]
    for key, entry in manifest.entries.items():
        if key in basis.set_aside:
            rows.append((entry.name, SET_ASIDE, entry.extent.seconds, 0, None, [entry.label(basis.set_aside[key])]))
            continue
        seen, extraction = Windows.open(windows[key]), extractions[key]
        lag = round(float(np.median(seen.lag)), 1) if len(seen.lag) else None
        problems = list(map(entry.label, tables.read_notes(cues[key])["problems"] + extraction.problems))
        rows.append((entry.name, basis.role(key), extraction.frames / FPS, seen.covered() / FPS, lag, problems))
    columns = ["broadcast", "role", "seconds", "searched_seconds", "lag", "problems"]
    return pd.DataFrame(rows, columns=columns).sort_values("broadcast", ignore_index=True)


def _ways(manifest: Manifest, extractions: dict[str, Extraction]) -> list[dict[str, Any]]:
    """Each way in which some of the broadcasts were extracted."""
    ways: dict[str, dict[str, Any]] = {}
    for key, entry in manifest.entries.items():
        if extraction := extractions.get(key):
            way: dict[str, Any] = {"signmine": extraction.signmine, "networks": extraction.networks}
            way |= {name: value for name, value in entry.recipe.items() if name not in ("video", "pose", "clean")}
            way |= {"tracker": entry.recipe["tracker"] or "pose file", "masks": bool(entry.recipe["clean"])}
            ways.setdefault(repr(way), way | {"broadcasts": []})["broadcasts"].append(entry.name)
    return list(ways.values())
