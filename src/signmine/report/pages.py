"""Write the index and the word pages. They open from disk and use no network."""

import hashlib
import os
import re
from pathlib import Path
from urllib.parse import quote

import jinja2
import pandas as pd

from signmine.tables import replacing
from signmine.wording import clock, counted

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("signmine.report"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters |= {"clock": clock, "counted": counted}


def write_pages(index: Path, folder: Path, words: pd.DataFrame, shown: pd.DataFrame, broadcasts: int) -> None:
    """`shown` holds the instances that have clips, each word's best first, with the clip's stem in `clip`."""
    folder.mkdir(parents=True, exist_ok=True)
    instances_of = {word: own.to_dict("records") for word, own in shown.groupby("word")}
    entries = [
        row | {"page": folder / page_name(row["word"]), "shown": instances_of.get(row["word"], [])}
        for row in words.to_dict("records")
    ]
    for previous, entry, following in zip([None, *entries], entries, [*entries[1:], None], strict=False):
        _render("word.html", entry["page"], index=index, word=entry, previous=previous, following=following)
    _render("index.html", index, words=entries, broadcasts=broadcasts)


def page_name(word: str) -> str:
    """Safe on any file system, and different for words that differ only in case or punctuation."""
    letters = re.sub(r"\W+", "-", word.lower()).strip("-")[:40]
    return f"{letters or 'word'}-{hashlib.sha256(word.encode()).hexdigest()[:8]}.html"


def remove_other_clips(folder: Path, kept: set[Path]) -> None:
    """Those of broadcasts that have left the corpus."""
    for path in sorted(folder.rglob("*"), reverse=True):
        if path.is_file() and path.parent not in kept:
            path.unlink()
        elif path.is_dir() and not any(path.iterdir()):
            path.rmdir()


def _render(template: str, path: Path, **values: object) -> None:
    def url(target: Path) -> str:
        return quote(Path(os.path.relpath(target, path.parent)).as_posix())

    with replacing(path) as scratch:
        scratch.write_text(_TEMPLATES.get_template(template).render(url=url, **values), encoding="utf-8")
