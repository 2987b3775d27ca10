"""Pair the videos, pose files and subtitles in a folder into broadcasts."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from signmine.errors import InputError
from signmine.paths import MARKER
from signmine.pipeline import sidecars
from signmine.reading import ELAN, TRANSCRIPT, VIDEOS
lazy from signmine.text.tracks import has_track

KINDS = (
    dict.fromkeys(VIDEOS, "video") | {".pose": "pose"} | dict.fromkeys([*sidecars.READ, *sidecars.UNREAD], "subtitles")
)
FILES = ["video", "pose", "subtitles", "clean"]  # that a broadcast may have
CLEAN = ".clean"
SYSTEM_FOLDERS = {"lost+found", "System Volume Information", "$RECYCLE.BIN"}  # at the top of a disk, and unreadable
WHOLE_PICTURE: list[float] = []  # as a region, which goes before the setting
XML_HEAD = 1 << 16  # bytes in which subtitles name their format


@dataclass(frozen=True)
class Broadcast:
    subtitles: Path  # the recording itself, if there is no file of them
    video: Path | None
    pose: Path | None
    region: list[float] | None = None  # in place of the setting
    clean: Path | None = None  # a video of the same programme without the signer
    signer: str = ""  # who signs

    def files(self) -> dict[str, Path]:
        """By kind."""
        return {kind: path for kind in FILES if (path := getattr(self, kind))}


@dataclass
class Survey:
    source: Path  # the folder or the sample sheet
    broadcasts: dict[str, Broadcast] = field(default_factory=dict)
    faults: dict[str, InputError] = field(default_factory=dict)  # by the name of one whose files are not in order
    strays: list[Path] = field(default_factory=list)  # subtitles without a recording
    incomplete: dict[str, Broadcast] = field(default_factory=dict)  # the faulty rows of a sheet that name a lost file

    def why_empty(self) -> InputError:
        """For when no broadcast can be used."""
        none = InputError(self.source, "holds no broadcasts. A broadcast is a video or .pose file, with subtitles.")
        return next(iter(self.faults.values()), none)


def survey_folder(folder: Path, language: str, with_elan: bool = False) -> Survey:
    """Each broadcast by its name, which is its stem's path below the folder. ELAN files count only if asked for."""
    if not folder.is_dir():
        cause = "is a file. Name the folder that holds it, or a sample sheet." if folder.exists() else "no such folder"
        raise InputError(folder, cause)
    files: dict[str, dict[str, list[Path]]] = {kind: defaultdict(list) for kind in [*KINDS.values(), "clean"]}
    for path in _walk(folder):
        if path.suffix.lower() == ELAN and not with_elan:
            continue
        if (kind := KINDS.get(path.suffix.lower())) and not _is_other_xml(path):
            files[kind][_stem(path, folder)].append(path)
    marked = {stem[: -len(CLEAN)]: stem for stem in files["video"] if stem.lower().endswith(CLEAN)}
    subtitled = sidecars.offer(files["subtitles"], marked)[0]  # whose own video may have been deleted
    copies = [stem for name, stem in marked.items() if name in files["video"] or name in subtitled]
    for stem in copies:
        files["clean"][stem[: -len(CLEAN)]] += files["video"].pop(stem)
    names = {*files["video"], *files["pose"]}
    offered, strays = sidecars.offer(files["subtitles"], names)
    found = Survey(folder, strays=strays)
    for name in sorted(names):
        if (shown := name.encode(errors="replace").decode()) != name:
            found.faults[shown] = InputError(shown, "its file name is not in UTF-8. Rename it.")
            continue
        try:
            video, pose = _only(files["video"][name]), _only(files["pose"][name])
            recording = (files["video"][name] + files["pose"][name])[0]
            subtitles = _choose_subtitles(recording, offered[name], language)
            found.broadcasts[name] = Broadcast(subtitles, video, pose, clean=video and _only(files["clean"][name]))
        except InputError as error:
            found.faults[name] = error
    return found


def pair_strays(strays: list[Path], folder: Path, names: Collection[str], language: str) -> dict[str, Broadcast]:
    """Those of these broadcasts whose subtitles are among the strays."""
    by_stem, paired = defaultdict(list), {}
    for path in strays:
        by_stem[_stem(path, folder)].append(path)
    for name, offered in sidecars.offer(by_stem, names)[0].items():
        if subtitles := sidecars.best(offered, language):
            paired[name] = Broadcast(subtitles, None, None)
    return paired


def name_for(subtitles: Path, folder: Path, earlier_name: str, earlier_file: str) -> str:
    """Of a broadcast whose subtitles have moved. Tags that followed its name, as in news.en.vtt, are no part of it."""
    tags = _stem(folder / earlier_file, folder).removeprefix(earlier_name)
    return _stem(subtitles, folder).removesuffix(tags if tags.startswith(".") else "")


def videos_below(folder: Path) -> list[Path]:
    """Without clean copies."""
    videos = [path for path in _walk(folder) if path.suffix.lower() in VIDEOS and not path.stem.lower().endswith(CLEAN)]
    if not videos:
        raise InputError(folder, "holds no videos")
    return videos


def recordings_below(folder: Path) -> dict[str, Broadcast]:
    """By name, and without regard to any text."""
    files: dict[str, dict[str, Path]] = defaultdict(dict)
    for path in _walk(folder):
        if (kind := KINDS.get(path.suffix.lower())) in ("video", "pose"):
            name = _stem(path, folder).encode(errors="replace").decode()
            files[name].setdefault(kind, path)
    return {
        name: Broadcast(next(iter(kinds.values())), kinds.get("video"), kinds.get("pose"), WHOLE_PICTURE)
        for name, kinds in files.items()
    }


def _walk(folder: Path) -> Iterator[Path]:
    """Every file, except hidden ones and those of results folders, whose clips would pass for broadcasts."""

    def refuse(error: OSError) -> None:
        raise InputError(Path(error.filename), f"can't be read ({error.strerror})")

    visited, top = set(), folder.resolve()
    for parent, folders, names in os.walk(folder, onerror=refuse, followlinks=True):
        real = os.path.realpath(parent)
        # A link to a folder that is walked anyway, such as `latest`, must not give its broadcasts other names.
        aliased = Path(real).is_relative_to(top) and Path(real) != top / Path(parent).relative_to(folder)
        if real in visited or aliased or (MARKER in names and Path(parent) != folder):
            folders.clear()
            continue
        visited.add(real)
        for path in (Path(parent, name) for name in names if "." not in name):
            if not path.exists():
                raise InputError(path, "is a link to a folder that is not there. Mount it, or remove the link.")
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name not in SYSTEM_FOLDERS)
        yield from (Path(parent, name) for name in sorted(names) if not name.startswith("."))


def _stem(path: Path, folder: Path) -> str:
    below = path.as_posix().removeprefix(f"{folder.as_posix()}/")
    return unicodedata.normalize("NFC", below.removesuffix(path.suffix))  # macOS spells accents another way


def _is_other_xml(path: Path) -> bool:
    """Archives keep their metadata in XML files of the video's stem."""
    if path.suffix.lower() != ".xml":
        return False
    with suppress(OSError), path.open("rb") as file:
        return not re.search(b"ttml|ttaf1", file.read(XML_HEAD).replace(b"\0", b""))
    return False


def _has_track(recording: Path, language: str) -> bool:
    return recording.suffix.lower() in VIDEOS and has_track(recording, language)


def _only(paths: list[Path]) -> Path | None:
    if len(paths) > 1:
        raise InputError(paths[0], f"has the same stem as {paths[1].name}. Keep one of them, or rename it.")
    return paths[0] if paths else None


def _choose_subtitles(recording: Path, offered: list[sidecars.Offer], language: str) -> Path:
    """A file of subtitles if one fits, else the video's own track, else a transcript, else the bare recording."""
    best = sidecars.best(offered, language)
    if best and best.suffix.lower() != TRANSCRIPT:
        return best
    if not offered or _has_track(recording, language):
        return recording
    if not best:
        raise InputError(recording, sidecars.why_none_fits(offered, language))
    return best
