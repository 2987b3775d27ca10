"""Masks of the signer. One covers the whole picture at a lower resolution, and is None where nothing is known."""

from collections.abc import Callable, Iterator

import cv2
import numpy as np

from signmine import tables
from signmine.signals import FPS
from signmine.vision.pieces import PIECE_SECONDS

Mask = np.ndarray | None
Masks = Callable[[int, int | None], Iterator[Mask]]  # between two frames
AT_A_TIME = tables.FRAMES_A_GROUP
GREY = 128


def pack(mask: Mask) -> bytes | None:
    flags = [cv2.IMWRITE_PNG_BILEVEL, 1, cv2.IMWRITE_PNG_COMPRESSION, 6]
    return None if mask is None else cv2.imencode(".png", mask.astype(np.uint8), flags)[1].tobytes()


def write_masks(path: str, images: list[bytes | None], first: int, notes: tables.Notes) -> None:
    tables.write(path, tables.MASKS, {"time": (first + np.arange(len(images))) / FPS, "png": images}, notes)


def read_masks(path_of: Callable[[int], str], pieces: int, first: int, stop: int | None) -> Iterator[Mask]:
    """From the files of a broadcast's pieces, for each frame from `first` on, whether the video has it or not."""
    length = PIECE_SECONDS * FPS
    while stop is None or first < stop:
        piece = min(first // length, pieces - 1)
        offset = piece * length
        images = tables.read_rows(path_of(piece), tables.MASKS, first - offset, first - offset + AT_A_TIME)["png"]
        for image in images.to_pylist()[: stop and stop - first] or [None]:
            yield image and np.asarray(cv2.imdecode(np.frombuffer(image, np.uint8), cv2.IMREAD_GRAYSCALE)) > 0
            first += 1


def on_plain(picture: np.ndarray, mask: Mask, margin: int = 0) -> np.ndarray:
    """An RGB picture with all but the signer made grey. `margin`, in the mask's pixels, spares thin fingers."""
    if mask is None:
        return picture
    grown = cv2.dilate(mask.astype(np.uint8) * 255, np.ones((2 * margin + 1, 2 * margin + 1), np.uint8))
    inside = cv2.threshold(cv2.resize(grown, picture.shape[1::-1]), 127, 255, cv2.THRESH_BINARY)[1]
    return cv2.copyTo(picture, inside, np.full_like(picture, GREY))
