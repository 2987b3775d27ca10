"""How far the present task has come. Outside a job of the workflow, no one listens."""

from collections.abc import Callable, Collection, Iterator

listeners: list[Callable[[float], None]] = []  # each is told the share that is done


def tell(done: float, total: float) -> None:
    for listener in listeners:
        listener(min(done / max(total, 1), 1))


def each[Step](steps: Collection[Step]) -> Iterator[Step]:
    for number, step in enumerate(steps):
        tell(number, len(steps))
        yield step
