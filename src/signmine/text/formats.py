"""Parse each format of subtitle file, through the library that knows it best."""

import io
import logging
import re
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from pathlib import Path

lazy import pysubs2
lazy import webvtt
lazy from defusedxml import ElementTree, EntitiesForbidden
lazy from ttconv.imsc.reader import to_model as read_ttml
lazy from ttconv.scc.reader import to_model as read_scc
lazy from ttconv.stl.datafile import DataFile

from signmine.errors import InputError
from signmine.reading.text import read_bytes, read_text
from signmine.text.captions import Caption, Captions, timecode_seconds
from signmine.text.markup import marked_up
from signmine.wording import clock_seconds
lazy from signmine.text.paragraphs import captions_of
lazy from signmine.text.ttml import mend

TIMESTAMP_MAP = re.compile(r"(?m)^X-TIMESTAMP-MAP=(?=.*MPEGTS:(?P<ticks>\d+))(?=.*LOCAL:(?P<local>[\d:.]+))")
MPEG_RATE = 90_000  # ticks a second
MPEG_WRAP = 2**33 / MPEG_RATE  # seconds after which its clock starts again
NTSC_HOUR = 3603.6  # seconds in an hour of timecode that drops no frames

type Reader = Callable[[], str]  # gives the file's text


def parse_file(path: Path, language: str, encoding: str | None = None) -> Captions:
    if path.suffix.lower() not in FORMATS:
        raise InputError(path, f"is not a kind of subtitle file that signmine reads: {', '.join(FORMATS)}")
    name, parse = FORMATS[path.suffix.lower()]
    logging.getLogger("ttconv").setLevel(logging.CRITICAL + 1)  # it remarks on every style that it doesn't know
    try:
        return parse(path, partial(read_text, path, language, encoding))
    except InputError:
        raise
    except Exception as error:  # the parsers raise all kinds on a broken file
        raise InputError(path, f"can't be read as {name} subtitles ({error or type(error).__name__})") from error


def _webvtt(path: Path, read: Reader) -> Captions:
    """Joined HLS segments each bring a header, which may say where the segment's own clock starts."""
    whole, first_offset, offset = Captions([]), None, 0.0
    for segment in re.split(r"(?m)^\ufeff?(?=WEBVTT)", read().strip()):
        if mapping := TIMESTAMP_MAP.search(segment):
            offset = int(mapping["ticks"]) / MPEG_RATE - clock_seconds(mapping["local"])
            first_offset = offset if first_offset is None else first_offset
        shift = (offset - (first_offset or 0) + MPEG_WRAP / 2) % MPEG_WRAP - MPEG_WRAP / 2
        if segment:
            parsed = webvtt.from_string(_without_stray_gaps(segment))
            whole.captions += [_caption(cue).shifted(round(shift, 3)) for cue in parsed.captions]
            whole.unreadable += sum(_timing_lines("\n".join(issue.lines)) for issue in parsed.parse_issues)
    return whole


def _without_stray_gaps(text: str) -> str:
    """After a stray blank line, the rest of a cue would be dropped. So a block that is no cue joins the one before."""
    joined, *blocks = re.split(r"\n{2,}", re.sub(r"(?m)^[ \t]+$", "", text).strip())
    for block in blocks:
        if "-->" in block or re.match(r"(NOTE|STYLE|REGION)\b", block):
            joined += f"\n\n{block}"
        elif not block.isdecimal():
            joined += f"\n{block}"
    return joined


def _sbv(path: Path, read: Reader) -> Captions:
    parsed = webvtt.from_buffer(io.StringIO(read().strip()), format="sbv")
    return Captions(list(map(_caption, parsed.captions)))


def _caption(cue: webvtt.Caption) -> Caption:
    return marked_up(cue.start_in_milliseconds / 1000, cue.end_in_milliseconds / 1000, cue.raw_text)


def _srt(path: Path, read: Reader) -> Captions:
    text = read()
    captions = _substation(text, "srt", keep_html_tags=True)
    return Captions(captions, unreadable=_timing_lines(text) - len(captions))


def _ass(path: Path, read: Reader) -> Captions:
    return Captions(_substation(read(), None))


def _substation(text: str, format_: str | None, **options: bool) -> list[Caption]:
    events = pysubs2.SSAFile.from_string(text, format_=format_, **options).get_text_events()
    return [marked_up(event.start / 1000, event.end / 1000, event.plaintext) for event in events]


def _timing_lines(text: str) -> int:
    return len(re.findall(r"(?m)^\s*\d[\d:.,]*\s*-->", text))


def _ttml(path: Path, read: Reader) -> Captions:
    try:
        tree = ElementTree.parse(io.BytesIO(read_bytes(path).lstrip()))
    except EntitiesForbidden as error:
        raise InputError(path, "declares XML entities, which are never expanded. Save it without them.") from error
    unreadable = mend(tree.getroot())
    if (document := read_ttml(tree)) is None:
        raise InputError(path, "is XML, but not TTML or EBU-TT subtitles")
    start = tree.findtext(".//{*}documentStartOfProgramme", "")
    return Captions(_on_screen(document), timecode_seconds(start.strip()), unreadable=unreadable)


def _stl(path: Path, read: Reader) -> Captions:
    content = read_bytes(path)
    if content[3:6] != b"STL":
        raise InputError(path, "is not an EBU STL file. Spruce's text format of that name is not read.")
    start = ":".join(content[first : first + 2].decode("latin-1") for first in range(256, 264, 2))
    stl = DataFile(content[:1024])
    for first in range(1024, len(content) - 127, 128):
        stl.last_end_time = None  # or ttconv would delay a subtitle that overlaps the one before, or drop it
        stl.process_tti_block(content[first : first + 128])
    return Captions(_on_screen(stl.get_document()), timecode_seconds(start))


def _scc(path: Path, read: Reader) -> Captions:
    text = read()
    captions = _on_screen(read_scc(text))
    for before, caption in reversed(list(pairwise(captions))):  # a line stays up while others are painted over
        if caption.start <= before.end:
            caption.text = "\n".join(own for own in caption.text.split("\n") if own not in before.text.split("\n"))
    return Captions(captions, hour=3600 if re.search(r"\d;\d\d\s", text) else NTSC_HOUR)


def _on_screen(document: object) -> list[Caption]:
    return sorted(captions_of(document), key=lambda caption: caption.start)


FORMATS: dict[str, tuple[str, Callable[[Path, Reader], Captions]]] = {  # where there are several, the first is taken
    ".vtt": ("WebVTT", _webvtt),
    ".srt": ("SRT", _srt),
    ".ttml": ("TTML", _ttml),
    ".dfxp": ("TTML", _ttml),
    ".itt": ("TTML", _ttml),
    ".stl": ("EBU STL", _stl),
    ".ass": ("ASS", _ass),
    ".ssa": ("ASS", _ass),
    ".sbv": ("SBV", _sbv),
    ".scc": ("SCC", _scc),
    ".xml": ("TTML", _ttml),
}
