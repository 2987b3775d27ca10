"""Subtitle file → cues."""

import html
from collections.abc import Iterator
from pathlib import Path

import pandas as pd
import pysubs2
import webvtt
from webvtt.errors import MalformedCaptionError, MalformedFileError

from signmine.errors import InputError
from signmine.text.files import read_text
from signmine.text.words import split_forms

TimedText = Iterator[tuple[int, int, str]]  # start and end in milliseconds


def read_cues(path: Path) -> pd.DataFrame:
    """The cues that hold words, in order of time, with the columns of `tables.CUES`."""
    name, parse = {".vtt": ("WebVTT", _webvtt), ".srt": ("SRT", _srt)}[path.suffix.lower()]
    try:
        timed = sorted(parse(read_text(path)), key=lambda cue: cue[0])
    except (MalformedFileError, MalformedCaptionError, pysubs2.Pysubs2Error) as error:
        raise InputError(path, f"can't be read as {name} subtitles ({error})") from error
    rows = [
        (start / 1000, max(start, end) / 1000, " ".join(text.split()), forms)
        for start, end, text in timed
        if (forms := split_forms(text))
    ]
    if not rows:
        raise InputError(path, f"holds no {name} cues with words in them")
    return pd.DataFrame(rows, columns=["start", "end", "text", "forms"])


def _webvtt(text: str) -> TimedText:
    for caption in webvtt.from_string(text.lstrip()).captions:
        yield caption.start_time.in_milliseconds(), caption.end_time.in_milliseconds(), html.unescape(caption.text)


def _srt(text: str) -> TimedText:
    for event in pysubs2.SSAFile.from_string(text, format_="srt"):
        yield event.start, event.end, html.unescape(event.plaintext)
