"""Take the signer's place and size in the picture out of the points."""

import numpy as np

from signmine.series import smooth
from signmine.signals import Body, Joints

BODY_SMOOTHING = 3.0  # frames


def on_body(joints: Joints, points: np.ndarray) -> np.ndarray:
    """Points (frames, …, xy or xyz) in shoulder widths from the nose."""
    frame = smooth(np.column_stack([joints.body[:, Body.NOSE], joints.shoulder_width()]), BODY_SMOOTHING)
    frame = frame.reshape(len(frame), *[1] * (points.ndim - 2), 3)
    origin = (frame * [1, 1, 0])[..., : points.shape[-1]]
    return ((points - origin) / np.where(frame[..., 2:] > 0, frame[..., 2:], np.nan)).astype(np.float32)
