"""Draw joints as a stick figure."""

import cv2
import numpy as np

from signmine.signals import FINGERS, LEFT, RIGHT, Body, Face, Joints

BACKDROP, TRUNK = (32, 36, 44), (190, 196, 208)
HAND_COLOURS = {LEFT: (86, 180, 233), RIGHT: (240, 170, 40)}  # blue and orange, which colour-blind eyes tell apart
ARMS = [Body.LEFT_WRIST, Body.LEFT_ELBOW, Body.LEFT_SHOULDER, Body.RIGHT_SHOULDER, Body.RIGHT_ELBOW, Body.RIGHT_WRIST]
LIPS = [Face.RIGHT_LIP_CORNER, Face.UPPER_LIP, Face.LEFT_LIP_CORNER, Face.LOWER_LIP, Face.RIGHT_LIP_CORNER]
HEAD_RADIUS = 0.27  # shoulder widths
SHIFT = 4  # OpenCV draws at fractions of a pixel when given points times 2 ** SHIFT


def draw_skeleton(picture: np.ndarray, joints: Joints, frame: int, origin: np.ndarray, scale: float) -> None:
    """Onto an RGB picture whose top left corner is at `origin` in the joints' pixels."""

    def line(points: np.ndarray, colour: tuple[int, int, int], thickness: int) -> None:
        points = (points[np.isfinite(points[:, 0]), :2] - origin) * scale
        cv2.polylines(
            picture, [np.round(points * 2**SHIFT).astype(np.int32)], False, colour, thickness, cv2.LINE_AA, SHIFT
        )

    body = joints.body[frame]
    turn = np.linspace(0, 2 * np.pi, 33)
    radius = HEAD_RADIUS * joints[frame : frame + 1].shoulder_width()[0]
    line(body[Body.NOSE] + radius * np.column_stack([np.cos(turn), 1.25 * np.sin(turn)]), TRUNK, 1)
    line(body[ARMS], TRUNK, 1)
    line(joints.face[frame, LIPS], TRUNK, 1)
    for side, colour in HAND_COLOURS.items():
        for finger in (*FINGERS, FINGERS[1:, 1]):
            line(joints.hands[frame, side, finger], colour, 2)
