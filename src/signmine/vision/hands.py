"""Follow one hand. Its network is most of the cost of tracking, so it runs only where it would tell something new."""

import cv2
import numpy as np

from signmine.vision import regions
from signmine.vision.networks import Networks
from signmine.vision.picture import Picture
from signmine.vision.regions import Region, length

GLANCE = 32  # pixels across the thumbnail in which a hand is seen to hold still
STILL = 0.5  # of the thumbnail's contrast, that its most changed pixels may change by
MOST_CHANGED = 0.03  # share of the pixels; about one finger
LONGEST_HOLD = 6  # key frames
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
        self._glance = np.zeros(0)
        self._held = 0

    def follow(self, key: Picture, between: Picture | None) -> np.ndarray | None:
        """The hand in the next key frame, if it is near where it was. A fast hand is followed through both frames."""
        self._middle = None
        if self.points is None:
            return None
        region = regions.around_hand(self.points)
        if self._held < LONGEST_HOLD and _unchanged(self._glance, _glance(key, region)):
            return self.points
        if self._fast and between is not None:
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
        return middle if _stride(self.points, after) < STRAIGHT else find_near(self._networks, picture, middle)

    def accept(self, key: Picture, points: np.ndarray | None) -> None:
        before, self.points = self.points, points
        self._fast = before is None or points is None or _stride(before, points) > FAST
        self._held = self._held + 1 if points is before else 0
        if points is not None and points is not before:
            self._glance = _glance(key, regions.around_hand(points))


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


def _stride(before: np.ndarray, after: np.ndarray) -> float:
    return float(_distance(after, before) / regions.around_hand(after).size)


def _glance(picture: Picture, region: Region) -> np.ndarray:
    matrix = region.sampling_matrix(2 * GLANCE, 2 * GLANCE)
    crop = cv2.warpAffine(
        picture.grey, matrix, (2 * GLANCE, 2 * GLANCE), flags=cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP
    )
    return cv2.resize(crop, (GLANCE, GLANCE), interpolation=cv2.INTER_AREA)


def _unchanged(before: np.ndarray, now: np.ndarray) -> bool:
    return bool((cv2.absdiff(before, now) > STILL * before.std()).mean() < MOST_CHANGED)
