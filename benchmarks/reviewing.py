"""Let the truth review each word's three surest instances, run again, and score the other instances before and after.

The reviewed instances and the signs that they show are left out of both scores.
"""

import shutil

import pandas as pd
from accuracy import corpus_parser, mine_and_score
from common import show
from corpora import build

from signmine.lexicon.decisions import ACCEPT, REJECT, Decision, add_decisions
from signmine.lexicon.evaluation import claim_signs, compare

REVIEWED = 3


def review(instances: pd.DataFrame, truth: pd.DataFrame) -> tuple[pd.DataFrame, list[Decision], pd.DataFrame]:
    """The instances that are left, the decisions, and the truth that is left."""
    top = instances.groupby("word").head(REVIEWED)
    signs = claim_signs(top, truth)
    decisions = [
        Decision(str(row.Index), row.word, ACCEPT if sign >= 0 else REJECT, at=(row.broadcast, row.start, row.end))
        for row, sign in zip(top.itertuples(), signs, strict=True)
    ]
    return instances.drop(top.index), decisions, truth.drop(truth.index[signs[signs >= 0]])


def score(instances: pd.DataFrame, truth: pd.DataFrame, words: list[str]) -> dict[str, float]:
    return compare(instances, truth.assign(word=truth["word"].where(truth["word"].isin(words), ""))).means


def main() -> None:
    args = corpus_parser(__doc__, [9, 10, 11]).parse_args()
    rows: list[dict[str, object]] = []
    for seed in args.seeds:
        corpus = build(args.shared, args.work, "hands", seed)
        first, second = (args.work / "results" / f"{corpus.name}{suffix}" for suffix in ("", "-reviewed"))
        mine_and_score(args.shared, corpus, first)
        shutil.rmtree(second, ignore_errors=True)
        shutil.copytree(first, second)
        others, decisions, truth = review(
            pd.read_parquet(first / "instances.parquet"), pd.read_csv(corpus / "truth.csv")
        )
        add_decisions(second / "reviews.jsonl", decisions)
        mine_and_score(args.shared, corpus, second)
        words = (corpus / "words.txt").read_text().split()
        before = score(others, truth, words)
        after = score(pd.read_parquet(second / "instances.parquet").query("review == ''"), truth, words)
        rejected = sum(own.action == REJECT for own in decisions if own.word in words) / (REVIEWED * len(words))
        figures = {f"{key} {when}": own[key] for key in before for when, own in (("before", before), ("after", after))}
        rows.append({"seed": seed, "rejected": rejected} | figures)
    show(rows)


if __name__ == "__main__":
    main()
