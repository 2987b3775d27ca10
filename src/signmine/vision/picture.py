"""A decoded frame, converted only when someone looks at it."""

from functools import cached_property

import numpy as np
from av import VideoFrame
from av.video.reformatter import VideoReformatter

from signmine.signals import Box

# Setting a converter up costs as much as a conversion, so each is kept.
_TO_RGB, _TO_GREY = VideoReformatter(), VideoReformatter()

PLANAR = {"yuv420p", "yuvj420p", "yuv422p", "yuvj422p", "yuv444p", "yuvj444p", "nv12"}


def to_box(region: list[float], width: int, height: int) -> Box:
    """From the `region` setting, whose edges are shares of the picture."""
    left, top, right, bottom = (round(edge * size) for edge, size in zip(region, (width, height) * 2, strict=True))
    return left, top, max(right, left + 1), max(bottom, top + 1)


class Picture:
    """With a `box`, all that lies outside it is black. Pixels keep their coordinates."""

    def __init__(self, frame: VideoFrame, box: Box | None = None) -> None:
        self._frame, self._box = frame, box

    @cached_property
    def rgb(self) -> np.ndarray:
        whole = _TO_RGB.reformat(self._frame, format="rgb24", threads=1).to_ndarray()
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
            rows = np.frombuffer(plane, np.uint8).reshape(-1, plane.line_size)  # type: ignore[call-overload]
            return rows[: plane.height, : plane.width]
        return _TO_GREY.reformat(self._frame, format="gray", threads=1).to_ndarray()

    def release(self) -> None:
        """Free the RGB copy, which is twice the size of the frame. It is made again if needed."""
        self.__dict__.pop("rgb", None)
