"""What is known of a broadcast's joints and mouth tables as a whole. It is kept in the notes of the joints."""

from dataclasses import dataclass
from typing import Any, Self

from signmine.paths import TrackingFolder
lazy from signmine.tables import read_notes

LEAST_SEEN = 0.002  # share of frames; false detections reach less


@dataclass
class Extraction:
    made_from: dict[str, Any]
    networks: dict[str, Any] | None
    size: list[int]  # of the picture
    frames: int
    quality: dict[str, Any]
    problems: list[str]
    fault: str | None
    signmine: str  # the version that made them

    @classmethod
    def read(cls, folder: TrackingFolder) -> Self:
        return cls(**read_notes(folder.joints))

    @property
    def settings(self) -> dict[str, Any]:
        """The recipe, and the number of `pieces`."""
        return self.made_from["arguments"]

    def why_unusable(self) -> str | None:
        part = self.settings["signer"]
        shares = self.quality[part]
        if not self.fault and sum(shares) < LEAST_SEEN * len(shares):
            where = "its region" if self.settings["region"] else "it"
            return f"no signer was found: {where} shows no {part}"
        return self.fault
