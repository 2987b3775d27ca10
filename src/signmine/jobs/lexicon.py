"""The jobs of `workflow/rules/lexicon.smk`."""

from collections.abc import Callable

import numpy as np
import pandas as pd
import pyarrow as pa

from signmine import tables
from signmine.jobs import Workspace
from signmine.lexicon.appraisal import appraise_broadcasts
from signmine.lexicon.decisions import read_decisions
from signmine.lexicon.entries import build_lexicon, mined_instances
from signmine.lexicon.reviews import by_word
from signmine.lexicon.spreadsheet import write_csv
from signmine.mining.windows import Windows
from signmine.signals import FPS


def instances(workspace: Workspace, corpus: str, min_mentions: int) -> None:
    results = workspace.results

    def gathered(path: Callable[[str], str], schema: pa.Schema) -> pd.DataFrame:
        return tables.read_frames([path(batch) for batch in results.batches()], schema)

    classifiers = gathered(results.batch_classifiers, tables.CLASSIFIERS).sort_values(["word", "variant"])
    vocabulary = tables.read_frame(results.vocabulary, tables.VOCABULARY)
    mentions = gathered(results.mentions, tables.MENTIONS)
    mined = mined_instances(
        mentions,
        gathered(results.matches, tables.MATCHES),
        lambda name: tables.read_frame(results.cues(name), tables.CUES, ["text"])["text"],
    )
    decisions = by_word(read_decisions(results.decisions), vocabulary["word"], workspace.names(corpus))
    lexicon = build_lexicon(vocabulary, mined, classifiers, decisions, min_mentions)
    tables.write(results.mined, tables.MINED, mined)
    found, words = lexicon.instances, lexicon.words
    tables.write(results.classifiers, tables.CLASSIFIERS, classifiers)
    tables.write(results.instances, tables.INSTANCES, found)
    tables.write(results.words, tables.WORDS, words)
    write_csv(results.instances_csv, found)
    write_csv(results.words_csv, words.assign(linked=words["linked"].map(", ".join)))

    rows = []
    for name in workspace.names(corpus):
        windows = Windows.open(results.windows(name))
        lag = round(float(np.median(windows.lag)), 1) if len(windows.lag) else None
        seconds = tables.count_rows(results.joints(name)) / FPS
        problems = [
            line for path in (results.cues, results.joints) for line in tables.read_notes(path(name))["problems"]
        ]
        rows.append((name, seconds, windows.covered() / FPS, lag, problems))
    facts = pd.DataFrame(rows, columns=["broadcast", "seconds", "searched_seconds", "lag", "problems"])
    broadcasts = appraise_broadcasts(facts, mentions["broadcast"].value_counts(), found)
    tables.write(results.broadcasts, tables.BROADCASTS, broadcasts)
    write_csv(results.broadcasts_csv, broadcasts)
