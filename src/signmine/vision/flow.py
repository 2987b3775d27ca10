"""Carry a hand's points to a nearby frame by optical flow, which costs a twentieth of the hand network."""

from dataclasses import dataclass

import cv2
import numpy as np

from signmine.vision.picture import Picture
from signmine.vision.regions import UP, Region

SIDE = 72  # pixels of the view in which flow is measured, whatever the hand's size
VIEW = 1.5  # hand regions across that view
WINDOW, LEVELS, STOP = (11, 11), 2, (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 8, 0.03)  # for Lucas–Kanade
ROUND_TRIP = 1.4  # pixels of the view; a point that comes back further from where it started was lost
STRAYS = 5  # points that may be lost or misfit, as those on a hand's edge follow what is behind it
FEWEST_POINTS = 8  # that were not lost, for the flow to say anything


@dataclass
class Carried:
    points: np.ndarray  # (HAND_POINTS, xyz), moved and turned as a whole
    misfit: float  # by which most points' own flow differs from that, in hand regions; infinite if too many were lost


class View:
    """A hand in one frame, from which it can be carried to others."""

    def __init__(self, picture: Picture, points: np.ndarray, region: Region) -> None:
        self._points, self.region = points, region
        self._scale = VIEW * region.size / SIDE  # pixels of the picture for each of the view
        self._matrix = Region(region.centre, VIEW * region.size * UP).sampling_matrix(SIDE, SIDE)
        self._pixels = self._cut(picture)

    def carry_to(self, picture: Picture) -> Carried | None:
        starts = ((self._points[:, :2] - self._matrix[:, 2]) / self._scale).astype(np.float32)
        pixels = self._cut(picture)
        ends = _flow(self._pixels, pixels, starts)
        back = _flow(pixels, self._pixels, ends)
        # As complex numbers, points are turned by a product.
        starts, ends, back = (points.view(np.complex64)[:, 0] for points in (starts, ends, back))
        is_kept = np.abs(back - starts) < ROUND_TRIP
        if is_kept.sum() < FEWEST_POINTS:
            return None
        before, after = starts[is_kept].mean(), ends[is_kept].mean()
        offsets = starts[is_kept] - before
        turn = np.vdot(offsets, ends[is_kept] - after) / (np.vdot(offsets, offsets) + 1e-6)
        moved = after + turn / abs(turn) * (starts - before)
        misfits = np.sort(np.where(is_kept, np.abs(moved - ends), np.inf))
        flat = np.column_stack([moved.real, moved.imag]) * self._scale + self._matrix[:, 2]
        return Carried(np.column_stack([flat, self._points[:, 2]]), float(misfits[-STRAYS - 1]) * VIEW / SIDE)

    def _cut(self, picture: Picture) -> np.ndarray:
        return cv2.warpAffine(picture.grey, self._matrix, (SIDE, SIDE), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)


def _flow(before: np.ndarray, after: np.ndarray, points: np.ndarray) -> np.ndarray:
    return cv2.calcOpticalFlowPyrLK(before, after, points, None, winSize=WINDOW, maxLevel=LEVELS, criteria=STOP)[0]
