"""Clips on demand. Those that the report has are served as they are, and others are cut when they are asked for."""

from collections import defaultdict
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock

from signmine import tables
from signmine.errors import InputError
from signmine.paths import Results
from signmine.pipeline.manifest import Entry, main_content
from signmine.pipeline.recordings import Recordings
from signmine.report.cards import Row, describe_clip
from signmine.report.clips import SIDE, cut_clips
from signmine.report.layout import ClipFolder
from signmine.report.selection import clip_span
from signmine.signals import FPS

LARGE_SIDE = 640  # pixels
LONGEST = 60 * FPS  # frames of a clip


class Clips:
    def __init__(self, results: Results, broadcasts: Path | None) -> None:
        self._results, self._broadcasts = results, broadcasts
        self._scratch = TemporaryDirectory(prefix="signmine-clips-")
        self._locks: dict[Path, Lock] = defaultdict(Lock)
        self._left: dict[str, ClipFolder] = {}  # of videos that have gone
        self._recordings: dict[str, Recordings] = {}  # of the latest run

    def describe(self, entry: Entry, start: float, end: float) -> Row:
        """A video that has gone leaves the clips that were cut from it, and else the skeleton."""
        span, filmed = clip_span(start, end), bool(entry.recipe["video"])
        if "video" in entry.gone:
            if entry.tracking not in self._left:
                self._left[entry.tracking] = ClipFolder.fullest(entry.folder(self._results))
            holding = self._left[entry.tracking].holding(start, end)
            span, filmed = holding or span, bool(holding)
        return describe_clip(f"api/clips/{main_content(entry.contents)}/{span[0]}-{span[1]}", *span, filmed)

    def file(self, entry: Entry, run: str, span: tuple[int, int], large: bool, suffix: str) -> Path:
        """`suffix` is .mp4, or .js for the skeleton."""
        if not 0 < span[1] - span[0] <= LONGEST:
            raise InputError(entry.name, f"a clip lasts at most {LONGEST // FPS} s")
        tracked, can_film = entry.folder(self._results), entry.has("video")
        stems = [folder.stem(*span) for folder in ClipFolder.all_of(tracked)]
        if kept := [path for stem in stems if (path := stem.with_suffix(suffix)).exists() and not (large and can_film)]:
            return kept[0]
        side = LARGE_SIDE if large else SIDE
        stem = ClipFolder(Path(self._scratch.name, entry.tracking, str(side))).stem(*span)
        with self._locks[stem]:
            if not stem.with_suffix(suffix).exists():
                video = self._video(entry, run) if can_film else None
                cut_clips({stem: span}, partial(tables.read_joints, tracked.joints), video, side=side)
        if not stem.with_suffix(suffix).exists():
            raise InputError(entry.name, "its video has gone")
        return stem.with_suffix(suffix)

    def _video(self, entry: Entry, run: str) -> Path | None:
        if not (recordings := self._recordings.get(run)):
            recordings = Recordings(self._results, self._broadcasts)
            self._recordings = {run: recordings}
        return recordings.find(entry, "video")
