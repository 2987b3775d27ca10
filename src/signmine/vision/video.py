"""Read and write video at FPS frames a second, on a clock that starts at the first frame."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import accumulate
from math import inf
from pathlib import Path

import av
import cv2
import numpy as np
from av.container import InputContainer

from signmine.errors import InputError
from signmine.reading.media import check_length, open_media, pictures_in, read_tag
from signmine.signals import FPS
from signmine.vision.decoder import Decoder, time_of
from signmine.vision.display import Display
from signmine.vision.splices import SPLICEABLE, find_stretches
from signmine.wording import clock

SEEK_GAP = 10 * FPS  # frames; over a shorter gap, decoding on is cheaper than seeking
LONGEST_HOLD = 1.0  # seconds for which a picture stays up beyond its own length; after that there is none
BT_601, LIMITED_RANGE = 6, 1  # FFmpeg's codes for what OpenCV's conversion gives

type Timed = tuple[float, av.VideoFrame, float]  # the time on our clock, the frame, and its pixels' aspect


class Video:
    """An open video, from `open_video`. Where the file's clock jumps, ours runs on."""

    def __init__(self, path: Path, container: InputContainer) -> None:
        self._path, self._whole = path, Decoder(path, container)
        self._display = Display(self._whole.first, self._whole.aspect())
        self.width, self.height = self._display.width, self._display.height
        self.origin = self._whole.first_time  # on the file's clock
        self.lead = max(round(self.origin - (container.start_time or 0) / av.time_base, 3), 0)  # see `Extent`
        self._rivals = len(pictures_in(container)) - 1
        self.comment = read_tag(container, "comment")
        tags = (read_tag(own, "timecode") for own in (container, *container.streams))
        self.timecode = next(filter(None, tags), None)
        self._stretches = find_stretches(path) if container.format.name in SPLICEABLE else []
        if self._stretches and not self._stretches[0].part[0]:
            self._stretches[0].lead = self._whole.start() - self.origin
        self._starts = list(accumulate((stretch.seconds for stretch in self._stretches), initial=0.0))
        self._ticks, self._position = self._resample(0), 0
        self._lost: set[tuple[float, float]] = set()

    def seconds(self) -> float:
        return check_length(self._path, self._starts[-1] if self._stretches else self._whole.seconds())

    def frames(self, start: int = 0, stop: int | None = None) -> Iterator[av.VideoFrame]:
        """The picture on screen at each frame from `start` up to `stop`, or to the end. Black where it was lost."""
        if not 0 <= start - self._position <= SEEK_GAP:
            self._ticks, self._position = self._resample(start), start
        while (stop is None or self._position < stop) and (shown := next(self._ticks, None)) is not None:
            self._position += 1
            if self._position > start:
                yield self._display(*shown)

    def close(self) -> None:
        """Its generators refer to it, and so would keep the decoder's pictures until Python collects cycles."""
        self._ticks = iter(())
        self._whole.close()

    def remarks(self) -> list[str]:
        """What a user should know of how the whole file is read."""
        jumps = [f"its timestamps jump at {clock(time)}, and times count on from there" for time in self._starts[1:-1]]
        if not self._rivals:
            return jumps
        taken = f"the largest, stream {self._whole.index} of {self.width}×{self.height}, is read"
        advice = "For another, copy it out: ffmpeg -i FILE -map 0:STREAM -c copy NEW"
        return [f"holds {self._rivals + 1} channels or pictures, and {taken}. {advice}", *jumps]

    def losses(self) -> list[str]:
        """As far as the frames read so far have shown them."""
        return [
            f"is damaged or has no picture from {clock(start)} to {clock(end)}" for start, end in sorted(self._lost)
        ]

    def _timed(self, seconds: float) -> Iterator[Timed]:
        if len(self._stretches) < 2:
            for frame in self._whole.frames(self.origin + seconds):
                yield time_of(frame) - self.origin, frame, self._whole.aspect()
            return
        for stretch, start, end in zip(self._stretches, self._starts, self._starts[1:], strict=False):
            if seconds < end:
                with suppress(InputError), ExitStack() as files:  # a stretch that can't be decoded counts as lost
                    decoder = Decoder(self._path, files.enter_context(open_media(self._path, stretch.part)))
                    shift = start + stretch.lead - decoder.start()
                    for frame in decoder.frames(seconds - shift):
                        yield time_of(frame) + shift, frame, decoder.aspect()

    def _resample(self, tick: int) -> Iterator[tuple[av.VideoFrame, float]]:
        """Give each tick the last frame that starts less than half a tick after it."""
        black, shown, since, until = (self._display.black(), 1.0), None, -inf, tick / FPS
        for time, frame, aspect in _without_outliers(self._timed(tick / FPS)):
            if time < since:
                continue
            check_length(self._path, time)
            if lost := time > until + LONGEST_HOLD and time * FPS > tick:
                self._lost.add((until, time))
            while time * FPS > tick + 0.499:
                yield black if shown is None or (lost and tick / FPS >= until) else shown
                tick += 1
            shown, since, until = (frame, aspect), time, time + float((frame.duration or 0) * (frame.time_base or 0))
        if shown is not None and since * FPS > tick - 0.501:
            yield shown
        if until + LONGEST_HOLD < self.seconds():
            self._lost.add((until, self.seconds()))


def _without_outliers(frames: Iterator[Timed]) -> Iterator[Timed]:
    """One damaged timestamp, far ahead of the next, would hide every frame up to it."""
    held = next(frames, None)
    for timed in frames:
        if held and held[0] < timed[0] + LONGEST_HOLD:
            yield held
        held = timed
    if held:
        yield held


@contextmanager
def open_video(path: Path) -> Iterator[Video]:
    with open_media(path) as container, closing(Video(path, container)) as video:
        yield video


def write_video(
    path: Path, pictures: Iterable[np.ndarray], comment: str = "", quality: int = 22, speed: str = "veryfast"
) -> None:
    """RGB pictures with even sides → an H.264 MP4 that browsers play. A lower `quality` is better."""
    with av.open(str(path.absolute()), "w", format="mp4") as container:
        container.metadata["comment"] = comment
        stream = container.add_stream(
            "libx264", rate=FPS, options={"crf": str(quality), "preset": speed, "threads": "1"}
        )
        # Said outright, or players would take a large picture for BT.709.
        stream.codec_context.colorspace, stream.codec_context.color_range = BT_601, LIMITED_RANGE
        for number, picture in enumerate(pictures):
            if not number:
                stream.cctx.height, stream.cctx.width = picture.shape[:2]
            planes: np.ndarray = cv2.cvtColor(picture, cv2.COLOR_RGB2YUV_I420)  # far faster than by FFmpeg
            container.mux(stream.encode(av.VideoFrame.from_ndarray(planes, format="yuv420p")))
        container.mux(stream.encode())
