"""Mine altered copies of the `hands` corpus, and time the mining of words with few and with many mentions."""

import argparse
import json
import shutil
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from accuracy import mine_and_score
from common import show
from corpora import build, run, store

from signmine.api import Corpus, Miner
from signmine.mining.recordings import Recording
from signmine.signals import FPS

type Change = Callable[[list[Recording]], list[Recording]]
BLANK = 2 * FPS  # frames


def retimed(recording: Recording, shift: float = 0, speed: float = 1) -> Recording:
    frames = np.arange(0, len(recording.joints) - 1, speed).round().astype(int)
    cues = recording.cues.assign(**{key: recording.cues[key] / speed + shift for key in ("start", "end", "times")})
    return replace(recording, cues=cues, joints=recording.joints[frames], mouth=recording.mouth[frames])


def lost_frames(recording: Recording) -> np.ndarray:
    """15% of them, in stretches of two seconds."""
    rng, stretches = np.random.default_rng(len(recording.joints)), len(recording.joints) // BLANK + 1
    return np.repeat(rng.permutation(stretches) < 0.15 * stretches, BLANK)[: len(recording.joints)]


def blanked(recording: Recording) -> Recording:
    recording.joints.hands[lost_frames(recording)] = np.nan
    return recording


CHANGES: dict[str, tuple[Change, float]] = {  # each with the speed that it plays at
    "two shifted": (lambda all_: [retimed(all_[0], shift=-8), retimed(all_[1], shift=10), *all_[2:]], 1),
    "all shifted": (lambda all_: [retimed(own, shift=-9) for own in all_], 1),
    "speed 0.6": (lambda all_: [retimed(own, speed=0.6) for own in all_], 0.6),
    "speed 1.6": (lambda all_: [retimed(own, speed=1.6) for own in all_], 1.6),
    "blanked": (lambda all_: [blanked(own) for own in all_], 1),
    "wrong subtitles": (lambda all_: [replace(own, cues=all_[i - 1].cues) for i, own in enumerate(all_)], 1),
}


def try_change(shared: Path, truth: Path, results: Path, name: str) -> dict[str, float]:
    change, speed = CHANGES[name]
    with tempfile.TemporaryDirectory() as folder:
        copy = shutil.copytree(results, Path(folder, "results"))
        corpus = Corpus(copy)
        recordings = {own.name: own for own in change([corpus.recording(name) for name in corpus.broadcasts])}
        for own in recordings.values():
            store(own, corpus.tables[own.name])
        miner = corpus.learn()
        lexicon = miner.mine((truth / "vocabulary.txt").read_text().split())
        found = lexicon.instances
        found.assign(start=found["start"] * speed, end=found["end"] * speed).to_csv(copy / "instances.csv")
        figures = {"f1": json.loads(run(shared / "tools" / "score.py", truth, copy))["f1"]}
    figures |= {"found": (lexicon.words["status"] == "found").mean(), "mismatched": miner.model.mismatched()}
    if name == "blanked":
        lost = {name: lost_frames(own) for name, own in recordings.items()}
        spans = found[["broadcast", "start", "end"]].itertuples(index=False)
        figures["in blanks"] = sum(lost[name][round(a * FPS) : round(b * FPS)].any() for name, a, b in spans)
    return figures


def time_words(miner: Miner, words: list[str]) -> list[dict[str, object]]:
    """Each word is made of mentions of real words, which costs at least as much as a word with one sign."""
    mentions, rows = miner.mentions(words).sort_values("word"), []
    for count in (30, 30, 300, 3000, 10_000):
        own, start = mentions.iloc[np.arange(count) % len(mentions)].assign(word="word"), time.process_time()
        bags = miner.bags(own)
        miner.misvm(bags, miner.search(bags))
        rows.append({"mentions": count, "CPU s": time.process_time() - start})
    return rows[1:]  # the first pays for imports


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder that holds data/ and tools/")
    parser.add_argument("work", type=Path, help="as for accuracy.py")
    parser.add_argument("--seeds", type=int, nargs="+", default=[9, 10, 11])
    args, rows = parser.parse_args(), []
    for seed in args.seeds:
        truth = build(args.shared, args.work, "hands", seed)
        results = args.work / "results" / truth.name
        rows.append({"change": "none", "f1": mine_and_score(args.shared, truth, results)["f1"]})
        rows += [{"change": name, **try_change(args.shared, truth, results, name)} for name in CHANGES]
    show(pd.DataFrame(rows).groupby("change", sort=False).mean().reset_index().to_dict("records"))
    show(time_words(Corpus(results).miner(), (truth / "words.txt").read_text().split()))


if __name__ == "__main__":
    main()
