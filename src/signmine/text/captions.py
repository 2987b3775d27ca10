"""What a subtitle file holds, before it is cleaned and put on the video's clock."""

from dataclasses import dataclass, field


@dataclass
class Caption:
    start: float  # seconds
    end: float
    text: str  # without markup; lines are kept
    marks: list[tuple[int, float]] = field(default_factory=list)  # a place in the text, and when it is said

    def shifted(self, seconds: float) -> Caption:
        marks = [(place, time + seconds) for place, time in self.marks]
        return Caption(self.start + seconds, self.end + seconds, self.text, marks)


@dataclass
class Captions:
    captions: list[Caption]
    programme_start: float | None = None  # as the header says
    hour: float = 3600.0  # seconds in an hour of its timecode
    unreadable: int = 0  # captions that the parser passed over


def timecode_seconds(timecode: str) -> float | None:
    """Of hours:minutes:seconds:frames, at 25 frames a second."""
    parts = timecode.replace(";", ":").split(":")
    if len(parts) != 4 or not all(part.isdecimal() for part in parts):
        return None
    hours, minutes, seconds, frames = map(int, parts)
    return 3600 * hours + 60 * minutes + seconds + frames / 25
