"""Score mining with no dictionary, a right one and a wrong one, through the command.

Some programmes of `hands` are mined, one of them without its subtitles. The dictionary has a take of each word from the
others. In the wrong one, every word has the next word's clip.
"""

import shutil
from pathlib import Path

import pandas as pd
from accuracy import corpus_parser, read_truth
from common import show
from corpora import build, run, settings_of, track
from spotting import judged, spot_f1, variant_of, write_take

from signmine.api import Corpus
from signmine.lexicon.evaluation import claim_signs

FEWEST_MENTIONS = 5  # the default of `min_mentions`


def write_dictionary(folder: Path, takes: pd.DataFrame, whole: Corpus, shift: int) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    joints, words = {name: whole.recording(name).joints for name in set(takes["broadcast"])}, takes["word"].tolist()
    for number, (name, start, end) in enumerate(takes[["broadcast", "start", "end"]].to_numpy()):
        write_take(folder / f"{words[number - shift]}.pose", joints[name], start, end)
    return folder


def scores(corpus: Path, results: Corpus, names: list[str], words: list[str]) -> dict[str, float]:
    """The last of the broadcasts is the one without subtitles."""
    lexicon, truth = results.lexicon(), read_truth(corpus)
    mentions, figures = lexicon.words.set_index("word")["mentions"].reindex(words, fill_value=0), {}
    groups = {"rare": mentions[mentions < FEWEST_MENTIONS], "common": mentions[mentions >= FEWEST_MENTIONS]}
    for group, counts in groups.items():
        found = lexicon.instances[lexicon.instances["word"].isin(counts.index)].query("confidence >= 0.2")
        signs = truth[truth["word"].isin(counts.index) & truth["broadcast"].isin(names[:-1])]
        right = claim_signs(found.reset_index(drop=True), signs.reset_index(drop=True)) >= 0
        figures[f"{group} words"] = len(counts)
        figures[f"{group}: F1"] = 2 * right.sum() / (len(found) + signs["subtitled"].sum())
        figures[f"{group}: sure and right"] = pd.Series(right)[found["confidence"].to_numpy() >= 0.8].mean()
    return figures | {"spots: F1": spot_f1(*judged(corpus, results, names[-1:]))}


def main() -> None:
    parser = corpus_parser(__doc__, [0])
    parser.add_argument("--programmes", type=int, default=4, help="that are mined")
    args = parser.parse_args()
    for seed in args.seeds:
        corpus = build(args.shared, args.work, "hands", seed)
        whole = Corpus(track(corpus, args.work))
        names, others = whole.broadcasts[: args.programmes], whole.broadcasts[args.programmes :]
        unused = [path for path in corpus.glob("broadcasts/*") if path.stem in others]
        part = variant_of(corpus, "part", [*unused, corpus / f"broadcasts/{names[-1]}.vtt"])
        truth = read_truth(corpus)
        truth = truth[truth["word"].isin((corpus / "vocabulary.txt").read_text().split())]
        takes = truth[truth["broadcast"].isin(others)].groupby("word").sample(random_state=0)
        results, rows = args.work / "results" / part.name, []
        for kind, shift in {"none": None, "right": 0, "wrong": 1}.items():
            folder = "null" if shift is None else write_dictionary(part / "dictionary", takes, whole, shift)
            (part / "config.yaml").write_text(f"dictionary: {folder}")
            run("-m", "signmine", "run", *settings_of(part), "--out", results, "--until", "instances")
            rows.append({"dictionary": kind} | scores(corpus, Corpus(results), names, takes["word"].tolist()))
        show(rows)


if __name__ == "__main__":
    main()
