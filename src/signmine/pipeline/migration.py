"""Open a results folder that has no manifest, as those of the first release don't.

Their tables lie in `broadcasts/NAME`, and know a recording by a fingerprint of sixteen samples. A recording that is
still there gets its full digest in place of that. One that has gone keeps its fingerprint, and the manifest's `aliases`
hold it: with None, and once the file has come back, with that file's digest.
"""

import hashlib
from collections import ChainMap
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from signmine.errors import InputError
from signmine.filenames import file_name
from signmine.paths import Results, TrackingFolder
from signmine.pipeline.extraction import Extraction
from signmine.pipeline.inventory import Inventory
from signmine.pipeline.manifest import Entry, Manifest, free_key, main_content
from signmine.pipeline.recipes import folder_for, make_recipe
from signmine.reading import VIDEOS
from signmine.signals import FPS
from signmine.storing import digest, link, read_json, remove
from signmine.vision.pieces import Extent
lazy from signmine.tables import read_notes

SAMPLES, SAMPLE_BYTES = 16, 1 << 16
SAMPLED = ["video", "pose", "clean"]
EARLIER = "earlier"  # in place of the digest of the code
# What the first release kept in work/, and this one has no use for.
OBSOLETE = ["broadcasts", "batches", "models", "model.npz", "roster.json", "basis.json", "last-basis.json"]
OBSOLETE += ["verdict.json", "plan/mentions", "plan/batches.json"]

type Aliases = dict[str, str | None]


def fingerprint(path: Path) -> str:
    size = path.stat().st_size
    samples = hashlib.sha256(str(size).encode())
    with path.open("rb") as file:
        for sample in range(SAMPLES):
            file.seek(max(size - SAMPLE_BYTES, 0) * sample // (SAMPLES - 1))
            samples.update(file.read(SAMPLE_BYTES))
    return samples.hexdigest()[:16]


def known_content(path: Path, inventory: Inventory, aliases: Aliases) -> str:
    """The file's digest, or else the fingerprint that it is known by, which it hereby claims."""
    content = inventory.content(path)
    if not aliases or path.suffix.lower() not in (*VIDEOS, ".pose"):
        return content
    sampled = inventory.content(path, fingerprint)
    if aliases.get(sampled, content) is None:
        aliases[sampled] = content
    return sampled if aliases.get(sampled) == content else content


def read_manifest(results: Results, as_mined: bool = False) -> Manifest:
    """That of the last run that began, or else of the last that made a lexicon. It is empty before the first."""
    stored = Manifest.load(results.mined_manifest) if as_mined else None
    stored = stored or Manifest.load(results.manifest) or Manifest.load(results.mined_manifest)
    if not stored and as_mined and not _is_mined_as_tracked(results):
        raise InputError(results.root, "has taken in changes since it was mined. Run it to its end again.")
    return stored or read_tables(results, [], Inventory(results))


def read_tables(results: Results, files: Iterable[Path], inventory: Inventory) -> Manifest:
    """A manifest of the tables where they lie. `files` are the user's."""
    tables = sorted(Path(results.tables).rglob("joints.parquet"))
    digests = {}
    for path in files if tables else []:
        with suppress(InputError):
            digests[inventory.content(path, fingerprint)] = inventory.content(path)
    listed = (read_json(results.below("work/roster.json")) or {}).get("entries")
    manifest = Manifest()
    for path in tables:
        name = path.parent.relative_to(results.tables).as_posix()
        if not results.named(name).is_finished():
            continue
        extraction, then = Extraction.read(results.named(name)), (listed or {}).get(name, {})
        made_from = {"clean": extraction.settings.get("masks", [None])[0]} | extraction.settings
        recorded = {kind: made_from[kind] for kind in SAMPLED if made_from[kind]}
        if any(then.get("fingerprints", {}).get(kind) != content for kind, content in recorded.items()):
            then = {}  # its files were replaced, and the run that was to track them did not finish
        contents = then.get("fingerprints", {}) | recorded
        contents = {kind: digests.get(content, content) for kind, content in contents.items()}
        if "version" in extraction.made_from:  # else the tables are of this release, and only the manifest is lost
            manifest.aliases |= {content: None for content in recorded.values() if content not in digests}
        extent = Extent(**then["extent"]) if then else Extent(extraction.frames / FPS, size=extraction.size)
        recipe = make_recipe(made_from | {kind: contents[kind] for kind in recorded})
        folder = f"broadcasts/{name}"
        entry = Entry(name, then.get("files", {}), contents, extent, recipe, folder, f"{folder}/cues.parquet")
        key = free_key(main_content(contents), ChainMap(manifest.entries, manifest.former))
        (manifest.entries if then or listed is None else manifest.former)[key] = entry
    return manifest


def adopt(results: Results, manifest: Manifest) -> None:
    """Give the tables and clips their places under `tracking/`. A kill at any point loses nothing."""
    for entries in (manifest.entries, manifest.former):
        for key, entry in entries.items():
            entries[key] = _adopt_entry(results, entry)
    if Path(results.mined).exists() and not Path(results.mined_manifest).exists():
        if _is_mined_as_tracked(results):
            manifest.save(results.mined_manifest)
        else:
            remove(results.mined)
    manifest.save(results.manifest)
    for name in OBSOLETE:
        remove(results.below(f"work/{name}"))


def _is_mined_as_tracked(results: Results) -> bool:
    """Not after a run that replaced some tables and did not finish."""
    for name, then in read_notes(results.broadcasts).get("mined", {}).items():
        stamps = [
            Path(results.below(f"work/broadcasts/{file_name(name)}/{step}.stamp")) for step in ("cues", "extract")
        ]
        if digest([stamp.exists() and stamp.read_text() for stamp in stamps]) != then:
            return False
    return True


def _adopt_entry(results: Results, entry: Entry) -> Entry:
    tracking = folder_for(entry.recipe, EARLIER)
    cues = f"{tracking}/cues.{file_name(entry.name)}.parquet"
    folder = TrackingFolder(results.below(tracking))
    for path in entry.folder(results).public_files():
        link(path, Path(folder.path, path.name))
    if Path(results.below(entry.cues)).exists():
        link(results.below(entry.cues), results.below(cues))
    for path in Path(results.report).glob(f"clips/{file_name(entry.name)}-*/[!.]*"):
        link(path, Path(folder.clips(EARLIER), path.name))
    return replace(entry, tracking=tracking, cues=cues)
