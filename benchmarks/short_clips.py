"""The CPU time of a corpus of five-second clips against that of the same footage in a few long files.

The footage is the drawn demo's, as video or as poses. Each clip has one cue.
"""

import argparse
import shutil
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

from archive import stages
from common import show, signmine

from signmine.demo.programme import Programme, compose, record, write_subtitles
from signmine.paths import Results
from signmine.signals import FPS

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from makers import joints_of, write_pose

CLIP_SECONDS, LONG_FILES = 5, 4


def cut(whole: Programme, first: int, clips: int) -> Programme:
    """So many clips' worth, with a cue for each that names the signs in it."""
    start, cues = first * CLIP_SECONDS, []
    for clip in range(clips):
        begin = start + clip * CLIP_SECONDS
        words = [word for word, time, _ in whole.planted if begin <= time < begin + CLIP_SECONDS]
        cues.append((begin - start, begin - start + CLIP_SECONDS, " ".join(["the", *words])))
    frames = slice(start * FPS, (start + clips * CLIP_SECONDS) * FPS)
    return replace(whole, poses=whole.poses[frames], mouth=whole.mouth[frames], cues=cues)


def write(video: bool, programme: Programme, stem: Path) -> None:
    if video:
        record(programme, stem)
    else:
        write_pose(stem.with_suffix(".pose"), joints_of(programme))
        write_subtitles(programme, stem.with_suffix(".vtt"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="for the footage, which is kept between calls")
    parser.add_argument("--clips", type=int, default=2000)
    parser.add_argument("--video", action="store_true", help="which takes two core-hours for 2,000 clips")
    args, rows = parser.parse_args(), []
    whole = compose(3 * args.clips, 0.0, seed=0)
    for title, clips_a_file in {"long": args.clips // LONG_FILES, "short": 1}.items():
        folder = args.work / f"{title}-{args.clips}-{'video' if args.video else 'poses'}"
        if not folder.exists():
            folder.mkdir(parents=True)
            firsts = range(0, args.clips, clips_a_file)
            with ProcessPoolExecutor() as pool:
                parts = (cut(whole, first, clips_a_file) for first in firsts)
                list(pool.map(partial(write, args.video), parts, [folder / f"{first:05}" for first in firsts]))
        results = Results(f"{folder}-results")
        shutil.rmtree(results.root, ignore_errors=True)
        first_run = signmine("run", folder, "--out", results.root)
        show(stages(results))
        idle = signmine("run", folder, "--out", results.root)
        rows.append({"files": title, "CPU s": first_run.cpu, "s": first_run.wall, "s with nothing to do": idle.wall})
    show([row | {"CPU ratio": row["CPU s"] / rows[0]["CPU s"]} for row in rows])


if __name__ == "__main__":
    main()
