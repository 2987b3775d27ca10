"""What the last run mined, held in memory, so that reviewing goes on while the next run replaces the files."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import pandas as pd

from signmine import tables
from signmine.lexicon.stored import check_mined, mined_recordings, mined_renames, read_mined
from signmine.lexicon.ties import Recordings
from signmine.paths import Results
from signmine.pipeline.manifest import Entry
from signmine.pipeline.migration import read_manifest
from signmine.storing import digest, read_json


@dataclass
class Snapshot:
    run: str  # changes with each run
    forms: dict[str, str]  # of each word, in the vocabulary's order
    mined: dict[str, pd.DataFrame]  # each word's rows of `tables.MINED`
    recordings: Recordings
    renames: dict[str, str]
    entries: dict[str, Entry]  # by name
    overview: dict[str, Any]

    @classmethod
    def read(cls, results: Results) -> Self:
        run = run_of(results)
        check_mined(results)
        forms = dict(tables.read_frame(results.words, tables.WORDS)[["word", "forms"]].to_numpy().tolist())
        table = read_mined(results)
        rows_of = table.groupby("word").indices
        mined = {word: table.iloc[rows_of.get(word, [])] for word in forms}
        entries = {entry.name: entry for entry in read_manifest(results, as_mined=True).entries.values()}
        overview = read_json(results.overview) or {}
        return cls(run, forms, mined, mined_recordings(results), mined_renames(results), entries, overview)


def run_of(results: Results) -> str:
    return digest([state_of(path) for path in results.lexicon_files() if not path.endswith(".csv")])


def state_of(path: str) -> tuple[int, ...] | None:
    """Changes whenever the file does."""
    try:
        status = Path(path).stat()
    except FileNotFoundError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns
