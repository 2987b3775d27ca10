"""Write the report's pages. They open from disk and use no network."""

import shutil
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

import jinja2
import numpy as np
import pandas as pd

from signmine.lexicon.settling import REJECTED
from signmine.lexicon.signs import is_spot
from signmine.report.cards import (
    CardWriter,
    Row,
    count_progress,
    count_variants,
    describe_clip,
    mention_pattern,
    with_sharers,
    words_by_gloss,
)
from signmine.report.layout import ClipFolder, Layout, broadcast_url, word_url
from signmine.report.selection import LEAST_SPOT
from signmine.report.timelines import Timeline
from signmine.signals import FPS
from signmine.storing import link, write_text
from signmine.wording import clock, counted, lag_in_words, some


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
    def __init__(self, layout: Layout, broadcasts: dict[str, Lookout], clips_per_word: int) -> None:
        self._layout, self._broadcasts = layout, broadcasts
        recordings = {name: lookout.recording for name, lookout in broadcasts.items()}
        self._cards = CardWriter(recordings, {name: lookout.lead for name, lookout in broadcasts.items()}, self._clip)
        self._templates = load_templates()
        self._templates.globals |= {
            "played": lambda seconds, name: clock(seconds + broadcasts[name].lead),  # as a player shows that time
            "broadcast_url": broadcast_url,
            "word_url": word_url,
            "recordings": recordings,
            "clips_per_word": clips_per_word,
        }
        self.clips_used: set[Path] = set()

    def write_words(
        self, words: pd.DataFrame, instances: pd.DataFrame, shown: pd.DataFrame, timelines: Iterable[Timeline]
    ) -> list[Row]:
        """`words` have a `note` too. Returns the index's entries."""
        mentions = defaultdict(list)
        for timeline in timelines:
            mentions[timeline.word].append(timeline)
        listed = instances[~is_spot(instances)].sort_values(["broadcast", "start"])
        places = listed[["broadcast", "start", "end", "variant", "confidence", "review"]].to_numpy()
        listed_rows, shown_rows = listed.groupby("word").indices, shown.groupby("word").indices
        spots = instances.loc[is_spot(instances) & (instances["confidence"] >= LEAST_SPOT), "word"].value_counts()
        variants, progress = count_variants(instances), count_progress(instances)
        sharers, rows, entries = words_by_gloss(variants), _with_counts(words, listed).to_dict("records"), []
        for previous, row, following in zip([None, *rows], rows, [*rows[1:], None], strict=False):
            word = row["word"]
            state: Row = {
                "cards": self._cards.cards(word, row["forms"], shown.iloc[shown_rows.get(word, [])]),
                "variants": with_sharers(word, variants.get(word, []), sharers),
                "spots": int(spots.get(word, 0)),
                "note": row["note"],
                "progress": progress.get(word, (0, 0)),
            }
            parts = {"state": state, "timelines": mentions[word], "places": places[listed_rows.get(word, [])].tolist()}
            parts |= {"near": (previous, following), "mention": mention_pattern(row["forms"])}
            self._render("word.html", self._layout.word_page(word), word=row, **parts)
            entries.append(_entry(row, state))
        return entries

    def write_broadcasts(self, table: pd.DataFrame, signs: dict[str, int]) -> None:
        """`signs` counts those that were recognised in each."""
        rows = [row | {"signs": signs.get(row["broadcast"], 0)} for row in table.to_dict("records")]
        for row in rows:
            own, still = self._broadcasts.get(row["broadcast"]), None  # one that can't be opened has none
            if own and own.clips.still.exists():
                still = self._url(self._link(row["broadcast"], own.clips.still))
            self._render("broadcast.html", self._layout.broadcast_page(row["broadcast"]), row=row, own=own, still=still)
        self._render("broadcasts.html", self._layout.root / "broadcasts.html", broadcasts=rows)

    def write_index(self, entries: list[Row], broadcasts: pd.DataFrame, warnings: list[str], notes: list[str]) -> None:
        copy_assets(self._layout.root)
        rows = broadcasts.to_dict("records")
        self._render("queue.html", self._layout.root / "queue.html")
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
        return describe_clip(self._url(linked.with_suffix("")), row["first"], row["stop"], filmed)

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
    templates.globals |= {"FPS": FPS, "lag_in_words": lag_in_words}
    return templates


def copy_assets(root: Path) -> None:
    (root / "assets").mkdir(parents=True, exist_ok=True)
    for path in Path(__file__).with_name("assets").iterdir():
        shutil.copyfile(path, root / "assets" / path.name)


def _with_counts(words: pd.DataFrame, instances: pd.DataFrame) -> pd.DataFrame:
    """By which the index sorts."""
    by_word = instances[instances["review"] != REJECTED].groupby("word")
    broadcasts, confidence = by_word["broadcast"].nunique(), by_word["confidence"].mean().round(2)
    return words.assign(
        broadcasts=words["word"].map(broadcasts).fillna(0), confidence=words["word"].map(confidence).fillna(0)
    )


def _entry(word: Row, state: Row) -> Row:
    typical = min((card for card in state["cards"] if card["typical"]), key=lambda card: card["variant"], default=None)
    entry = {key: word[key] for key in ("word", "status", "forms", "mentions", "instances", "broadcasts", "confidence")}
    entry["url"] = word_url(word["word"])
    entry["progress"] = state["progress"]
    entry["glosses"] = [variant["gloss"] for variant in state["variants"] if variant["gloss"]]
    entry["example"] = typical and {key: typical[key] for key in ("clip", "at")}
    return entry


def _curve(heights: Iterable[float], places: Iterable[float], bottom: float, scale: float) -> str:
    """An SVG path, which breaks off where a height is NaN."""
    steps, pen = [], "M"
    for height, place in zip(heights, places, strict=False):
        if height == height:
            steps.append(f"{pen}{place:g} {bottom - scale * height:.0f}")
        pen = "L" if height == height else "M"
    return "".join(steps)
