"""Which broadcast a file of subtitles belongs to, by the names that yt-dlp, Plex, Jellyfin and Kodi give them."""

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from signmine.reading import ELAN, TRANSCRIPT
from signmine.text.formats import FORMATS
from signmine.text.languages import language_code, named_language

# Formats that signmine knows by name and can't read.
UNREAD = {".json3", ".srv1", ".srv2", ".srv3", ".smi", ".sami", ".sub", ".idx", ".sup", ".lrc", ".mcc", ".pac", ".cap"}
READ = [ELAN, *FORMATS, TRANSCRIPT]  # where there are several, the first is taken
PARTIAL = {"forced", "foreign"}  # only signs on screen and speech in other languages
FLAGS = {"sdh", "cc", "default", "full", "auto", "orig", *PARTIAL}
CODE = re.compile(r"([a-z]{2,3})([-_][\w-]+)?")  # as in en, pt-BR, de-forced and en-nP7-2PuUl7o


@dataclass(frozen=True)
class Offer:
    path: Path
    language: str | None  # that it is marked with
    is_partial: bool


def offer(subtitles: dict[str, list[Path]], names: Collection[str]) -> tuple[dict[str, list[Offer]], list[Path]]:
    """Subtitles by stem → those of each broadcast, and those of none. Letter case counts only where it has to."""
    offered: dict[str, list[Offer]] = defaultdict(list)
    spelled = {name.casefold(): name for name in names} | {name: name for name in names}
    strays = []
    for stem, paths in subtitles.items():
        for end in [len(stem), *reversed([mark.start() for mark in re.finditer(r"[._-]", stem)])]:
            name = spelled.get(stem[:end]) or spelled.get(stem[:end].casefold())
            if name and (marks := _read_marks(stem[end:].lower())):
                offered[name] += [Offer(path, *marks) for path in paths]
                break
        else:
            strays += paths
    return offered, strays


def best(offers: list[Offer], language: str) -> Path | None:
    """Full subtitles that are marked with the run's language, else unmarked ones. A transcript comes last."""
    full = [one for one in offers if not one.is_partial and one.path.suffix.lower() in READ]

    def rank(offered: Offer) -> tuple[object, ...]:
        suffix, name = offered.path.suffix.lower(), offered.path.name
        return suffix != ELAN, suffix == TRANSCRIPT, not offered.language, READ.index(suffix), len(name), name

    fitting = [one for one in full if one.language in (language, None)]
    return min(fitting, key=rank).path if fitting else None


def why_none_fits(offers: list[Offer], language: str) -> str:
    names = ", ".join(one.path.name for one in offers)
    fitting = [one for one in offers if one.language in (language, None)]
    if not fitting:
        return f"has no subtitles in the language {language}, only {names}. Set --language."
    if all(one.is_partial for one in fitting):
        return f"has only {names}, and forced subtitles leave out most of what is said. Fetch the full ones."
    return f"has no subtitles in a format that signmine reads, only {names}. Convert them to .srt or .vtt."


def _read_marks(tail: str) -> tuple[str | None, bool] | None:
    """The language and whether they are partial, or None if this is more than marks, as in news.part2."""
    language, flags, marks = None, set(), tail[1:].split(".") if tail else []
    for mark in marks:
        code = CODE.fullmatch(mark)
        if mark in FLAGS or (mark == "hi" and language):  # for the hard of hearing; a lone hi is Hindi
            flags.add(mark)
        elif language and not mark.isdecimal():
            return None
        elif code and (tail[0] == "." or len(code[1]) == 2):
            language = language_code(code[1])
            flags |= set(re.split("[-_]", mark))
        elif found := named_language(mark):
            language = found
        elif not (mark.isdecimal() and len(mark) == 1 and len(marks) > 1):  # the number of a track
            return None
    return language, bool(flags & PARTIAL)
