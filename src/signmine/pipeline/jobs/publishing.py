"""The jobs that put results under the names that users know. They are local, and so can't outlive their run.

Each task's file is only a mark, alone in its folder, that says what those names stand for at present.
"""

from pathlib import Path

from signmine.paths import Results, TrackingFolder
from signmine.pipeline.jobs.workspace import Workspace
from signmine.storing import keep_only, link, read_json, remove, write_text

TABLE_NAMES = ["cues.parquet", "joints.parquet", "mouth.parquet", "masks.*.parquet", "holistic.*.pose"]
MINING_STEPS = ["plan", "learn", "embed", "bags", "search", "misvm", "spot", "signs"]


def extract(
    workspace: Workspace, path: str, cues: dict[str, str], tracking: dict[str, str], names: dict[str, str]
) -> None:
    results = workspace.results
    links: dict[Path, Path] = {}
    remove(Path(path).parent)
    for key, name in names.items():
        folder = TrackingFolder(tracking[key])
        if folder.is_finished() and Path(cues[key]).exists():
            links |= {Path(results.named(name).path, table.name): table for table in folder.public_files()}
            links[Path(results.named_tables(name).cues)] = Path(cues[key])
            remove(folder.pieces)
    for folder_path, _, files in Path(results.tables).walk(top_down=False):
        for table in (folder_path / file for file in files):
            if table not in links and any(map(table.match, TABLE_NAMES)):
                table.unlink()
        if not any(folder_path.iterdir()):
            folder_path.rmdir()
    for public, table in links.items():
        link(table, public)
    write_text(path, "")


def instances(workspace: Workspace, path: str, draft: str, wanted: list[str]) -> None:
    """`wanted` is all that mining has made for this lexicon. The rest is of no more use."""
    results = workspace.results
    _replace(workspace, path, "gather", dict(zip(Results(draft).lexicon_files(), results.lexicon_files(), strict=True)))
    for clip in workspace.manifest.clips.values():
        if clip.folder(results).is_finished():
            remove(clip.folder(results).pieces)
    names = {Path(made).name for made in wanted}
    for step in MINING_STEPS:
        keep_only(f"{results.steps}/{step}", names)


def report(workspace: Workspace, path: str, draft: str) -> None:
    """Clips that it no longer shows are removed, unless their video has gone."""
    results = workspace.results
    parts = ["assets", "clips", "words", "broadcasts", "broadcasts.html", "queue.html", "index.html"]
    _replace(
        workspace, path, "pages", {f"{Results(draft).report}/{part}": f"{results.report}/{part}" for part in parts}
    )
    used, entries = set(read_json(workspace.run.clips_used)), workspace.manifest.entries
    lost = {entry.tracking for key, entry in entries.items() if workspace.lacks_video(key)}
    for tracking in {entry.tracking for entry in entries.values()} - lost:
        for clip in list(Path(results.below(tracking)).glob("clips-*/*")):
            if str(clip) not in used:
                clip.unlink()


def _replace(workspace: Workspace, mark: str, drafter: str, places: dict[str, str]) -> None:
    """The mark holds the receipt of the job that made the draft."""
    remove(Path(mark).parent)
    for drafted, place in places.items():
        Path(place).parent.mkdir(parents=True, exist_ok=True)
        if Path(place).is_dir():
            remove(place)
        if Path(drafted).exists():
            Path(drafted).move(place)
    receipt = Path(workspace.run.receipt(drafter, "0"))
    keep_only(receipt.parent, [receipt.name])
    write_text(mark, receipt.relative_to(workspace.results.root).as_posix())
