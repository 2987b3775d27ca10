"""A decoded frame, converted only when someone looks at it."""

from collections.abc import Iterator
from functools import cached_property
from itertools import repeat

import numpy as np
from av import VideoFrame
from av.video.reformatter import VideoReformatter

from signmine.signals import Box
from signmine.vision.masks import Mask, Masks, on_plain
from signmine.vision.video import Video

# Setting a converter up costs as much as a conversion, so each is kept.
_TO_RGB, _TO_GREY = VideoReformatter(), VideoReformatter()

MASK_MARGIN = 2
PLANAR = {"yuv420p", "yuvj420p", "yuv422p", "yuvj422p", "yuv444p", "yuvj444p", "nv12"}


def to_box(region: list[float], width: int, height: int) -> Box:
    """From the `region` setting, whose edges are shares of the picture."""
    left, top, right, bottom = (round(edge * size) for edge, size in zip(region, (width, height) * 2, strict=True))
    return left, top, max(right, left + 1), max(bottom, top + 1)


class Picture:
    """In `rgb`, all that lies outside the `box` is black, and all outside the `mask` grey. Pixels keep their places."""

    def __init__(self, frame: VideoFrame, box: Box | None = None, mask: Mask = None) -> None:
        self._frame, self._box, self.mask = frame, box, mask

    @cached_property
    def whole(self) -> np.ndarray:
        return _TO_RGB.reformat(self._frame, format="rgb24", threads=1).to_ndarray()

    @cached_property
    def rgb(self) -> np.ndarray:
        whole = on_plain(self.whole, self.mask, MASK_MARGIN)
        if self._box is None:
            return whole
        left, top, right, bottom = self._box
        masked = np.zeros_like(whole)
        masked[top:bottom, left:right] = whole[top:bottom, left:right]
        return masked

    @cached_property
    def grey(self) -> np.ndarray:
        if self._frame.format.name in PLANAR:  # the first plane is the grey picture already
            plane = self._frame.planes[0]
            rows = np.frombuffer(plane, np.uint8).reshape(-1, plane.line_size)
            return rows[: plane.height, : plane.width]
        return _TO_GREY.reformat(self._frame, format="gray", threads=1).to_ndarray()

    def release(self) -> None:
        """Free the RGB copies, each twice the size of the frame. They are made again if needed."""
        for name in ("whole", "rgb"):
            self.__dict__.pop(name, None)


def pictures_of(video: Video, box: Box | None, masks: Masks | None, first: int, stop: int | None) -> Iterator[Picture]:
    for frame, mask in zip(video.frames(first, stop), masks(first, stop) if masks else repeat(None), strict=False):
        yield Picture(frame, box, mask)
