"""Mine `studio` as it is, and as a broadcaster might deliver it: interlaced anamorphic MPEG-TS, with STL or TTML."""

import argparse
import shutil
import sys
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise
from pathlib import Path
from xml.sax.saxutils import escape

import av
import numpy as np
from accuracy import mine_and_score
from common import show
from corpora import build

from signmine.text.subtitles import read_cues

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from delivered import encode, write_stl

START = 10 * 3600  # seconds


def woven(path: Path) -> Iterator[np.ndarray]:
    """720×576, with the lower field from the next picture, so that motion combs."""
    with av.open(str(path)) as video:
        pictures = (frame.to_ndarray(format="rgb24", width=720, height=576) for frame in video.decode(video=0))
        for picture, following in pairwise(pictures):
            picture = picture.copy()
            picture[1::2] = following[1::2]
            yield picture


def deliver(corpus: Path, copy: Path) -> None:
    shutil.copytree(corpus, copy, ignore=shutil.ignore_patterns("*.mp4", "*.vtt"), dirs_exist_ok=True)
    for number, video in enumerate(sorted(corpus.glob("broadcasts/*.mp4"))):
        stem = copy / "broadcasts" / video.stem
        more = {"first": START, "interlaced": True, "aspect": Fraction(64, 45), "options": {"b": "5M"}}
        encode(stem.with_suffix(".ts"), woven(video), 25, "mpeg2video", **more)
        cues = read_cues(video.with_suffix(".vtt"))[["start", "end", "text"]].to_numpy().tolist()
        if number % 2:
            lines = (f'<p begin="{START + a:.3f}s" end="{START + b:.3f}s">{escape(text)}</p>' for a, b, text in cues)
            ttml = f'<tt xmlns="http://www.w3.org/ns/ttml"><body><div>{"".join(lines)}</div></body></tt>'
            stem.with_suffix(".ttml").write_text(ttml)
        else:
            write_stl(stem.with_suffix(".stl"), [(START + a, START + b, text.encode()) for a, b, text in cues])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder that holds data/ and tools/")
    parser.add_argument("work", type=Path, help="as for accuracy.py")
    parser.add_argument("--seed", type=int, default=8)
    args = parser.parse_args()
    corpus = build(args.shared, args.work, "studio", args.seed)
    deliver(corpus, copy := args.work / f"{corpus.name}-delivered")
    scores = {own.name: mine_and_score(args.shared, own, args.work / "results" / own.name) for own in (corpus, copy)}
    show([{"corpus": name, **score} for name, score in scores.items()])


if __name__ == "__main__":
    main()
