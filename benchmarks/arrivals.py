"""Mine ten programmes of `hands` and add the last two, against mining all twelve together."""

import shutil

import pandas as pd
from accuracy import corpus_parser, mine_and_score
from common import show
from corpora import build

LATE = 2


def main() -> None:
    args = corpus_parser(__doc__, [9, 10, 11]).parse_args()
    rows: list[dict[str, object]] = []
    for seed in args.seeds:
        whole = build(args.shared, args.work, "hands", seed)
        corpus, results = args.work / f"{whole.name}-growing", args.work / "results" / f"{whole.name}-growing"
        for path in (corpus, results):
            shutil.rmtree(path, ignore_errors=True)
        late = [path.stem for path in sorted(whole.glob("broadcasts/*.pose"))[-LATE:]]
        shutil.copytree(whole, corpus, ignore=shutil.ignore_patterns(*(f"{name}.*" for name in late)))
        mine_and_score(args.shared, corpus, results)
        shutil.copytree(whole, corpus, dirs_exist_ok=True)
        added = mine_and_score(args.shared, corpus, results)
        newcomers = int((pd.read_csv(results / "broadcasts.csv")["role"] == "newcomer").sum())
        refit = mine_and_score(args.shared, corpus, results, "--refit")
        figures = {
            f"{key} {when}": own[key]
            for key in ("f1", "sure_precision")
            for when, own in (("added", added), ("refit", refit))
        }
        rows.append({"seed": seed, "newcomers": newcomers} | figures)
    show(rows)


if __name__ == "__main__":
    main()
