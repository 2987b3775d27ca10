"""One word's decisions → where they have led for each instance. An instance is known by its origin: the place that it
had when it was first decided on. Trimming it, even over a neighbour, leaves that as it is."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import pandas as pd

from signmine import tables
from signmine.lexicon.decisions import ACCEPT, CLEAR, NOTE, REJECT, Decision
from signmine.lexicon.places import SAME_INSTANCE, Nearby, Place, meet, overlap
from signmine.signals import FPS

ACCEPTED, REJECTED = "accepted", "rejected"


@dataclass(eq=False)
class Review:
    places: list[Place]  # all that the instance has had: its origin first, and the present one last
    subtitle: str
    confidence: float  # as it was mined
    beside: list[Place] = field(default_factory=list)  # others of its variant
    verdict: str = ""  # to trim or move an instance is to accept it
    reviewer: str = ""
    note: str = ""


def settle(decisions: Iterable[Decision]) -> list[Review]:
    """The instances that have a verdict or a note."""
    standing: dict[Review, None] = {}  # in the order of their first decisions
    nearby = Nearby[Review]()
    for decision in decisions:
        if not decision.at:
            continue
        near = [review for _, review in nearby.around(decision.origin or decision.at) if review in standing]
        if not (review := _review_of(decision, near)):
            review = Review([decision.origin or decision.at], decision.subtitle, decision.confidence)
            standing[review] = None
            nearby.add(review.places[0], review)
        _apply(decision, review)
        if decision.to:
            nearby.add(review.places[-1], review)
        if not review.verdict and not review.note:
            del standing[review]
    return list(standing)


def note_on_word(decisions: Iterable[Decision]) -> str:
    notes = [decision.note for decision in decisions if decision.action == NOTE and not decision.at]
    return notes[-1] if notes else ""


def lessons(decisions: dict[str, list[Decision]], keys: Mapping[str, str]) -> pd.DataFrame:
    """Rows of `tables.LESSONS`, for mining to learn from. That knows each broadcast by its key."""
    rows = []
    for word, word_decisions in decisions.items():
        for review in (review for review in settle(word_decisions) if review.verdict):
            origin, present = review.places[0], review.places[-1]
            verdicts = [(present, review.verdict == ACCEPTED)]
            if not meet(origin, present):  # it was trimmed away from there, so the sign is not there
                verdicts.append((origin, False))
            for (broadcast, start, end), accepted in verdicts:
                rows.append((word, keys[broadcast], round(start * FPS), round(end * FPS), accepted))
    return pd.DataFrame(sorted(rows), columns=tables.LESSONS.names)


def misled_words(then: dict[str, list[Decision]], now: dict[str, list[Decision]]) -> list[str]:
    """Those that were mined with a verdict which has since been taken back."""
    misled = []
    for word, earlier in then.items():
        standing = {(review.places[0], review.verdict) for review in settle(now.get(word, []))}
        if any(review.verdict and (review.places[0], review.verdict) not in standing for review in settle(earlier)):
            misled.append(word)
    return misled


def _review_of(decision: Decision, reviews: list[Review]) -> Review | None:
    """Origins differ a little if two people reviewed different runs. Without one, any place of an instance counts."""
    at, origin = decision.at, decision.origin
    assert at
    if origin:
        nearest = max(reviews, key=lambda review: overlap(review.places[0], origin), default=None)
        return nearest if nearest and overlap(nearest.places[0], origin) > SAME_INSTANCE else None
    met = [review for review in reviews if any(meet(place, at) for place in review.places)]
    return max(met, key=lambda review: at in review.places, default=None)


def _apply(decision: Decision, review: Review) -> None:
    if decision.action in (ACCEPT, REJECT):
        review.beside = decision.like or review.beside
    if decision.action == NOTE:
        review.note = decision.note
    elif decision.action == CLEAR:
        review.places, review.verdict, review.reviewer = review.places[:1], "", ""
    else:
        review.verdict = REJECTED if decision.action == REJECT else ACCEPTED
        review.reviewer = decision.reviewer
    if decision.to:
        review.places.append((review.places[0][0], *decision.to[1:]))
