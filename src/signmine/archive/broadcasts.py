"""Pair the videos, pose files and subtitles in a folder into broadcasts."""

import hashlib
import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from signmine.errors import InputError
from signmine.paths import MARKER
from signmine.reading import VIDEOS
from signmine.text.formats import FORMATS
from signmine.text.languages import language_code
lazy from signmine.text.tracks import has_track

KINDS = dict.fromkeys(VIDEOS, "video") | {".pose": "pose"} | dict.fromkeys(FORMATS, "subtitles")
FILES = ["video", "pose", "subtitles", "clean"]  # that a broadcast may have
CLEAN = ".clean"
LANGUAGE_TAG = re.compile(r"(?P<stem>.+)\.(?P<language>(?!sdh|cc\b)[a-z]{2,3})([-_]\w+)?", re.IGNORECASE)
HEARING_TAG = re.compile(r"\.(sdh|cc|hi)$", re.IGNORECASE)  # for the hard of hearing; a lone hi is Hindi
SYSTEM_FOLDERS = {"lost+found", "System Volume Information", "$RECYCLE.BIN"}  # at the top of a disk, and unreadable
SAMPLES, SAMPLE_BYTES = 16, 1 << 16


@dataclass(frozen=True)
class Broadcast:
    subtitles: Path  # the video, if they are a track of it
    video: Path | None
    pose: Path | None
    region: list[float] | None = None  # in place of the setting
    clean: Path | None = None  # a video of the same programme without the signer


@dataclass
class Survey:
    broadcasts: dict[str, Broadcast]
    faults: dict[str, InputError]  # by the name of a broadcast whose files are not in order
    strays: list[Path]  # subtitles without a recording


def survey_folder(folder: Path, language: str) -> Survey:
    """Each broadcast by its name, which is its stem's path below the folder."""
    if not folder.is_dir():
        cause = "is a file. Name the folder that holds it, or a sample sheet." if folder.exists() else "no such folder"
        raise InputError(folder, cause)
    files: dict[str, dict[str, list[Path]]] = {kind: defaultdict(list) for kind in [*KINDS.values(), "clean"]}
    for path in _walk(folder):
        if (kind := KINDS.get(path.suffix.lower())) and not _is_other_xml(path):
            stem = path.relative_to(folder).with_suffix("").as_posix()
            files[kind][unicodedata.normalize("NFC", stem)].append(path)  # macOS spells accents another way
    copies = [stem for stem in files["video"] if stem.lower().endswith(CLEAN) and stem[: -len(CLEAN)] in files["video"]]
    for stem in copies:
        files["clean"][stem[: -len(CLEAN)]] += files["video"].pop(stem)
    names = {*files["video"], *files["pose"]}
    if not names:
        raise InputError(folder, "holds no broadcasts. A broadcast is a video or .pose file, with subtitles.")
    found = Survey({}, {}, [])
    offered: dict[str, list[tuple[str | None, Path]]] = defaultdict(list)
    for stem, paths in files["subtitles"].items():
        if owner := _owner(stem, names) or _owner(HEARING_TAG.sub("", stem), names):
            offered[owner[0]] += [(owner[1], path) for path in paths]
        else:
            found.strays += paths
    for name in sorted(names):
        if (shown := name.encode(errors="replace").decode()) != name:
            found.faults[shown] = InputError(shown, "its file name is not in UTF-8. Rename it.")
            continue
        try:
            video, pose = _only(files["video"][name]), _only(files["pose"][name])
            recording = (files["video"][name] + files["pose"][name])[0]
            subtitles = _choose_subtitles(recording, offered[name], language)
            found.broadcasts[name] = Broadcast(subtitles, video, pose, clean=_only(files["clean"][name]))
        except InputError as error:
            found.faults[name] = error
    return found


def videos_below(folder: Path) -> list[Path]:
    """Without clean copies."""
    videos = [path for path in _walk(folder) if path.suffix.lower() in VIDEOS and not path.stem.lower().endswith(CLEAN)]
    if not videos:
        raise InputError(folder, "holds no videos")
    return videos


def fingerprint(path: Path) -> str:
    """Stands for a file's content: all of a small file, or the size and evenly spread samples of a large one."""
    try:
        size = path.stat().st_size
        digest = hashlib.sha256(str(size).encode())
        with path.open("rb") as file:
            if KINDS.get(path.suffix.lower()) not in ("video", "pose"):
                digest.update(file.read())
            else:
                for sample in range(SAMPLES):
                    file.seek(max(size - SAMPLE_BYTES, 0) * sample // (SAMPLES - 1))
                    digest.update(file.read(SAMPLE_BYTES))
    except OSError as error:
        raise InputError(path, f"can't be read ({error.strerror})") from error
    return digest.hexdigest()[:16]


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


def _is_other_xml(path: Path) -> bool:
    """Archives keep their metadata in XML files of the video's stem."""
    if path.suffix.lower() != ".xml":
        return False
    with suppress(OSError), path.open("rb") as file:
        return not re.search(b"ttml|ttaf1", file.read(SAMPLE_BYTES).replace(b"\0", b""))
    return False


def _owner(stem: str, names: set[str]) -> tuple[str, str | None] | None:
    """The broadcast that subtitles of this stem belong to, and the language that they are marked with."""
    if stem in names:
        return stem, None
    tag = LANGUAGE_TAG.fullmatch(stem)
    return (tag["stem"], language_code(tag["language"])) if tag and tag["stem"] in names else None


def _has_track(recording: Path, language: str) -> bool:
    return recording.suffix.lower() in VIDEOS and has_track(recording, language)


def _only(paths: list[Path]) -> Path | None:
    if len(paths) > 1:
        raise InputError(paths[0], f"has the same stem as {paths[1].name}. Keep one of them, or rename it.")
    return paths[0] if paths else None


def _choose_subtitles(recording: Path, offered: list[tuple[str | None, Path]], language: str) -> Path:
    """Those marked with the run's language, else the unmarked ones. Else the video's own track."""
    if fitting := [path for tag, path in offered if tag == language] or [path for tag, path in offered if not tag]:
        return min(fitting, key=lambda path: (list(FORMATS).index(path.suffix.lower()), len(path.name), path.name))
    stem = recording.stem
    if offered and not _has_track(recording, language):
        others = ", ".join(path.name for _, path in offered)
        raise InputError(recording, f"has no subtitles in the language {language}, only {others}. Set --language.")
    if recording.suffix.lower() in VIDEOS:
        return recording
    raise InputError(recording, f"has no subtitles. Put {stem}.vtt or {stem}.srt beside it.")
