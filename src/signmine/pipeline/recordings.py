"""Find the recordings that a results folder was made from, for commands that are given only the folder."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from signmine.errors import InputError
from signmine.paths import Results
from signmine.pipeline.extraction import Extraction
from signmine.pipeline.inventory import Inventory
from signmine.pipeline.manifest import Entry, folder_of
from signmine.pipeline.mask_tables import stored_masks
from signmine.pipeline.migration import known_content, read_manifest
from signmine.pipeline.settings import saved_settings
from signmine.text.subtitles import read_cues
from signmine.vision.masks import Masks


class Recordings:
    def __init__(self, results: Results, broadcasts: Path | None = None) -> None:
        """`broadcasts` is where they are, if they have moved apart from the results."""
        self._results, self._inventory, self.manifest = results, Inventory(results), read_manifest(results)
        self._home = folder_of(broadcasts or Path(saved_settings(results)["broadcasts"]))
        self._by_content = {
            content: entry for entry in self.manifest.entries.values() for content in entry.recordings()
        }
        self._by_name = {entry.name: entry for entry in self.manifest.entries.values()}
        self.gone: list[str] = []  # the names of those that were asked for in vain

    def find(self, entry: Entry, kind: str) -> Path | None:
        """Its video or its pose file, as it was when it was tracked. None if it has none, or that was deleted."""
        if not (content := entry.recipe[kind]):
            return None
        if (now := self._by_name.get(entry.name)) is None or content not in now.recordings():
            now = self._by_content.get(content)
        if now and kind in now.gone and kind not in now.files:
            self.gone.append(entry.name)
            return None
        if not now or kind not in now.files:
            raise InputError(self._results.root, f"has lost {entry.name} in a run that did not finish. Run it again.")
        if not (path := self._home / now.files[kind]).is_file():
            if kind in now.gone or (self._home / now.files["subtitles"]).is_file():
                self.gone.append(entry.name)
                return None
            raise InputError(
                path, "is no longer there. If the broadcasts have moved, name their folder as --broadcasts."
            )
        if known_content(path, self._inventory, self.manifest.aliases) != content:
            raise InputError(path, "has changed since it was mined. Run `signmine run` again.")
        return path

    def cue_reader(self, entry: Entry) -> Callable[[], pd.DataFrame] | None:
        """What reads all of its cues, also those in which nothing is said. None if its file has gone or changed."""
        path, extent, settings = self._home / entry.files["subtitles"], entry.extent, saved_settings(self._results)
        is_there = path.is_file() and self._inventory.content(path) == entry.contents["subtitles"]
        if not is_there or self._by_name.get(entry.name, entry).cues != entry.cues:
            return None
        video = extent.seconds, extent.origin, extent.timecode
        reading: dict[str, Any] = {
            "encoding": settings.get("encoding"),
            "tier": settings.get("subtitle_tier"),
            "lead": extent.lead,
        }
        return partial(read_cues, path, settings["language"], *video, silent=True, **reading)

    def masks(self, entry: Entry) -> Masks | None:
        folder = entry.folder(self._results)
        return stored_masks(folder, Extraction.read(folder).settings["pieces"]) if entry.recipe["clean"] else None
