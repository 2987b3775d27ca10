"""Read a user's open and closed labels, and fetch the mouth patches that they point at."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from signmine.errors import InputError
from signmine.reading.sheets import parse_time, read_rows
from signmine.signals import FPS
from signmine.vision.mouth_reader import MouthReader
from signmine.vision.tracker import NetworkTracker

COLUMNS = ["video", "start", "label"]
LABELS = {"open": True, "closed": False}
LONGEST_LABEL = 600  # seconds
RUN_UP = 3 * FPS  # frames tracked around the labels, in which to find the signer
LONGEST_GAP = 30 * FPS  # frames between labels that are tracked through, so that a resting signer is not lost


def read_labels(path: Path) -> pd.DataFrame:
    """A row for each labelled frame: `video, frame, open`. A row of the file is a moment, or a stretch up to `end`."""
    frames: dict[tuple[Path, int], bool] = {}
    for line, row in read_rows(path, COLUMNS, ["end"]):
        video, label = path.parent / row["video"], row["label"].lower()
        first, stop = (round(parse_time(path, line, time) * FPS) for time in (row["start"], row["end"] or row["start"]))
        if label not in LABELS:
            raise InputError(path, f"line {line}: the label must be open or closed, not {row['label']!r}")
        if not video.is_file():
            raise InputError(path, f"line {line}: there is no video {video}")
        if not 0 <= stop - first <= LONGEST_LABEL * FPS:
            raise InputError(path, f"line {line}: the end must be 0 to {LONGEST_LABEL} seconds after the start")
        for frame in range(first, max(stop, first + 1)):
            if frames.setdefault((video, frame), LABELS[label]) != LABELS[label]:
                raise InputError(path, f"line {line}: an earlier line gives {frame / FPS} s the other label")
    return pd.DataFrame(
        [(*key, is_open) for key, is_open in sorted(frames.items())], columns=["video", "frame", "open"]
    )


def labelled_patches(
    labels: pd.DataFrame, tracker: NetworkTracker, mouths: Callable[[], MouthReader]
) -> Iterator[pd.DataFrame]:
    """The labels of one stretch after another, each with its `patch`. Those where no mouth was found are left out."""
    stretches = labels.groupby("video")["frame"].diff().fillna(np.inf).gt(LONGEST_GAP).cumsum()
    for _, own in labels.groupby(stretches):
        start = max(int(own["frame"].min()) - RUN_UP, 0)
        _, patches = tracker.track(
            own["video"].iloc[0], start, int(own["frame"].max()) + RUN_UP, locate=mouths().locate
        )
        yield own.assign(patch=[patches.get(frame - start) for frame in own["frame"]]).dropna()
