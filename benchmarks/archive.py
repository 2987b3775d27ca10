"""Time and memory by stage for a growing archive of generated tables, and a dry run over thousands of videos."""

import argparse
import re
import shutil
import time
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
import pandas as pd
from common import show, signmine
from generated import Generator

from signmine.lexicon.evaluation import compare
from signmine.paths import Results
from signmine.pipeline.inventory import SETTLED

COST = re.compile(r"took ([\d.]+) s of CPU and (\d+) MB")


def stages(results: Results) -> list[dict[str, object]]:
    """From the jobs' logs, which are then cleared."""
    logs = sorted(Path(results.logs).rglob("*.log"), key=lambda path: path.stat().st_mtime)
    rows = [(path.relative_to(results.logs).parts[0], *COST.search(path.read_text()).groups()) for path in logs]
    shutil.rmtree(results.logs)
    jobs = pd.DataFrame(rows, columns=["stage", "cpu", "mb"]).astype({"cpu": float, "mb": int})
    table = jobs.groupby("stage", sort=False)
    return table.agg(jobs=("cpu", "size"), cpu=("cpu", "sum"), mb=("mb", "max")).reset_index().to_dict("records")


def grow(work: Path, hours: int, generator: Generator) -> None:
    folder, results = work / f"archive{hours}", Results(work / f"archive{hours}-results")
    for path in (folder, results.root):
        shutil.rmtree(path, ignore_errors=True)
    signs = [sign for number in range(hours) for sign in generator.write(number, folder, results)]
    command = ("run", folder, "--out", results.root, "--cores", 2)

    def timed(title: str, *flags: str) -> None:
        cost = signmine(*command, *flags)
        print(f"\n{hours} hours, {title}: {cost.wall:.1f} s, and {cost.cpu:.0f} s of CPU", flush=True)
        if Path(results.logs).exists():
            show(stages(results))

    timed("to instances", "--until", "instances")
    words = pd.read_csv(results.words_csv)
    truth = pd.DataFrame(signs, columns=["word", "broadcast", "start", "end"]).assign(subtitled=True)
    scores = compare(pd.read_parquet(results.instances), truth[truth["word"].isin(words["word"])]).means
    print(f"{len(words)} words of {words['mentions'].min()} to {words['mentions'].max()} mentions")
    print(f"Precision {scores['precision']:.2f}, as a check that the work was done")
    timed("the report")
    timed("nothing to do")
    generator.write(hours, folder, results)
    timed("one hour more, to instances", "--until", "instances")


def dry_run(work: Path, videos: int, seconds: int) -> None:
    """Each video is 720p and claims its full length, but has only ten frames."""
    folder, out = work / f"many{videos}", work / f"many{videos}-results"
    for path in (folder, out):
        shutil.rmtree(path, ignore_errors=True)
    folder.mkdir(parents=True)
    with av.open(str(work / "sparse.mp4"), "w") as container:
        stream = container.add_stream("libx264", rate=Fraction(10, seconds), width=1280, height=720)
        picture = np.kron(
            np.random.default_rng(0).integers(0, 255, (36, 64, 3), np.uint8), np.ones((20, 20, 1), np.uint8)
        )
        for _ in range(10):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, format="rgb24")))
        container.mux(stream.encode())
    for number in range(videos):
        padding = b"\0\0\0\x0cfree" + number.to_bytes(4)  # so that each has content of its own
        (folder / f"{number}.mp4").write_bytes((work / "sparse.mp4").read_bytes() + padding)
        (folder / f"{number}.vtt").write_text(f"WEBVTT\n\n00:00.000 --> 00:01.000\nNumber {number}\n")
    time.sleep(SETTLED / 1e9)
    costs = {title: signmine("run", folder, "--out", out, "--dry-run") for title in ("first", "again")}
    print(f"\nA dry run over {videos} videos of {seconds} s")
    show([{"run": title, "seconds": cost.wall, "MB": cost.memory} for title, cost in costs.items()])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="a folder with 3 GB to spare")
    parser.add_argument("--hours", type=int, nargs="*", default=[3, 30])
    parser.add_argument("--no-dry-run", action="store_true")
    args = parser.parse_args()
    generator = Generator()
    for hours in args.hours:
        grow(args.work, hours, generator)
    if not args.no_dry_run:
        dry_run(args.work, 2000, 45 * 60)
        dry_run(args.work, 5000, 10)


if __name__ == "__main__":
    main()
