"""Instances → the files that other tools read. A format is a function of an outbox, the sources, and all names."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from signmine import tables
from signmine.signals import FPS, Joints
from signmine.vision.masks import Masks

READ_AHEAD = 120 * FPS  # frames; reading one instance's joints costs about as much


@dataclass
class Source:
    """A broadcast, with those of its instances that are to be exported."""

    name: str
    instances: pd.DataFrame  # rows of `tables.INSTANCES` in order of time
    video: Path | None
    pose: Path | None
    size: tuple[int, int]
    cues_path: str
    joints_path: str
    masks: Masks | None = None  # if its clips are to be on a plain background
    lead: float = 0.0  # seconds into the video's file at which its first frame comes
    windows_path: str = ""
    all_cues: Callable[[], pd.DataFrame] | None = None  # with those in which nothing is said, if its file is there

    def cues(self) -> pd.DataFrame:
        return tables.read_frame(self.cues_path, tables.CUES)

    def frames(self) -> list[tuple[int, int]]:
        """Each instance's first, and the one after its last."""
        spans = (self.instances[["start", "end"]].to_numpy() * FPS).round().astype(int).tolist()
        return [(first, max(stop, first + 1)) for first, stop in spans]

    def joints(self) -> Iterator[Joints]:
        """Each instance's."""
        begin, end, stretch = 0, 0, Joints.unseen(0)
        for first, stop in self.frames():
            if first < begin or stop > end:
                begin, end = first, stop + READ_AHEAD
                stretch = tables.read_joints(self.joints_path, begin, end)
            yield stretch[first - begin : stop - begin]


def milliseconds(start: float, end: float) -> str:
    """An instance's times, as part of a name."""
    return f"{round(1000 * start)}-{round(1000 * end)}"
