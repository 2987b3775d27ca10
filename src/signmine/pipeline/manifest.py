"""The broadcasts of a results folder. Each is known by its content, and its name is a label."""

from collections.abc import Container
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Self

from signmine.errors import InputError
from signmine.paths import Results, Tables, TrackingFolder
from signmine.storing import read_json, write_json
from signmine.vision.pieces import Extent

FORMAT = "manifest/1"
RECORDINGS = ["video", "pose"]


@dataclass
class Entry:
    name: str
    files: dict[str, str]  # by kind, from the folder of the broadcasts or of their sample sheet
    contents: dict[str, str]  # the digest of each
    extent: Extent
    recipe: dict[str, Any]  # all that its tracking depends on, but for the code
    tracking: str  # a `TrackingFolder`, from the results folder
    cues: str  # likewise
    gone: list[str] = field(default_factory=list)  # the kinds of file that were deleted after it had been tracked
    signer: str = ""  # as the sample sheet has it

    def recordings(self) -> list[str]:
        return [self.contents[kind] for kind in RECORDINGS if kind in self.contents]

    def folder(self, results: Results) -> TrackingFolder:
        return TrackingFolder(results.below(self.tracking))

    def tables(self, results: Results) -> Tables:
        return self.folder(results).tables(results.below(self.cues))

    def has(self, kind: str) -> bool:
        return kind in self.files and kind not in self.gone

    def label(self, remark: str) -> str:
        """Tables keep a remark on a file under the file's kind, since its name may change."""
        kind, colon, text = remark.partition(": ")
        return f"{Path(self.files[kind]).name}: {text}" if colon and kind in self.files else remark


@dataclass
class Manifest:
    """A run takes it once, so that its jobs all see one corpus while new broadcasts go on arriving."""

    entries: dict[str, Entry] = field(default_factory=dict)  # by a key that comes of their content, in order of name
    unreadable: dict[str, str] = field(default_factory=dict)  # the cause, by name
    former: dict[str, Entry] = field(default_factory=dict)  # which have left the corpus, and may come back
    others: dict[str, str] = field(default_factory=dict)  # the digests of the word list and of trained files
    defaults: dict[str, Any] = field(default_factory=dict)  # the settings that held where the user chose none
    aliases: dict[str, str | None] = field(default_factory=dict)  # see `migration`
    clips: dict[str, Entry] = field(default_factory=dict)  # the dictionary's, which are tracked as broadcasts are
    unreadable_clips: dict[str, str] = field(default_factory=dict)

    @classmethod
    def load(cls, path: str) -> Self | None:
        try:
            saved = read_json(path)
        except ValueError as error:
            raise InputError(Path(path), "is damaged. Restore it or delete it: tracking is kept either way.") from error
        if saved is None:
            return None
        if (found := saved.pop("format", "none")) != FORMAT:
            raise InputError(Path(path), f"has the format {found}, but this version of signmine reads {FORMAT}")
        for part in ("entries", "former", "clips"):
            for key, entry in saved.get(part, {}).items():
                saved[part][key] = Entry(**entry | {"extent": Extent(**entry["extent"])})
        return cls(**saved)

    def save(self, path: str) -> None:
        write_json(path, {"format": FORMAT} | asdict(self))

    def entry(self, key: str) -> Entry:
        """Of a broadcast or a clip."""
        return self.entries.get(key) or self.clips[key]

    def names(self) -> dict[str, str]:
        return {key: entry.name for key, entry in self.entries.items()}

    def signers(self) -> dict[str, str]:
        """By name, where the sample sheet gives one."""
        return {entry.name: entry.signer for entry in self.entries.values() if entry.signer}

    def recordings(self) -> dict[str, list[str]]:
        """By name."""
        return {entry.name: entry.recordings() for entry in self.entries.values()}


def folder_of(broadcasts: Path) -> Path:
    return broadcasts.parent if broadcasts.is_file() else broadcasts


def main_content(contents: dict[str, str]) -> str:
    """That of the file which the joints come from."""
    return contents.get("pose") or contents["video"]


def free_key(content: str, taken: Container[str]) -> str:
    """A broadcast's key is the digest of its main content. Further copies of it get a number."""
    key, number = content, 1
    while key in taken:
        number += 1
        key = f"{content}-{number}"
    return key
