"""Take the markup out of a caption, so that it neither joins two words nor leaves one behind."""

import html
import re

from signmine.text.captions import Caption
from signmine.wording import clock_seconds

WORD_TIME = re.compile(r"<((?:\d+:)?\d\d:\d\d[.,]\d{3})>")
LINE_BREAK = re.compile(r"< */? *(?:br|p|div)\b[^<>]*>|<v[ .][^<>]*>|\[br\]|\\[Nn]", re.IGNORECASE)
# A change of colour is a change of speaker, and takes a space in teletext.
SPACE = re.compile(r"\\h|</(?:font|c)>(?=<font|<c\.)", re.IGNORECASE)
READING_AID = re.compile(r"<(r[tp])\b[^<>]*>.*?(?:</\1>|(?=</ruby>))")
TAG = re.compile(r"</?[a-zA-Z][^<>]*>|< */? *[biu] *>|\{(?:\\|[yY]:)[^{}]*\}")
STYLE = re.compile(r"</?(?:[biu]|font\b[^<>]*)>", re.IGNORECASE)  # which converters escape by mistake


def marked_up(start: float, end: float, text: str) -> Caption:
    """From text with the tags, entities and word times of WebVTT, SRT or SBV, which real files mix freely."""
    caption, pieces = Caption(start, end, ""), WORD_TIME.split(text)
    for time, piece in zip([None, *pieces[1::2]], pieces[::2], strict=True):
        if time:
            caption.marks.append((len(caption.text), clock_seconds(time.replace(",", "."))))
        caption.text += _plain(piece)
    return caption


def _plain(text: str) -> str:
    text = LINE_BREAK.sub("\n", READING_AID.sub("", text))
    text = html.unescape(TAG.sub("", SPACE.sub(" ", text)))
    return STYLE.sub("", re.sub(r"(?i)<br ?/?>", "\n", text))
