"""Take the manifest: tell the broadcasts that were found by their content, and keep those whose video has gone."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, replace
from pathlib import Path

from signmine.config import Config
from signmine.errors import InputError
from signmine.paths import Results, TrackingFolder
from signmine.pipeline.broadcasts import Broadcast, Survey, name_for, pair_strays
from signmine.pipeline.code import code_digest
from signmine.pipeline.extraction import Extraction
from signmine.pipeline.inventory import Inventory
from signmine.pipeline.manifest import RECORDINGS, Entry, Manifest, folder_of, free_key
from signmine.pipeline.migration import known_content
from signmine.pipeline.recipes import Recipe, find_folder, make_recipe
from signmine.pipeline.steps import code_of
from signmine.storing import digest
from signmine.vision.measuring import measure
from signmine.vision.pieces import Extent

READERS = 4  # threads; reading files is mostly waiting


class Intake:
    def __init__(
        self, config: Config, inventory: Inventory, previous: Manifest, others: dict[str, str], retrack: bool
    ) -> None:
        self._config, self._inventory, self._previous = config, inventory, previous
        self._others, self._retrack = others, retrack
        self._results, self._home = Results(config["out"]), folder_of(Path(config["broadcasts"]))
        known = [*previous.former.values(), *previous.entries.values()]
        self._by_name = {entry.name: entry for entry in known}
        self._by_content = {content: entry for entry in known for content in entry.contents.values()}
        self._by_recipe = {digest(entry.recipe): entry for entry in known}

    def take(self, found: Survey, same_source: bool) -> Manifest:
        """`same_source` says whether the last run was given this folder too."""
        faults = dict(found.faults)
        with ThreadPoolExecutor(READERS) as pool:
            entered = list(pool.map(self._enter, found.broadcasts, found.broadcasts.values()))
        entries = [entry for entry in entered if isinstance(entry, Entry)]
        faults |= {
            name: one for name, one in zip(found.broadcasts, entered, strict=True) if isinstance(one, InputError)
        }
        present = {content for entry in entries for content in entry.recordings()}
        taken = {entry.name for entry in entries}
        for name, (known, broadcast) in self._without_recording(found, same_source).items():
            is_elsewhere = present & set(known.recordings())
            if name not in taken and not is_elsewhere and (entry := self._keep(name, known, broadcast)):
                entries.append(entry)
                faults.pop(name, None)
        if not entries:
            raise replace(found, faults=faults).why_empty()
        manifest = Manifest(others=self._others, aliases=self._previous.aliases)
        for entry in sorted(entries, key=lambda entry: entry.name):
            manifest.entries[free_key(entry.contents, manifest.entries)] = entry
        manifest.unreadable = {name: faults[name].brief for name in sorted(faults)}
        for key, entry in (self._previous.former | self._previous.entries).items():
            if key not in manifest.entries and Path(self._results.below(entry.tracking)).exists():
                manifest.former[key] = entry
        return manifest

    def _enter(self, name: str, broadcast: Broadcast) -> Entry | InputError:
        try:
            contents = {kind: self._content(path) for kind, path in broadcast.files().items()}
            if not broadcast.video and not self._retrack:  # its poses may have had a video, for the mouth and clips
                known = self._moved(contents["pose"], "pose") or self._by_name.get(name)
                if known and "video" in known.contents and (entry := self._keep(name, known, broadcast)):
                    return entry
            key = digest([code_digest(measure.__module__), *map(contents.get, RECORDINGS)])
            extent = Extent(**self._inventory.recall(key, lambda: asdict(measure(broadcast.video, broadcast.pose))))
        except InputError as error:
            return error
        recipe = self._recipe(contents, broadcast)
        entry = Entry(name, self._files(broadcast), contents, extent, recipe, self._folder(recipe, self._retrack), "")
        return replace(entry, cues=self._cues(entry))

    def _keep(self, name: str, known: Entry, broadcast: Broadcast) -> Entry | None:
        """With the tracking that it has, as there can be no other. `broadcast` has what is left of its files."""
        files = {kind: path for kind, path in broadcast.files().items() if path.exists()}
        try:
            contents = known.contents | {kind: self._content(path) for kind, path in files.items()}
        except InputError:
            return None
        if any(contents.get(kind) != known.contents.get(kind) for kind in RECORDINGS):
            return None
        gone = [kind for kind in contents if kind not in files]
        entry = replace(known, name=name, files=known.files | self._files(broadcast), contents=contents, gone=gone)
        recipe = self._recipe(known.contents, broadcast)
        if self._is_finished(folder := self._folder(recipe, retrack=False)):
            entry = replace(entry, recipe=recipe, tracking=folder)
        if not self._is_finished(entry.tracking):
            return None
        if not known.gone and Extraction.read(entry.folder(self._results)).why_unusable():
            return None
        if entry.has("subtitles"):
            return replace(entry, cues=self._cues(entry))
        return entry if Path(self._results.below(entry.cues)).exists() else None

    def _without_recording(self, found: Survey, same_source: bool) -> dict[str, tuple[Entry, Broadcast]]:
        """The known broadcasts of which the subtitles or a row of the sample sheet are left, by their present names."""
        known = dict(self._by_name)
        for path in found.strays:
            if path.exists() and (entry := self._moved(self._content(path), "subtitles")):
                known[name_for(path, self._home, entry.name, entry.files["subtitles"])] = entry
        left = pair_strays(found.strays, self._home, known.keys(), self._config["language"])
        for name, broadcast in (found.broadcasts | found.incomplete).items():
            recording = broadcast.video or broadcast.pose
            if name in known and recording and not recording.exists():  # such as a link to a disk that is away
                left[name] = broadcast
        if same_source and found.source.is_dir():
            # Subtitles that are a track of the video can't be left behind to say that the broadcast is still wanted.
            for entry in self._previous.entries.values():
                video = self._home / entry.files.get("video", "")
                if entry.files.get("subtitles", "") == entry.files.get("video") and not video.exists():
                    left.setdefault(entry.name, Broadcast(video, video, None))
        return {name: (known[name], broadcast) for name, broadcast in left.items()}

    def _moved(self, content: str, kind: str) -> Entry | None:
        """The known broadcast whose file this is, if that is no longer where it was."""
        known = self._by_content.get(content)
        return known if known and kind in known.files and not (self._home / known.files[kind]).exists() else None

    def _recipe(self, contents: dict[str, str], broadcast: Broadcast) -> Recipe:
        config = self._config
        chosen = {"region": broadcast.region or config["region"], "mouth_search": config["mouth"]["search"]}
        chosen["clean"] = contents.get("clean") if config["cosegment"] else None
        settings = {key: config[key] for key in ("signer", "tracker", "bf16")}
        return make_recipe(settings | contents | self._others | chosen)

    def _folder(self, recipe: Recipe, retrack: bool) -> str:
        folder = find_folder(self._results, recipe, retrack)
        last = self._by_recipe.get(digest(recipe))  # in a folder of an earlier release, it may lie elsewhere
        if not retrack and not self._is_finished(folder) and last and self._is_finished(last.tracking):
            return last.tracking
        return folder

    def _is_finished(self, folder: str) -> bool:
        return TrackingFolder(self._results.below(folder)).is_finished()

    def _cues(self, entry: Entry) -> str:
        """They lie with the tracking, as subtitles inside a video go with it."""
        extent, suffix = entry.extent, Path(entry.files["subtitles"]).suffix.lower()
        made_from = [code_of("cues"), self._config["language"], entry.contents["subtitles"], suffix]
        made_from += [extent.seconds, extent.origin, extent.timecode]
        return f"tracking/{free_key(entry.contents, {})}/cues.{digest(made_from)}.parquet"

    def _content(self, path: Path) -> str:
        return known_content(path, self._inventory, self._previous.aliases)

    def _files(self, broadcast: Broadcast) -> dict[str, str]:
        prefix = f"{self._home.as_posix()}/"
        return {kind: path.as_posix().removeprefix(prefix) for kind, path in broadcast.files().items()}
