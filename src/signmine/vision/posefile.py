"""Read joints from a `.pose` file of MediaPipe Holistic's points, which stands in for tracking."""

import math
import struct
from pathlib import Path
from typing import Any

import numpy as np
from pose_format import Pose
from pose_format.pose_body import EmptyPoseBody

from signmine.errors import InputError
from signmine.signals import FPS, Body, Joints, missing
from signmine.vision.landmarks import HAND_NAMES, MESH_INDEX

BODY, FACE, HANDS = "POSE_LANDMARKS", "FACE_LANDMARKS", ("LEFT_HAND_LANDMARKS", "RIGHT_HAND_LANDMARKS")
IN_VIEW = 0.5  # Holistic guesses body points that are out of the picture, and gives them a low confidence
FLAT_HAND = 0.02  # depth over width; a hand flatter than this has its depth as a share of the picture's width


class PoseFile:
    def __init__(self, path: Path) -> None:
        self._path = path
        outline = self._read(pose_body=EmptyPoseBody)
        self._header, self._fps, self._length = outline.header, float(outline.body.fps), len(outline.body.data)
        self.width, self.height = self._header.dimensions.width, self._header.dimensions.height
        names = [component.name for component in self._header.components]
        if not {FACE, *HANDS} & set(names):
            raise InputError(path, f"has no hand or face points of MediaPipe Holistic, only {', '.join(names)}")
        if set(HANDS) & set(names) and BODY not in names:
            raise InputError(path, f"has hands but no {BODY}, which is needed to place them on the body")
        if not (self._length and self._fps > 0):
            raise InputError(path, "has no frames, or no frame rate")

    def seconds(self) -> float:
        return self._length / self._fps

    def joints(self, start: int = 0, stop: int | None = None) -> Joints:
        """The first person's joints at each frame from `start` up to `stop`, or to the end of the file."""
        end = math.ceil(self.seconds() * FPS - 1e-3)
        ticks = np.arange(start, min(end, stop or end))
        if not len(ticks):
            return Joints.unseen(0)
        rows = np.minimum(np.round(ticks * self._fps / FPS).astype(int), self._length - 1)
        body = self._read(start_frame=int(rows[0]), end_frame=int(rows[-1]) + 1).body
        if not body.data.shape[1]:
            return Joints.unseen(len(ticks))
        points, confidence = np.asarray(body.data)[rows - rows[0], 0], body.confidence[rows - rows[0], 0]

        def pick(component: str, names: list[str], least_confidence: float = 0.0) -> np.ndarray:
            picked = missing(len(ticks), len(names), 3)
            for place, name in enumerate(names):
                if (index := self._index(component, name)) is not None:
                    sure = confidence[:, index] > least_confidence
                    picked[sure, place, : points.shape[-1]] = points[sure, index, :3]
            return picked

        hands = np.stack([pick(component, HAND_NAMES) for component in HANDS], axis=1)
        hands[np.isnan(hands[..., 0]).any(-1)] = np.nan
        hands[..., 2] *= self._depth_scale(hands)
        face = pick(FACE, [str(index) for index in MESH_INDEX])
        return Joints(pick(BODY, [point.name for point in Body], IN_VIEW)[..., :2], hands, face[..., :2])

    def _index(self, component: str, name: str) -> int | None:
        try:
            return self._header.get_point_index(component, name)
        except ValueError:
            return None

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
