"""The lines that close a run."""

import csv
import json
from collections import Counter
from collections.abc import Collection
from pathlib import Path

from signmine.paths import Results
from signmine.wording import counted, some

MISMATCH = (
    "The subtitles and the signing don't seem to match: words do little better than decoys put in the wrong cues. "
    "Check that each subtitle file belongs to its video and lies within 10 s of it, or add broadcasts."
)


def summarise(results: Results, until: Collection[str] = ()) -> str:
    """`until` names the rules at which the run was asked to stop, so that older results aren't passed off as new."""
    reported = not until or "pages" in until
    if not Path(results.words_csv).exists() or not (reported or {"instances", "clips"} & set(until)):
        return f"Done so far. The tables are in {Path(results.tables).resolve()}"
    words, broadcasts = _rows(results.words_csv), _rows(results.broadcasts_csv)
    minutes = sum(float(row["seconds"]) for row in broadcasts) / 60
    statuses = ", ".join(f"{count} {status}" for status, count in Counter(r["status"] for r in words).most_common())
    lines = [
        f"Mined {counted(len(words), 'word')} from {counted(len(broadcasts), 'broadcast')} ({minutes:.0f} min)"
        + (f": {statuses}." if words else ". No word is mentioned often enough: add broadcasts.")
    ]
    if empty := [row["broadcast"] for row in broadcasts if not float(row["searched_seconds"])]:
        lines.append(f"No signing was seen in {some(empty)}.")
    if Path(results.verdict).exists() and json.loads(Path(results.verdict).read_text())["mismatched"]:
        lines.append(MISMATCH)
    instances = sum(int(row["instances"]) for row in words)
    lines.append(f"{counted(instances, 'instance')}: {Path(results.instances_csv).resolve()}")
    if reported and Path(results.index).exists():
        lines.append(f"Report: {Path(results.index).resolve()}")
    return "\n".join(lines)


def _rows(path: str) -> list[dict[str, str]]:
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
