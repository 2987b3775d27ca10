"""Undo rolling captions, in which each caption repeats the end of the one before, so that each word counts once."""

import re
from dataclasses import replace
from itertools import pairwise

from signmine.text.captions import Caption

TOUCHING = 0.5  # seconds between two captions, within which one may continue the other
SURE_WORDS = 3  # Fewer may be speech that repeats itself, unless they are a line or the captions around roll too.
LONGEST_LINE = 8.0  # seconds in which words are gathered into one cue
LONGEST_OVERLAP = 1000  # characters; bounds the time


def unroll(captions: list[Caption]) -> list[Caption]:
    """Captions in order of time → what each adds. Words that lengthen a line join its cue, with their own times."""
    overlaps = [0, *(_overlap(before, after) for before, after in pairwise(captions)), 0]
    cues: list[Caption] = []
    for number, caption in enumerate(captions):
        repeated = overlaps[number]
        beside = overlaps[number + 1] or (number and overlaps[number - 1])
        if not repeated or not (
            beside or caption.text[repeated:].startswith("\n") or len(caption.text[:repeated].split()) >= SURE_WORDS
        ):
            cues.append(replace(caption))
            continue
        cue, added = cues[-1], caption.text[repeated:]
        marks = [(place - repeated, time) for place, time in caption.marks if place >= repeated]
        if not added.strip():
            cue.end = max(cue.end, caption.end)
        elif added[0] != "\n" and (added[0] != " " or caption.start - cue.start < LONGEST_LINE):
            cue.marks = cue.marks + [(len(cue.text) + place, time) for place, time in [(0, caption.start), *marks]]
            cue.text, cue.end = cue.text + added, caption.end
        else:
            cue.end = max(cue.start, min(cue.end, caption.start))
            cues.append(Caption(caption.start, caption.end, added, marks))
    return cues


def tidy(caption: Caption) -> Caption:
    """With single spaces and line breaks, and none at either end."""

    def squeezed(text: str) -> str:
        return re.sub(r"\s+", lambda gap: "\n" if "\n" in gap[0] else " ", text).lstrip()

    marks = [(len(squeezed(caption.text[:place])), time) for place, time in caption.marks]
    return Caption(caption.start, max(caption.start, caption.end), squeezed(caption.text).rstrip(), marks)


def _overlap(before: Caption, after: Caption) -> int:
    """The length of the longest run of whole lines, or of several words, that ends one and begins the next."""
    if after.start > before.end + TOUCHING:
        return 0
    old, new = before.text[-LONGEST_OVERLAP:], after.text.replace("\n", " ")
    lines = [0, *(match.end() for match in re.finditer("\n", old))]
    words = [match.end() for match in re.finditer(" ", old) if old.count(" ", match.end()) >= SURE_WORDS - 1]
    tails = (old[first:].replace("\n", " ") for first in sorted(lines + words))
    return next((len(tail) for tail in tails if new.startswith(tail)), 0)
