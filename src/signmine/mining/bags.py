"""A bag is the windows of one stretch of a broadcast. It is positive if the stretch may hold the word's sign."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Self
from zlib import crc32

import numpy as np
import pandas as pd

from signmine.mining.windows import Windows

type WindowSource = Callable[[str], Windows]  # by the broadcast's name
FRAME_BITS = 28


@dataclass
class Bags:
    """The windows of several bags, one bag after another."""

    kept: np.ndarray  # for each bag, its place among those asked for; bags that hold no windows are left out
    starts: np.ndarray  # for each bag, its first window
    index: np.ndarray  # for each window, its bag
    rows: np.ndarray  # for each window, its row in its broadcast's `Windows`
    positions: np.ndarray  # middle frames on one axis for the whole corpus, to tell which windows overlap
    spans: np.ndarray
    vectors: np.ndarray

    @classmethod
    def gather(cls, broadcasts: Iterable[str], rows: list[np.ndarray], source: WindowSource) -> Self:
        """A bag for each broadcast's name, with these rows of its windows."""
        parts = []
        for broadcast, own in zip(broadcasts, rows, strict=True):
            if len(own):
                windows = source(broadcast)
                parts.append((own, position(broadcast, windows.frames[own]), windows.spans[own], windows.vectors[own]))
        empty = (np.zeros(0, int), np.zeros(0, int), np.zeros((0, 2), int), np.zeros((0, 0)))
        all_rows, positions, spans, vectors = map(np.concatenate, zip(*(parts or [empty]), strict=True))
        sizes = np.array([len(own) for own in rows], int)
        kept = np.flatnonzero(sizes)
        starts, index = (np.cumsum(sizes) - sizes)[kept], np.repeat(np.arange(len(kept)), sizes[kept])
        return cls(kept, starts, index, all_rows, positions, spans, vectors.astype(np.float32, copy=False))

    @classmethod
    def between(cls, table: pd.DataFrame, source: WindowSource) -> Self:
        """All windows within rows of `tables.BAGS`."""
        stretches = zip(table["broadcast"], table["first"], table["stop"], strict=True)
        rows = [np.r_[source(broadcast).between(first, stop)] for broadcast, first, stop in stretches]
        return cls.gather(table["broadcast"], rows, source)

    @classmethod
    def of_candidates(cls, table: pd.DataFrame, source: WindowSource) -> Self:
        """A window for each row of `tables.CANDIDATES`, which lists each bag's together."""
        starts = np.flatnonzero(np.diff(table["bag"], prepend=-1))
        rows = np.split(table["window"].to_numpy(), starts[1:])
        return cls.gather(table["broadcast"].to_numpy()[starts], rows, source)

    def __len__(self) -> int:
        return len(self.kept)

    def candidates(self, table: pd.DataFrame, chosen: np.ndarray, **more: object) -> pd.DataFrame:
        """The columns of `tables.CANDIDATES` that say where these windows are, and `more`. `table` is the bags."""
        own, (first, stop) = self.kept[self.index[chosen]], self.spans[chosen].T
        columns = {name: table[name].to_numpy()[own] for name in ("bag", "broadcast", "cue")}
        return pd.DataFrame(columns | {"window": self.rows[chosen], "first": first, "stop": stop} | more)


def position(broadcast: str, frames: np.ndarray) -> np.ndarray:
    return (crc32(broadcast.encode()) << FRAME_BITS) + frames.astype(np.int64)


def best_of_each(scores: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """The index of the highest score in each group, in the order of the groups."""
    order = np.lexsort((-scores, groups))
    return order[np.unique(groups[order], return_index=True)[1]]


def unroll(first: np.ndarray, stop: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Every value of many ranges: the number of its range, and the value."""
    sizes = stop - first
    index = np.repeat(np.arange(len(sizes)), sizes)
    return index, np.arange(len(index)) + (stop - np.cumsum(sizes))[index]


def distinct(
    table: pd.DataFrame, order: np.ndarray, shared: float, within: Sequence[str] = ("broadcast",), settled: int = 0
) -> np.ndarray:
    """Take rows in this order, leaving those that have more than this share of their frames taken.

    Rows have a `first` and a `stop`, and compete if they agree in the columns `within`. The first `settled` rows of the
    order are taken in any case.
    """
    taken: dict[tuple[object, ...], set[int]] = defaultdict(set)
    kept = []
    columns = (table[name].to_numpy()[order].tolist() for name in ("first", "stop", *within))
    for place, (first, stop, *group) in enumerate(zip(*columns, strict=True)):
        frames, taken_here = range(first, stop), taken[tuple(group)]
        if place < settled or len(taken_here.intersection(frames)) <= shared * len(frames):
            taken_here.update(frames)
            kept.append(order[place])
    return np.array(kept, int)
