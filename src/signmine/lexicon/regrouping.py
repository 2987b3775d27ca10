"""Carry a reviewer's variants, with their glosses, over to those of any run.

A clip stays in the variant in which the reviewer saw it or put it. Other instances go with the clips that were mined
into the same variant as they were.
"""

from collections import Counter
from dataclasses import dataclass, field
from itertools import count

from signmine.lexicon.decisions import CLEAR, MOVE, NAME, Decision, Place, meet


@dataclass(eq=False)
class _Group:
    seen: list[Place] = field(default_factory=list)  # clips that were in it when it was named or added to
    moved: list[Place] = field(default_factory=list)
    gloss: str = ""


def regroup(instances: list[list[Place]], mined: list[int], decisions: list[Decision]) -> list[tuple[int, str]]:
    """Each instance's variant and gloss, from all the places that it has had, and its mined variant or else 0."""
    groups = _replay(decisions)
    moved = [next((group for group in groups if meet(group.moved, places)), None) for places in instances]
    seen = [next((group for group in groups if meet(group.seen, places)), None) for places in instances]
    votes = Counter(
        (group, own) for group, own, away in zip(seen, mined, moved, strict=True) if group and own and not away
    )
    heirs: dict[int, _Group] = {}
    for (group, variant), _ in votes.most_common():
        if variant not in heirs and group not in heirs.values():
            heirs[variant] = group
    homes = [away or here or heirs.get(own, own) for away, here, own in zip(moved, seen, mined, strict=True)]
    numbers: dict[_Group | int, int] = {group: variant for variant, group in heirs.items()}
    numbers |= {home: home for home in homes if isinstance(home, int) and home}
    unused = (number for number in count(1) if number not in numbers.values())
    for home in [*groups, 0]:
        if home in homes and home not in numbers:
            numbers[home] = next(unused)
    return [(numbers[home], home.gloss if isinstance(home, _Group) else "") for home in homes]


def _replay(decisions: list[Decision]) -> list[_Group]:
    groups: list[_Group] = []

    def group_of(place: Place) -> _Group | None:
        holders = [own for own in groups if meet(own.moved, [place])] + [
            own for own in groups if meet(own.seen, [place])
        ]
        return holders[0] if holders else None

    for decision in decisions:
        if decision.at and decision.action in (MOVE, CLEAR):
            for group in groups:
                group.moved = [place for place in group.moved if not meet([place], [decision.at])]
        elif decision.to:  # a trim may take a clip far from where it was
            for places in (own for group in groups for own in (group.moved, group.seen)):
                places += [decision.to] * bool(decision.at and meet(places, [decision.at]))
        if decision.action in (MOVE, NAME):
            holders = [group_of(place) for place in decision.like]
            group = max(filter(None, holders), key=holders.count, default=None) or _Group()
            groups += [group] * (group not in groups)
            group.seen += [place for place, holder in zip(decision.like, holders, strict=True) if not holder]
            group.moved += [decision.at] if decision.at else []
            group.gloss = decision.gloss if decision.action == NAME else group.gloss
    return groups
