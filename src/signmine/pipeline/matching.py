"""Tell which known broadcast each find is: by its recording, or where that has gone, by what is left."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from signmine.pipeline.broadcasts import Broadcast
from signmine.pipeline.manifest import Entry, main_content

# Each gives what a find and a known broadcast must share, or None if it has no such thing.
type Clue[Find] = tuple[Callable[[Find], Hashable], Callable[[Entry], Hashable]]


@dataclass(eq=False)
class Remnant:
    """What is left of a broadcast: a file of subtitles, or a row of the sample sheet."""

    name: str | None  # unless it has to be told from the subtitles' path
    broadcast: Broadcast
    files: dict[str, str]  # by kind, as in an `Entry`
    subtitles: str | None  # the digest of their content


def _match[Find: Hashable](finds: Iterable[Find], known: list[Entry], clues: list[Clue[Find]]) -> dict[Find, Entry]:
    """One to one, by the surest clue first. Of several that fit alike, the earlier are paired."""
    finds = list(finds)
    pairs: dict[Find, Entry] = {}
    for of_find, of_entry in clues:
        taken, waiting = set(map(id, pairs.values())), defaultdict(list)
        for entry in reversed(known):
            if id(entry) not in taken:
                waiting[of_entry(entry)].append(entry)
        for find in finds:
            if find not in pairs and (clue := of_find(find)) is not None and waiting[clue]:
                pairs[find] = waiting[clue].pop()
    return pairs


def match_entries(entries: dict[str, Entry], known: list[Entry]) -> dict[str, Entry]:
    """By the content of their recordings. Among copies, the name decides."""
    contents = {name: main_content(entry.contents) for name, entry in entries.items()}
    by_both: Clue[str] = (lambda name: (name, contents[name]), lambda entry: (entry.name, main_content(entry.contents)))
    by_content: Clue[str] = (contents.get, lambda entry: main_content(entry.contents))
    return _match(entries, known, [by_both, by_content])


def match_remnants(remnants: list[Remnant], known: list[Entry]) -> dict[Remnant, Entry]:
    """By the content of their subtitles, and else by the recording's path."""

    def subtitles_and(part: Callable[[PurePosixPath], str]) -> Clue[Remnant]:
        def clue(content: str | None, files: dict[str, str]) -> Hashable:
            return content and (content, part(PurePosixPath(files.get("subtitles", ""))))

        return lambda left: clue(left.subtitles, left.files), lambda entry: clue(_subtitles(entry), entry.files)

    clues = [subtitles_and(str), subtitles_and(lambda path: path.name), subtitles_and(lambda path: "")]
    clues.append((lambda left: _recording(left.files), lambda entry: _recording(entry.files)))
    return _match(remnants, known, clues)


def _subtitles(entry: Entry) -> str | None:
    return entry.contents.get("subtitles")


def _recording(files: dict[str, str]) -> Path | None:
    path = files.get("pose") or files.get("video")
    return Path(path) if path else None
