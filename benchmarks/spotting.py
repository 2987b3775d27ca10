"""Score spotting, transcripts, re-timed subtitles and `find`, through the commands.

`hands` is mined with every fourth programme's subtitles withheld, and again from transcripts alone. For the book, see
docs/benchmarks.md.
"""

import json
import shutil
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from accuracy import corpus_parser, mine_and_score, read_truth
from common import show
from corpora import build, run, settings_of

from signmine.api import Corpus, InputError
from signmine.lexicon.evaluation import claim_signs
from signmine.signals import FPS, Joints
from signmine.text.subtitles import read_cues

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from makers import write_pose

LIKELY, PRECISION = 0.2, 0.7  # the confidence from which on a spot counts for F1; that at which recall is given
TAKES, REST = 150, FPS // 2


def variant_of(corpus: Path, name: str, without: list[Path]) -> Path:
    """A copy of the corpus that lacks these files."""
    folder = corpus.with_name(f"{corpus.name}-{name}")
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(corpus, folder, copy_function=lambda source, link: Path(link).symlink_to(Path(source).resolve()))
    for path in without:
        (folder / path.relative_to(corpus)).unlink()
    return folder


def mined(corpus: Path, work: Path) -> Corpus:
    results = work / "results" / corpus.name
    run("-m", "signmine", "run", *settings_of(corpus), "--out", results, "--refit", "--until", "instances")
    return Corpus(results)


def judged(corpus: Path, results: Corpus, names: list[str]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The signs of the scored words in these broadcasts, surest first with whether each is `right`, and the truth."""
    words = (corpus / "words.txt").read_text().split()
    signs, truth = (
        table[table["broadcast"].isin(names) & table["word"].isin(words)].reset_index(drop=True)
        for table in (results.signs().sort_values("confidence", ascending=False), read_truth(corpus))
    )
    return signs.assign(right=claim_signs(signs, truth) >= 0), truth


def without_subtitles(corpus: Path, work: Path) -> dict[str, float]:
    withheld = sorted(corpus.glob("broadcasts/*.vtt"))[2::4]
    results = mined(variant_of(corpus, "withheld", withheld), work)
    signs, truth = judged(corpus, results, [path.stem for path in withheld])
    sure = signs.loc[signs["confidence"] >= 0.8, "right"].mean()
    return {"withheld: F1": spot_f1(signs, truth), "sure and right": sure}


def spot_f1(signs: pd.DataFrame, truth: pd.DataFrame) -> float:
    """The mean over the words, from what `judged` gives."""
    true_counts = truth["word"].value_counts()
    found = signs[signs["confidence"] >= LIKELY].groupby("word")["right"].agg(["sum", "size"])
    found = found.reindex(true_counts.index, fill_value=0)
    return (2 * found["sum"] / (found["size"] + true_counts)).mean()


def write_take(path: Path, joints: Joints, start: float, end: float) -> None:
    """Alone, between half a second without hands."""
    take = joints[round(start * FPS) : round(end * FPS)]
    rest = take[np.zeros(REST, int)]
    rest.hands[:] = np.nan
    write_pose(path, Joints.join([rest, take, rest]))


def looked_up(corpus: Path, work: Path) -> dict[str, float]:
    """Takes from the programmes that `without_subtitles` withheld."""
    results, clip = Corpus(work / "results" / f"{corpus.name}-withheld"), work / "take.pose"
    names = [path.stem for path in sorted(corpus.glob("broadcasts/*.vtt"))[2::4]]
    truth = judged(corpus, results, names)[1].sample(TAKES, random_state=0)
    joints, ranks = {name: results.recording(name).joints for name in names}, []
    for word, name, start, end in truth[["word", "broadcast", "start", "end"]].to_numpy():
        write_take(clip, joints[name], start, end)
        try:
            ranks.append(results.find(clip, 1)[1]["word"].tolist().index(word))
        except ValueError, InputError:
            ranks.append(np.inf)
    return {"find: first": np.mean(np.array(ranks) < 1), "among five": np.mean(np.array(ranks) < 5)}


def retimed(shared: Path, corpus: Path, work: Path) -> dict[str, float]:
    results = work / "results" / corpus.name
    figures = {"subtitles: F1": mine_and_score(shared, corpus, results)["f1"]}
    return figures | {"as given": overlap(corpus, corpus / "broadcasts"), "re-timed": exported_overlap(corpus, results)}


def from_transcripts(shared: Path, corpus: Path, work: Path) -> dict[str, float]:
    subtitles = sorted(corpus.glob("broadcasts/*.vtt"))
    folder = variant_of(corpus, "transcripts", subtitles)
    for path in subtitles:
        (folder / "broadcasts" / f"{path.stem}.txt").write_text("\n".join(read_cues(path)["text"]))
    results = mined(folder, work).results.root
    f1 = json.loads(run(shared / "tools" / "score.py", corpus, results))["f1"]
    return {"transcripts: F1": f1, "their times": exported_overlap(corpus, results)}


def exported_overlap(corpus: Path, results: Path) -> float:
    run("-m", "signmine", "export", results, "--format", "vtt")
    return overlap(corpus, results / "export" / "vtt")


def overlap(corpus: Path, folder: Path) -> float:
    """The mean overlap over union of its cues with the true ones."""
    shares = []
    for path in corpus.glob("aligned/*.vtt"):
        both = np.stack([read_cues(one)[["start", "end"]].to_numpy() for one in (path, folder / path.name)])
        shared = (both[..., 1].min(0) - both[..., 0].max(0)).clip(0)
        shares += (shared / (both[..., 1].max(0) - both[..., 0].min(0))).tolist()
    return float(np.mean(shares))


def all_glossed(corpus: Path, work: Path) -> dict[str, float]:
    results = mined(corpus, work)
    signs, truth = judged(corpus, results, results.broadcasts)
    right = signs["right"].cumsum()
    return {"recall": right[right >= PRECISION * np.arange(1, len(signs) + 1)].max() / len(truth)}


def main() -> None:
    args = corpus_parser(__doc__, [0]).parse_args()
    for seed in args.seeds:
        corpus = build(args.shared, args.work, "hands", seed)
        show([without_subtitles(corpus, args.work) | looked_up(corpus, args.work)])
        show([retimed(args.shared, corpus, args.work) | from_transcripts(args.shared, corpus, args.work)])
    show([{"corpus": "lessons"} | all_glossed(args.shared / "data" / "lessons", args.work)])


if __name__ == "__main__":
    main()
