"""Decode a stretch of video whose clock runs on, from any time, and past any damage."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from math import inf
from pathlib import Path

import av
from av.container import InputContainer

from signmine.errors import InputError
from signmine.reading.media import main_picture, open_media, packets
from signmine.vision.display import deinterlaced

SEEK_MARGINS = (0, 2, 20, 200, inf)  # seconds; some containers land after the time asked for, so aim ever earlier
MOST_PIXELS = 4096 * 2304
BT_709, UNSPECIFIED = 1, 2  # FFmpeg's codes for colours
HD = (1280, 576)  # the least width of high definition, and the greatest height of standard


def time_of(frame: av.VideoFrame) -> float:
    """Of a frame from a `Decoder`, which leaves out those that have none."""
    assert frame.time is not None
    return frame.time


class Decoder:
    """Times are seconds on the file's own clock."""

    def __init__(self, path: Path, container: InputContainer) -> None:
        self._path, self._container, self._stream = path, container, main_picture(path, container)
        self._codec, self.index = self._stream.codec_context, self._stream.index
        self._check_size(self._codec.width, self._codec.height)
        self._codec.thread_count = 1  # the workflow spreads pieces over the cores
        self._rest: Iterator[av.VideoFrame] | None = deinterlaced(self._decode())
        if (first := next(self._rest, None)) is None:
            raise InputError(path, "holds no video frames with a time")
        self.first, self.first_time = first, time_of(first)
        self._first_aspect = self._codec.sample_aspect_ratio

    def start(self) -> float:
        """The time of the first packet, which may need earlier ones to be decoded."""
        start, unit = self._stream.start_time, self._stream.time_base
        return float(start * unit) if start is not None and unit else self.first_time

    def aspect(self) -> float:
        """Of the latest frames' pixels. The container's word goes before the codec's, until the codec's changes."""
        changed = self._codec.sample_aspect_ratio != self._first_aspect
        aspect = float((self._codec if changed else self._stream).sample_aspect_ratio or 1)
        return aspect if 1 / 4 <= aspect <= 4 else 1.0

    def seconds(self) -> float:
        """The length that the file claims or, where it claims none, the time of its last packet."""
        if self._stream.duration and self._stream.time_base:
            return float(self._stream.duration * self._stream.time_base)
        if self._container.duration:  # Matroska counts it from zero
            from_zero = self.first_time if "matroska" in self._container.format.name else 0
            return self._container.duration / av.time_base - from_zero
        with open_media(self._path) as copy:
            timed = (p for p in packets(copy, main_picture(self._path, copy)) if p.pts is not None)
            return max((float((p.pts or 0) * p.time_base) for p in timed), default=0) - self.first_time

    def frames(self, time: float) -> Iterator[av.VideoFrame]:
        """From the frame that is on screen at this time, or one before it."""
        rest, self._rest = self._rest, None
        if rest and time <= self.first_time + 1:
            return chain([self.first], rest)
        frames: Iterator[av.VideoFrame] = iter(())
        # In an MPG file few frames carry a time, and the guesses for the rest are wrong just after a seek.
        for margin in SEEK_MARGINS[self._container.format.name == "mpeg" :]:
            with suppress(av.FFmpegError):  # a file without an index may refuse a time that it hasn't seen
                target = max(time - margin, self.first_time - 10)
                self._container.seek(int(target / (self._stream.time_base or 1)), stream=self._stream)
                frames = deinterlaced(self._decode(from_key_frame=True))
                if (first := next(frames, None)) is not None:
                    frames = chain([first], frames)
                    if time_of(first) <= max(time, self.first_time) + 1e-3:
                        break
        return frames

    def close(self) -> None:
        self._rest = None

    def _decode(self, from_key_frame: bool = False) -> Iterator[av.VideoFrame]:
        for packet in chain(packets(self._container, self._stream), [None]):
            from_key_frame &= packet is not None and not packet.is_keyframe  # some decoders guess at a missing one
            frames = []
            with suppress(av.FFmpegError):  # the gap in the times shows what was lost
                frames = [] if from_key_frame else self._codec.decode(packet)
            for frame in frames:
                self._check_size(frame.width, frame.height)
                if frame.colorspace == UNSPECIFIED and (frame.width >= HD[0] or frame.height > HD[1]):
                    frame.colorspace = BT_709  # as players take it, where FFmpeg would take BT.601
                frame.pts, frame.time_base = frame.best_effort_timestamp, self._stream.time_base
                if frame.pts is not None:
                    yield frame

    def _check_size(self, width: int, height: int) -> None:
        if width * height > MOST_PIXELS:
            raise InputError(self._path, f"has pictures of {width}×{height}, and the limit is 4K. Scale it down.")
