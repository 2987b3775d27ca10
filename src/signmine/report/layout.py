"""Where everything lies in the report's folder."""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Self
from urllib.parse import quote, unquote

from signmine.filenames import file_name
from signmine.paths import TrackingFolder
from signmine.signals import FPS


@cache
def word_url(word: str) -> str:
    """From the report's folder."""
    return quote(f"words/{file_name(word)}.html")


@cache
def broadcast_url(broadcast: str) -> str:
    return quote(f"broadcasts/{file_name(broadcast)}.html")


@dataclass
class Layout:
    root: Path

    def word_page(self, word: str) -> Path:
        return self.root / unquote(word_url(word))

    def broadcast_page(self, broadcast: str) -> Path:
        return self.root / unquote(broadcast_url(broadcast))

    def clips(self, broadcast: str) -> Path:
        return self.root / "clips" / file_name(broadcast)


@dataclass
class ClipFolder:
    """Where a broadcast's clips are kept. The report has links to those that it shows."""

    path: Path

    @classmethod
    def all_of(cls, tracked: TrackingFolder) -> list[Self]:
        """There is one for each version of the code that has cut clips."""
        return [cls(path) for path in sorted(Path(tracked.path).glob("clips-*"))]

    @classmethod
    def fullest(cls, tracked: TrackingFolder, code: str = "") -> Self:
        """A video that has gone keeps the clips that it has, whatever code cut them."""
        return max([cls(Path(tracked.clips(code))), *cls.all_of(tracked)], key=lambda folder: len(folder.filmed))

    @property
    def still(self) -> Path:
        return self.path / "still.jpg"

    def stem(self, first: int, stop: int) -> Path:
        return self.path / f"{first}-{stop}"

    def holding(self, start: float, end: float) -> tuple[int, int] | None:
        """The shortest clip with a video that holds these seconds."""
        spans = [(first, stop) for first, stop in self.filmed if first <= round(start * FPS) < round(end * FPS) <= stop]
        return min(spans, key=lambda span: span[1] - span[0], default=None)

    @cached_property
    def filmed(self) -> list[tuple[int, int]]:
        """The first frame and the stop of each clip that has a video."""
        spans = (path.stem.split("-") for path in self.path.glob("[0-9]*.mp4") if path.with_suffix(".js").exists())
        return sorted((int(first), int(stop)) for first, stop in spans)
