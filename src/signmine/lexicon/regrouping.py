"""Carry a reviewer's variants, with their glosses, over to those of any run.

A clip stays in the variant in which the reviewer saw it or put it. Other instances go with the clips that were mined
into the same variant as they were.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import count

from signmine.lexicon.decisions import CLEAR, MOVE, NAME, Decision
from signmine.lexicon.places import Place, PlaceIndex

type Clip = int | Place  # an instance's number, or its place if this run has none there


@dataclass(eq=False)
class _Group:
    """A variant that the reviewer has made, named or added to."""

    wanted_number: int
    gloss: str = ""


@dataclass
class _Groups:
    made: list[_Group] = field(default_factory=list)
    seen: dict[Clip, _Group] = field(default_factory=dict)  # clips that were in one when it was named or added to
    moved: dict[Clip, _Group] = field(default_factory=dict)

    def of(self, clip: Clip) -> _Group | None:
        return self.moved.get(clip) or self.seen.get(clip)


def regroup(index: PlaceIndex, mined: list[int], says: list[float], decisions: list[Decision]) -> list[tuple[int, str]]:
    """Each instance's variant and gloss, from its mined variant, and its say in which group inherits that."""
    groups = _replay(decisions, index)
    heirs = _heirs(groups, mined, says)
    homes = [groups.of(number) or heirs.get(variant, variant) for number, variant in enumerate(mined)]
    numbers: dict[_Group | int, int] = {group: variant for variant, group in heirs.items()}
    numbers |= {home: home for home in homes if isinstance(home, int)}
    inhabited = set(homes)
    for group in groups.made:
        if group in inhabited and group not in numbers:
            taken = {0, *numbers.values()}
            unused = next(number for number in count() if number not in taken)
            numbers[group] = unused if group.wanted_number in taken else group.wanted_number
    return [(numbers[home], home.gloss if isinstance(home, _Group) else "") for home in homes]


def _heirs(groups: _Groups, mined: list[int], says: list[float]) -> dict[int, _Group]:
    """For each mined variant, the group in which most of its clips were seen. A group inherits at most one."""
    votes: dict[tuple[_Group, int], float] = defaultdict(float)
    for clip, group in groups.seen.items():
        if isinstance(clip, int) and clip not in groups.moved and says[clip]:
            votes[group, mined[clip]] += says[clip]
    heirs: dict[int, _Group] = {}
    for group, variant in sorted(votes, key=votes.__getitem__, reverse=True):
        if variant not in heirs and group not in heirs.values():
            heirs[variant] = group
    return heirs


def _replay(decisions: list[Decision], index: PlaceIndex) -> _Groups:
    def clip_at(place: Place) -> Clip:
        return place if (number := index.find(place)) is None else number

    groups = _Groups()
    for decision in decisions:
        clip = decision.at and clip_at(decision.origin or decision.at)
        if clip is not None and decision.action in (MOVE, CLEAR):
            groups.moved.pop(clip, None)
        if decision.action not in (MOVE, NAME):
            continue
        members = list(map(clip_at, decision.like))
        if holders := Counter(filter(None, map(groups.of, members))):
            group = holders.most_common(1)[0][0]
        else:
            group = _Group(decision.variant)
            groups.made.append(group)
        groups.seen |= {member: group for member in members if not groups.of(member)}
        if decision.action == NAME:
            group.gloss = decision.gloss
        elif clip is not None:
            groups.moved[clip] = group
    return groups
