"""Read a user's open and closed labels, and fetch the mouth patches that they point at."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from signmine.errors import InputError
from signmine.signals import FPS
from signmine.text.files import read_text
from signmine.vision.tracker import Tracker

COLUMNS = ["video", "start", "label"]
LABELS = {"open": True, "closed": False}
TIME = re.compile(r"(\d+:){0,2}\d+([.,]\d+)?")
LONGEST_LABEL = 600  # seconds
RUN_UP = 3 * FPS  # frames tracked around the labels, in which to find the signer
LONGEST_GAP = 30 * FPS  # frames between labels that are tracked through, so that a resting signer is not lost


def read_labels(path: Path) -> pd.DataFrame:
    """A row for each labelled frame: `video, frame, open`. A row of the file is a moment, or a stretch up to `end`."""
    frames: dict[tuple[Path, int], bool] = {}
    for line, row in _rows(path):
        video, label = path.parent / row["video"], row["label"].lower()
        times = [row["start"], row.get("end") or row["start"]]
        if label not in LABELS:
            raise InputError(path, f"line {line}: the label must be open or closed, not {row['label']!r}")
        if wrong := [time for time in times if not TIME.fullmatch(time)]:
            raise InputError(path, f"line {line}: {wrong[0]!r} is not a time such as 83.4 or 1:23.4")
        if not video.is_file():
            raise InputError(path, f"line {line}: there is no video {video}")
        first, stop = (round(_seconds(time) * FPS) for time in times)
        if not 0 <= stop - first <= LONGEST_LABEL * FPS:
            raise InputError(path, f"line {line}: the end must be 0 to {LONGEST_LABEL} seconds after the start")
        for frame in range(first, max(stop, first + 1)):
            if frames.setdefault((video, frame), LABELS[label]) != LABELS[label]:
                raise InputError(path, f"line {line}: an earlier line gives {frame / FPS} s the other label")
    return pd.DataFrame(
        [(*key, is_open) for key, is_open in sorted(frames.items())], columns=["video", "frame", "open"]
    )


def labelled_patches(labels: pd.DataFrame, tracker: Tracker) -> Iterator[pd.DataFrame]:
    """The labels of one stretch after another, each with its `patch`. Those where no mouth was found are left out."""
    stretches = labels.groupby("video")["frame"].diff().fillna(np.inf).gt(LONGEST_GAP).cumsum()
    for _, own in labels.groupby(stretches):
        start = max(int(own["frame"].min()) - RUN_UP, 0)
        _, patches = tracker.track(own["video"].iloc[0], start, int(own["frame"].max()) + RUN_UP)
        yield own.assign(patch=[patches.get(frame - start) for frame in own["frame"]]).dropna()


def _rows(path: Path) -> Iterator[tuple[int, dict[str, str]]]:
    """The header is the first line that names the columns, and it shows which separator the file uses."""
    lines = read_text(path).splitlines()
    for number, line in enumerate(lines):
        for separator in ",;\t":
            header = [name.strip().lower() for name in next(csv.reader([line], delimiter=separator), [])]
            if set(COLUMNS) <= set(header):
                for offset, cells in enumerate(
                    csv.reader(lines[number + 1 :], delimiter=separator, skipinitialspace=True)
                ):
                    cells = [cell.strip() for cell in cells]
                    if any(cells[len(header) :]):
                        raise InputError(path, f"line {number + offset + 2} has more values than the header has names")
                    if any(cells):
                        yield number + offset + 2, dict.fromkeys(COLUMNS, "") | dict(zip(header, cells, strict=False))
                return
    raise InputError(path, f"needs a header with the columns {', '.join(COLUMNS)}, and optionally end")


def _seconds(time: str) -> float:
    return sum(float(part) * 60**power for power, part in enumerate(reversed(time.replace(",", ".").split(":"))))
