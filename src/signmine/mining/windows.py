"""The windows of a broadcast, as vectors that can be compared by their dot product."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import numpy as np

from signmine.mining.mapped import map_arrays, save_arrays


def _none() -> np.ndarray:
    return np.zeros(0)


@dataclass
class Windows:
    """Stretches that may each be one sign. A token is one of the subtitles' forms, counted through the broadcast."""

    frames: np.ndarray  # the middle frame of each window, ascending
    spans: np.ndarray  # (windows, 2): its first frame and the one after its last
    vectors: np.ndarray  # (windows, dimensions)
    # The rest is left empty by a method that doesn't fit the subtitles to the signing.
    weights: np.ndarray = field(default_factory=_none)  # the probability that a window is a whole sign
    appeal: np.ndarray = field(default_factory=_none)  # by how much its looks multiply the odds that it is a word's
    words: np.ndarray = field(default_factory=_none)  # for each token, its word in the corpus model, or −1
    lag: np.ndarray = field(default_factory=_none)  # for each cue, the seconds by which signing follows it
    reach: np.ndarray = field(default_factory=_none)  # (tokens, 3): first window, stop, and first row of `priors`
    priors: np.ndarray = field(default_factory=_none)  # that a window in a token's reach is its sign, if it is signed
    unseen: np.ndarray = field(default_factory=_none)  # for each token, that its sign lies where there is no window
    contexts: np.ndarray = field(default_factory=_none)  # for each token, a hash that a rerun shares, or 0

    def between(self, first: float, stop: float) -> slice:
        return slice(*np.searchsorted(self.frames, [first, stop]))

    def stretch(self, first: int, stop: int) -> Self:
        """Those whose middle lies between these frames, without what the subtitles say of them."""
        rows = self.between(first, stop)
        return type(self)(
            self.frames[rows], self.spans[rows], self.vectors[rows], self.weights[rows], self.appeal[rows]
        )

    def covered(self) -> int:
        """The number of frames that lie in a window."""
        first, stop = self.spans[np.argsort(self.spans[:, 0])].T
        reached = np.maximum.accumulate(np.append(0, stop))
        return int((reached[1:] - np.maximum(first, reached[:-1])).sum())

    def save(self, path: Path | str) -> None:
        save_arrays(path, self)

    @classmethod
    def open(cls, path: Path | str) -> Self:
        """Mapped, not read: a word's job touches only the stretches around its mentions."""
        return map_arrays(path, cls)
