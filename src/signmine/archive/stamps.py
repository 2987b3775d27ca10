"""A stamp stands in for a broadcast's tables in the workflow. It holds digests of their job and of their content.

Before a run, stamps are brought into line with the tables, so that tracking is kept or redone for the right reasons
whatever has become of Snakemake's own records.
"""

import hashlib
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from signmine.archive.extraction import Extraction
from signmine.paths import Results
from signmine.storing import digest, write_text

type Job = dict[str, Any]


def write_stamp(path: str, job: Job, tables: Iterable[str] = ()) -> None:
    contents = hashlib.sha256()
    for table in tables:
        with Path(table).open("rb") as file:
            contents.update(hashlib.file_digest(file, "sha256").digest())
    write_text(path, f"{digest(job)} {contents.hexdigest()[:16]}")


def identity(results: Results, name: str) -> str:
    """Changes with any of the broadcast's tables."""
    stamps = (Path(stamp(name)) for stamp in (results.cues_stamp, results.extract_stamp))
    return digest([stamp.exists() and stamp.read_text() for stamp in stamps])


def is_stamped(path: str, job: Job) -> bool:
    return Path(path).exists() and Path(path).read_text().split()[:1] == [digest(job)]


def reconcile(results: Results, name: str, cues_job: Job, extract_job: Job) -> None:
    extracted, stamp = [results.joints(name), results.mouth(name)], results.extract_stamp(name)
    if Path(results.retry_note(name, "recording")).exists():
        Path(extracted[0]).unlink(missing_ok=True)
        shutil.rmtree(results.work(name))
    retry = Path(results.retry_note(name, "subtitles"))
    if retry.exists() or not (is_stamped(results.cues_stamp(name), cues_job) and Path(results.cues(name)).exists()):
        Path(results.cues_stamp(name)).unlink(missing_ok=True)
        retry.unlink(missing_ok=True)
    if not (is_stamped(stamp, extract_job) and all(Path(table).exists() for table in extracted)):
        if (found := Extraction.find(results, name)) and found.made_from == extract_job["arguments"]["made_from"]:
            write_stamp(stamp, extract_job, extracted)  # a setting was changed and changed back, or work/ was deleted
        else:
            Path(stamp).unlink(missing_ok=True)
