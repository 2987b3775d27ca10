"""Build and track the test corpora, once."""

import copy
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd

from signmine import tables
from signmine.api import Corpus
from signmine.mining.recordings import Recording
from signmine.paths import Results, Tables
from signmine.signals import FPS
from signmine.storing import digest
from signmine.text.subtitles import read_cues

TIMES = ["start", "end", "times"]  # the columns of the cues that hold them
READY = ["lessons", "lips"]  # each has one form
CORPORA = ["lessons", "weather", "hands", "clips", "tv", "studio", "lips"]


def build(shared: Path, work: Path, kind: str, seed: int) -> Path:
    if kind in READY:
        return shared / "data" / kind
    kind = "hands" if kind == "clips" else kind
    corpus = work / f"{kind}{seed}"
    if not (corpus / "vocabulary.txt").exists():
        run(shared / "tools" / "make_corpus.py", kind, corpus, "--seed", seed)
    return corpus


def store(recording: Recording, paths: Tables) -> Tables:
    tables.write(paths.cues, tables.CUES, recording.cues)
    tables.write_joints(paths.joints, recording.joints)
    tables.write_mouth(paths.mouth, recording.mouth)
    return paths


def cut_into_clips(corpus: Corpus, whole: Path, folder: Path) -> Corpus:
    """A clip for each cue, at the time of its signing, as corpora of sentences come.

    The folder gets the truth and the word lists, and the clips' tables, which are cut from those of the whole.
    """
    truth, signs, names = pd.read_csv(whole / "truth.csv", keep_default_na=False), [], []
    clips = copy.copy(corpus)
    clips.tables, clips.keys = {}, {}
    for broadcast in corpus.broadcasts:
        recording, here = corpus.recording(broadcast), truth[truth["broadcast"] == broadcast]
        cues = read_cues(whole / "aligned" / f"{broadcast}.vtt")
        for number, (start, end) in enumerate(cues[["start", "end"]].to_numpy()):
            name, clip = f"{broadcast}-{number:03}", recording[round(start * FPS) : round(end * FPS)]
            cue = cues[number : number + 1]
            clip.cues = cue.assign(**{key: cue[key] - start for key in TIMES})
            clips.tables[name], clips.keys[name] = store(clip, Results(folder).named_tables(name)), digest(name)
            inside = here[(here["start"] > start - 0.01) & (here["end"] < end + 0.01)]
            signs.append(inside.assign(broadcast=name, start=inside["start"] - start, end=inside["end"] - start))
            names.append(name)
    pd.concat(signs).to_csv(folder / "truth.csv", index=False)
    for stem in ("words", "decoys", "vocabulary"):
        shutil.copy(whole / f"{stem}.txt", folder)
    clips.broadcasts = names
    return clips


def track(corpus: Path, work: Path) -> Path:
    """Returns the results folder."""
    results = work / "results" / corpus.name
    run("-m", "signmine", "run", *settings_of(corpus), "--out", results, "--until", "extract")
    return results


def settings_of(corpus: Path) -> list[object]:
    """The arguments of `signmine run`."""
    config = ["--configfile", corpus / "config.yaml"] if (corpus / "config.yaml").exists() else []
    return [corpus / "broadcasts", "--words", corpus / "vocabulary.txt", *config]


def run(*arguments: object) -> str:
    done = subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return done.stdout
