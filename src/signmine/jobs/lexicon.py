"""The jobs of `workflow/rules/lexicon.smk`."""

import numpy as np
import pandas as pd

from signmine import tables
from signmine.jobs import Places
from signmine.lexicon.entries import describe_words, to_instances
from signmine.lexicon.spreadsheet import write_csv
from signmine.mining.windows import Windows
from signmine.signals import FPS


def instances(places: Places, broadcasts: list[str], min_mentions: int) -> None:
    results = places.results
    matches = tables.read_frames([results.matches(batch) for batch in results.batches()], tables.MATCHES)
    found = to_instances(matches, lambda name: tables.read_frame(results.cues(name), tables.CUES, ["text"])["text"])
    words = describe_words(tables.read_frame(results.vocabulary, tables.VOCABULARY), found, min_mentions)
    tables.write(results.instances, tables.INSTANCES, found)
    tables.write(results.words, tables.WORDS, words)
    write_csv(results.instances_csv, found)
    write_csv(results.words_csv, words)

    counts, rows = found["broadcast"].value_counts(), []
    for name in broadcasts:
        windows = Windows.open(results.windows(name))
        lag = round(float(np.median(windows.lag)), 1) if len(windows.frames) else None
        seconds = tables.count_rows(results.joints(name)) / FPS
        rows.append((name, seconds, len(windows.frames) / FPS, lag, counts.get(name, 0)))
    columns = ["broadcast", "seconds", "searched_seconds", "lag", "instances"]
    write_csv(results.broadcasts_csv, pd.DataFrame(rows, columns=columns))
