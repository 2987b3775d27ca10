"""Compare an exported ELAN file with its own record of what was exported. Each difference is a decision."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from signmine.lexicon.decisions import ACCEPT, CLEAR, LONGEST, MOST_MEMBERS, MOVE, NAME, NOTE, REJECT, TRIM, Decision
from signmine.lexicon.exports.eaf import NOT_XML
from signmine.lexicon.exports.eaf_record import ATTRIBUTES, NUMBER, SIGNS, Exported, Record
from signmine.lexicon.imports import Labels, accept_new, decide, moves_to_gloss
from signmine.lexicon.places import Place
from signmine.reading.elan import Document
from signmine.wording import clock

VERDICTS = {"accept": ACCEPT, "accepted": ACCEPT, "reject": REJECT, "rejected": REJECT, "": CLEAR}
SIGN_TIERS = re.compile(rf"{SIGNS}(-\d+)?")


@dataclass
class Annotation:
    place: Place
    label: str
    below: dict[str, str]  # its values on the tiers of `ATTRIBUTES` that the file still has


class Edits:
    """Takes the files of one export, as a gloss may have been changed in several."""

    def __init__(self, labels: Labels) -> None:
        self._labels = labels
        self._decisions: list[Decision] = []
        # For each word and variant, the places of its instances by the gloss that they were changed to, or by None.
        self._glossed: dict[tuple[str, int], dict[str | None, list[Place]]] = defaultdict(lambda: defaultdict(list))

    def add(self, document: Document, record: Record) -> None:
        """Raises ValueError for an edit that can't be understood."""
        if SIGNS not in document.tiers or NUMBER not in document.tiers:
            raise ValueError(f"it has lost the tier {SIGNS!r} or {NUMBER!r}, by which edits are told")
        unseen = {str(number): one for number, one in enumerate(record.instances, 1)}
        annotations = list(_annotations(document, record.broadcast))
        kept = {annotation.below.get(NUMBER) for annotation in annotations}
        # These come first, as an annotation may have been deleted in order to draw it again.
        self._decisions += [_on(one, record.broadcast)(REJECT) for number, one in unseen.items() if number not in kept]
        for annotation in annotations:
            try:
                if exported := unseen.pop(annotation.below.get(NUMBER, ""), None):
                    self._decisions += self._changes(exported, annotation)
                elif annotation.label:
                    word = self._labels.word_of(annotation.below.get("word") or annotation.label)
                    self._decisions += self._added(annotation, word)
            except ValueError as error:
                raise ValueError(f"{annotation.label!r} at {clock(annotation.place[1])}: {error}") from error

    def decisions(self) -> list[Decision]:
        """A gloss names the whole variant, unless it is another's, or some of the variant keep the one that it has."""
        decisions = list(self._decisions)
        for (word, variant), by_gloss in self._glossed.items():
            is_named = variant in self._labels.named_variants(word) and None in by_gloss
            for gloss, origins in by_gloss.items():
                if gloss is None:
                    continue
                if is_named or (gloss and self._labels.members(word, gloss)):
                    decisions += moves_to_gloss(self._labels, word, gloss, origins)
                else:
                    decisions.append(decide(word, NAME, like=origins[:MOST_MEMBERS], gloss=gloss))
                    is_named = True
        return decisions

    def _changes(self, was: Exported, now: Annotation) -> Iterator[Decision]:
        broadcast, on_it = now.place[0], _on(was, now.place[0])
        origin = broadcast, was.origin_start, was.origin_end

        def changed(tier: str, before: object) -> bool:
            return tier in now.below and now.below[tier] != _as_read(before)

        label = now.label if now.label != _as_read(was.gloss or was.word) else None
        if label == "" or (changed("word", was.word) and not now.below["word"]):
            yield on_it(REJECT)
            return
        other_word = label and self._labels.other_word(label, was.word)
        if changed("word", was.word) and self._labels.word_of(now.below["word"]) != was.word:
            other_word = self._labels.word_of(now.below["word"])
            if not other_word:
                raise ValueError(f"{now.below['word']!r} is no word of the lexicon")
        if other_word:
            yield on_it(REJECT)
            yield from self._added(now, other_word)
            return
        gloss = now.below["gloss"] if changed("gloss", was.gloss) else label
        self._glossed[was.word, was.variant][gloss].append(origin)
        if now.place != (broadcast, was.start, was.end):
            yield on_it(TRIM, to=_checked(now.place))
        if changed("variant", was.variant) and now.below["variant"]:
            if not re.fullmatch(r"[1-9]\d{0,2}", now.below["variant"]):
                raise ValueError(f"its variant must be a number from 1 to 999, not {now.below['variant']!r}")
            members = self._labels.members(was.word, number := int(now.below["variant"]))
            yield on_it(MOVE, like=members[:MOST_MEMBERS], variant=number)
            members.append(origin)
        if changed("review", was.review):
            if not (action := VERDICTS.get(now.below["review"].lower())):
                raise ValueError(f"its review must be accepted, rejected or empty, not {now.below['review']!r}")
            yield on_it(action)
        if changed("note", was.note):
            yield on_it(NOTE, note=now.below["note"])

    def _added(self, annotation: Annotation, word: str | None) -> Iterator[Decision]:
        if not word:
            raise ValueError("it is no word or gloss of the lexicon. Give its word on the tier 'word'.")
        place, label = _checked(annotation.place), annotation.label
        yield accept_new(word, place, self._labels.members(word, 1))
        if not self._labels.is_word(label) and not self._labels.other_word(label, word):
            yield from moves_to_gloss(self._labels, word, label, [place])
        if note := annotation.below.get("note"):
            yield decide(word, NOTE, at=place, origin=place, note=note)


def _annotations(document: Document, broadcast: str) -> Iterator[Annotation]:
    for tier in filter(SIGN_TIERS.fullmatch, document.tiers):
        below = {
            name: {(start, end): text.strip() for start, end, text in document.tiers[attached]}
            for name in ATTRIBUTES
            if (attached := name + tier.removeprefix(SIGNS)) in document.tiers
        }
        for start, end, label in document.tiers[tier]:
            values = {name: texts.get((start, end), "") for name, texts in below.items()}
            yield Annotation((broadcast, round(start, 3), round(end, 3)), label.strip(), values)


def _on(instance: Exported, broadcast: str) -> partial[Decision]:
    """Makes decisions on it."""
    at, origin = (broadcast, instance.start, instance.end), (broadcast, instance.origin_start, instance.origin_end)
    return partial(decide, instance.word, at=at, origin=origin, confidence=instance.confidence)


def _as_read(value: object) -> str:
    """What is left of it after a trip through XML."""
    return re.sub("\r\n?", "\n", NOT_XML.sub("", str(value))).strip()


def _checked(place: Place) -> Place:
    if not 0 < place[2] - place[1] <= LONGEST:
        raise ValueError(f"a sign lasts at most {LONGEST} s")
    return place
