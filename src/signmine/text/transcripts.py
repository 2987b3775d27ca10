"""Read text that comes in place of subtitles: a transcript without times, or a tier of translations from ELAN."""

from math import isfinite
from pathlib import Path

import regex

from signmine.errors import InputError
from signmine.reading.elan import read_elan
from signmine.reading.text import read_text
from signmine.text.captions import Caption, Captions
from signmine.text.forms import split_forms
from signmine.wording import some

SENTENCE_END = regex.compile(r"(?<=\p{Ll}{3}[.!?])\s+(?=[¿¡\p{Lu}])|(?<=[。！？])")  # noqa: RUF001
LONGEST_LINE = 25  # forms; a paragraph that is longer is cut into its sentences
FASTEST_SPEECH = 12  # forms a second, beyond which a text can't be that of its recording


def parse_transcript(path: Path, language: str, encoding: str | None, seconds: float) -> Captions:
    """Its lines, spread over the recording by their lengths. Mining then moves them to the signing."""
    lines: list[str] = []
    for line in read_text(path, language, encoding).splitlines():
        lines += SENTENCE_END.split(line) if len(split_forms(line, language)) > LONGEST_LINE else [line]
    counts = [len(split_forms(line, language)) for line in lines]
    if not any(counts):
        raise InputError(path, "is a transcript without any words. Fill it in, or delete it to search without text.")
    if sum(counts) > FASTEST_SPEECH * seconds:
        raise InputError(
            path, f"has {sum(counts):,} words, far too many for {seconds:.0f} s. Is it another's transcript?"
        )
    lengths = [(line, count + 1) for line, count in zip(lines, counts, strict=True) if count]  # with a pause
    pace = seconds / sum(length for _, length in lengths) if isfinite(seconds) else 1.0
    captions, start = [], 0.0
    for line, length in lengths:
        captions.append(Caption(start, start + pace * length, line))
        start += pace * length
    return Captions(captions)


def parse_tier(path: Path, tier: str | None) -> Captions:
    """On the clock of a player. The tier's name may have other capitals."""
    document = read_elan(path)
    names = [name for name in document.tiers if name.casefold() == (tier or "").casefold()]
    if not names:
        cause = f"has no tier {tier!r}" if tier else "needs the setting `subtitle_tier`"
        raise InputError(path, f"{cause}. Its tiers are {some(list(document.tiers))}.")
    origin = document.media[0][1] if document.media else 0.0
    annotations = [annotation for name in names for annotation in document.tiers[name]]
    timed = [Caption(origin + start, origin + end, text) for start, end, text in annotations if end > start]
    return Captions(timed, unreadable=len(annotations) - len(timed))
