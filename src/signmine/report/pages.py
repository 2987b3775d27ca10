"""Write the report's pages. They open from disk and use no network."""

import re
import shutil
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote

import jinja2
import numpy as np
import pandas as pd

from signmine.lexicon.reviews import ACCEPTED, REJECTED
from signmine.lexicon.signs import is_spot
from signmine.report.layout import ClipFolder, Layout
from signmine.report.timelines import Timeline
from signmine.signals import FPS
from signmine.storing import link, write_text
from signmine.wording import clock, counted, some

WORD_EDGE = r"(?:\b|(?<=[\u0e00-\u109f\u1780-\u17ff\u3040-\u9fff]))"  # Thai, Chinese and their like have no spaces

type Row = dict[str, Any]


@dataclass
class Lookout:
    """What a broadcast's page shows, beside its row of `tables.BROADCASTS`."""

    recording: str  # a digest, which a decision that is made on the page is tied to
    clips: ClipFolder
    filmed: bool
    size: list[int]
    quality: Row
    lag: np.ndarray  # rows of a time and the lag there, in seconds
    lead: float = 0.0  # seconds for which a player plays sound before the first frame

    def times(self, seconds: float) -> np.ndarray:
        """Of the steps of the curves in `quality`."""
        return np.linspace(0, seconds, len(self.quality["hands"]))


class Pages:
    def __init__(self, layout: Layout, broadcasts: dict[str, Lookout]) -> None:
        self._layout, self._broadcasts = layout, broadcasts
        self._templates = load_templates()
        self._templates.globals |= {
            "played": lambda seconds, name: clock(seconds + broadcasts[name].lead),  # as a player shows that time
            "broadcast_url": cache(lambda own: self._url(layout.broadcast_page(own))),
        }
        self.clips_used: set[Path] = set()

    def write_words(
        self, words: pd.DataFrame, instances: pd.DataFrame, shown: pd.DataFrame, timelines: Iterable[Timeline]
    ) -> list[Row]:
        """Returns the index's entries."""
        cards: dict[str, list[Row]] = defaultdict(list)
        spots: dict[str, list[Row]] = defaultdict(list)
        mentions = defaultdict(list)
        for row in shown.to_dict("records"):
            recording = self._broadcasts[row["broadcast"]].recording
            (spots if row["spot"] else cards)[row["word"]].append(
                row | {"clip": self._clip(row), "recording": recording}
            )
        for timeline in timelines:
            mentions[timeline.word].append(timeline)
        spotted = instances.loc[is_spot(instances), "word"].value_counts()
        kept = instances[(instances["review"] != REJECTED) & ~is_spot(instances)]
        variants = kept.groupby(["word", "variant"])["gloss"].agg(["first", "size"])
        described = defaultdict(list)
        for (word, number), (gloss, count) in zip(variants.index, variants.to_numpy().tolist(), strict=True):
            described[word].append({"number": number, "gloss": gloss, "instances": count})
        counts = pd.DataFrame(
            {
                "broadcasts": kept.groupby("word")["broadcast"].nunique(),
                "confidence": kept.groupby("word")["confidence"].mean().round(2),
                "reviewed": instances["review"].isin([ACCEPTED, REJECTED]).groupby(instances["word"]).sum(),
            }
        )
        table = words.assign(**counts.reindex(words["word"]).fillna(0).reset_index(drop=True))
        rows = [row | {"url": self._url(self._layout.word_page(row["word"]))} for row in table.to_dict("records")]
        urls = {row["word"]: row["url"] for row in rows}
        for previous, row, following in zip([None, *rows], rows, [*rows[1:], None], strict=False):
            word = row["word"]
            parts: Row = {
                "cards": cards[word],
                "spots": spots[word],
                "spotted": spotted.get(word, 0),
                "variants": described[word],
                "timelines": mentions[word],
                "word_url": urls,
            }
            forms = "|".join(map(re.escape, sorted(row["forms"].split(", "), key=len, reverse=True)))
            parts["mention"] = re.compile(rf"{WORD_EDGE}({forms or '(?!)'}){WORD_EDGE}", re.IGNORECASE)
            self._render("word.html", self._layout.word_page(word), word=row, near=(previous, following), **parts)
        return [_entry(row, cards[row["word"]], described[row["word"]]) for row in rows]

    def write_broadcasts(self, table: pd.DataFrame) -> None:
        rows = table.to_dict("records")
        for row in rows:
            own, still = self._broadcasts.get(row["broadcast"]), None  # one that can't be opened has none
            if own and own.clips.still.exists():
                still = self._url(self._link(row["broadcast"], own.clips.still))
            self._render("broadcast.html", self._layout.broadcast_page(row["broadcast"]), row=row, own=own, still=still)
        self._render("broadcasts.html", self._layout.root / "broadcasts.html", broadcasts=rows)

    def write_index(self, entries: list[Row], broadcasts: pd.DataFrame, warnings: list[str], notes: list[str]) -> None:
        copy_assets(self._layout.root)
        rows = broadcasts.to_dict("records")
        self._render(
            "index.html",
            self._layout.root / "index.html",
            words=entries,
            broadcasts=rows,
            warnings=warnings,
            notes=notes,
        )

    def _clip(self, row: Row) -> Row:
        own = self._broadcasts[row["broadcast"]]
        stem = own.clips.stem(row["first"], row["stop"])
        linked = self._link(row["broadcast"], stem.with_suffix(".js"))
        if filmed := stem.with_suffix(".mp4").exists():
            self._link(row["broadcast"], stem.with_suffix(".mp4"))
        times = {"first": row["first"] / FPS, "stop": row["stop"] / FPS, "start": row["start"], "end": row["end"]}
        return {"stem": self._url(linked.with_suffix("")), "filmed": filmed, **times}

    def _link(self, broadcast: str, kept: Path) -> Path:
        """Returns its place in the report."""
        path = self._layout.clips(broadcast) / kept.name
        if kept not in self.clips_used:
            link(kept, path)
            self.clips_used.add(kept)
        return path

    def _url(self, path: Path) -> str:
        return quote(path.relative_to(self._layout.root).as_posix())

    def _render(self, template: str, path: Path, **values: object) -> None:
        root = "" if path.parent == self._layout.root else "../"
        write_text(path, self._templates.get_template(template).render(root=root, **values))


def load_templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("signmine.report", "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"clock": clock, "counted": counted, "some": some, "curve": _curve}
    templates.globals["FPS"] = FPS
    return templates


def copy_assets(root: Path) -> None:
    (root / "assets").mkdir(parents=True, exist_ok=True)
    for path in Path(__file__).with_name("assets").iterdir():
        shutil.copyfile(path, root / "assets" / path.name)


def _entry(word: Row, cards: list[Row], variants: list[Row]) -> Row:
    typical = min((card for card in cards if card["typical"]), key=lambda card: card["variant"], default=None)
    keys = ("word", "url", "status", "forms", "mentions", "instances", "broadcasts", "confidence", "reviewed")
    glosses = [variant["gloss"] for variant in variants if variant["gloss"]]
    return {key: word[key] for key in keys} | {"glosses": glosses, "clip": typical and typical["clip"]}


def _curve(heights: Iterable[float], places: Iterable[float], bottom: float, scale: float) -> str:
    """An SVG path, which breaks off where a height is NaN."""
    steps, pen = [], "M"
    for height, place in zip(heights, places, strict=False):
        if height == height:
            steps.append(f"{pen}{place:g} {bottom - scale * height:.0f}")
        pen = "L" if height == height else "M"
    return "".join(steps)
