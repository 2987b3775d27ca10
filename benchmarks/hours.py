"""Mine the first hour of `weather` with a corpus model from that hour alone, and with one from all four."""

import pandas as pd
from accuracy import corpus_parser, learn, score
from common import show
from corpora import build, track

from signmine.api import Corpus, Miner
from signmine.mining.default.parameters import Parameters

PROGRAMMES_AN_HOUR = 6


def main() -> None:
    args, rows = corpus_parser(__doc__, [9, 10, 11]).parse_args(), []
    for seed in args.seeds:
        folder = build(args.shared, args.work, "weather", seed)
        corpus, vocabulary = Corpus(track(folder, args.work)), (folder / "vocabulary.txt").read_text().split()
        hour = corpus.broadcasts[:PROGRAMMES_AN_HOUR]
        for title, broadcasts in {"one hour": hour, "four hours": corpus.broadcasts}.items():
            miner = learn(corpus, Parameters(), broadcasts)
            lexicon = Miner(corpus, miner.model, {name: miner.windows[name] for name in hour}).mine(vocabulary)
            rows.append({"learnt from": title} | score(args.shared, folder, lexicon, hour))
    show(pd.DataFrame(rows).groupby("learnt from", sort=False).mean().reset_index().to_dict("records"))


if __name__ == "__main__":
    main()
