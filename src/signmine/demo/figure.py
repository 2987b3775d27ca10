"""Draw a signer whom MediaPipe's networks take for a person: shaded limbs, and a face whose mouth opens."""

from dataclasses import dataclass

import cv2
import numpy as np

from signmine.demo.signs import hand_points
from signmine.signals import FINGERS, LEFT, RIGHT

type Colour = tuple[int, int, int]
SKIN, SHIRT, HAIR = (222, 168, 135), (38, 52, 84), (62, 42, 30)
LIPS, MOUTH, TEETH, EYE, IRIS = (182, 96, 92), (52, 16, 20), (238, 234, 226), (244, 242, 238), (70, 48, 34)
SHOULDER = np.array([-0.45, 0.58])
SHADES = [(1.0, 0.7), (0.8, 0.88), (0.5, 1.0)]  # widths and brightness of the strokes that make a limb look round
SHIFT = 4  # OpenCV draws at fractions of a pixel when given lengths times 2 ** SHIFT


@dataclass
class Figure:
    """Takes lengths in shoulder widths from the nose."""

    picture: np.ndarray
    nose: np.ndarray  # pixels
    scale: float

    def draw(self, poses: np.ndarray, mouth_gap: float) -> None:
        """`poses` holds each side's hand pose, and `mouth_gap` runs from 0 to 1."""
        self._polygon(
            [(-0.42, 0.48), (0, 0.38), (0.42, 0.48), (0.46, 1.0), (0.42, 2.6), (-0.42, 2.6), (-0.46, 1.0)], SHIRT
        )
        self._limb((0, 0.15), (0, 0.36), 0.25, _shade(SKIN, 0.9))
        self._head(mouth_gap)
        for side, mirror in ((LEFT, np.array([-1, 1, 1])), (RIGHT, np.array([1, 1, 1]))):
            hand = hand_points(poses[side])
            wrist = hand[0, :2]
            elbow = np.array([-0.62 + 0.25 * (wrist[0] + 0.45), min(0.9 + 0.45 * wrist[1], 1.3)])
            shoulder, elbow, wrist = np.array([SHOULDER, elbow, wrist]) * mirror[:2]
            self._limb(shoulder, elbow, 0.27, _shade(SHIRT, 1.25))
            self._limb(elbow, wrist, 0.155, SKIN)
            self._hand(hand * mirror)

    def _head(self, gap: float) -> None:
        self._oval((0, -0.14), (0.285, 0.33), HAIR)
        for x in (-1, 1):
            self._oval((0.245 * x, -0.03), (0.04, 0.07), _shade(SKIN, 0.85))
        for size, light in ((1.0, 0.84), (0.93, 0.93), (0.8, 1.0)):
            self._oval((0, -0.03 + 0.01 * gap), (0.24 * size, 0.32 * size + 0.012 * gap), _shade(SKIN, light))
        self._oval((0, -0.335), (0.2, 0.085), HAIR)
        for x in (-1, 1):
            self._oval((0.095 * x, -0.1), (0.058, 0.034), _shade(SKIN, 0.8))
            self._oval((0.095 * x, -0.096), (0.046, 0.021), EYE)
            self._oval((0.095 * x, -0.096), (0.021, 0.021), IRIS)
            self._line((0.045 * x, -0.155), (0.15 * x, -0.16), 0.02, HAIR)
            self._oval((0.026 * x, 0.035), (0.016, 0.009), _shade(SKIN, 0.55))
        self._line((0.012, -0.07), (0.022, 0.01), 0.014, _shade(SKIN, 0.86))
        middle = (0, 0.135 + 0.018 * gap)
        self._oval(middle, (0.085 - 0.012 * gap, 0.028 + 0.036 * gap), LIPS)
        self._oval(middle, (0.072 - 0.016 * gap, 0.003 + 0.038 * gap), MOUTH)
        if gap > 0.3:
            self._oval((0, middle[1] - 0.027 * gap), (0.036, 0.01 * gap), TEETH)

    def _hand(self, points: np.ndarray) -> None:
        flat = points[:, :2]
        palm = flat[[0, 1, 5, 9, 13, 17]]
        palm = np.vstack([palm, 0.75 * flat[0] + 0.25 * flat[17] + 0.3 * (flat[17] - flat[9])])
        for start, end in zip(palm, np.roll(palm, 1, axis=0), strict=True):
            self._limb(start, end, 0.07, SKIN)
        self._polygon(palm, _shade(SKIN, 0.96))
        for finger in sorted(FINGERS[:, 1:], key=lambda finger: points[finger, 2].mean()):
            for width, light in SHADES:
                for bone in range(3):
                    thickness = width * (0.058 - 0.005 * bone)
                    self._line(flat[finger[bone]], flat[finger[bone + 1]], thickness, _shade(SKIN, light))

    def _limb(self, start: object, end: object, thickness: float, colour: Colour) -> None:
        for width, light in SHADES:
            self._line(start, end, width * thickness, _shade(colour, light))

    def _line(self, start: object, end: object, thickness: float, colour: Colour) -> None:
        pixels = max(round(thickness * self.scale), 1)
        cv2.polylines(self.picture, [self._pixels([start, end])], False, colour, pixels, cv2.LINE_AA, SHIFT)

    def _oval(self, centre: tuple[float, float], radii: tuple[float, float], colour: Colour) -> None:
        turn = np.linspace(0, 2 * np.pi, 40, endpoint=False)
        self._polygon(np.column_stack([np.cos(turn), np.sin(turn)]) * radii + centre, colour)

    def _polygon(self, corners: object, colour: Colour) -> None:
        cv2.fillPoly(self.picture, [self._pixels(corners)], colour, cv2.LINE_AA, SHIFT)

    def _pixels(self, points: object) -> np.ndarray:
        return np.round((self.nose + self.scale * np.asarray(points)) * 2**SHIFT).astype(np.int32)


def _shade(colour: Colour, light: float) -> Colour:
    red, green, blue = (min(round(channel * light), 255) for channel in colour)
    return red, green, blue
