"""A bag is the windows of one stretch of a broadcast. It is positive if the stretch may hold the word's sign."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self
from zlib import crc32

import numpy as np
import pandas as pd

from signmine.mining.windows import Windows

WindowSource = Callable[[str], Windows]  # by the broadcast's name
FRAME_BITS = 28


@dataclass
class Bags:
    """The windows of several bags, one bag after another. Bags that hold no windows are left out."""

    table: pd.DataFrame  # rows of `tables.BAGS`
    index: np.ndarray  # for each window, the row of its bag
    starts: np.ndarray  # for each bag, its first window
    frames: np.ndarray
    positions: np.ndarray  # frames on one axis for the whole corpus, to tell which windows overlap
    vectors: np.ndarray

    @classmethod
    def gather(cls, table: pd.DataFrame, source: WindowSource) -> Self:
        frames, positions, vectors = [], [], []
        for broadcast, first, stop in zip(table["broadcast"], table["first"], table["stop"], strict=True):
            windows = source(broadcast)
            rows = windows.between(first, stop)
            frames.append(windows.frames[rows])
            positions.append(position(broadcast, frames[-1]))
            vectors.append(np.array(windows.vectors[rows], np.float32))
        sizes = np.array([len(part) for part in frames], int)
        table, sizes = table[sizes > 0].reset_index(drop=True), sizes[sizes > 0]
        arrays = (np.concatenate(parts or [np.zeros(0, int)]) for parts in (frames, positions, vectors))
        return cls(table, np.repeat(np.arange(len(sizes)), sizes), np.cumsum(sizes) - sizes, *arrays)

    def __len__(self) -> int:
        return len(self.table)

    def column(self, name: str) -> np.ndarray:
        """A column of the table, with a value for each window."""
        return self.table[name].to_numpy()[self.index]

    def candidates(self, windows: np.ndarray, scores: np.ndarray, belief: float) -> pd.DataFrame:
        """These windows as rows of `tables.CANDIDATES`."""
        columns = {"bag": self.column("bag")[windows], "frame": self.frames[windows], "score": scores[windows]}
        return pd.DataFrame(columns).assign(belief=belief)

    def locate(self, candidates: pd.DataFrame) -> np.ndarray:
        """The window that each candidate stands for."""
        keys = self.column("bag").astype(np.int64) << FRAME_BITS | self.frames
        wanted = candidates["bag"].to_numpy(np.int64) << FRAME_BITS | candidates["frame"].to_numpy(np.int64)
        return np.searchsorted(keys, wanted)

    def matches(self, windows: np.ndarray, confidence: np.ndarray, extent: range) -> pd.DataFrame:
        """These windows as rows of `tables.MATCHES`. `extent` is counted from a window's middle frame.

        Where bags overlap and chose one sign, the surest keeps it.
        """
        kept: list[int] = []
        for i in np.argsort(-confidence, kind="stable"):
            if not (np.abs(self.positions[windows[kept]] - self.positions[windows[i]]) < 0.75 * len(extent)).any():
                kept.append(int(i))
        first = self.frames[windows[kept]] + extent.start
        rows = self.table.loc[self.index[windows[kept]], ["broadcast", "cue"]]
        return rows.assign(first=first.clip(0), stop=first + len(extent), confidence=confidence[kept])


def position(broadcast: str, frames: np.ndarray) -> np.ndarray:
    return (crc32(broadcast.encode()) << FRAME_BITS) + frames.astype(np.int64)


def best_of_each(scores: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """The index of the highest score in each group, in the order of the groups."""
    order = np.lexsort((-scores, groups))
    return order[np.unique(groups[order], return_index=True)[1]]
