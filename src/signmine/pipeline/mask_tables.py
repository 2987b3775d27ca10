"""A broadcast's masks on disk: a table for each piece, with a PNG for each frame."""

from collections.abc import Callable, Iterator
from functools import partial

import cv2
import numpy as np

from signmine import tables
from signmine.paths import TrackingFolder
from signmine.signals import FPS
from signmine.vision.masks import Mask, Masks
from signmine.vision.pieces import PIECE_SECONDS

AT_A_TIME = tables.FRAMES_A_GROUP


def pack(mask: Mask) -> bytes | None:
    flags = [cv2.IMWRITE_PNG_BILEVEL, 1, cv2.IMWRITE_PNG_COMPRESSION, 6]
    return None if mask is None else cv2.imencode(".png", mask.astype(np.uint8), flags)[1].tobytes()


def write_masks(path: str, images: list[bytes | None], first: int, notes: tables.Notes) -> None:
    tables.write(path, tables.MASKS, {"time": (first + np.arange(len(images))) / FPS, "png": images}, notes)


def stored_masks(folder: TrackingFolder, pieces: int) -> Masks:
    return partial(read_masks, folder.masks, pieces)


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
