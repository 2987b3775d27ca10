"""Where a signer stands and what colours they have, which holds for some seconds: a frame → its colour posteriors."""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from signmine.signals import WRISTS, Body, Joints, seen
from signmine.vision.colours import colour_codes, colour_model
from signmine.vision.masks import Mask

SIDE = 80  # pixels of the square that the forest sees
SPAN, DROP = 3.2, 0.6  # shoulder widths: that square's side, and its middle below the nose
UNIT = SIDE / SPAN  # pixels to a shoulder width
SKIN, TORSO, BACKGROUND, UNKNOWN = range(4)
SHOULDERS, ELBOWS = [Body.LEFT_SHOULDER, Body.RIGHT_SHOULDER], [Body.LEFT_ELBOW, Body.RIGHT_ELBOW]
PRIORS = np.array([0.15, 0.3, 0.55], np.float32)


@dataclass
class Stage:
    corner: np.ndarray  # of the square, in the picture
    scale: float  # the picture's pixels to one of the square
    shoulders: np.ndarray  # from the nose
    posteriors: np.ndarray  # (colour codes, 3)

    @classmethod
    def of(cls, pictures: list[np.ndarray], masks: list[Mask], joints: Joints) -> Self | None:
        """From a few RGB pictures in which the joints are known."""
        widths = joints.shoulder_width()
        if not (usable := np.flatnonzero((widths > 0) & seen(joints.body[:, Body.NOSE]))).size:
            return None
        width, body = np.median(widths[usable]), joints.body[usable]
        corner = np.median(body[:, Body.NOSE], axis=0) + width * (np.array([0, DROP]) - SPAN / 2)
        shoulders = np.median(body[:, SHOULDERS] - body[:, None, Body.NOSE], axis=0)
        stage = cls(corner, float(width / UNIT), shoulders, np.zeros(0))
        codes, labels = [], []
        for frame in usable:
            codes.append(colour_codes(stage._cut(pictures[frame])))
            labels.append(stage._label(joints[frame : frame + 1], stage._inside(pictures[frame], masks[frame])))
        models = np.column_stack([colour_model(np.array(codes)[np.array(labels) == own]) for own in range(UNKNOWN)])
        stage.posteriors = (255 * PRIORS * models / (models @ PRIORS)[:, None]).astype(np.uint8)
        return stage

    def __call__(self, picture: np.ndarray, mask: Mask) -> np.ndarray:
        """(SIDE, SIDE, 3): from 0 to 255, that a pixel is skin, torso or background, as all outside the mask is."""
        posteriors = self.posteriors[colour_codes(self._cut(picture))]
        posteriors[~self._inside(picture, mask)] = 0, 0, 255
        return posteriors

    def to_square(self, points: np.ndarray) -> np.ndarray:
        return (points - self.corner) / self.scale

    def to_picture(self, points: np.ndarray) -> np.ndarray:
        return points * self.scale + self.corner

    def _cut(self, picture: np.ndarray, shrunk: float = 1.0) -> np.ndarray:
        """At twice the size first, so that it is averaged and doesn't alias."""
        matrix = shrunk * np.column_stack([np.eye(2) * self.scale / 2, self.corner - self.scale / 4])
        large = cv2.warpAffine(picture, matrix, (2 * SIDE, 2 * SIDE), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
        return cv2.resize(large, (SIDE, SIDE), interpolation=cv2.INTER_AREA)

    def _inside(self, picture: np.ndarray, mask: Mask) -> np.ndarray:
        """Without a mask, all that is in the picture."""
        whole = np.ones(np.array(picture.shape[:2]) // 4 + 1, bool) if mask is None else mask
        return self._cut(whole.astype(np.uint8) * 255, len(whole) / len(picture)) > 127

    def _label(self, joints: Joints, inside: np.ndarray) -> np.ndarray:
        """Which pixels show what, as far as one frame's joints tell. Later strokes cover earlier ones."""
        labels, body = np.full((SIDE, SIDE), BACKGROUND, np.uint8), self.to_square(joints.body[0])

        neck, down = body[SHOULDERS].mean(0), np.array([0, UNIT])
        stroke(labels, np.array([body[Body.NOSE], neck + 3 * down]), UNKNOWN, 1.5)
        for side in range(2):
            stroke(labels, body[[SHOULDERS[side], ELBOWS[side], WRISTS[side]]], UNKNOWN, 0.7)
        stroke(labels, neck + np.outer([0.7, 1.0], down), TORSO, 0.8)
        hands = self.to_square(joints.hands[0, ..., :2])
        for side in range(2):
            stroke(labels, np.vstack([body[[ELBOWS[side], WRISTS[side]]], hands[side]]), UNKNOWN, 0.3)
        stroke(labels, body[Body.NOSE] + np.outer([-0.12, 0.05], down), SKIN, 0.3)
        for hand in hands:
            stroke(labels, hand[[0, 5, 17, 0]], SKIN, 0.04)
        labels[~inside & (labels != BACKGROUND)] = UNKNOWN
        return labels


def stroke(square: np.ndarray, points: np.ndarray, value: int, width: float) -> None:
    """Through those of the points that are known, this many shoulder widths wide."""
    if len(known := points[seen(points)].round().astype(np.int32)):
        cv2.polylines(square, [np.vstack([known, known[-1:]])], False, (value,), max(round(width * UNIT), 1))
