"""Decoded frames → pictures as a viewer sees them: whole frames, square pixels, upright, and all of one size."""

from collections.abc import Iterable, Iterator
from itertools import groupby

import av
import numpy as np
from av.filter import Graph
from av.video.reformatter import VideoReformatter


def deinterlaced(frames: Iterable[av.VideoFrame]) -> Iterator[av.VideoFrame]:
    for kind, run in groupby(frames, lambda own: own.interlaced_frame and (own.width, own.height, own.format.name)):
        if not kind:
            yield from run
            continue
        graph = None
        for frame in run:
            graph = graph or _bwdif(frame)
            yield from _through(graph, frame)
        assert graph
        yield from _through(graph, None)


def shown_size(frame: av.VideoFrame, aspect: float) -> tuple[int, int]:
    """`aspect` is a pixel's width over its height. The picture is stretched and never squeezed, to keep its detail."""
    width, height = frame.width, frame.height
    if aspect != 1:
        width, height = 2 * round(width * max(aspect, 1) / 2), 2 * round(height / min(aspect, 1) / 2)
    return (height, width) if round(frame.rotation / 90) % 2 else (width, height)


class Display:
    """Has the size of a video's first picture. A later one of another shape is fitted between black bars."""

    def __init__(self, first: av.VideoFrame, aspect: float) -> None:
        self.width, self.height = shown_size(first, aspect)
        self._reformatter, self._mirrored = VideoReformatter(), _is_mirrored(first)

    def black(self) -> av.VideoFrame:
        return av.VideoFrame.from_ndarray(np.zeros((self.height, self.width, 3), np.uint8), format="rgb24")

    def __call__(self, frame: av.VideoFrame, aspect: float) -> av.VideoFrame:
        turns, (width, height) = round(frame.rotation / 90) % 4, shown_size(frame, aspect)
        as_stored = not turns and not self._mirrored
        if as_stored and (frame.width, frame.height) == (width, height) == (self.width, self.height):
            return frame
        scale = min(self.width / width, self.height / height)
        width, height = max(round(width * scale), 1), max(round(height * scale), 1)
        if as_stored and (width, height) == (self.width, self.height):
            return self._reformatter.reformat(frame, width, height, "yuv420p", threads=1)
        stored = (height, width) if turns % 2 else (width, height)
        picture = self._reformatter.reformat(frame, *stored, "rgb24", threads=1).to_ndarray()
        canvas = np.zeros((self.height, self.width, 3), np.uint8)
        left, top = (self.width - width) // 2, (self.height - height) // 2
        canvas[top : top + height, left : left + width] = np.rot90(picture[::-1] if self._mirrored else picture, turns)
        return av.VideoFrame.from_ndarray(canvas, format="rgb24")


def _is_mirrored(frame: av.VideoFrame) -> bool:
    """`rotation` leaves that out. It takes a flip from top to bottom before the turn."""
    matrix = frame.side_data.get("DISPLAYMATRIX")
    return matrix is not None and np.linalg.det(np.frombuffer(bytes(matrix), np.int32).reshape(3, 3)[:2, :2]) < 0


def _bwdif(frame: av.VideoFrame) -> Graph:
    graph = Graph()
    graph.threads = 1
    source = graph.add_buffer(width=frame.width, height=frame.height, format=frame.format, time_base=frame.time_base)
    graph.link_nodes(source, graph.add("bwdif", "mode=send_frame"), graph.add("buffersink")).configure()
    return graph


def _through(graph: Graph, frame: av.VideoFrame | None) -> Iterator[av.VideoFrame]:
    graph.vpush(frame)
    while True:
        try:
            yield graph.vpull()
        except av.BlockingIOError, av.EOFError:
            return
