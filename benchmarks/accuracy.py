"""Score mining on the test corpora from their stored tracking, and print score.py's figures as means over the seeds.

The first call builds and tracks each corpus. Later ones take minutes, so try a change with --set, or edit the code.
"""

import argparse
import copy
import json
from concurrent.futures import ProcessPoolExecutor
from dataclasses import fields
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from common import show
from corpora import CORPORA, build, cut_into_clips, run, settings_of, track

from signmine.api import Corpus, Lexicon, Miner
from signmine.lexicon.evaluation import claim_signs
from signmine.mining.default.parameters import Parameters
from signmine.mining.presets import PRESETS

type Figures = dict[str, float]


def mine_and_score(shared: Path, corpus: Path, results: Path, *flags: object) -> Figures:
    """Through the command, as a user would."""
    run("-m", "signmine", "run", *settings_of(corpus), "--out", results, *flags, "--until", "instances")
    return json.loads(run(shared / "tools" / "score.py", corpus, results))


def learn(corpus: Corpus, parameters: Parameters, broadcasts: list[str]) -> Miner:
    """A miner of these broadcasts alone."""
    part = copy.copy(corpus)
    part.broadcasts = broadcasts
    return part.learn(parameters=parameters)


def score(shared: Path, corpus: Path, lexicon: Lexicon, broadcasts: list[str] | None = None) -> Figures:
    """In some broadcasts, the words that are scored are those with at least five subtitled signs there."""
    truth, instances = read_truth(corpus), lexicon.instances
    words = (corpus / "words.txt").read_text().split()
    if broadcasts:
        truth, instances = (table[table["broadcast"].isin(broadcasts)] for table in (truth, instances))
        counts = truth.groupby("word")["subtitled"].sum()
        words = [word for word in words if counts.get(word, 0) >= 5]
    with TemporaryDirectory() as name:
        folder = Path(name)
        for stem, table in {"truth": truth, "instances": instances, "words": lexicon.words}.items():
            table.to_csv(folder / f"{stem}.csv", index=False)
        (folder / "words.txt").write_text("\n".join(words))
        if (corpus / "decoys.txt").exists():
            (folder / "decoys.txt").symlink_to((corpus / "decoys.txt").resolve())
        figures = json.loads(run(shared / "tools" / "score.py", folder, folder))
    right = pd.Series(claim_signs(instances, truth) >= 0, instances.index)[instances["word"].isin(words)]
    further = right[instances["variant"] > 1].groupby([instances["word"], instances["variant"]]).mean()
    return figures | {"further_variants": len(further), "mostly_wrong": int((further < 0.5).sum())}


def read_truth(corpus: Path) -> pd.DataFrame:
    return pd.read_csv(corpus / "truth.csv", keep_default_na=False)


def mine(shared: Path, preset: str, parameters: Parameters, kind: str, folder: Path, results: Path) -> list[dict]:
    """A row for the corpus. Each programme of `lessons` gets one too, and one for being mined without the other."""
    corpus, vocabulary = Corpus(results), (folder / "vocabulary.txt").read_text().split()
    if kind == "clips":
        whole, folder = folder, results.with_name(f"{results.name}-clips")
        corpus = cut_into_clips(corpus, whole, folder)
    miner = learn(corpus, parameters, corpus.broadcasts) if preset == "default" else corpus.learn(preset)
    lexicon = miner.mine(vocabulary)
    scores = {kind: score(shared, folder, lexicon)}
    for name in corpus.broadcasts if (kind, preset) == ("lessons", "default") else []:
        scores[f"{kind}: {name}"] = score(shared, folder, lexicon, [name])
        alone = learn(corpus, parameters, [name]).mine(vocabulary)
        scores[f"{kind}: {name}, alone"] = score(shared, folder, alone, [name])
    return [{"corpus": name} | figures for name, figures in scores.items()]


def corpus_parser(description: str | None, seeds: list[int]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("shared", type=Path, help="the folder that holds data/ and tools/")
    parser.add_argument("work", type=Path, help="for the corpora and their results, which are kept between calls")
    parser.add_argument("--seeds", type=int, nargs="+", default=seeds)
    return parser


def parameter(text: str) -> tuple[str, float]:
    name, _, value = text.partition("=")
    if name not in (names := [field.name for field in fields(Parameters)]):
        raise argparse.ArgumentTypeError(f"{name!r} is none of {', '.join(names)}")
    return name, float(value)


def main() -> None:
    parser = corpus_parser(__doc__, [0])
    parser.add_argument("--corpora", nargs="+", choices=CORPORA, default=CORPORA)
    parser.add_argument("--preset", choices=PRESETS, default="default")
    parser.add_argument("--set", metavar="NAME=VALUE", type=parameter, nargs="+", default=[], help="of parameters.py")
    args = parser.parse_args()
    wanted = {(kind, build(args.shared, args.work, kind, seed)): None for kind in args.corpora for seed in args.seeds}
    kinds, folders = zip(*wanted, strict=True)
    results = [track(folder, args.work) for folder in folders]
    with ProcessPoolExecutor() as pool:
        work = partial(mine, args.shared, args.preset, Parameters(**dict(args.set)))
        rows = [row for part in pool.map(work, kinds, folders, results) for row in part]
    by_corpus = pd.DataFrame(rows).drop(columns="top1").groupby("corpus", sort=False)
    each = by_corpus["f1"].agg(lambda values: ", ".join(f"{value:.3f}" for value in values))
    show(by_corpus.mean().assign(each_f1=each).reset_index().to_dict("records"))


if __name__ == "__main__":
    main()
