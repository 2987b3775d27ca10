"""Invented signs, and the hand poses that perform them.

Lengths are in shoulder widths from the nose, with x to the right of the picture, y down and z towards the camera.
"""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

# How far each finger is curled, from the thumb to the little finger, and how far the fingers are spread.
HANDSHAPES = np.array(
    [
        [0.0, 0.0, 0.0, 0.0, 0.0, 1.0],
        [0.2, 0.0, 0.0, 0.0, 0.0, 0.15],
        [0.9, 0.0, 1.0, 1.0, 1.0, 0.4],
        [0.9, 0.0, 0.0, 1.0, 1.0, 1.0],
        [0.0, 0.0, 1.0, 1.0, 1.0, 0.5],
        [0.0, 0.0, 1.0, 1.0, 0.0, 0.8],
        [0.0, 0.0, 0.0, 1.0, 1.0, 0.9],
        [0.9, 0.0, 0.0, 0.0, 0.0, 0.8],
    ]
)
PLACES = np.array([(-0.85, 0.1), (-0.6, -0.15), (-0.45, 0.55), (-0.85, 0.75), (-0.35, 1.0)])
REST = np.array([-0.45, 1.75, 1.2, 0.2, 0.3, 0.3, 0.3, 0.3, 0.3])  # a pose: the wrist's x and y, tilt, handshape
PLACE, TILT, SHAPE = slice(0, 2), 2, slice(3, 9)

# A right hand that shows its palm, fingers up: each finger's root, its bones' lengths and its direction when spread.
ROOTS = np.array([(0.05, -0.045), (0.075, -0.235), (0.018, -0.247), (-0.035, -0.235), (-0.082, -0.208)])
BONES = np.array(
    [(0.09, 0.075, 0.06), (0.1, 0.06, 0.05), (0.11, 0.068, 0.052), (0.1, 0.063, 0.05), (0.08, 0.048, 0.045)]
)
FAN = np.array([0.9, 0.24, 0.03, -0.18, -0.45])
BEND = np.array([1.2, 2.8, 3.6])  # radians that each bone has turned in a fist


@dataclass
class Sign:
    start: np.ndarray  # poses of the right hand
    end: np.ndarray
    two_handed: bool

    def perform(self, frames: int, rng: np.random.Generator) -> np.ndarray:
        """(frames, side, pose), a little different every time. The left hand's pose is that of its mirror image."""
        right = ease(self.start, self.end, frames)
        right[:, PLACE] += rng.normal(0, 0.025, 2)
        right[:, TILT] += rng.normal(0, 0.06)
        return np.stack([right if self.two_handed else np.broadcast_to(REST, right.shape), right], axis=1)


def invent_sign(rng: np.random.Generator) -> Sign:
    place, heading, tilt = rng.choice(PLACES), rng.uniform(0, 2 * np.pi), rng.uniform(-0.4, 0.5)
    stroke = 0.16 * np.array([np.cos(heading), np.sin(heading)])
    shapes = rng.choice(HANDSHAPES, 2)
    start = np.array([*(place - stroke), tilt, *shapes[0]])
    end = np.array([*(place + stroke), tilt + rng.uniform(-0.4, 0.4), *shapes[int(rng.random() < 0.4)]])
    return Sign(start, end, two_handed=bool(rng.random() < 0.35))


def ease(start: np.ndarray, end: np.ndarray, frames: int) -> np.ndarray:
    shares = (1 - np.cos(np.pi * (np.arange(frames) + 0.5) / frames)) / 2
    return start + np.multiply.outer(shares, end - start)


def hand_points(pose: np.ndarray) -> np.ndarray:
    """The 21 points of a right hand, in MediaPipe's order."""
    *curls, spread = pose[SHAPE]
    points = [np.zeros(3)]
    for finger, curl in enumerate(curls):
        points.append(np.array([*ROOTS[finger], 0.0]))
        for bone, length in enumerate(BONES[finger]):
            # The thumb folds across the palm, and the fingers towards the camera.
            angle, bend = (
                (FAN[0] - curl * 0.75 * (bone + 1), 0.5 * curl)
                if finger == 0
                else (FAN[finger] * spread, curl * BEND[bone])
            )
            direction = np.array([np.sin(angle) * np.cos(bend), -np.cos(angle) * np.cos(bend), np.sin(bend)])
            points.append(points[-1] + length * direction)
    return Rotation.from_rotvec([0, 0, pose[TILT]]).apply(points) + np.array([*pose[PLACE], 0.0])
