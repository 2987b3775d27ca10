"""Where a job finds the user's files, which must still be what the manifest says."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path

from signmine.errors import InputError
from signmine.paths import RunFolder
from signmine.pipeline.inventory import Inventory
from signmine.pipeline.manifest import Manifest, folder_of
from signmine.storing import read_json

log = logging.getLogger(__name__)


class Changed(InputError):
    """A broadcast's file is no longer the one that the task's paths stand for, so the task must write nothing."""


class Remarks:
    """What is amiss in a broadcast, for the notes of its tables. `Entry.label` names the files."""

    def __init__(self, files: dict[str, Path]) -> None:
        self.files = files
        self.problems: list[str] = []
        self.fault: str | None = None

    def warn(self, kind: str, text: str) -> None:
        log.warning("warning: %s: %s", self.files[kind], text)
        self.problems.append(f"{kind}: {text}")

    def notes(self) -> dict[str, object]:
        return {"problems": self.problems, "fault": self.fault}


class Workspace:
    def __init__(self, run: RunFolder) -> None:
        self.run, self.results = run, run.results
        self._settings = read_json(run.settings)

    @cached_property
    def manifest(self) -> Manifest:
        return Manifest.load(self.run.manifest) or Manifest()

    @cached_property
    def _inventory(self) -> Inventory:
        return Inventory(self.results)

    def place(self, setting: str) -> Path | None:
        """That which a setting names."""
        return self._settings[setting] and Path(self._settings[setting])

    def files(self, key: str) -> dict[str, Path]:
        """Those that a broadcast has of subtitles, video, pose and clean."""
        home, entry = folder_of(Path(self._settings["broadcasts"])), self.manifest.entry(key)
        return {kind: home / file for kind, file in entry.files.items() if entry.has(kind)}

    @contextmanager
    def reading(self, key: str, *kinds: str) -> Iterator[Remarks]:
        """A fault in these files is noted, so that the broadcast is set aside while the run goes on."""
        files = {kind: path for kind, path in self.files(key).items() if kind in kinds}
        remarks = Remarks(files)
        try:
            yield remarks
        except InputError as error:
            if not (faulty := [kind for kind, path in files.items() if path == error.source]):
                raise
            remarks.fault = f"{faulty[0]}: {error.cause}"
        for kind, path in files.items():
            # A fault stands for as long as the content does, so one that came of an unsteady disk must not.
            if not self._is(path, self.manifest.entry(key).contents[kind], afresh=bool(remarks.fault)):
                raise Changed(path, "changed or went during the run")

    def other(self, setting: str) -> Path | None:
        """The word list or a trained file, if this run uses one."""
        path = self.place(setting) if setting in self.manifest.others else None
        return path and self._unchanged(path, self.manifest.others[setting])

    def video(self, key: str) -> Path | None:
        """For jobs after mining, when it is too late to set the broadcast aside."""
        path = self.files(key).get("video")
        return path and self._unchanged(path, self.manifest.entry(key).contents["video"])

    def lacks_video(self, key: str) -> bool:
        """Whether it had one, which is no longer there."""
        content, path = self.manifest.entry(key).contents.get("video"), self.files(key).get("video")
        return content is not None and not (path and self._is(path, content))

    def _unchanged(self, path: Path, content: str) -> Path:
        if not self._is(path, content):
            raise InputError(path, "changed or went during the run. Run the same command again.")
        return path

    def _is(self, path: Path, content: str, afresh: bool = False) -> bool:
        with suppress(InputError):
            return self._inventory.content(path, afresh=afresh) == (self.manifest.aliases.get(content) or content)
        return False
