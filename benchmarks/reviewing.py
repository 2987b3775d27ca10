"""Let the truth give five verdicts for each word, in the queue's order, and score the other instances before and after.

The word is searched again after each verdict, as a reviewer may ask for. The reviewed instances and the signs that
they show are left out of both scores.
"""

import shutil
from pathlib import Path

import pandas as pd
from accuracy import corpus_parser, mine_and_score, read_truth
from common import show
from corpora import CORPORA, build

from signmine.lexicon.decisions import ACCEPT, REJECT
from signmine.lexicon.evaluation import claim_signs, compare
from signmine.lexicon.places import meet
from signmine.lexicon.queue import worth_of_verdicts
from signmine.paths import Results
from signmine.workbench.desk import Desk
from signmine.workbench.requests import decisions_for
from signmine.workbench.searching import search_again

VERDICTS = 5
PLACE = ["broadcast", "start", "end"]


def review(results: Results, truth: pd.DataFrame, words: list[str]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Returns the instances that were asked about, with whether each was `right`, and the truth that is left."""
    desk, asked = Desk(results), []
    for word in words:
        for _ in range(VERDICTS):
            if word not in desk.questions:
                break
            instances = desk.instances(word)
            question = instances.loc[[worth_of_verdicts(instances).idxmax()]]
            (sign,) = claim_signs(question, truth)
            truth = truth.drop(truth.index[sign]) if sign >= 0 else truth
            place, variant = question[PLACE].to_numpy().tolist()[0], int(question["variant"].iloc[0])
            fields = {"id": str(len(asked)), "action": ACCEPT if sign >= 0 else REJECT, "at": place, "origin": place}
            desk.add(decisions_for(desk, word, fields | {"variant": variant}, "truth"))
            desk.replace_mined(word, search_again(results, desk.snapshot, word, desk.decisions(word)))
            asked.append(question.assign(right=sign >= 0))
    return pd.concat(asked), truth


def unreviewed(instances: pd.DataFrame, asked: pd.DataFrame) -> pd.DataFrame:
    places = {word: list(map(tuple, rows[PLACE].to_numpy())) for word, rows in asked.groupby("word")}
    rows = instances[["word", *PLACE]].to_numpy()
    return instances[[not any(meet(tuple(place), other) for other in places.get(word, [])) for word, *place in rows]]


def score(instances: pd.DataFrame, truth: pd.DataFrame, words: list[str]) -> dict[str, float]:
    return compare(instances, truth.assign(word=truth["word"].where(truth["word"].isin(words), ""))).means


def measure(shared: Path, corpus: Path, first: Path) -> dict[str, object]:
    second, words = first.with_name(f"{first.name}-reviewed"), (corpus / "words.txt").read_text().split()
    mine_and_score(shared, corpus, first)
    shutil.rmtree(second, ignore_errors=True)
    shutil.copytree(first, second)
    asked, truth = review(Results(second), read_truth(corpus), words)
    mine_and_score(shared, corpus, second)
    figures: dict[str, object] = {"corpus": corpus.name, "rejected": 1 - asked["right"].mean()}
    for when, folder in {"before": first, "after": second}.items():
        means = score(unreviewed(pd.read_parquet(folder / "instances.parquet"), asked), truth, words)
        figures |= {f"{key} {when}": value for key, value in means.items()}
    return figures


def main() -> None:
    parser = corpus_parser(__doc__, [9])
    parser.add_argument("--corpora", nargs="+", choices=CORPORA, default=["lessons", "hands"])
    args = parser.parse_args()
    corpora = dict.fromkeys(build(args.shared, args.work, kind, seed) for kind in args.corpora for seed in args.seeds)
    show([measure(args.shared, corpus, args.work / "results" / corpus.name) for corpus in corpora])


if __name__ == "__main__":
    main()
