"""Lay a reviewer's decisions over mined instances. They meet by broadcast and time, so any run's instances will do."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import pandas as pd

from signmine import tables
from signmine.lexicon.decisions import Decision
from signmine.lexicon.places import Place, PlaceIndex
from signmine.lexicon.regrouping import regroup
from signmine.lexicon.settling import ACCEPTED, REJECTED, Review, settle

UNMENTIONED, SPOTTED = -1, -2  # in place of a cue: no mention accounts for it; it is a spot
REVIEWED_COLUMNS = [*tables.INSTANCES.names, "reviewer", "note", "origin_start", "origin_end"]
LOST_SAY = 0.01  # of an instance without a mention, in which variant takes a gloss, as its own may be a guess


@dataclass(eq=False)
class _Instance:
    """As it was mined, but for its places."""

    places: list[Place]
    confidence: float
    variant: int
    typical: bool
    cue: int
    subtitle: str
    review: Review | None = None

    @property
    def verdict(self) -> str:
        return self.review.verdict if self.review else ""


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


def apply_reviews(mined: pd.DataFrame, decisions: dict[str, list[Decision]]) -> pd.DataFrame:
    """Rows of `tables.MINED` → the `REVIEWED_COLUMNS`, each word's surest first, the rejected ones among them."""
    blank = {"review": "", "gloss": "", "reviewer": "", "note": ""}
    mined = mined.assign(**blank, origin_start=mined["start"], origin_end=mined["end"])
    table = _rewritten(mined[REVIEWED_COLUMNS], decisions, _as_reviewed)
    order = ["word", "confidence", "broadcast", "start"]
    return table.sort_values(order, ascending=[True, False, True, True], ignore_index=True)


def with_origins(mined: pd.DataFrame, decisions: dict[str, list[Decision]]) -> pd.DataFrame:
    """Rows of `tables.MINED`, among which every reviewed instance stands at its origin, even if mining left it out.

    So it keeps its identity and its variant when its verdict is changed or taken back.
    """
    return _rewritten(mined[tables.MINED.names], decisions, _at_origins)


def _rewritten(
    mined: pd.DataFrame,
    decisions: dict[str, list[Decision]],
    rewrite: Callable[[list[_Instance], list[Decision]], Iterable[tuple[object, ...]]],
) -> pd.DataFrame:
    """`rewrite` gives a reviewed word's rows, without the word."""
    touched = mined["word"].isin(decisions)
    instances = defaultdict(list)
    for word, broadcast, start, end, *fields in mined.loc[touched, tables.MINED.names].to_numpy().tolist():
        instances[word].append(_Instance([(broadcast, start, end)], *fields))
    rows = [
        (word, *row)
        for word, word_decisions in decisions.items()
        for row in rewrite(_match(instances[word], settle(word_decisions)), word_decisions)
    ]
    parts = [mined[~touched], pd.DataFrame(rows, columns=mined.columns)] if rows else [mined[~touched]]
    return pd.concat(parts, ignore_index=True)


def _match(mined: list[_Instance], reviews: list[Review]) -> list[_Instance]:
    """A review that was made on this very run takes its own instance. Any other takes all that show its sign."""
    index = PlaceIndex(instance.places for instance in mined)
    others, surplus, lost = [], set(), []
    unknown_variant = max((instance.variant for instance in mined), default=0) + 1  # for signs that nothing places
    for review in reviews:
        if (number := index.exactly(review.places[0])) is not None and not mined[number].review:
            mined[number].places, mined[number].review = review.places, review
        else:
            others.append(review)
    for review in others:
        met = [mined[number] for place in reversed(review.places) for number in index.meeting(place)]
        if met := [instance for instance in met if not instance.review and instance not in surplus]:
            best = max(met, key=lambda instance: instance.cue >= 0)
            best.places, best.review = review.places, review
            surplus |= set(met) - {best}
        else:
            variant = _variant_beside(review, mined, index) or (1 if review.verdict == REJECTED else unknown_variant)
            lost.append(
                _Instance(review.places, review.confidence, variant, False, UNMENTIONED, review.subtitle, review)
            )
    for instance in mined:
        if instance.cue == SPOTTED and instance.review and instance.review.subtitle:  # it was no mere spot back then
            instance.cue, instance.subtitle = UNMENTIONED, instance.review.subtitle
            instance.confidence = instance.review.confidence
    return [instance for instance in mined if instance not in surplus] + lost


def _variant_beside(review: Review, mined: list[_Instance], index: PlaceIndex) -> int:
    """That of the instances which it was seen with, or else 0."""
    numbers = [number for place in review.beside if (number := index.find(place)) is not None]
    votes = Counter(mined[number].variant for number in numbers)
    return max(votes, key=votes.__getitem__, default=0)


def _at_origins(instances: list[_Instance], _: list[Decision]) -> Iterator[tuple[object, ...]]:
    for one in instances:
        yield *one.places[0], one.confidence, one.variant, one.typical, one.cue, one.subtitle


def _as_reviewed(instances: list[_Instance], decisions: list[Decision]) -> Iterator[tuple[object, ...]]:
    says = [0 if one.verdict == REJECTED else LOST_SAY if one.cue == UNMENTIONED else 1 for one in instances]
    index = PlaceIndex(one.places for one in instances)
    homes = regroup(index, [one.variant for one in instances], says, decisions)
    confidences = [float(one.verdict == ACCEPTED) if one.verdict else one.confidence for one in instances]
    typical = _typical(instances, [variant for variant, _ in homes], confidences)
    for one, (variant, gloss), confidence in zip(instances, homes, confidences, strict=True):
        subtitle = one.subtitle or (one.review.subtitle if one.review else "")
        described = confidence, variant, one in typical, one.cue, subtitle, one.verdict, gloss
        remarks = (one.review.reviewer, one.review.note) if one.review else ("", "")
        yield *one.places[-1], *described, *remarks, *one.places[0][1:]


def _typical(instances: list[_Instance], variants: list[int], confidences: list[float]) -> set[_Instance]:
    """A variant whose typical instance was rejected or moved gets its surest in its place."""
    best: dict[int, tuple[tuple[bool, float], _Instance]] = {}
    for one, variant, confidence in zip(instances, variants, confidences, strict=True):
        is_instance = one.verdict == ACCEPTED or (not one.verdict and one.cue != SPOTTED)
        rank = one.typical and one.variant == variant, confidence
        if is_instance and (variant not in best or rank > best[variant][0]):
            best[variant] = rank, one
    return {one for _, one in best.values()}
