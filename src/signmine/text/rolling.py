"""Undo rolling captions, in which each caption repeats the end of one before it, so that each word counts once."""

import re
from dataclasses import replace

from signmine.text.captions import Caption

PAUSE = 5.0  # seconds between two captions, within which one may continue the other
ROLLING_SHARE = 0.3  # of captions that repeat another, in a file that rolls
LOOK_BACK = 3  # captions; another speaker's or a sound may come between
LONGEST_LINE = 8.0  # seconds in which words are gathered into one cue
LONGEST_OVERLAP = 1000  # characters; bounds the time


def unroll(captions: list[Caption]) -> list[Caption]:
    """Captions in order of time → what each adds. Words that lengthen a line join its cue, with their own times."""
    captions = list({(own.start, own.end, own.text): own for own in captions}.values())  # ASS draws some twice
    overlaps = [_find_overlap(captions, number, corrected=False) for number in range(len(captions))]
    if rolls := sum(length > 0 for _, length in overlaps) >= max(ROLLING_SHARE * len(captions), 2):
        overlaps = [_find_overlap(captions, number, corrected=True) for number in range(len(captions))]
    cues: list[Caption] = []
    cue_of: list[Caption] = []  # for each caption, the cue that holds its last words
    for number, (caption, (before, repeated)) in enumerate(zip(captions, overlaps, strict=True)):
        added = caption.text[repeated:]
        # Speech repeats itself too, but hardly twice running, or as a line of its own above a new one.
        run = sum(length > 0 for _, length in overlaps[max(number - 1, 0) : number + 2]) > 1
        if not repeated or not (rolls or run or added.startswith("\n")):
            cues.append(cue := replace(caption))
        else:
            cue = cue_of[before]
            marks = [(place - repeated, time) for place, time in caption.marks if place >= repeated]
            if not added.strip():
                cue.end = max(cue.end, caption.end)
            elif added[0] != "\n" and (added[0] != " " or caption.start - cue.start < LONGEST_LINE):
                cue.marks = cue.marks + [(len(cue.text) + place, time) for place, time in [(0, caption.start), *marks]]
                cue.text, cue.end = cue.text + added, caption.end
            else:
                cue.end = max(cue.start, min(cue.end, caption.start))
                cues.append(cue := Caption(caption.start, caption.end, added, marks))
        cue_of.append(cue)
    return cues


def tidy(caption: Caption) -> Caption:
    """With single spaces and line breaks, and none at either end."""

    def squeezed(text: str) -> str:
        return re.sub(r"\s+", lambda gap: "\n" if "\n" in gap[0] else " ", text).lstrip()

    marks = [(len(squeezed(caption.text[:place])), time) for place, time in caption.marks]
    return Caption(caption.start, max(caption.start, caption.end), squeezed(caption.text).rstrip(), marks)


def _find_overlap(captions: list[Caption], number: int, corrected: bool) -> tuple[int, int]:
    """The caption whose end this one begins with, and the length of that. Its last word may be `corrected`."""
    new = captions[number].text.replace("\n", " ")
    for before in reversed(range(max(number - LOOK_BACK, 0), number)):
        if captions[number].start > captions[before].end + PAUSE:
            continue
        old = captions[before].text[-LONGEST_OVERLAP:]
        # From the start of a line or, as in a ticker, from any word that has two more after it.
        firsts = [gap.end() for gap in re.finditer(r"\s", old) if gap[0] == "\n" or old.count(" ", gap.end()) > 1]
        tails = [old[first:].replace("\n", " ") for first in (0, *firsts)]
        tails += [tail.rpartition(" ")[0] for tail in tails if corrected and tail.count(" ") >= 3]
        for tail in tails:
            if new.startswith(tail) and (tail in tails[: len(firsts) + 1] or not new[len(tail) :][:1].strip()):
                return before, len(tail)
    return 0, 0
