"""Lay a reviewer's decisions over mined instances. They meet by broadcast and time, so any run's instances will do."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

import pandas as pd

from signmine import tables
from signmine.lexicon.decisions import CLEAR, REJECT, Decision, Place, meet
from signmine.lexicon.regrouping import regroup
from signmine.signals import FPS

ACCEPTED, REJECTED = "accepted", "rejected"
SPOTTED = -2  # in place of the cue of a spot, which is laid under reviews like any instance


@dataclass
class Review:
    """Where the decisions on one instance have led."""

    places: list[Place]  # all that it has had, the present one last
    subtitle: str
    verdict: str = ACCEPTED  # to trim or move an instance is to accept it


@dataclass
class _Instance:
    place: Place
    confidence: float
    variant: int
    typical: bool
    cue: int
    subtitle: str
    review: str = ""
    gloss: str = ""
    places: list[Place] = field(default_factory=list)  # as mined, and as reviewed


def by_word(
    decisions: Iterable[Decision], words: Iterable[str], broadcasts: Iterable[str] | None = None
) -> dict[str, list[Decision]]:
    """Those on these words and broadcasts. The rest wait for theirs to come back.

    A decision's word may have other capitals, unless there is one with its own.
    """
    exact = dict.fromkeys(words)
    spelled, groups, known = {word.casefold(): word for word in exact}, defaultdict(list), set(broadcasts or ())
    for decision in decisions:
        gone = broadcasts is not None and decision.at and decision.at[0] not in known
        word = decision.word if decision.word in exact else spelled.get(decision.word.casefold())
        if word and not gone:
            groups[word].append(decision)
    return groups


def settle(decisions: list[Decision]) -> list[Review]:
    """One word's decisions → its reviewed instances."""
    reviews: list[Review] = []
    for decision in (own for own in decisions if own.at):
        assert decision.at
        earlier = [review for review in reviews if meet(review.places, [decision.at])]
        review = max(earlier, key=lambda own: decision.at in own.places, default=None)
        reviews = [own for own in reviews if own is not review]
        review = review or Review([decision.at], decision.subtitle)
        if decision.action != CLEAR:
            trimmed = [(decision.at[0], *decision.to[1:])] if decision.to else []
            verdict = REJECTED if decision.action == REJECT else ACCEPTED
            reviews.append(replace(review, places=review.places + trimmed, verdict=verdict))
    return reviews


def lessons(decisions: dict[str, list[Decision]], keys: Mapping[str, str]) -> pd.DataFrame:
    """Rows of `tables.LESSONS`, for mining to learn from. That knows each broadcast by its key."""
    rows = [
        (word, keys[broadcast], round(start * FPS), round(end * FPS), review.verdict == ACCEPTED)
        for word, own in decisions.items()
        for review in settle(own)
        for broadcast, start, end in review.places[-1:]
    ]
    return pd.DataFrame(sorted(rows), columns=tables.LESSONS.names)


def misled_words(then: dict[str, list[Decision]], now: dict[str, list[Decision]]) -> list[str]:
    """Those that were mined with a verdict which has since been taken back."""

    def stands(old: Review, reviews: list[Review]) -> bool:
        return any(own.verdict == old.verdict and meet(own.places, old.places) for own in reviews)

    standing = {word: settle(now.get(word, [])) for word in then}
    return [word for word, own in then.items() if not all(stands(old, standing[word]) for old in settle(own))]


def apply_reviews(mined: pd.DataFrame, decisions: dict[str, list[Decision]]) -> pd.DataFrame:
    """Rows of `tables.MINED` → those of `tables.INSTANCES`, each word's surest first, the rejected ones among them.

    A further column, `origin`, is the start before any trim.
    """
    touched = mined["word"].isin(decisions)
    groups, parts = dict(list(mined[touched].groupby("word"))), [mined[~touched]]
    parts[0] = parts[0].assign(review="", gloss="", origin=parts[0]["start"])
    rows = [row for word, own in decisions.items() for row in _reviewed(word, groups.get(word, mined[:0]), own)]
    parts += [pd.DataFrame(rows, columns=[*tables.INSTANCES.names, "origin"])] if rows else []
    table = pd.concat(parts).sort_values(
        ["word", "confidence", "broadcast", "start"], ascending=[True, False, True, True]
    )
    return table[[*tables.INSTANCES.names, "origin"]].reset_index(drop=True)


def _reviewed(word: str, mined: pd.DataFrame, decisions: list[Decision]) -> Iterable[dict[str, object]]:
    instances = []
    for row in mined.to_dict("records"):
        place = row["broadcast"], row["start"], row["end"]
        fields = (row[key] for key in ("confidence", "variant", "typical", "cue", "subtitle"))
        instances.append(replace(_Instance(place, *fields), places=[place]))
    for review in settle(decisions):
        there = [own for own in instances if not own.review and meet(own.places, review.places)]
        instances = [own for own in instances if own not in there] if there else instances
        own = (
            max(there, key=lambda own: own.cue >= 0)
            if there
            else _Instance(review.places[0], 0.0, 0, False, -1, review.subtitle)
        )
        own.place, own.places, own.review = review.places[-1], own.places + review.places, review.verdict
        own.confidence = float(review.verdict == ACCEPTED)
        instances.append(own)
    kept = [own for own in instances if own.review != REJECTED]
    homes = regroup([own.places for own in kept], [own.variant for own in kept], decisions)
    for own, (variant, gloss) in zip(kept, homes, strict=True):
        own.typical, own.variant, own.gloss = own.typical and variant == own.variant, variant, gloss
    _mark_typical(instances)
    for own in instances:
        where = dict(zip(["broadcast", "start", "end"], own.place, strict=True))
        yield vars(own) | where | {"word": word, "origin": own.places[0][1]}


def _mark_typical(instances: list[_Instance]) -> None:
    """A variant whose typical instance was rejected or moved gets its surest in its place."""
    chosen: dict[int, _Instance] = {}
    for own in sorted(instances, key=lambda own: (not own.typical, -own.confidence)):
        is_instance = own.review == ACCEPTED or (not own.review and own.cue != SPOTTED)
        own.typical = is_instance and chosen.setdefault(own.variant, own) is own
