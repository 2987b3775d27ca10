"""Joints as a stick figure."""

from dataclasses import dataclass

import cv2
import numpy as np

from signmine.signals import FINGERS, LEFT, RIGHT, Body, Face, Joints

BACKDROP, TRUNK = (32, 36, 44), (190, 196, 208)
HAND_COLOURS = {LEFT: (86, 180, 233), RIGHT: (240, 170, 40)}  # blue and orange, which colour-blind eyes tell apart
ARMS = [Body.LEFT_WRIST, Body.LEFT_ELBOW, Body.LEFT_SHOULDER, Body.RIGHT_SHOULDER, Body.RIGHT_ELBOW, Body.RIGHT_WRIST]
LIPS = [Face.RIGHT_LIP_CORNER, Face.UPPER_LIP, Face.LEFT_LIP_CORNER, Face.LOWER_LIP, Face.RIGHT_LIP_CORNER]
HEAD = np.array([0.27, 0.34])  # half its width and height, in shoulder widths
HEAD_POINTS = 17
SHIFT = 4  # OpenCV draws at fractions of a pixel when given points times 2 ** SHIFT


@dataclass
class Stroke:
    points: np.ndarray  # (frames, points, xy); the line passes over those that are NaN
    colour: tuple[int, int, int]
    thickness: int


def strokes(joints: Joints) -> list[Stroke]:
    turn = np.linspace(0, 2 * np.pi, HEAD_POINTS)
    oval = HEAD * np.column_stack([np.cos(turn), np.sin(turn)])
    head = joints.body[:, None, Body.NOSE] + joints.shoulder_width()[:, None, None] * oval
    return [Stroke(points, TRUNK, 1) for points in (head, joints.body[:, ARMS], joints.face[:, LIPS])] + [
        Stroke(joints.hands[:, side, finger, :2], colour, 2)
        for side, colour in HAND_COLOURS.items()
        for finger in (*FINGERS, FINGERS[1:, 1])
    ]


def draw_skeleton(picture: np.ndarray, joints: Joints, frame: int, origin: np.ndarray, scale: float) -> None:
    """Onto an RGB picture whose top left corner is at `origin` in the joints' pixels."""
    for stroke in strokes(joints[frame : frame + 1]):
        points = (stroke.points[np.isfinite(stroke.points[..., 0])] - origin) * scale
        line = np.round(points * 2**SHIFT).astype(np.int32)
        cv2.polylines(picture, [line], False, stroke.colour, stroke.thickness, cv2.LINE_AA, SHIFT)
