"""Read joints from a `.pose` file of Holistic's, OpenPose's or COCO's points, and write them as Holistic's."""

import math
import struct
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from pose_format import Pose
from pose_format.numpy import NumPyPoseBody
from pose_format.pose_body import EmptyPoseBody
from pose_format.pose_header import PoseHeader, PoseHeaderComponent, PoseHeaderDimensions

from signmine.errors import InputError
from signmine.reading.media import check_length
from signmine.signals import FINGERS, FPS, Joints, missing
from signmine.vision.layouts import HOLISTIC, LAYOUTS, Points
from signmine.vision.skeleton import ARMS, HAND_COLOURS, LIPS, TRUNK

NTSC_RATES = {23.0: 24 / 1.001, 29.0: 30 / 1.001, 59.0: 60 / 1.001}  # which version 0.1 cuts to whole numbers
FEWEST_PIXELS = 3  # between the shoulders
FLAT_HAND = 0.02  # depth over width; a hand flatter than this has its depth as a share of the picture's width


class PoseFile:
    def __init__(self, path: Path) -> None:
        self._path = path
        outline = self._read(pose_body=EmptyPoseBody)
        self._header, self.fps, self._length = outline.header, float(outline.body.fps), len(outline.body.data)
        self.fps = NTSC_RATES.get(self.fps, self.fps)
        self.width, self.height = self._header.dimensions.width, self._header.dimensions.height
        names = [component.name for component in self._header.components]
        layouts = [own for own in LAYOUTS if self._has(own.hands[0] + own.hands[1] + own.face)]
        if not layouts:
            raise InputError(
                path, f"has no hand or face points of Holistic, OpenPose or COCO-WholeBody, only {', '.join(names)}"
            )
        self._layout = layouts[0]
        if self._has(self._layout.hands[0] + self._layout.hands[1]) and not self._has(self._layout.body):
            raise InputError(path, "has hands but no body points, which are needed to place them on the body")
        if not (self._length and self.fps > 0):
            raise InputError(path, "has no frames, or no frame rate")

    def seconds(self) -> float:
        return check_length(self._path, self._length / self.fps)

    def joints(self, start: int = 0, stop: int | None = None) -> Joints:
        """Of the person whose hands show most, at each frame from `start` up to `stop`, or to the end of the file."""
        end = math.ceil(self.seconds() * FPS - 1e-3)
        ticks = np.arange(start, min(end, stop or end))
        if not len(ticks):
            return Joints.unseen(0)
        rows = np.minimum(np.round(ticks * self.fps / FPS).astype(int), self._length - 1)
        body = self._read(start_frame=int(rows[0]), end_frame=int(rows[-1]) + 1).body
        if not body.data.shape[1]:
            return Joints.unseen(len(ticks))
        layout, rows = self._layout, rows - rows[0]
        hand_columns = [
            index for point in layout.hands[0] + layout.hands[1] if (index := self._index(point)) is not None
        ]
        person = body.confidence[:, :, hand_columns].sum((0, 2)).argmax()
        points, confidence = np.asarray(body.data)[rows, person], body.confidence[rows, person]

        def pick(wanted: Points, least_confidence: float = 0.0, least_mean: float = 0.0) -> np.ndarray:
            picked, total = missing(len(ticks), len(wanted), 3), np.zeros(len(ticks))
            for place, point in enumerate(wanted):
                if (index := self._index(point)) is not None:
                    sure, total = confidence[:, index] > least_confidence, total + confidence[:, index]
                    picked[sure, place, : points.shape[-1]] = points[sure, index, :3]
            picked[total < least_mean * len(wanted)] = np.nan
            return picked

        hands = np.stack([pick(hand, least_mean=layout.hand_seen) for hand in layout.hands], axis=1)
        hands[np.isnan(hands[..., 0]).any(-1)] = np.nan
        joints = Joints(pick(layout.body, layout.in_view)[..., :2], hands, pick(layout.face)[..., :2])
        scale = self._pixel_scale(joints)
        for part in (joints.body, joints.hands, joints.face):
            part[..., :2] *= scale
        hands[..., 2] *= self._depth_scale(hands)
        return joints

    def _has(self, points: Points) -> bool:
        return any(self._index(point) is not None for point in points)

    def _index(self, point: tuple[str, str | int] | None) -> int | None:
        first = 0
        for component in self._header.components if point else []:
            if point and component.name == point[0]:
                names: list = list(range(len(component.points))) if isinstance(point[1], int) else component.points
                return first + names.index(point[1]) if point[1] in names else None
            first += len(component.points)
        return None

    def _pixel_scale(self, joints: Joints) -> np.ndarray:
        """Some files give shares of the picture, which would be lost when the tables round to parts of a pixel."""
        widths = joints.shoulder_width()[joints.shoulder_width() > 0]
        shares = len(widths) and np.median(widths) < FEWEST_PIXELS
        return np.array([self.width, self.height] if shares else [1, 1])

    def _depth_scale(self, hands: np.ndarray) -> float:
        """Current files give depth as a share of the width, older ones in pixels, and some fill it with zeros."""
        extents = np.ptp(hands, axis=2).reshape(-1, 3)
        extents = extents[extents[:, 2] > 0]
        if not len(extents):
            return np.nan
        return self.width if np.median(extents[:, 2]) < FLAT_HAND * np.median(extents[:, :2].max(1)) else 1.0

    def _read(self, **options: Any) -> Pose:
        try:
            with self._path.open("rb") as file:
                return Pose.read(file, **options)
        except OSError as error:
            raise InputError(self._path, f"can't be read ({error.strerror})") from error
        except (struct.error, ValueError, TypeError, EOFError, NotImplementedError) as error:
            raise InputError(
                self._path, "can't be read as a .pose file: it is cut off, or in another format"
            ) from error


def write_pose(path: Path, joints: Joints, size: tuple[int, int], fps: float = FPS) -> None:
    """The points that signmine keeps, under Holistic's names. As in current files, depth is a share of the width."""
    width, components, parts = size[0] or 1, [], []
    described: list[tuple[Points, np.ndarray, Any, tuple[int, int, int]]] = [
        (HOLISTIC.body, joints.body, [ARMS], TRUNK),
        (HOLISTIC.face, joints.face, [LIPS], TRUNK),
        *((HOLISTIC.hands[side], joints.hands[:, side], FINGERS, own) for side, own in HAND_COLOURS.items()),
    ]
    for names, points, lines, colour in described:
        labels, limbs = [own for own in names if own], [limb for line in lines for limb in pairwise(map(int, line))]
        components.append(PoseHeaderComponent(labels[0][0], [own for _, own in labels], limbs, [colour], "XYZC"))
        parts.append(np.pad(points, ((0, 0), (0, 0), (0, 3 - points.shape[2]))) / [1, 1, width])
    points = np.hstack(parts)[:, None].astype(np.float32)
    body = NumPyPoseBody(fps, np.nan_to_num(points), np.isfinite(points[..., 0]).astype(np.float32))
    with path.open("wb") as file:
        Pose(PoseHeader(0.2, PoseHeaderDimensions(*size), components), body).write(file)
