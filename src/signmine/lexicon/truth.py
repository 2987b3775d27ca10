"""Read signs whose times are known, from a CSV file or from ELAN, and name them as the results do."""

from collections.abc import Collection, Iterator, Mapping
from pathlib import Path, PurePosixPath

import pandas as pd

from signmine.errors import InputError
from signmine.mining.default.lag import LEAST, MOST
from signmine.reading import ELAN
from signmine.reading.elan import read_elan
from signmine.reading.sheets import NUMBER, parse_time, parse_yes_or_no, read_rows
from signmine.signals import FPS
from signmine.text.forms import split_forms
from signmine.text.subtitles import SLACK
from signmine.wording import clock

COLUMNS = ["word", "broadcast", "start", "end"]


type Sign = tuple[str, str, float, float, bool | None]


def read_truth(
    path: Path,
    words: Collection[str],
    broadcasts: Mapping[str, float],
    tiers: Collection[str],
    language: str = "en",
    leads: Mapping[str, float] | None = None,
) -> pd.DataFrame:
    """`COLUMNS` and `subtitled`, which may be None. A label that is none of the `words` gives an empty word.

    `path` is a CSV file, an .eaf file or a folder of .eaf files, of which the `tiers` are read, or else all.
    `broadcasts` has the seconds of each, and `leads` the time at which a player shows its first frame.
    """
    if path.is_dir() or path.suffix.lower() == ELAN:
        folder = path if path.is_dir() else path.parent
        signs = [sign for file in elan_files(path) for sign in elan_signs(file, folder, broadcasts, tiers, leads or {})]
    else:
        signs = list(_sheet_signs(path, broadcasts, language))
    if not signs:
        raise InputError(path, "holds no signs" + (" in .eaf files" if path.is_dir() else ""))
    for label, name, start, *_ in signs:
        if start > broadcasts[name] + SLACK:
            late = f"has {label!r} at {clock(start)}, but {name} ends at {clock(broadcasts[name])}"
            raise InputError(path, f"{late}. Times are seconds from the video's first frame.")
    truth = pd.DataFrame(signs, columns=[*COLUMNS, "subtitled"])
    spelled = {letters_of(word, language): word for word in reversed(list(words))}
    named = {label: spelled.get(letters_of(label, language), "") for label in truth["word"].unique()}
    named |= {word: word for word in words if word in named}  # Morgen and morgen may both be words
    if not any(named.values()):
        raise InputError(path, f"names none of the words that were mined. Its first is {signs[0][0]!r}.")
    return merge_overlapping(truth.assign(word=truth["word"].map(named)))


def mark_subtitled(truth: pd.DataFrame, mentions: pd.DataFrame) -> pd.DataFrame:
    """Where the truth doesn't say, a sign is subtitled if a mention (`word, broadcast, start, end`) is in reach."""
    pairs = truth.reset_index().merge(mentions, on=["word", "broadcast"], suffixes=("", "_cue"))
    near = (pairs["end"] > pairs["start_cue"] + LEAST / FPS) & (pairs["start"] < pairs["end_cue"] + MOST / FPS)
    mentioned = truth.index.isin(pairs.loc[near, "index"])
    return truth.assign(subtitled=truth["subtitled"].where(truth["subtitled"].notna(), mentioned).astype(bool))


def letters_of(label: str, language: str) -> str:
    """Glosses such as ICE-CREAM have hyphens for spaces."""
    return " ".join(split_forms(label, language)).replace("-", " ")


def _sheet_signs(path: Path, broadcasts: Collection[str], language: str) -> Iterator[Sign]:
    names: dict[str, str | None] = {}
    for line, row in read_rows(path, COLUMNS, ["subtitled"], language):
        start, end = (parse_time(path, line, row[column]) for column in ("start", "end"))
        if row["broadcast"] not in names:
            names[row["broadcast"]] = _broadcast(row["broadcast"], broadcasts)
        if (broadcast := names[row["broadcast"]]) is None:
            raise InputError(path, f"line {line}: {row['broadcast']!r} {_unknown(broadcasts)}")
        if end <= start:
            raise InputError(path, f"line {line}: the end must come after the start")
        yield row["word"], broadcast, start, end, parse_yes_or_no(path, line, "subtitled", row["subtitled"])


def elan_files(path: Path) -> list[Path]:
    """The file itself, or those below the folder."""
    return sorted(file for file in path.rglob("*") if file.suffix.lower() == ELAN) if path.is_dir() else [path]


def elan_signs(
    path: Path, folder: Path, broadcasts: Collection[str], tiers: Collection[str], leads: Mapping[str, float]
) -> Iterator[Sign]:
    document = read_elan(path)
    annotations = document.tiers
    if unknown := sorted(set(tiers) - set(annotations)):
        raise InputError(path, f"has no tier {unknown[0]!r}. Its tiers are {', '.join(annotations)}.")
    sources = [*document.media, (path.relative_to(folder).as_posix(), 0)]
    known = [(name, origin) for source, origin in sources if (name := _broadcast(source, broadcasts))]
    if not known:
        raise InputError(path, f"its name, like that of its video, {_unknown(broadcasts)}")
    broadcast, origin = known[0]
    origin -= leads.get(broadcast, 0) if document.media else 0
    for tier in tiers or annotations:
        for start, end, label in annotations[tier]:
            if end > start:  # and neither is NaN
                yield label, broadcast, round(origin + start, 3), round(origin + end, 3), None


def _broadcast(source: str, broadcasts: Collection[str]) -> str | None:
    """The one broadcast that a name or a file's path stands for, if need be without its folders or in another case."""
    if source in broadcasts:
        return source
    if NUMBER.fullmatch(source):  # spreadsheets and pandas turn a name such as 007 into 7 or 7.0
        same = [name for name in broadcasts if name.isdecimal() and int(name) == float(source.replace(",", "."))]
        if len(same) == 1:
            return same[0]
    path = PurePosixPath("/", source.replace("\\", "/").casefold())
    names = {f"/{name.casefold()}": name for name in broadcasts}
    for text in [str(path), str(path.with_suffix(""))] if path.name else []:
        if endings := [key for key in names if text.endswith(key)]:
            return names[max(endings, key=len)]
        if len(longer := [key for key in names if key.endswith(text)]) == 1:
            return names[longer[0]]
    return None


def _unknown(broadcasts: Collection[str]) -> str:
    return f"names no one broadcast of the results, such as {min(broadcasts)!r}"


def merge_overlapping(truth: pd.DataFrame) -> pd.DataFrame:
    """A sign made with both hands is often glossed on a tier for each. `truth` has `COLUMNS`, and may have more."""
    truth = truth.sort_values(COLUMNS)
    words = [truth["word"], truth["broadcast"]]
    reached = truth["end"].groupby(words).cummax().groupby(words).shift()
    signs = truth.groupby((~(truth["start"] < reached)).cumsum())
    merged = signs.agg(dict.fromkeys(truth.columns, "first") | {"start": "min", "end": "max"})
    return merged.reset_index(drop=True)
