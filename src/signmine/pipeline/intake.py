"""Take the manifest: tell the broadcasts that were found by their content, and keep those whose video has gone."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, replace
from pathlib import Path

from signmine.config import Config
from signmine.errors import InputError
from signmine.paths import Results, TrackingFolder
from signmine.pipeline.broadcasts import Broadcast, Survey, name_for, pair_strays
from signmine.pipeline.code import code_digest
from signmine.pipeline.dictionary import check_length
from signmine.pipeline.extraction import Extraction
from signmine.pipeline.inventory import Inventory
from signmine.pipeline.manifest import RECORDINGS, Entry, Manifest, folder_of, free_key, main_content
from signmine.pipeline.matching import Remnant, match_entries, match_remnants
from signmine.pipeline.migration import known_content
from signmine.pipeline.recipes import Recipe, find_folder, make_recipe
from signmine.pipeline.steps import code_of
from signmine.reading import ELAN
from signmine.storing import digest
from signmine.vision.measuring import measure
from signmine.vision.pieces import Extent
lazy from signmine.tables import NO_TEXT, kind_of_text, read_notes

READERS = 4  # threads; reading files is mostly waiting


class Intake:
    def __init__(
        self, config: Config, inventory: Inventory, previous: Manifest, others: dict[str, str], retrack: bool
    ) -> None:
        self._config, self._inventory, self._previous = config, inventory, previous
        self._others, self._retrack = others, retrack
        self._results, self._home = Results(config["out"]), folder_of(Path(config["broadcasts"]))
        self._known = [*previous.entries.values(), *reversed(previous.former.values())]  # the latest first

    def take(self, found: Survey, same_source: bool, clips: dict[str, Broadcast]) -> Manifest:
        """`same_source` says whether the last run was given this folder too. `clips` are the dictionary's."""
        entered = self._enter_all(found.broadcasts)
        faults = found.faults | {name: one for name, one in entered.items() if isinstance(one, InputError)}
        entries = {name: one for name, one in entered.items() if isinstance(one, Entry)}
        for name, known in match_entries(entries, self._known).items():
            entries[name] = self._with_history(entries[name], known, found.broadcasts[name])
        for name, (known, broadcast) in self._without_recording(found, entries, same_source).items():
            if entry := self._keep(name, known, broadcast):
                entries[name] = entry
                faults.pop(name, None)
        if not entries:
            raise replace(found, faults=faults).why_empty()

        manifest = Manifest(others=self._others, aliases=self._previous.aliases)
        for name in sorted(entries):
            content = main_content(entries[name].contents)
            key = free_key(manifest.aliases.get(content) or content, manifest.entries)  # as in a run from nothing
            manifest.entries[key] = entries[name]
        manifest.unreadable = {name: faults[name].brief for name in sorted(faults)}
        for key, entry in (self._previous.former | self._previous.entries).items():
            if key not in manifest.entries and self._store(entry).exists():
                manifest.former[key] = entry
        self._take_clips(clips, manifest)
        return manifest

    def _take_clips(self, clips: dict[str, Broadcast], manifest: Manifest) -> None:
        for name, entry in self._enter_all(clips).items():
            try:
                if isinstance(entry, InputError):
                    raise entry
                check_length(clips[name].subtitles, entry.extent)
            except InputError as error:
                manifest.unreadable_clips[name] = error.brief
            else:
                manifest.clips[free_key(f"clip-{main_content(entry.contents)}", manifest.clips)] = entry

    def _enter_all(self, broadcasts: dict[str, Broadcast]) -> dict[str, Entry | InputError]:
        """New files are read in threads. Known ones are mostly just looked at, which threads would slow down."""
        new_names = sorted(broadcasts.keys() - {entry.name for entry in self._known})
        with ThreadPoolExecutor(READERS) as pool:
            entries = pool.map(lambda name: self._enter(name, broadcasts[name]), new_names)
            new = dict(zip(new_names, entries, strict=True))
        return {name: new.get(name) or self._enter(name, broadcast) for name, broadcast in broadcasts.items()}

    def _enter(self, name: str, broadcast: Broadcast) -> Entry | InputError:
        """As if it were new."""
        try:
            contents = {kind: self._content(path) for kind, path in broadcast.files().items()}
            key = digest([code_digest(measure.__module__), *map(contents.get, RECORDINGS)])
            extent = Extent(**self._inventory.recall(key, lambda: asdict(measure(broadcast.video, broadcast.pose))))
        except InputError as error:
            return error
        recipe = self._recipe(contents, broadcast)
        tracking = find_folder(self._results, recipe, self._retrack)
        entry = Entry(name, self._files(broadcast), contents, extent, recipe, tracking, "", signer=broadcast.signer)
        return replace(entry, cues=self._cues(entry))

    def _with_history(self, entry: Entry, known: Entry, broadcast: Broadcast) -> Entry:
        """Deleting the video beside a pose file, or a clean copy, undoes nothing that was tracked with its help."""
        if "video" in known.contents and not broadcast.video:
            return self._keep(entry.name, known, broadcast) or entry
        if self._retrack:
            return entry
        if "clean" in known.contents and not broadcast.clean and known.recordings() == entry.recordings():
            kept = self._keep(entry.name, known, broadcast)
            if kept and kept.recipe == self._recipe(kept.contents, broadcast):
                return kept
        if known.recipe == entry.recipe and known.tracking.startswith("broadcasts/"):
            return replace(entry, tracking=known.tracking)  # a first release's tables, which no run has taken in yet
        return entry

    def _without_recording(
        self, found: Survey, entries: dict[str, Entry], same_source: bool
    ) -> dict[str, tuple[Entry, Broadcast]]:
        """The known broadcasts of which subtitles or a row of the sample sheet are left, by their present names."""
        present = {content for entry in entries.values() for content in entry.recordings()}
        lost = [entry for entry in self._known if not present & set(entry.recordings())]
        remnants = [self._remnant(None, Broadcast(path, None, None)) for path in found.strays]
        for name, broadcast in (found.broadcasts | found.incomplete).items():
            recording = broadcast.video or broadcast.pose
            if name not in entries and recording and not recording.exists():  # such as a link to a disk that is away
                remnants.append(self._remnant(name, broadcast))
        left, by_name = {}, {}
        for remnant, entry in (matched := match_remnants(remnants, lost)).items():
            if remnant.name:
                left[remnant.name] = entry, remnant.broadcast
            else:
                by_name[name_for(remnant.broadcast.subtitles, self._home, entry.name, entry.files["subtitles"])] = entry
        # Subtitles that were edited are known only by their name, which counts unless its broadcast had left.
        unmatched = set(map(id, lost)) - set(map(id, matched.values()))
        for entry in (entry for entry in self._previous.entries.values() if id(entry) in unmatched):
            by_name.setdefault(entry.name, entry)
            has_track = "video" in entry.files and entry.files["video"] == entry.files.get("subtitles")
            # Such subtitles can't be left behind to say that the broadcast is still wanted.
            if has_track and same_source and found.source.is_dir() and entry.name not in found.broadcasts:
                video = self._home / entry.files["video"]
                left[entry.name] = entry, Broadcast(video, video, None)
        for name, broadcast in pair_strays(found.strays, self._home, by_name, self._config["language"]).items():
            left[name] = by_name[name], broadcast
        return {name: pair for name, pair in left.items() if name not in entries}

    def _remnant(self, name: str | None, broadcast: Broadcast) -> Remnant:
        content = self._content(broadcast.subtitles) if broadcast.subtitles.is_file() else None
        return Remnant(name, broadcast, self._files(broadcast), content)

    def _keep(self, name: str, known: Entry, broadcast: Broadcast) -> Entry | None:
        """With tables that it has, as there can be no others. `broadcast` has what is left of its files."""
        there = {kind: path for kind, path in broadcast.files().items() if path.is_file()}
        contents = known.contents | {kind: self._content(path) for kind, path in there.items()}
        gone = [kind for kind in contents if kind not in there]
        entry = replace(known, name=name, files=known.files | self._files(broadcast), contents=contents, gone=gone)
        entry.signer = broadcast.signer
        if entry.recordings() != known.recordings() or not (tracked := self._stored_tracking(entry, broadcast, known)):
            return None
        entry.recipe, entry.tracking = tracked
        cues = self._cues(entry) if entry.has("subtitles") else self._stored_cues(entry)
        return replace(entry, cues=cues) if cues else None

    def _stored_tracking(self, entry: Entry, broadcast: Broadcast, known: Entry) -> tuple[Recipe, str] | None:
        """That of the present settings, else the last in use, else the latest. It must have found a signer."""
        wanted = find_folder(self._results, self._recipe(entry.contents, broadcast), retrack=False)
        if known.gone and wanted == known.tracking and self._is_finished(wanted):  # which spares reading its notes
            return known.recipe, wanted
        for folder in filter(self._is_finished, [wanted, known.tracking, *self._stored(entry, "*/")]):
            extraction = Extraction.read(TrackingFolder(self._results.below(folder)))
            if not extraction.why_unusable():
                return known.recipe if folder == known.tracking else make_recipe(extraction.settings), folder
        return None

    def _stored_cues(self, entry: Entry) -> str | None:
        paths = (self._results.below(cues) for cues in [entry.cues, *self._stored(entry, "**/cues.*.parquet")])
        usable = (path for path in paths if Path(path).exists() and not read_notes(path)["fault"])
        usable = (path for path in usable if kind_of_text(path) != NO_TEXT)
        return next((path.removeprefix(self._results.below("")) for path in usable), None)

    def _stored(self, entry: Entry, pattern: str) -> list[str]:
        """What its recording has in `tracking/`, the latest first."""
        paths = sorted(self._store(entry).glob(pattern), key=lambda path: -path.stat().st_mtime)
        return [path.relative_to(self._results.root).as_posix() for path in paths]

    def _store(self, entry: Entry) -> Path:
        return Path(self._results.tracking, main_content(entry.contents))

    def _recipe(self, contents: dict[str, str], broadcast: Broadcast) -> Recipe:
        config = self._config
        region = config["region"] if broadcast.region is None else broadcast.region
        chosen = {"region": region or None, "mouth_search": config["mouth"]["search"]}
        chosen["clean"] = contents.get("clean") if config["cosegment"] else None
        settings = {key: config[key] for key in ("signer", "tracker", "bf16")}
        return make_recipe(settings | contents | self._others | chosen)

    def _is_finished(self, folder: str) -> bool:
        return TrackingFolder(self._results.below(folder)).is_finished()

    def _cues(self, entry: Entry) -> str:
        """They lie with the tracking, as subtitles inside a video go with it."""
        extent, suffix = entry.extent, Path(entry.files["subtitles"]).suffix.lower()
        made_from = [code_of("cues"), self._config["language"], entry.contents["subtitles"], suffix]
        made_from += [extent.seconds, extent.origin, extent.timecode, extent.lead, self._config["encoding"]]
        made_from += [self._config["subtitle_tier"]] if suffix == ELAN else []
        return f"tracking/{main_content(entry.contents)}/cues.{digest(made_from)}.parquet"

    def _content(self, path: Path) -> str:
        return known_content(path, self._inventory, self._previous.aliases)

    def _files(self, broadcast: Broadcast) -> dict[str, str]:
        prefix = f"{self._home.as_posix()}/"
        return {kind: path.as_posix().removeprefix(prefix) for kind, path in broadcast.files().items()}
