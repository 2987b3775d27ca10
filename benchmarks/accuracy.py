"""Mine the test corpora with each preset, and print a table of score.py's figures as means over the seeds."""

import argparse
import json
import subprocess
import sys
from pathlib import Path
from statistics import mean

CORPORA = ["hands", "tv", "studio", "lips"]
PRESETS = ["default", "paper", "paper-no-gate", "paper-no-search"]


def build(shared: Path, work: Path, kind: str, seed: int) -> Path:
    """`lips` is ready as it is. The others are built once, and kept."""
    if kind == "lips":
        return shared / "data" / "lips"
    corpus = work / f"{kind}{seed}"
    if not (corpus / "vocabulary.txt").exists():
        run(shared / "tools" / "make_corpus.py", kind, corpus, "--seed", seed)
    return corpus


def mine_and_score(shared: Path, corpus: Path, results: Path, *flags: object) -> dict[str, float]:
    if (corpus / "config.yaml").exists():
        flags += ("--configfile", corpus / "config.yaml")
    words = corpus / "vocabulary.txt"
    run(
        "-m",
        "signmine",
        "run",
        corpus / "broadcasts",
        "--words",
        words,
        "--out",
        results,
        *flags,
        "--until",
        "instances",
    )
    return json.loads(run(shared / "tools" / "score.py", corpus, results))


def run(*arguments: object) -> str:
    done = subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return done.stdout


def corpus_parser(description: str | None, seeds: list[int]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("shared", type=Path, help="the folder that holds data/ and tools/")
    parser.add_argument("work", type=Path, help="for the corpora and their results, which are kept between calls")
    parser.add_argument("--seeds", type=int, nargs="+", default=seeds)
    return parser


def main() -> None:
    parser = corpus_parser(__doc__, [6, 7, 8])
    parser.add_argument("--corpora", nargs="+", choices=CORPORA, default=CORPORA)
    parser.add_argument("--presets", nargs="+", choices=PRESETS, default=PRESETS)
    parser.add_argument("--cores", default="all")
    args = parser.parse_args()
    header = False
    for kind in args.corpora:
        corpora = dict.fromkeys(build(args.shared, args.work, kind, seed) for seed in args.seeds)
        for preset in args.presets:
            flags = ("--preset", preset, "--cores", args.cores)
            scores = [mine_and_score(args.shared, own, args.work / "results" / own.name, *flags) for own in corpora]
            keys = [key for key in scores[0] if key != "words"]
            if not header:
                print("| corpus | preset |", " | ".join(keys), "| f1 of each |\n" + "|---" * (len(keys) + 3) + "|")
                header = True
            means = " | ".join(f"{mean(score[key] for score in scores):.3f}" for key in keys)
            print(f"| {kind} | {preset} | {means} |", ", ".join(f"{s['f1']:.2f}" for s in scores), "|", flush=True)


if __name__ == "__main__":
    main()
