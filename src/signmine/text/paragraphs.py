"""A document as ttconv has parsed it → captions. Its own renderer takes a time that grows with their square."""

from collections.abc import Iterator
from itertools import pairwise
from math import inf
from typing import Any

from ttconv.model import Br, P, Rp, Rt, Rtc, Text
from ttconv.style_properties import DisplayType, StyleProperties

from signmine.text.captions import Caption

OPEN_END = 3.0  # seconds for which a caption is taken to show if nothing ever ends it

type Piece = tuple[float, float, str, Any]  # start, end, text and colour


def captions_of(document: Any) -> list[Caption]:
    """A caption for each state of each paragraph, whose parts may come and go."""
    captions = []
    for pieces in _paragraphs(document.get_body(), 0, inf) if document.get_body() else []:
        times = sorted({time for start, end, text, _ in pieces if text.strip() for time in (start, end)})
        for start, end in pairwise(times):
            text, last = "", None
            for first, stop, part, colour in pieces:
                if first <= start < stop:  # a change of colour is a change of speaker, and takes a space in teletext
                    text, last = text + " " * (colour != last) + part, colour
            captions.append(Caption(start, start + OPEN_END if end == inf else end, text))
    return captions


def _paragraphs(element: Any, start: float, end: float) -> Iterator[list[Piece]]:
    if isinstance(element, P):
        yield list(_pieces(element, start, end, None))
    elif span := _shown(element, start, end):
        for child in element:
            yield from _paragraphs(child, *span)


def _pieces(element: Any, start: float, end: float, colour: Any) -> Iterator[Piece]:
    if isinstance(element, Text):
        yield start, end, element.get_text().replace("\n", " "), colour
    elif isinstance(element, Br):
        yield start, end, "\n", colour
    elif not isinstance(element, Rp | Rt | Rtc) and (span := _shown(element, start, end)):  # those are reading aids
        for child in element:
            yield from _pieces(child, *span, element.get_style(StyleProperties.Color) or colour)


def _shown(element: Any, start: float, end: float) -> tuple[float, float] | None:
    """An element's times count from its parent's start, and lie within its parent's."""
    first = start + float(element.get_begin() or 0)
    stop = end if element.get_end() is None else min(start + float(element.get_end()), end)
    return (first, stop) if first < stop and element.get_style(StyleProperties.Display) != DisplayType.none else None
