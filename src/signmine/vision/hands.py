"""Follow one hand. Its network is most of the cost of tracking, so it runs only where it would tell something new."""

import numpy as np

from signmine.vision import regions
from signmine.vision.flow import Carried, View
from signmine.vision.networks import Networks
from signmine.vision.picture import Picture
from signmine.vision.regions import Region, length

MOST_MISFIT = 0.03  # hand regions, summed over the key frames through which a hand is carried without the network
LONGEST_CARRY = 6  # key frames
WIDER = 1.7  # hand regions, in which a hand that has slipped away is looked for
# Moves between key frames, as shares of the hand's region.
STRAIGHT = 0.35  # over a longer one, the frame in between is tracked and not interpolated
FAST = 0.3  # after a longer one, the next two frames are tracked in order
SAME_HAND = 0.18  # mean distance between two hands' points, in hand sizes, below which they are one hand


class HandTracker:
    """For each key frame: `follow`, then `between` once the key frame is settled, then `accept`."""

    def __init__(self, networks: Networks) -> None:
        self._networks = networks
        self.points: np.ndarray | None = None  # at the last key frame
        self._fast = False
        self._middle: np.ndarray | None = None
        self._view: View | None = None
        self._carried: Carried | None = None  # what `follow` gave, if the network had no part in it
        self._misfit, self._carries = 0.0, 0  # since the network last saw the hand

    def follow(self, key: Picture, between: Picture | None) -> np.ndarray | None:
        """The hand in the next key frame, if it is near where it was.

        One that keeps its shape is carried by optical flow. One too fast for that is followed through both frames.
        """
        self._middle = self._carried = None
        if self._view is None:
            return None
        region = self._view.region
        if carried := self._view.carry_to(key):
            if self._misfit + carried.misfit < MOST_MISFIT and self._carries < LONGEST_CARRY:
                self._carried = carried
                return carried.points
            region = regions.around_hand(carried.points)
        elif self._fast and between is not None:
            self._middle = self._networks.hand(between.rgb, region)
            if self._middle is None:
                return None
            region = regions.around_hand(self._middle)
        return self._networks.hand(key.rgb, region)

    def between(self, picture: Picture, after: np.ndarray | None) -> np.ndarray | None:
        """The hand in the frame between the last key frame and the next, where it is `after`."""
        if self._middle is not None:
            return self._middle
        if self.points is None or after is None:
            neighbour = self.points if after is None else after
            return None if neighbour is None else find_near(self._networks, picture, neighbour)
        middle = (self.points + after) / 2
        return middle if self._stride(self.points, after) < STRAIGHT else find_near(self._networks, picture, middle)

    def accept(self, key: Picture, points: np.ndarray | None) -> None:
        before, self.points = self.points, points
        self._view = None if points is None else View(key, points, regions.around_hand(points))
        self._fast = before is None or points is None or self._stride(before, points) > FAST
        if self._carried and points is self._carried.points:
            self._misfit, self._carries = self._misfit + self._carried.misfit, self._carries + 1
        else:
            self._misfit, self._carries = 0.0, 0

    def _stride(self, before: np.ndarray, after: np.ndarray) -> float:
        assert self._view
        return float(_distance(after, before) / self._view.region.size)


def find_near(networks: Networks, picture: Picture, neighbour: np.ndarray) -> np.ndarray | None:
    """The hand that is `neighbour` in the frame before or after this one."""
    region = regions.around_hand(neighbour)
    found = networks.hand(picture.rgb, region)
    if found is None:
        found = networks.hand(picture.rgb, networks.recrop_hand(picture.rgb, Region(region.centre, WIDER * region.up)))
    return found


def same_hand(left: np.ndarray | None, right: np.ndarray | None) -> bool:
    if left is None or right is None:
        return False
    return bool(_distance(left, right) < SAME_HAND * length(np.ptp(left[:, :2], axis=0)))


def _distance(one: np.ndarray, other: np.ndarray) -> np.floating:
    """The mean distance in the picture between the points of two hands."""
    return np.hypot(*(one - other).T[:2]).mean()
