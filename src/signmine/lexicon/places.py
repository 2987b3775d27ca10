"""A place is a stretch of a broadcast. Reviews know instances by their places, as each run finds them anew."""

from collections import defaultdict
from collections.abc import Iterable

SAME_SIGN = 0.5  # the share of the shorter of two places that lies in both
SAME_INSTANCE = 0.4  # overlap over union. Two instances that one run found for a word have at most 0.2.
CELL = 10  # seconds

type Place = tuple[str, float, float]  # broadcast, start and end


def meet(place: Place, other: Place) -> bool:
    """Whether both show the same sign."""
    return _shared(place, other) > SAME_SIGN * min(place[2] - place[1], other[2] - other[1])


def overlap(place: Place, other: Place) -> float:
    """Over their union."""
    shared = _shared(place, other)
    return shared and shared / (max(place[2], other[2]) - min(place[1], other[1]))


def _shared(place: Place, other: Place) -> float:
    return max(min(place[2], other[2]) - max(place[1], other[1]), 0) if place[0] == other[0] else 0


class Nearby[Item]:
    """Things by their places, so that those near a place are found without going through all."""

    def __init__(self) -> None:
        self._cells: dict[tuple[str, int], list[tuple[Place, Item]]] = defaultdict(list)

    def add(self, place: Place, item: Item) -> None:
        for cell in _cells(place):
            self._cells[cell].append((place, item))

    def around(self, place: Place) -> list[tuple[Place, Item]]:
        """All that overlap it, and some more. One may come twice."""
        return [pair for cell in _cells(place) for pair in self._cells.get(cell, [])]


def _cells(place: Place) -> list[tuple[str, int]]:
    return [(place[0], number) for number in range(int(place[1] // CELL), int(place[2] // CELL) + 1)]


class PlaceIndex:
    """Tells which of some instances a place stands for."""

    def __init__(self, instances: Iterable[list[Place]]) -> None:
        """Each instance is all the places that it has had, its origin first."""
        self._exact: dict[Place, int] = {}
        self._nearby = Nearby[int]()
        for number, places in enumerate(instances):
            for place in places:
                self._exact.setdefault(place, number)
                self._nearby.add(place, number)
            self._exact[places[0]] = number

    def exactly(self, place: Place) -> int | None:
        return self._exact.get(place)

    def meeting(self, place: Place) -> list[int]:
        """The one that overlaps most comes first."""
        met = {(-overlap(place, other), number) for other, number in self._nearby.around(place) if meet(place, other)}
        return [number for _, number in sorted(met)]

    def find(self, place: Place) -> int | None:
        return self._exact[place] if place in self._exact else next(iter(self.meeting(place)), None)
