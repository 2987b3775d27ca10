"""A place is a stretch of a broadcast. Reviews know instances by their places, as each run finds them anew."""

from collections import defaultdict
from collections.abc import Iterable

SAME_SIGN = 0.5  # the share of the shorter of two places that lies in both
SAME_INSTANCE = 0.4  # overlap over union. Two instances that one run found for a word have at most 0.2.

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


class PlaceIndex:
    """Tells which of some instances a place stands for."""

    def __init__(self, instances: Iterable[list[Place]]) -> None:
        """Each instance is all the places that it has had, its origin first."""
        self._exact: dict[Place, int] = {}
        self._by_broadcast: dict[str, list[tuple[Place, int]]] = defaultdict(list)
        for number, places in enumerate(instances):
            for place in places:
                self._exact.setdefault(place, number)
                self._by_broadcast[place[0]].append((place, number))
            self._exact[places[0]] = number

    def exactly(self, place: Place) -> int | None:
        return self._exact.get(place)

    def meeting(self, place: Place) -> list[int]:
        """The one that overlaps most comes first."""
        met = [(-overlap(place, other), number) for other, number in self._by_broadcast[place[0]] if meet(place, other)]
        return [number for _, number in sorted(met)]

    def find(self, place: Place) -> int | None:
        return self._exact[place] if place in self._exact else next(iter(self.meeting(place)), None)
