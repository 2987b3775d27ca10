"""The normalised mouth patch and its descriptors (Pfister et al., sections 4.3 and 4.4)."""

import cv2
import numpy as np

from signmine.signals import FINGERS, Face, Joints
from signmine.vision.regions import Region, upright

PATCH_HEIGHT, PATCH_WIDTH = 32, 52
PATCH_SPAN = 0.9  # of the distance between the outer eye corners, which unlike the mouth's width holds still
COVERING = 0.22  # of that distance too; a finger that is nearer to the middle of the lips hides them
LBP_CELL = 8
LBP_BINS = 58
NEIGHBOURS = [(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)]  # in order around a pixel

# A SIFT descriptor spans six times its keypoint's size.
_KEYPOINT = [cv2.KeyPoint((PATCH_WIDTH - 1) / 2, (PATCH_HEIGHT - 1) / 2, PATCH_WIDTH / 6, 0)]
_SIFT = cv2.SIFT.create()


def patch_region(middle: np.ndarray, face: np.ndarray) -> Region:
    """Around the middle of the lips, with the head's size and tilt."""
    return Region(middle, PATCH_SPAN * upright(face[Face.RIGHT_EYE], face[Face.LEFT_EYE]))


def locate_by_mesh(frame: int, picture: object, face: np.ndarray) -> Region:
    return patch_region(
        face[[Face.RIGHT_LIP_CORNER, Face.LEFT_LIP_CORNER, Face.UPPER_LIP, Face.LOWER_LIP]].mean(0), face
    )


def sift(patch: np.ndarray) -> np.ndarray:
    return _SIFT.compute(patch, _KEYPOINT)[1][0]


def lbp(patches: np.ndarray) -> np.ndarray:
    """For each patch, a histogram of uniform local binary patterns in each of 4×6 cells: 1,392 values."""
    rows, columns = PATCH_HEIGHT // LBP_CELL, PATCH_WIDTH // LBP_CELL
    width = columns * LBP_CELL
    left = 1 + (PATCH_WIDTH - width) // 2
    padded = np.pad(patches, ((0, 0), (1, 1), (1, 1)), mode="edge")

    def shifted(dy: int, dx: int) -> np.ndarray:
        return padded[:, 1 + dy : 1 + dy + PATCH_HEIGHT, left + dx : left + dx + width]

    codes = np.zeros((len(patches), PATCH_HEIGHT, width), np.uint8)
    for bit, offset in enumerate(NEIGHBOURS):
        codes |= (shifted(*offset) > shifted(0, 0)).astype(np.uint8) << bit
    cells = np.arange(PATCH_HEIGHT)[:, None] // LBP_CELL * columns + np.arange(width) // LBP_CELL
    size = rows * columns * LBP_BINS
    counts = [np.bincount((cells * LBP_BINS + _BIN_OF_CODE[code]).ravel(), minlength=size) for code in codes]
    return np.array(counts, np.float32).reshape(-1, size) / LBP_CELL**2


def lip_gap(face: np.ndarray) -> np.ndarray:
    """For each frame, the gap between the lips as a share of the distance between the outer eye corners."""
    gap = np.linalg.norm(face[:, Face.UPPER_LIP] - face[:, Face.LOWER_LIP], axis=-1)
    return gap / np.linalg.norm(face[:, Face.LEFT_EYE] - face[:, Face.RIGHT_EYE], axis=-1)


def is_covered(joints: Joints, reach: float = COVERING) -> np.ndarray:
    """For each frame, whether a hand is in front of the mouth: one of its points, or the middle of a bone."""
    face, hands = joints.face, joints.hands[..., :2]
    fingers = hands[:, :, FINGERS]  # (frames, side, finger, joint, xy)
    bones = (fingers[:, :, :, 1:] + fingers[:, :, :, :-1]).reshape(len(hands), 2, FINGERS[:, 1:].size, 2) / 2
    mouth = face[:, [Face.UPPER_LIP, Face.LOWER_LIP]].mean(1)
    distances = np.linalg.norm(np.concatenate([hands, bones], axis=2) - mouth[:, None, None], axis=-1)
    eyes_apart = np.linalg.norm(face[:, Face.LEFT_EYE] - face[:, Face.RIGHT_EYE], axis=-1)
    return (distances < reach * eyes_apart[:, None, None]).any((1, 2))


def _uniform_bins() -> np.ndarray:
    """A bin for each of the 56 patterns with one run of ones, one for the two flat patterns, one for the rest."""
    changes = np.array([(code ^ (code >> 1 | (code & 1) << 7)).bit_count() for code in range(256)])
    bins = np.where(changes == 0, LBP_BINS - 2, LBP_BINS - 1)
    bins[changes == 2] = np.arange(LBP_BINS - 2)
    return bins


_BIN_OF_CODE = _uniform_bins()
