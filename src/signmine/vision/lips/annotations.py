"""Read a user's lip contours: a row for each point, in order around the outer lips."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import cv2
import numpy as np

from signmine.errors import InputError
from signmine.reading.sheets import parse_number, parse_time, read_rows
from signmine.reading.text import read_bytes
from signmine.signals import FPS, LIP_STAGES
from signmine.vision.picture import Picture
from signmine.vision.video import open_video

FEWEST_POINTS = 6
LEAST_CONVEX = 0.75  # share of its hull that an outline fills; less, and its points are out of order

type Shot = tuple[Path, float | None]  # a file, and a time in it in frames


@dataclass
class Annotation:
    file: Path
    frame: int | None  # of a video; None for a still picture
    outline: np.ndarray  # (points, xy)
    stage: int | None


def read_annotations(path: Path) -> list[Annotation]:
    """Sorted by file and frame. Of several contours that fall on one frame, the nearest is kept."""
    points: dict[Shot, dict[float, list[float]]] = defaultdict(dict)
    stages: dict[Shot, int] = {}
    lines: dict[Shot, int] = {}
    for line, row in read_rows(path, ["image", "point", "x", "y"], ["time", "stage"]):
        key = path.parent / row["image"], parse_time(path, line, row["time"]) * FPS if row["time"] else None
        number, *point = (parse_number(path, line, row[name]) for name in ("point", "x", "y"))
        if not key[0].is_file():
            raise InputError(path, f"line {line}: there is no file {key[0]}")
        if points[key].setdefault(number, point) != point:
            raise InputError(path, f"line {line}: an earlier line has point {row['point']} of that contour too")
        if stage := row["stage"].lower():
            if stage not in LIP_STAGES:
                raise InputError(
                    path, f"line {line}: the stage must be {', '.join(LIP_STAGES)} or empty, not {stage!r}"
                )
            stages[key] = LIP_STAGES.index(stage)
        lines.setdefault(key, line)
    annotations = {}
    for key in sorted(points, key=lambda key: -abs((key[1] or 0) - round(key[1] or 0))):
        outline = np.array([point for _, point in sorted(points[key].items())], np.float32)
        if len(outline) < FEWEST_POINTS or cv2.contourArea(outline) <= LEAST_CONVEX * cv2.contourArea(
            cv2.convexHull(outline)
        ):
            cause = f"needs at least {FEWEST_POINTS} points, numbered in order around the outer lips"
            raise InputError(path, f"line {lines[key]}: the contour of {key[0].name} {cause}")
        frame = None if key[1] is None else round(key[1])
        annotations[key[0], frame] = Annotation(key[0], frame, outline, stages.get(key))
    return sorted(annotations.values(), key=lambda own: (own.file, own.frame or 0))


def pictures_at(annotations: list[Annotation]) -> Iterator[tuple[np.ndarray, Annotation]]:
    """Each one's RGB picture."""
    for (path, still), group in groupby(annotations, lambda own: (own.file, own.frame is None)):
        if still:
            picture = cv2.imdecode(np.frombuffer(read_bytes(path) or b" ", np.uint8), cv2.IMREAD_COLOR)
            if picture is None:
                raise InputError(path, "is not a picture. The contours in a video need a time.")
            yield from ((cv2.cvtColor(picture, cv2.COLOR_BGR2RGB), own) for own in group)
            continue
        with open_video(path) as video:
            for own in group:
                if (shown := next(video.frames(own.frame or 0), None)) is None:
                    raise InputError(path, f"ends before its contour at {(own.frame or 0) / FPS} s")
                yield Picture(shown).whole, own
