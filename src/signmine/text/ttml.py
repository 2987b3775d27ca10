"""Bring a TTML document as tools really write it into the form that ttconv reads."""

import re
from xml.etree.ElementTree import Element

from ttconv.imsc.attributes import (
    TemporalAttributeParsingContext,
    parse_time_expression,
)

from signmine.wording import clock_seconds

DRAFT_NAMESPACE = re.compile(r"^\{http://www\.w3\.org/2006/\d\d/ttaf1(#style(?=\}))?")
TIMES = ["begin", "end", "dur"]
LOOSE_CLOCK = re.compile(r"(\d+:){0,2}\d+(\.\d+)?")  # without hours, leading zeros or a unit
FRAMES = re.compile(r"(\d+):(\d\d):(\d\d)[:;](\d+)(\.\d+)?")
MILLISECONDS = 3  # digits, which can't be frames


def mend(root: Element) -> int:
    """Returns how many cues it removed for times that can't be read, which ttconv would put at 0:00."""
    for element in root.iter():
        element.tag = _current(element.tag)
        element.attrib = {_current(key): value for key, value in element.items()}
        element.attrib |= {key: _standard_time(value) for key, value in element.items() if key in TIMES}
    return _remove_untimely(root, TemporalAttributeParsingContext())


def _current(name: str) -> str:
    return DRAFT_NAMESPACE.sub(lambda found: "{http://www.w3.org/ns/ttml" + "#styling" * bool(found[1]), name)


def _standard_time(text: str) -> str:
    text = text.strip().replace(",", ".")
    if LOOSE_CLOCK.fullmatch(text):
        return f"{clock_seconds(text):.6f}s"
    if found := FRAMES.fullmatch(text):
        hours, minutes, seconds, frames = found.groups()[:4]
        return f"{hours:0>2}:{minutes}:{seconds}{'.' if len(frames) == MILLISECONDS else ':'}{frames:0>2}"
    return text


def _remove_untimely(parent: Element, context: TemporalAttributeParsingContext) -> int:
    removed = 0
    for element in list(parent):
        try:
            for key in element.attrib.keys() & TIMES:
                parse_time_expression(context, element.attrib[key], strict=False)
        except ValueError:
            parent.remove(element)
            removed += max(len(element.findall(".//{*}p")), 1)
        else:
            removed += _remove_untimely(element, context)
    return removed
