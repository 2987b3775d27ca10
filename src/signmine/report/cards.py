"""A word's instances as its page takes them, whether from its own file or from the review server."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from signmine.lexicon.signs import in_variant, is_spot
from signmine.report.layout import broadcast_url, word_url
from signmine.signals import FPS
from signmine.wording import clock

WORD_EDGE = r"(?:\b|(?<=[\u0e00-\u109f\u1780-\u17ff\u3040-\u9fff]))"  # Thai, Chinese and their like have no spaces
AS_THEY_ARE = ["confidence", "variant", "typical", "review", "reviewer", "note", "subtitle"]

type Row = dict[str, Any]


@dataclass
class CardWriter:
    recordings: Mapping[str, str]  # each broadcast's digest, which a decision that is made on the page is tied to
    leads: Mapping[str, float]  # seconds for which a player plays sound before a broadcast's first frame
    clip_of: Callable[[Row], Row]  # as `describe_clip` gives it

    def cards(self, word: str, forms: str, instances: pd.DataFrame) -> list[Row]:
        """Of rows that `apply_reviews` gives. The typical ones come first."""
        mention, cards = mention_pattern(forms), []
        for row in instances.assign(spot=is_spot(instances)).to_dict("records"):
            broadcast = row["broadcast"]
            card = {key: row[key] for key in [*AS_THEY_ARE, "spot"]}
            card["word"] = word
            card["origin"] = broadcast, row["origin_start"], row["origin_end"]
            card["at"] = broadcast, row["start"], row["end"]
            card["marked"] = mention.split(row["subtitle"])  # every second part is a mention
            card["played"] = clock(row["start"] + self.leads[broadcast])
            card |= {
                "recording": self.recordings[broadcast],
                "url": broadcast_url(broadcast),
                "clip": self.clip_of(row),
            }
            cards.append(card)
        return sorted(cards, key=lambda card: not card["typical"])


def describe_clip(stem: str, first: int, stop: int, filmed: bool) -> Row:
    """`stem` is its address from the report's folder, without a suffix."""
    return {"stem": stem, "first": first / FPS, "last": stop / FPS, "filmed": filmed}


def count_variants(instances: pd.DataFrame) -> dict[str, list[Row]]:
    """Each word's variants, with their `number`, `gloss` and count of `instances`."""
    kept = instances[in_variant(instances)]
    table = kept.groupby(["word", "variant"])["gloss"].agg(["first", "size"])
    variants: dict[str, list[Row]] = {}
    for (word, number), (gloss, count) in zip(table.index, table.to_numpy().tolist(), strict=True):
        variants.setdefault(word, []).append({"number": int(number), "gloss": gloss, "instances": count})
    return variants


def words_by_gloss(variants: Mapping[str, list[Row]]) -> dict[str, list[str]]:
    words: dict[str, list[str]] = {}
    for word, word_variants in variants.items():
        for gloss in {variant["gloss"] for variant in word_variants} - {""}:
            words.setdefault(gloss, []).append(word)
    return words


def with_sharers(word: str, variants: list[Row], sharers: Mapping[str, list[str]]) -> list[Row]:
    """Each variant with the other words that have its gloss, which `words_by_gloss` gives."""
    return [
        variant | {"shared": [(other, word_url(other)) for other in sharers.get(variant["gloss"], []) if other != word]}
        for variant in variants
    ]


def count_progress(instances: pd.DataFrame) -> dict[str, tuple[int, int]]:
    """For each word, how many of its instances have a verdict, and how many there are."""
    counted = instances[~is_spot(instances)]
    counts = (counted["review"] != "").groupby(counted["word"]).agg(["sum", "size"])
    return {word: (done, total) for word, (done, total) in zip(counts.index, counts.to_numpy().tolist(), strict=True)}


def mention_pattern(forms: str) -> re.Pattern[str]:
    """`forms` are joined by commas."""
    choices = "|".join(map(re.escape, sorted(forms.split(", "), key=len, reverse=True)))
    return re.compile(rf"{WORD_EDGE}({choices or '(?!)'}){WORD_EDGE}", re.IGNORECASE)
