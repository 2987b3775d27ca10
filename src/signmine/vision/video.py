"""Read and write video at FPS frames a second, on a clock that starts at the first frame."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

import av
import av.container
import numpy as np

from signmine.errors import InputError
from signmine.signals import FPS
from signmine.wording import clock

SEEK_MARGINS = (0.0, 2.0, 20.0)  # seconds; some containers land after the time asked for, so aim earlier and earlier
JUMP = 10.0  # seconds between frames
JOINABLE = {"mpegts", "mpeg"}  # formats whose clock may jump ahead; in others, a long gap is a still picture
SEEK_GAP = 10 * FPS  # frames; over a shorter gap, decoding on is cheaper than seeking


class Video:
    """An open video. Use `open_video`, which also turns decoding faults into messages."""

    def __init__(self, path: Path, container: av.container.InputContainer) -> None:
        if not container.streams.video:
            raise InputError(path, "holds no video")
        self._path, self._container, self._stream = path, container, container.streams.video[0]
        self._stream.codec_context.thread_count = 1  # the workflow spreads pieces over the cores
        self._origin = self._latest = 0.0
        first = next(self._decode(), None)
        if first is None:
            raise InputError(path, "holds no video frames with a time")
        self._origin = first.time
        self.width, self.height = first.width, first.height
        self.comment = container.metadata.get("comment", "")
        self._ticks = self._resample(chain([first], self._decode()), 0)
        self._position = 0

    def seconds(self) -> float:
        """The length that the file claims or, where it claims none, the time of its last packet."""
        if self._stream.duration and self._stream.time_base:
            return float(self._stream.duration * self._stream.time_base)
        if self._container.duration:
            return self._container.duration / av.time_base
        with open_video(self._path) as copy:
            packets = copy._container.demux(copy._stream)
            return max((float(p.pts * p.time_base) for p in packets if p.pts is not None), default=0) - self._origin

    def frames(self, start: int = 0, stop: int | None = None) -> Iterator[av.VideoFrame]:
        """The picture on screen at each frame from `start` up to `stop`, or to the end of the video."""
        if not 0 <= start - self._position <= SEEK_GAP:
            self._ticks, self._position = self._resample(self._seek(start / FPS), start), start
        while (stop is None or self._position < stop) and (frame := next(self._ticks, None)) is not None:
            self._position += 1
            if self._position > start:
                yield frame

    def _decode(self) -> Iterator[av.VideoFrame]:
        # Packet by packet, so that an abandoned iterator holds back no frames from the next one.
        while (packet := next(self._container.demux(self._stream), None)) is not None:
            try:
                frames = [frame for frame in packet.decode() if frame.pts is not None]
            except av.InvalidDataError as error:
                raise InputError(self._path, f"is damaged or cut off at {clock(self._latest)}") from error
            for frame in frames:
                self._latest = frame.time - self._origin
                yield frame
            if packet.size == 0:
                return

    def _seek(self, seconds: float) -> Iterator[av.VideoFrame]:
        for margin in SEEK_MARGINS:
            self._container.seek(int((self._origin + seconds - margin) * av.time_base))
            frames = self._decode()
            first = next(frames, None)
            if first is not None and first.time - self._origin <= seconds + 0.5 / FPS:
                return chain([first], frames)
        self._container.seek(0)
        return self._decode()

    def _resample(self, frames: Iterator[av.VideoFrame], tick: int) -> Iterator[av.VideoFrame]:
        """Give each tick the last frame that starts less than half a tick after it."""
        shown = None
        for frame in frames:
            if shown is not None:
                self._check_continuity(shown, frame)
            while shown is not None and (frame.time - self._origin) * FPS > tick + 0.499:
                yield shown
                tick += 1
            shown = frame
        if shown is not None and (shown.time - self._origin) * FPS > tick - 0.501:
            yield shown

    def _check_continuity(self, before: av.VideoFrame, frame: av.VideoFrame) -> None:
        """Going on would put all that follows at wrong times or places."""
        step = frame.time - before.time
        if step < -1 or (step > JUMP and self._container.format.name in JOINABLE):
            fault = "its timestamps jump"
        elif (frame.width, frame.height) != (self.width, self.height):
            fault = "its resolution changes"
        else:
            return
        raise InputError(self._path, f"{fault} at {clock(before.time - self._origin)}. Encode it again as one stream.")


@contextmanager
def open_video(path: Path) -> Iterator[Video]:
    try:
        # An absolute path, because FFmpeg reads a relative one with a colon in it as a URL.
        with av.open(str(path.absolute()), metadata_errors="ignore") as container:
            yield Video(path, container)
    except av.FFmpegError as error:
        raise InputError(path, f"can't be read as a video ({error.strerror})") from error


def write_video(path: Path, pictures: Iterable[np.ndarray], comment: str = "") -> None:
    """RGB pictures → an H.264 MP4 that browsers play."""
    with av.open(str(path.absolute()), "w", format="mp4") as container:
        container.metadata["comment"] = comment
        stream = container.add_stream("libx264", rate=FPS, options={"crf": "22", "preset": "veryfast", "threads": "1"})
        for number, picture in enumerate(pictures):
            if not number:
                stream.height, stream.width = picture.shape[:2]
            container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, format="rgb24")))
        container.mux(stream.encode())
