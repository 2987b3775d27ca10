"""Where everything lies in the report's folder."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from signmine.filenames import file_name
from signmine.storing import digest


@dataclass
class Layout:
    root: Path

    def word_page(self, word: str) -> Path:
        return self.root / "words" / f"{file_name(word)}.html"

    def broadcast_page(self, broadcast: str) -> Path:
        return self.root / "broadcasts" / f"{file_name(broadcast)}.html"

    def clips(self, broadcast: str, made_from: Any) -> ClipFolder:
        """`made_from` stands for all that a clip depends on, so that what lies in the folder can be trusted."""
        return ClipFolder(self.root / "clips" / f"{file_name(broadcast)}-{digest(made_from)[:8]}")


@dataclass
class ClipFolder:
    path: Path

    @property
    def still(self) -> Path:
        return self.path / "still.jpg"

    def stem(self, first: int, stop: int) -> Path:
        return self.path / f"{first}-{stop}"
