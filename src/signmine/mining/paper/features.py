"""The paper's windows and their 1,746 features (sections 2 and 4.4)."""

import numpy as np

from signmine.mining.body import on_body
from signmine.mining.whitening import unit
from signmine.series import stack
from signmine.signals import LEFT, RIGHT, SIFT_SIZE, WRISTS, Joints, Mouth, seen

WINDOW = 13
OFFSETS = range(-(WINDOW // 2), WINDOW // 2 + 1)


def hand_places(joints: Joints) -> np.ndarray:
    """(frames, side, xy) from the head. The paper's tracker never loses a hand, so the arm's wrist fills in."""
    centres = joints.hands[..., :2].mean(2)
    return on_body(joints, np.where(np.isnan(centres), joints.body[:, WRISTS], centres))


def gate(places: np.ndarray, mouth: Mouth, gated: bool = True) -> np.ndarray:
    """The middle frames of the tracked windows in which the mouth opens. Where no mouth is seen, all of them."""
    frames = np.arange(len(places))[WINDOW // 2 : -(WINDOW // 2)]
    openness = stack(mouth.openness, frames, OFFSETS)
    has_mouth = (np.isfinite(openness).mean(1) > 0.5) & gated
    tracked = (seen(places) | seen(mouth.sift))[frames[:, None] + OFFSETS].all(1)
    return frames[tracked & (~has_mouth | (openness > 0.5).any(1))]


def describe(places: np.ndarray, sift: np.ndarray, frames: np.ndarray) -> np.ndarray:
    """(len(frames), 1746): blocks of length 1, joined and scaled to length 1. A block that has a gap is all NaN."""
    around = stack(places, frames, OFFSETS)
    right, left = around[:, :, RIGHT], around[:, :, LEFT]
    paths = [path.reshape(len(frames), 2 * WINDOW) for path in (right, left, right - left)]
    moves = [hand[:, -1] - hand[:, 0] for hand in (right, left)]
    lips = stack(sift, frames, OFFSETS).reshape(len(frames), WINDOW * SIFT_SIZE)
    blocks = np.hstack([unit(block) for block in (*paths, *moves, lips)])
    return blocks / np.sqrt(np.nansum(blocks**2, axis=1, keepdims=True) + 1e-12)
