"""Masks of the signer. One covers the whole picture at a lower resolution, and is None where nothing is known."""

from collections.abc import Callable, Iterator

import cv2
import numpy as np

type Mask = np.ndarray | None
type Masks = Callable[[int, int | None], Iterator[Mask]]  # between two frames
GREY = 128


def on_plain(picture: np.ndarray, mask: Mask, margin: int = 0) -> np.ndarray:
    """An RGB picture with all but the signer made grey. `margin`, in the mask's pixels, spares thin fingers."""
    if mask is None:
        return picture
    grown = cv2.dilate(mask.astype(np.uint8) * 255, np.ones((2 * margin + 1, 2 * margin + 1), np.uint8))
    inside = cv2.threshold(cv2.resize(grown, picture.shape[1::-1]), 127, 255, cv2.THRESH_BINARY)[1]
    return cv2.copyTo(picture, inside, np.full_like(picture, GREY))
