"""What is held from one call of a network to the next is made to change evenly, once the next is known."""

from itertools import pairwise

import numpy as np

from signmine.signals import FPS, WRISTS, Body, Joints, seen

LONGEST_HOLD = FPS  # frames between two calls
TRUNK_STEP, ARM_STEP = 0.4, 1.5  # shoulder widths between them, beyond which the picture must have cut


def ease_body(joints: Joints) -> None:
    """In place. A wrist stays with its hand, where that is seen."""
    widths = joints.shoulder_width()
    for point in Body:
        places, furthest = joints.body[:, point], widths * (ARM_STEP if point >= Body.LEFT_ELBOW else TRUNK_STEP)
        for first, following in _holds(places):
            if np.linalg.norm(places[following] - places[first]) < furthest[first]:
                places[first:following] = np.linspace(places[first], places[following], following - first, False)
    for side, wrist in enumerate(WRISTS):
        found = seen(joints.hands[:, side])
        joints.body[found, wrist] = joints.hands[found, side, 0, :2]


def ease_hands(joints: Joints) -> None:
    """In place. A hand that is carried by optical flow holds its depths. It keeps its path, and eases its shape."""
    for hand in joints.hands.swapaxes(0, 1):  # (frames, points, xyz)
        middles = hand.mean(1, keepdims=True) * [1, 1, 0]
        shapes = hand - middles
        for first, following in _holds(hand[..., 2]):
            end = following + 1  # the frame before the network's is itself interpolated
            if end < len(hand) and np.isfinite(shapes[following : end + 1]).all():
                hand[first:end] = middles[first:end] + np.linspace(shapes[first], shapes[end], end - first, False)


def _holds(values: np.ndarray) -> list[tuple[int, int]]:
    """Of (frames, values): the first frame of each stretch in which they are the same, and the frame after it."""
    changes = np.flatnonzero(np.append(True, (values[1:] != values[:-1]).any(1))[: len(values)]).tolist()
    return [(first, after) for first, after in pairwise(changes) if 1 < after - first <= LONGEST_HOLD]
