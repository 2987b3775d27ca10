"""Find the recordings that a results folder was made from, for commands that are given only the folder."""

from pathlib import Path

from signmine.errors import InputError
from signmine.paths import Results
from signmine.pipeline.extraction import Extraction
from signmine.pipeline.inventory import Inventory
from signmine.pipeline.manifest import Entry, folder_of
from signmine.pipeline.mask_tables import stored_masks
from signmine.pipeline.migration import known_content, read_manifest
from signmine.pipeline.settings import saved_settings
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

    def masks(self, entry: Entry) -> Masks | None:
        folder = entry.folder(self._results)
        return stored_masks(folder, Extraction.read(folder).settings["pieces"]) if entry.recipe["clean"] else None
