"""Lay a reviewer's decisions over mined instances. They meet by broadcast and time, so any run's instances will do."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace

import pandas as pd

from signmine import tables
from signmine.lexicon.decisions import CLEAR, MOVE, NAME, REJECT, Decision, Place
from signmine.signals import FPS

ACCEPTED, REJECTED = "accepted", "rejected"
SAME_PLACE = 0.5  # share of the shorter of two stretches that lies in both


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
    places: list[Place] = field(default_factory=list)  # as mined, and as reviewed


def by_word(
    decisions: Iterable[Decision], words: Iterable[str], broadcasts: Iterable[str] | None = None
) -> dict[str, list[Decision]]:
    """Those on these words, in any letter case, and these broadcasts. The rest wait for theirs to come back."""
    spelled, groups, known = {word.casefold(): word for word in words}, defaultdict(list), set(broadcasts or ())
    for decision in decisions:
        gone = broadcasts is not None and decision.at and decision.at[0] not in known
        if (word := spelled.get(decision.word.casefold())) and not gone:
            groups[word].append(decision)
    return groups


def settle(decisions: list[Decision]) -> list[Review]:
    """One word's decisions → its reviewed instances."""
    reviews: list[Review] = []
    for decision in (own for own in decisions if own.at):
        assert decision.at
        earlier = [review for review in reviews if _meet(review.places, [decision.at])]
        review = max(earlier, key=lambda own: decision.at in own.places, default=None)
        reviews = [own for own in reviews if own is not review]
        review = review or Review([decision.at], decision.subtitle)
        if decision.action != CLEAR:
            trimmed = [(decision.at[0], *decision.to[1:])] if decision.to else []
            verdict = REJECTED if decision.action == REJECT else ACCEPTED
            reviews.append(replace(review, places=review.places + trimmed, verdict=verdict))
    return reviews


def lessons(decisions: dict[str, list[Decision]]) -> pd.DataFrame:
    """Rows of `tables.REVIEWS`, for mining to learn from."""
    rows = [
        (word, broadcast, round(start * FPS), round(end * FPS), review.verdict == ACCEPTED)
        for word, own in decisions.items()
        for review in settle(own)
        for broadcast, start, end in review.places[-1:]
    ]
    return pd.DataFrame(sorted(rows), columns=tables.REVIEWS.names)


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
        there = [own for own in instances if not own.review and _meet(own.places, review.places)]
        instances = [own for own in instances if own not in there] if there else instances
        own = (
            max(there, key=lambda own: own.cue >= 0)
            if there
            else _Instance(review.places[0], 0.0, 1, False, -1, review.subtitle)
        )
        own.place, own.places, own.review = review.places[-1], own.places + review.places, review.verdict
        own.confidence = float(review.verdict == ACCEPTED)
        instances.append(own)
    glosses = _regroup(instances, decisions)
    _mark_typical(instances)
    for own in instances:
        where = dict(zip(["broadcast", "start", "end"], own.place, strict=True))
        yield vars(own) | where | {"word": word, "gloss": glosses.get(own.variant, ""), "origin": own.places[0][1]}


def _regroup(instances: list[_Instance], decisions: list[Decision]) -> dict[int, str]:
    """Carries out the moves, and returns each named variant's gloss."""
    glosses = {}
    for decision in (own for own in decisions if own.action in (MOVE, NAME)):
        moved = [own for own in instances if decision.at in own.places[1:] and own.review == ACCEPTED]
        moved = moved or [own for own in instances if decision.at and own.review and _meet(own.places, [decision.at])]
        others = [own for own in instances if own not in moved and own.review != REJECTED]
        votes = Counter(own.variant for own in others if _meet(own.places, decision.like)).most_common(1)
        if decision.action == NAME and votes:
            glosses[votes[0][0]] = decision.gloss
        for own in moved:
            own.variant = votes[0][0] if votes else max(own.variant for own in instances) + 1
            own.typical = False
    return glosses


def _mark_typical(instances: list[_Instance]) -> None:
    """A variant whose typical instance was rejected or moved gets its surest in its place."""
    chosen: dict[int, _Instance] = {}
    for own in sorted(instances, key=lambda own: (not own.typical, -own.confidence)):
        own.typical = own.review != REJECTED and chosen.setdefault(own.variant, own) is own


def _meet(places: Iterable[Place], others: Collection[Place]) -> bool:
    return any(
        min(end, other_end) - max(start, other_start) > SAME_PLACE * min(end - start, other_end - other_start)
        for broadcast, start, end in places
        for other, other_start, other_end in others
        if broadcast == other
    )
