"""The windows of a broadcast, as vectors that can be compared by their dot product."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from signmine.tables import replacing


@dataclass
class Windows:
    frames: np.ndarray  # the middle frame of each window, ascending; frames that can't be compared have none
    vectors: np.ndarray  # (windows, dimensions)
    lag: np.ndarray  # for each cue, the seconds by which signing follows it; NaN if the method fits no lag

    def between(self, first: int, stop: int) -> slice:
        return slice(*np.searchsorted(self.frames, [first, stop]))

    def save(self, paths: list[str]) -> None:
        for path, array in zip(paths, (self.frames, self.vectors.astype(np.float16), self.lag), strict=True):
            with replacing(path) as scratch:
                np.save(scratch, array)

    @classmethod
    def open(cls, paths: list[str]) -> Self:
        """Mapped, not read: a word's job touches only the stretches around its mentions."""
        return cls(*(np.asarray(np.load(path, mmap_mode="r")) for path in paths))
