"""Parse each format of subtitle file, through the library that knows it best."""

import html
import io
import logging
import re
from collections.abc import Callable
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
from signmine.wording import clock_seconds
lazy from signmine.text.paragraphs import captions_of

WORD_TIME = re.compile(r"<((?:\d+:)?\d\d:\d\d\.\d{3})>")
TAG = re.compile(r"<rt>.*?</rt>|</?[a-zA-Z][^<>]*>")
NTSC_HOUR = 3603.6  # seconds in an hour of timecode that drops no frames


def parse_file(path: Path, language: str) -> Captions:
    if path.suffix.lower() not in FORMATS:
        raise InputError(path, f"is not a kind of subtitle file that signmine reads: {', '.join(FORMATS)}")
    name, parse = FORMATS[path.suffix.lower()]
    logging.getLogger("ttconv").setLevel(logging.CRITICAL + 1)  # it remarks on every style that it doesn't know
    try:
        return parse(path, language)
    except InputError:
        raise
    except Exception as error:  # the parsers raise all kinds on a broken file
        raise InputError(path, f"can't be read as {name} subtitles ({error or type(error).__name__})") from error


def marked_up(start: float, end: float, text: str) -> Caption:
    """From text with WebVTT's tags, entities and word times."""
    caption, pieces = Caption(start, end, ""), WORD_TIME.split(text)
    for time, piece in zip([None, *pieces[1::2]], pieces[::2], strict=True):
        if time:
            caption.marks.append((len(caption.text), clock_seconds(time)))
        caption.text += html.unescape(TAG.sub("", piece))
    return caption


def _webvtt(path: Path, language: str) -> Captions:
    # After a stray blank line, the rest of a cue would be dropped. So a block that is no cue joins the one before.
    header, *blocks = re.split(r"\n{2,}", re.sub(r"(?m)^[ \t]+$", "", read_text(path, language)).strip())
    for block in blocks:
        if "-->" in block or re.match(r"(NOTE|STYLE|REGION)\b", block):
            header += f"\n\n{block}"
        elif not (block.isdecimal() or block.startswith("WEBVTT")):  # joined segments each bring a header
            header += f"\n{block}"
    parsed = webvtt.from_string(header)
    captions = [
        marked_up(cue.start_in_milliseconds / 1000, cue.end_in_milliseconds / 1000, cue.raw_text)
        for cue in parsed.captions
    ]
    return Captions(captions, unreadable=sum(_timing_lines("\n".join(issue.lines)) for issue in parsed.parse_issues))


def _srt(path: Path, language: str) -> Captions:
    text = read_text(path, language)
    captions = _substation(text, "srt")
    return Captions(captions, unreadable=_timing_lines(text) - len(captions))


def _ass(path: Path, language: str) -> Captions:
    return Captions(_substation(read_text(path, language), None))


def _substation(text: str, format_: str | None) -> list[Caption]:
    events = pysubs2.SSAFile.from_string(text, format_=format_).get_text_events()
    return [Caption(event.start / 1000, event.end / 1000, html.unescape(event.plaintext)) for event in events]


def _timing_lines(text: str) -> int:
    return len(re.findall(r"(?m)^\s*\d[\d:.,]*\s*-->", text))


def _ttml(path: Path, language: str) -> Captions:
    try:
        tree = ElementTree.parse(io.BytesIO(read_bytes(path).lstrip()))
    except EntitiesForbidden as error:
        raise InputError(path, "declares XML entities, which are never expanded. Save it without them.") from error
    for element in tree.iter():  # ttconv would take a time with a decimal comma for no time at all
        element.attrib |= {
            key: element.get(key).replace(",", ".") for key in ("begin", "end", "dur") if element.get(key)
        }
    if (document := read_ttml(tree)) is None:
        raise InputError(path, "is XML, but not TTML or EBU-TT subtitles")
    start = tree.findtext(".//{*}documentStartOfProgramme", "")
    return Captions(_on_screen(document), timecode_seconds(start.strip()))


def _stl(path: Path, language: str) -> Captions:
    content = read_bytes(path)
    if content[3:6] != b"STL":
        raise InputError(path, "is not an EBU STL file. Spruce's text format of that name is not read.")
    start = ":".join(content[first : first + 2].decode("latin-1") for first in range(256, 264, 2))
    stl = DataFile(content[:1024])
    for first in range(1024, len(content) - 127, 128):
        stl.last_end_time = None  # or ttconv would delay a subtitle that overlaps the one before, or drop it
        stl.process_tti_block(content[first : first + 128])
    return Captions(_on_screen(stl.get_document()), timecode_seconds(start))


def _scc(path: Path, language: str) -> Captions:
    text = read_text(path)
    captions = _on_screen(read_scc(text))
    for before, caption in reversed(list(pairwise(captions))):  # a line stays up while others are painted over
        if caption.start <= before.end:
            caption.text = "\n".join(own for own in caption.text.split("\n") if own not in before.text.split("\n"))
    return Captions(captions, hour=3600 if re.search(r"\d;\d\d\s", text) else NTSC_HOUR)


def _on_screen(document: object) -> list[Caption]:
    return sorted(captions_of(document), key=lambda caption: caption.start)


FORMATS: dict[str, tuple[str, Callable[[Path, str], Captions]]] = {  # where there are several, the first is taken
    ".vtt": ("WebVTT", _webvtt),
    ".srt": ("SRT", _srt),
    ".ttml": ("TTML", _ttml),
    ".dfxp": ("TTML", _ttml),
    ".stl": ("EBU STL", _stl),
    ".ass": ("ASS", _ass),
    ".ssa": ("ASS", _ass),
    ".scc": ("SCC", _scc),
    ".xml": ("TTML", _ttml),
}
