"""Put the hands on one footing for any signer, and tell signing from rest.

Lengths are in shoulder widths from the nose, with y pointing down. Hands are (frames, side, points, xyz).
"""

import numpy as np
from scipy.ndimage import maximum_filter1d, minimum_filter1d, uniform_filter1d
from scipy.special import expit

from signmine.mining.body import on_body
from signmine.series import bridge, velocity
from signmine.signals import FINGERS, FPS, LEFT, RIGHT, Joints

LONGEST_BRIDGE = 4  # frames; a hand lost for no longer than this is taken to move in a straight line
HANDEDNESS_SPAN = 30 * FPS  # frames; long enough to hold many signs, short enough to follow a change of signer
CHEST_LEVEL, CHEST_SOFTNESS = 1.1, 0.25  # what a hand does above this level counts towards its dominance
BRISK = 0.05  # a frame; faster than this, the direction of motion counts and the speed hardly does

LOWEST_SIGN = 1.6  # a hand below this level is at rest, whatever it does
STILL_FRAMES, STILL_RANGE = 15, 0.07  # a hand is still if neither wrist nor fingertips stray further for that long
HELD_FRAMES = 10  # at the start of a long hold, which still belong to the sign that is held
WAIST_LEVEL = 1.0  # hands that are still below this level show where the signer rests them
REST_MEMORY, REST_MARGIN = 20 * FPS, 0.15  # for so many frames around, hands that near to that level rest too


def normalise_hands(joints: Joints) -> np.ndarray:
    """The hands on the body, with short losses filled in, and mirrored wherever the left one is dominant."""
    hands = on_body(joints, joints.hands)
    hands = np.stack([bridge(hands[:, side], LONGEST_BRIDGE) for side in (LEFT, RIGHT)], axis=1)
    speed = np.nan_to_num(np.linalg.norm(motion(hands), axis=-1))
    raised = np.nan_to_num(expit((CHEST_LEVEL - centre(hands)[..., 1]) / CHEST_SOFTNESS))
    work = uniform_filter1d(raised * (0.3 + speed), HANDEDNESS_SPAN, axis=0)
    left_handed = work[:, LEFT] > work[:, RIGHT]
    return np.where(left_handed[:, None, None, None], mirror(hands[:, ::-1]), hands)


def is_signing(hands: np.ndarray) -> np.ndarray:
    """For each frame, whether a hand is seen and not at rest."""
    level = np.nan_to_num(centre(hands)[..., 1], nan=np.inf).min(1)  # of the higher hand
    still = _is_still(hands)
    at_rest = np.where(still & (level > WAIST_LEVEL), level, np.inf)
    rest_level = minimum_filter1d(at_rest, REST_MEMORY)
    raised = level < np.minimum(rest_level - REST_MARGIN, LOWEST_SIGN)
    held = still & np.isfinite(level)  # Hands that come into view have not been held until then.
    held_too_long = minimum_filter1d(held, HELD_FRAMES + 1, origin=HELD_FRAMES // 2)
    return raised & ~held_too_long


def mirror(points: np.ndarray) -> np.ndarray:
    return points * np.array([-1, 1, 1], np.float32)


def centre(hands: np.ndarray) -> np.ndarray:
    """(frames, side, xy)."""
    return (np.full(hands.shape[-2], 1 / hands.shape[-2], np.float32) @ hands)[..., :2]  # far faster than a mean


def motion(hands: np.ndarray) -> np.ndarray:
    """(frames, side, xy): the velocity of each hand, scaled to a length below 1."""
    step = velocity(centre(hands))
    return step / (np.linalg.norm(step, axis=-1, keepdims=True) + BRISK)


def _is_still(hands: np.ndarray) -> np.ndarray:
    """Whether each frame lies in a stretch of `STILL_FRAMES` in which no hand that is seen moves."""
    points = uniform_filter1d(np.nan_to_num(hands[:, :, [0, *FINGERS[:, -1]], :2]), 3, axis=0)
    whole = minimum_filter1d(np.isfinite(hands[:, :, :1, :1]), 3, axis=0)  # no lost frame was averaged in
    highest = maximum_filter1d(np.where(whole, points, -np.inf), STILL_FRAMES, axis=0)
    lowest = minimum_filter1d(np.where(whole, points, np.inf), STILL_FRAMES, axis=0)
    strayed = np.median(highest - lowest, axis=2).max((1, 2))  # by the median point, as single ones jitter
    return maximum_filter1d(strayed < STILL_RANGE, STILL_FRAMES)
