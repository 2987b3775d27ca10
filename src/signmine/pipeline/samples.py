"""Read a sample sheet, which lists the broadcasts in place of a folder."""

import re
from pathlib import Path, PurePosixPath
from unicodedata import normalize

from signmine.errors import InputError
from signmine.pipeline.broadcasts import FILES, Broadcast, Survey, survey_folder
from signmine.reading.sheets import NUMBER, read_rows

SHEETS = {".csv", ".tsv", ".txt"}


def survey(source: Path, language: str, with_elan: bool = False) -> Survey:
    """Of a folder or a sample sheet. A slip in the sheet is raised; a file that it names and lacks is a fault."""
    if not (source.is_file() and source.suffix.lower() in SHEETS):
        return survey_folder(source, language, with_elan)
    found, taken = Survey(source), set()
    for line, row in read_rows(source, ["broadcast"], [*FILES, "region", "signer"], language):
        try:
            row["subtitles"] = row["subtitles"] or row.get("subtitle", "")  # else the video's track would be read
            name = _name(row["broadcast"])
            if name.casefold() in taken:
                raise ValueError(f"an earlier line has the name {name!r} too")
            taken.add(name.casefold())
            broadcast = _broadcast(source.parent, row)
        except ValueError as error:
            raise InputError(source, f"line {line}: {error}") from error
        recording = row["video"] or row["pose"]
        if lacking := [row[kind] or recording for kind, path in broadcast.files().items() if not path.is_file()]:
            found.faults[name] = InputError(source, f"line {line}: there is no file {lacking[0]}")
            found.incomplete[name] = broadcast
        else:
            found.broadcasts[name] = broadcast
    if not found.broadcasts and not found.faults:
        raise InputError(source, "lists no broadcasts")
    return found


def _name(text: str) -> str:
    path = PurePosixPath(normalize("NFC", text).replace("\\", "/"))
    if not path.parts or path.is_absolute() or any(part.startswith(".") for part in path.parts):
        raise ValueError(f"{text!r} can't name a broadcast, as it becomes a folder below the results")
    return str(path)


def _broadcast(folder: Path, row: dict[str, str]) -> Broadcast:
    video, pose, subtitles, clean = (_file(folder, row[kind]) if row[kind] else None for kind in FILES)
    if not (recording := video or pose):
        raise ValueError("it needs a video or a pose")
    if clean and not video:
        raise ValueError("a clean copy needs a video to go with")
    region = _region(row["region"]) if row["region"] else None
    signer = " ".join(normalize("NFC", row["signer"]).casefold().split())
    return Broadcast(subtitles or recording, video, pose, region, clean, signer)


def _file(folder: Path, text: str) -> Path:
    text = text.replace("\\", "/")
    for spelling in (text, normalize("NFC", text), normalize("NFD", text)):  # macOS splits accents off
        if (folder / spelling).is_file():
            return folder / spelling
    return folder / text


def _region(text: str) -> list[float]:
    inside = text.removeprefix("c").strip("[]() ")  # R writes c(…)
    edges = re.split(r"[,;]?\s+|;", inside) if re.search(r"[\s;]", inside) else inside.split(",")
    if len(edges) == 4 and all(map(NUMBER.fullmatch, edges)):
        left, top, right, bottom = region = [float(edge.replace(",", ".")) for edge in edges]
        if 0 <= left < right <= 1 and 0 <= top < bottom <= 1:
            return region
    raise ValueError(f"region must be left, top, right and bottom from 0 to 1, such as 0.6 0.4 1 1, not {text!r}")
