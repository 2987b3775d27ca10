"""The jobs of `workflow/rules/lexicon.smk`."""

import numpy as np
import pandas as pd

from signmine import tables
from signmine.jobs import Workspace
from signmine.lexicon.entries import describe_words, to_instances
from signmine.lexicon.spreadsheet import write_csv
from signmine.mining.windows import Windows
from signmine.signals import FPS


def instances(workspace: Workspace, corpus: str, min_mentions: int) -> None:
    results = workspace.results
    matches = tables.read_frames([results.matches(batch) for batch in results.batches()], tables.MATCHES)
    found = to_instances(matches, lambda name: tables.read_frame(results.cues(name), tables.CUES, ["text"])["text"])
    words = describe_words(tables.read_frame(results.vocabulary, tables.VOCABULARY), found, min_mentions)
    tables.write(results.instances, tables.INSTANCES, found)
    tables.write(results.words, tables.WORDS, words)
    write_csv(results.instances_csv, found)
    write_csv(results.words_csv, words)

    counts, rows = found["broadcast"].value_counts(), []
    for name in workspace.names(corpus):
        windows = Windows.open(results.windows(name))
        lag = round(float(np.median(windows.lag)), 1) if counts.get(name, 0) else None
        seconds = tables.count_rows(results.joints(name)) / FPS
        rows.append((name, seconds, len(windows.frames) / FPS, lag, counts.get(name, 0)))
    write_csv(results.broadcasts_csv, pd.DataFrame(rows, columns=tables.BROADCASTS.names))
