"""Frames at the sizes that co-segmentation works with."""

import cv2
import numpy as np
from av import VideoFrame
from av.video.reformatter import VideoReformatter

from signmine.vision.picture import Picture
from signmine.vision.video import Video

LINES = (
    288  # of the working picture and its mask. Time grows with the square, and the mask's error falls in proportion.
)
THUMBNAIL = (32, 18)


class Shrinker:
    """A video's frames → RGB pictures of at most LINES lines."""

    def __init__(self, video: Video) -> None:
        scale = min(LINES / video.height, 1)
        self.size = max(round(video.width * scale), 1), max(round(video.height * scale), 1)
        self._video, self._reformatter = video, VideoReformatter()

    def __call__(self, frame: VideoFrame) -> np.ndarray:
        return self._reformatter.reformat(frame, *self.size, "rgb24", interpolation="AREA", threads=1).to_ndarray()

    def between(self, first: int, stop: int) -> list[np.ndarray]:
        return list(map(self, self._video.frames(max(first, 0), stop))) if stop > 0 else []


def thumbnails(video: Video) -> np.ndarray:
    """Of every frame, in grey."""
    step = max(video.height // (4 * THUMBNAIL[1]), 1)
    greys = (np.ascontiguousarray(Picture(frame).grey[::step, ::step]) for frame in video.frames())
    return np.array([cv2.resize(grey, THUMBNAIL, interpolation=cv2.INTER_AREA) for grey in greys])
