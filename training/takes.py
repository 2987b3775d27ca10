"""Isolated signs, as WLASL's signers perform them, from which the encoder's examples are made."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from signmine.series import bridge
from signmine.signals import LEFT, RIGHT, seen

MISSING, UNITS = -32768, 500  # in the file: a point that was not seen, and steps in a shoulder width
TWO_HANDED = 0.4  # of a take's frames; the other hand is taken out of one in which it is seen for less


@dataclass
class Takes:
    hands: np.ndarray  # (frames of all takes, side, points, xyz), in shoulder widths from the nose
    firsts: np.ndarray  # for each take, its first frame
    lengths: np.ndarray
    signs: list[np.ndarray]  # the takes of each sign that has at least two

    @classmethod
    def load(cls, path: Path) -> Self:
        """From an `.npz` file with each take's `word`, `variant` and `length`, and all their `points`."""
        packed = np.load(path)
        points, lengths = packed["points"], packed["length"]
        hands = np.where(points == MISSING, np.nan, points / UNITS).astype(np.float32)
        hands = hands[:, ::-1].copy()  # the file has the dominant hand first
        firsts = np.cumsum(lengths) - lengths
        for take in np.split(hands, firsts[1:]):
            if seen(take[:, LEFT]).mean() < TWO_HANDED:
                take[:, LEFT] = np.nan
            for side in (LEFT, RIGHT):
                take[:, side] = _filled(take[:, side])
        usable = seen(hands[firsts, RIGHT])
        _, sign_of = np.unique(packed["word"] + packed["variant"].astype(str), return_inverse=True)
        signs = [np.flatnonzero(usable & (sign_of == sign)) for sign in range(sign_of.max() + 1)]
        return cls(hands, firsts, lengths, [takes for takes in signs if len(takes) >= 2])

    def at(self, takes: np.ndarray, shares: np.ndarray) -> np.ndarray:
        """The hands at these shares, from 0 to 1, of the way through these takes."""
        last = self.firsts[takes] + self.lengths[takes] - 1
        places = self.firsts[takes] + shares * (self.lengths[takes] - 1)
        before = places.astype(int)
        onward = (places - before).astype(np.float32)[:, None, None, None]
        return (1 - onward) * self.hands[before] + onward * self.hands[np.minimum(before + 1, last)]

    def pairs(self, signs: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """Two different takes of each of these signs, one after the other."""
        return np.concatenate([rng.choice(self.signs[sign], 2, replace=False) for sign in signs])


def _filled(hand: np.ndarray) -> np.ndarray:
    """Without gaps, if it was seen at all."""
    known = np.flatnonzero(seen(hand))
    if not len(known):
        return hand
    return bridge(hand, len(hand))[np.arange(len(hand)).clip(known[0], known[-1])]
