"""The jobs of `workflow/rules/lexicon.smk`."""

from collections.abc import Callable

import numpy as np
import pandas as pd
import pyarrow as pa

from signmine import tables
from signmine.jobs import Workspace
from signmine.lexicon.entries import build_lexicon
from signmine.lexicon.spreadsheet import write_csv
from signmine.mining.windows import Windows
from signmine.signals import FPS


def instances(workspace: Workspace, corpus: str, min_mentions: int) -> None:
    results = workspace.results

    def gathered(path: Callable[[str], str], schema: pa.Schema) -> pd.DataFrame:
        return tables.read_frames([path(batch) for batch in results.batches()], schema)

    classifiers = gathered(results.batch_classifiers, tables.CLASSIFIERS).sort_values(["word", "variant"])
    lexicon = build_lexicon(
        tables.read_frame(results.vocabulary, tables.VOCABULARY),
        gathered(results.mentions, tables.MENTIONS),
        gathered(results.matches, tables.MATCHES),
        classifiers,
        lambda name: tables.read_frame(results.cues(name), tables.CUES, ["text"])["text"],
        min_mentions,
    )
    found, words = lexicon.instances, lexicon.words
    tables.write(results.classifiers, tables.CLASSIFIERS, classifiers)
    tables.write(results.instances, tables.INSTANCES, found)
    tables.write(results.words, tables.WORDS, words)
    write_csv(results.instances_csv, found)
    write_csv(results.words_csv, words)

    counts, rows = found["broadcast"].value_counts(), []
    for name in workspace.names(corpus):
        windows = Windows.open(results.windows(name))
        lag = round(float(np.median(windows.lag)), 1) if counts.get(name, 0) and len(windows.lag) else None
        seconds = tables.count_rows(results.joints(name)) / FPS
        rows.append((name, seconds, windows.covered() / FPS, lag, counts.get(name, 0)))
    write_csv(results.broadcasts_csv, pd.DataFrame(rows, columns=tables.BROADCASTS.names))
