"""`signmine find`: where else is the sign of this clip, and which words may it be?"""

from functools import partial
from pathlib import Path

import pandas as pd

from signmine import tables
from signmine.api import Corpus
from signmine.errors import InputError
from signmine.filenames import file_name
from signmine.lexicon.spreadsheet import write_csv
from signmine.pipeline.recordings import Recordings
from signmine.report.clips import cut_clips
from signmine.report.hits import write_hits_page
from signmine.report.selection import with_surroundings
from signmine.storing import remove
from signmine.wording import clock, print_table

HITS, WORDS = 12, 5  # that are shown


def find(folder: Path, clip: Path, out: Path | None, broadcasts: Path | None) -> None:
    corpus = Corpus(folder)
    if out and corpus.results.would_overwrite(out):
        raise InputError(out, "lies where a run writes its results. Choose another --out.")
    hits, words = corpus.find(clip, HITS)
    if len(words):
        likeliest = (f"{word} ({share:.0%})" for word, share in words[:WORDS].itertuples(index=False))
        print(f"Of the mined words, it is most like: {', '.join(likeliest)}\n")
    rows = [
        (name, clock(start + corpus.leads[name]), f"{likeness:.2f}", word)
        for name, start, likeness, word in hits[["broadcast", "start", "likeness", "word"]].itertuples(index=False)
    ]
    print_table([("Broadcast", "At", "Likeness", "Recognised there"), *rows])
    if out:
        write_csv(out, hits)
    page = _write_page(corpus, Recordings(corpus.results, broadcasts), clip, hits, words[:WORDS])
    print(f"\nClips: {page.resolve()}")


def _write_page(corpus: Corpus, recordings: Recordings, clip: Path, hits: pd.DataFrame, words: pd.DataFrame) -> Path:
    root = Path(corpus.results.finds, file_name(clip.stem))
    remove(root)
    shown = with_surroundings(hits).assign(stem=[f"clips/{number}" for number in range(len(hits))], filmed=False)
    for name, rows in shown.groupby("broadcast"):
        video = recordings.find(recordings.manifest.entries[corpus.keys[str(name)]], "video")
        spans = {root / stem: (first, stop) for stem, first, stop in rows[["stem", "first", "stop"]].to_numpy()}
        cut_clips(spans, partial(tables.read_joints, corpus.tables[str(name)].joints), video)
        shown.loc[rows.index, "filmed"] = video is not None
    played = shown["start"] + shown["broadcast"].map(corpus.leads)
    return write_hits_page(root, clip.name, shown.assign(played=played), words)
