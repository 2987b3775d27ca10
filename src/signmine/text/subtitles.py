"""Subtitles → cues on the video's clock, with each spoken word once."""

import re
from collections.abc import Callable
from itertools import pairwise
from math import inf
from pathlib import Path

import numpy as np
import pandas as pd

from signmine.errors import InputError, NoText
from signmine.reading import ELAN, TRANSCRIPT, VIDEOS
from signmine.text.captions import Caption, Captions, timecode_seconds
from signmine.text.formats import parse_file
from signmine.text.forms import split_forms
from signmine.text.languages import doubt_language, other_language
from signmine.text.rolling import tidy, unroll
from signmine.text.speech import spoken
from signmine.text.transcripts import parse_tier, parse_transcript
from signmine.wording import clock, counted
lazy from signmine.text.tracks import parse_track

METADATA_CUES = 5  # that may stand before a programme's start
LATEST_FIRST_CUE = 240  # seconds after a whole hour, up to which that is surely the programme's start
SLACK = 10  # seconds after the video's end; live subtitles come late
LONGEST_WORD = 0.8  # seconds, where the time of its start is given
SLOWEST_WORD = 1.5  # seconds, in a cue that stays up long after it was said


def read_cues(
    path: Path,
    language: str = "en",
    seconds: float = inf,
    origin: float = 0.0,
    timecode: str | None = None,
    warn: Callable[[str], object] = lambda _: None,
    lead: float = 0.0,
    encoding: str | None = None,
    tier: str | None = None,
    silent: bool = False,
) -> pd.DataFrame:
    """Rows of `tables.CUES` in order of time, from a subtitle file or a video's own track.

    The video lasts `seconds`, and its first frame has this `timecode` and lies at `origin` on its file's clock.
    A player shows that frame `lead` seconds after it starts, and a file of subtitles is timed to the player.
    `tier` is that of an ELAN file. Cues in which nothing is said are left out unless `silent` asks for them.
    """
    suffix, start, guessed = path.suffix.lower(), 0.0, False
    if suffix == ".pose":
        raise NoText(path)
    if suffix in VIDEOS:
        parsed = parse_track(path, language, origin)
    elif suffix == TRANSCRIPT:
        parsed = parse_transcript(path, language, encoding, seconds)
    elif suffix == ELAN:
        parsed, start = parse_tier(path, tier), lead
    else:
        parsed = parse_file(path, language, encoding)
        start, guessed = _programme_start(parsed, seconds + lead, timecode)
        start += 0 if start else lead  # a timecode is that of a picture
    captions = sorted((own for own in map(tidy, parsed.captions) if own.text), key=lambda caption: caption.start)
    captions = [own for own in captions if own.end > start or own.start >= start]
    captions = captions if suffix in (TRANSCRIPT, ELAN) else unroll(captions)
    rows = []
    for caption, speech in zip(captions, spoken([caption.text for caption in captions]), strict=True):
        forms, times = _timed_forms(caption, speech, language)
        if forms or silent:
            text = " ".join(caption.text.split())
            rows.append((max(caption.start - start, 0), caption.end - start, text, forms, times - start))
    cues = pd.DataFrame(rows, columns=["start", "end", "text", "forms", "times"]).round({"start": 3, "end": 3})
    if cues.empty:
        raise InputError(path, "holds no cue that has both words and times that can be read")
    late = cues["start"] > seconds + SLACK
    if guessed and cues["start"][0] > LATEST_FIRST_CUE:
        doubt = f"its first cue is at {clock(start + cues['start'][0])}, and nothing says when the recording starts"
        if late.mean() > 0.1:
            raise InputError(path, f"{doubt}. Shift the subtitles so that 0:00 is its first frame.")
        warn(f"{doubt}. It is taken to start at {clock(start)}.")
    if late.all():
        first, length = clock(cues["start"][0]), clock(seconds)
        raise InputError(path, f"its first cue is at {first}, but the recording is only {length} long")
    if late.any():
        warn(f"{counted(late.sum(), 'cue')} after the recording's end at {clock(seconds)} left out")
    if parsed.unreadable > 0:
        warn(f"{counted(parsed.unreadable, 'cue')} with malformed times left out")
    all_forms = [form for forms in cues["forms"] for form in forms]
    if other := other_language(all_forms, language):
        raise InputError(path, f"seems to be in the language {other}, not {language}. Set --language.")
    if remark := doubt_language(all_forms, language):
        warn(f"{remark}. Set --language.")
    return cues[~late]


def _programme_start(parsed: Captions, seconds: float, timecode: str | None) -> tuple[float, bool]:
    """The subtitles' time at the video's first frame, and whether that is a guess at a whole hour."""
    starts = np.sort([caption.start for caption in parsed.captions if caption.text.strip()])

    def opens(start: float) -> bool:
        return int((starts < start).sum()) <= min(max(METADATA_CUES, 0.05 * len(starts)), len(starts) / 2)

    def holds(start: float, share: float) -> bool:
        return int(((starts >= start) & (starts <= start + seconds + SLACK)).sum()) >= share * len(starts)

    stated = (timecode and timecode_seconds(timecode), parsed.programme_start)
    for start in (own * parsed.hour / 3600 for own in stated if own):
        if holds(start, 0.5 if opens(start) else 0.85):
            return start, False
    if holds(0, 0.95):
        return 0.0, False
    start = max(hours * parsed.hour for hours in range(24) if opens(hours * parsed.hour) or not hours)
    return start, start > 0


def _timed_forms(caption: Caption, speech: str, language: str) -> tuple[list[str], np.ndarray]:
    """The forms, and the middle of each in time. Between the times that are given, they come at an even pace."""
    marks = [(place, time) for place, time in caption.marks if caption.start <= time <= caption.end]
    marks = [mark for mark in marks if 0 < mark[0] < len(speech) and re.search(r"\s", speech[mark[0] - 1 :][:2])]
    edges = [(0, caption.start), *marks, (len(speech), caption.end)]
    forms: list[str] = []
    times = []
    for (first, start), (stop, end) in pairwise(edges):
        own = split_forms(speech[first:stop], language)
        length = min(end - start, (LONGEST_WORD if marks else SLOWEST_WORD) * len(own))
        forms += own
        times += [start + length * (number + 0.5) / len(own) for number in range(len(own))]
    return forms, np.array(times)
