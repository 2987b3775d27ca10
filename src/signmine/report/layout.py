"""Where everything lies in the report's folder."""

from dataclasses import dataclass
from pathlib import Path

from signmine.filenames import file_name


@dataclass
class Layout:
    root: Path

    def word_page(self, word: str) -> Path:
        return self.root / "words" / f"{file_name(word)}.html"

    def broadcast_page(self, broadcast: str) -> Path:
        return self.root / "broadcasts" / f"{file_name(broadcast)}.html"

    def clips(self, broadcast: str) -> Path:
        return self.root / "clips" / file_name(broadcast)


@dataclass
class ClipFolder:
    """Where a broadcast's clips are kept. The report has links to those that it shows."""

    path: Path

    @property
    def still(self) -> Path:
        return self.path / "still.jpg"

    def stem(self, first: int, stop: int) -> Path:
        return self.path / f"{first}-{stop}"

    def filmed(self) -> list[tuple[int, int]]:
        """The first frame and the stop of each clip that has a video."""
        spans = (path.stem.split("-") for path in self.path.glob("[0-9]*.mp4") if path.with_suffix(".js").exists())
        return sorted((int(first), int(stop)) for first, stop in spans)
