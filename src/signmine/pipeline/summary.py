"""The lines that close a run, and its exit status."""

from collections import Counter
from collections.abc import Collection
from pathlib import Path
from typing import Any

from signmine.paths import Results
from signmine.pipeline.basis import NEWCOMER, SET_ASIDE, TEXTLESS, find_faults, name_faults
from signmine.pipeline.migration import read_manifest
from signmine.storing import read_json, write_json
from signmine.wording import MISMATCH, counted, some, trial_result

SOME_SET_ASIDE = 3  # the exit status of a run that finished without some broadcasts
MOST_FAULTS = 10


def summarise(results: Results, until: Collection[str] = ()) -> tuple[str, int]:
    """`until` names the rules at which the run was asked to stop, so that older results aren't passed off as new."""
    reported = not until or "report" in until
    overview = read_json(results.overview) or {}
    if "keys" not in overview or not (reported or {"instances", "clips", "pages"} & set(until)):
        manifest = read_manifest(results)
        faults = name_faults(manifest, find_faults(results, manifest, subtitles=False))
        return _with_faults([f"Done so far. The tables are in {Path(results.tables).resolve()}"], faults)
    words, rows = overview["words"], overview["broadcasts"]
    broadcasts = [row for row in rows if row["role"] != SET_ASIDE]
    minutes = sum(row["seconds"] for row in broadcasts) / 60
    statuses = ", ".join(f"{count} {status}" for status, count in Counter(r["status"] for r in words).most_common())
    lines = [
        f"Mined {counted(len(words), 'word')} from {counted(len(broadcasts), 'broadcast')}, {minutes:,.0f} min in all"
        + (f": {statuses}." if words else ". No word is mentioned often enough: add broadcasts.")
    ]
    if rare := overview["too_few"]:
        lines.append(f"Too few mentions to mine: {some(rare)}.")
    lines += _news(results, overview)
    if newcomers := sum(row["role"] == NEWCOMER for row in rows):
        helped = overview["refit"]
        advice = (
            f"would now help {counted(len(helped), 'word')}: {some(helped, 8)}" if helped else "would change little"
        )
        lines.append(f"Searched with the saved classifiers: {counted(newcomers, 'broadcast')}. A --refit {advice}.")
    if textless := [row["broadcast"] for row in rows if row["role"] == TEXTLESS]:
        lines.append(f"No subtitles were found for {some(textless)}, so only signs that the others taught were sought.")
    if troubled := [row["broadcast"] for row in broadcasts if row["problems"]]:
        lines.append(
            f"There are problems with {some(troubled)}. See {Path(results.broadcasts_csv).name} or the report."
        )
    if gone := overview["gone"]:
        lines.append(f"Mined from stored tracking, as their recordings have gone: {some(gone)}.")
    if waiting := overview["waiting"]:
        reviews = counted(sum(waiting.values()), "review")
        lines.append(f"Kept for when their recordings are mined again: {reviews}, made on {some(sorted(waiting))}.")
    lines += _dictionary(overview.get("dictionary") or {})
    if overview["mismatched"]:
        lines.append(MISMATCH)
    lines.append(f"{counted(overview['instances'], 'instance')}: {Path(results.instances_csv).resolve()}")
    if signs := overview.get("signs"):
        spotted = f"{counted(signs, 'sign')} in all, {overview['unsubtitled']:,} of them without a subtitle"
        lines.append(f"{spotted}: {Path(results.signs_csv).resolve()}")
        lines += trial_result(overview["trial"])
    if reported and Path(results.index).exists():
        lines.append(f"Report: {Path(results.index).resolve()}")
    return _with_faults(lines, overview["set_aside"])


def _dictionary(outcome: dict[str, Any]) -> list[str]:
    if not any(outcome.values()):
        return []
    lines = [
        f"The corpus agrees with the dictionary on {counted(outcome['confirmed'], 'word')}."
        f" Sought by their clips alone: {counted(outcome['only'], 'word')}."
    ]
    if differ := outcome["differ"]:
        lines.append(f"The corpus shows another sign than the dictionary for {some(differ)}.")
    if faults := outcome["faults"]:
        lines.append(f"Of no use in the dictionary: {counted(len(faults), 'clip')}.")
        lines += [f"  {name}: {cause}" for name, cause in sorted(faults.items())[:MOST_FAULTS]]
    return lines


def _news(results: Results, overview: dict[str, Any]) -> list[str]:
    """What has changed since the last summary."""
    words, rows = overview["words"], overview["broadcasts"]
    now: dict[str, Any] = {
        "names": {key: name for name, key in overview["keys"].items()},
        "basis": overview["basis"],
        "words": [row["word"] for row in words],
        "found": [row["word"] for row in words if row["status"] == "found"],
        "instances": overview["instances"],
    }
    if (told := read_json(results.told)) != now:
        write_json(results.told, now)
    if not told or told == now or told.keys() != now.keys():
        return []

    def added(key: str) -> list[str]:
        return sorted(set(now[key]) - set(told[key]))

    names, earlier, listed = now["names"], told["names"], {row["broadcast"] for row in rows}
    changes = {"new broadcasts": sorted(names[key] for key in added("names"))}
    changes["moved"] = sorted(name for key, name in names.items() if earlier.get(key, name) != name)
    changes["removed"] = sorted(name for key, name in earlier.items() if key not in names and name not in listed)
    changes["new words"] = added("words")
    changes["no longer mined"] = sorted(set(told["words"]) - set(now["words"]))
    parts = [f"{title}: {some(names)}" for title, names in (changes | {"newly found": added("found")}).items() if names]
    parts += ["the basis was renewed"] * (now["basis"] != told["basis"])
    return ["; ".join([f"Since the last run: {now['instances'] - told['instances']:+,} instances", *parts]) + "."]


def _with_faults(lines: list[str], faults: dict[str, str]) -> tuple[str, int]:
    if faults:
        lines.append(f"Set aside, and tried again once their files change: {counted(len(faults), 'broadcast')}.")
        lines += [f"  {name}: {cause}" for name, cause in list(faults.items())[:MOST_FAULTS]]
        lines += [f"  and {len(faults) - MOST_FAULTS:,} more"] * (len(faults) > MOST_FAULTS)
    return "\n".join(lines), SOME_SET_ASIDE if faults else 0
