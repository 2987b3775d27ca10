"""Instances → the files that other tools read. A format is a function of an outbox, the sources, and a setting."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

import pandas as pd

from signmine import tables
from signmine.lexicon.links import Variant
from signmine.signals import FPS, Joints
from signmine.vision.masks import Masks

READ_AHEAD = 120 * FPS  # frames; reading one instance's joints costs about as much


@dataclass
class Setting:
    """What is known of the lexicon as a whole."""

    labels: list[str]  # the ID glosses and the words that stand for instances, in the order of the words
    broadcasts: list[str]
    signers: dict[str, str] = field(default_factory=dict)  # of the broadcasts whose signer is known
    links: list[tuple[Variant, Variant]] = field(default_factory=list)
    language: str = "en"
    dataset: str = ""  # its acronym in Signbank


@dataclass
class Source:
    """A broadcast, with those of its instances that are to be exported."""

    name: str
    instances: pd.DataFrame  # as `apply_reviews` gives them, in order of time
    video: Path | None
    pose: Path | None
    size: tuple[int, int]
    cues_path: str
    joints_path: str
    masks: Masks | None = None  # if its clips are to be on a plain background
    lead: float = 0.0  # seconds into the video's file at which its first frame comes
    recording: str = ""  # a digest
    windows_path: str = ""
    all_cues: Callable[[], pd.DataFrame] | None = None  # with those in which nothing is said, if its file is there

    def cues(self) -> pd.DataFrame:
        return tables.read_frame(self.cues_path, tables.CUES)

    def made(self) -> datetime:
        """A date that is the same for each export."""
        return datetime.fromtimestamp(int(Path(self.cues_path).stat().st_mtime), UTC)

    def labels(self) -> list[str]:
        return labels_of(self.instances).tolist()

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


def labels_of(instances: pd.DataFrame) -> pd.Series:
    """Each one's ID gloss, or else its word."""
    return instances["gloss"].where(instances["gloss"] != "", instances["word"])


def milliseconds(start: float, end: float) -> str:
    """An instance's times, as part of a name."""
    return f"{round(1000 * start)}-{round(1000 * end)}"
