"""Read subtitles from a text track inside a video file."""

from contextlib import suppress
from pathlib import Path

from av.container import InputContainer
from av.stream import Disposition
from av.subtitles.stream import SubtitleStream
from av.subtitles.subtitle import AssSubtitle
from pysubs2 import SSAEvent

from signmine.errors import InputError, NoText
from signmine.reading.media import open_media, packets, read_tag
from signmine.text.captions import Captions
from signmine.text.languages import language_code
from signmine.text.markup import marked_up

TEXT = {"ass", "ssa", "mov_text", "srt", "subrip", "text", "webvtt"}


def parse_track(path: Path, language: str, origin: float) -> Captions:
    """`origin` is the time of the video's first frame."""
    captions = []
    with open_media(path) as container:
        stream = _choose(path, container, language)
        for packet in packets(container, stream):
            if packet.size and packet.pts is not None:
                start = float(packet.pts * packet.time_base) - origin
                end = start + float((packet.duration or 0) * packet.time_base)
                for subtitle in stream.decode(packet):
                    if isinstance(subtitle, AssSubtitle):  # FFmpeg turns all text into ASS, whose text is the 9th field
                        text = subtitle.ass.decode(errors="replace").split(",", 8)[-1]
                        if not (event := SSAEvent(text=text)).is_drawing:
                            captions.append(marked_up(start, end, event.plaintext))
    return Captions(captions)


def has_track(path: Path, language: str) -> bool:
    with suppress(InputError), open_media(path) as container:
        return bool(_choose(path, container, language))
    return False


def _choose(path: Path, container: InputContainer, language: str) -> SubtitleStream:
    """The one in the run's language, else an unmarked one. A forced track only translates foreign speech."""
    streams, stem = list(container.streams.subtitles), path.stem
    if not streams:
        raise NoText(path)
    codes = {stream: language_code((read_tag(stream, "language") or "und").split(",")[0]) for stream in streams}
    fitting = [stream for stream in streams if codes[stream] in (language, "und")]
    if not fitting:
        raise InputError(path, f"has no subtitles in {language}, only in {', '.join(codes.values())}. Set --language.")
    if texts := [stream for stream in fitting if stream.codec_context and stream.codec_context.name in TEXT]:
        return min(texts, key=lambda own: (bool(own.disposition & Disposition.forced), codes[own] != language))
    raise InputError(
        path,
        f"has its subtitles as pictures or teletext. Convert them to {stem}.srt beside it: teletext and DVB with "
        "CCExtractor (ccextractor VIDEO -o FILE.srt), DVD and Blu-ray pictures with Subtitle Edit's OCR.",
    )
