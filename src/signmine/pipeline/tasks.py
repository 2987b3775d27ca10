"""The one rule that says what is out of date: a task has to be done unless its files exist.

Their paths hold a digest of all that goes into them: the code, the arguments, and the digests of what the task reads.
So no file is ever out of date, and one that a stray job writes is right wherever it lands. Snakemake is told only of
the tasks that have to be done, several of which may share a job, and it knows each job by a receipt.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from math import ceil, sqrt
from pathlib import Path
from typing import Any, Self

from signmine.errors import InputError
from signmine.paths import RunFolder
from signmine.pipeline.steps import STEPS
from signmine.storing import digest, read_json, write_json

START_UP = 2  # seconds that a job costs before its first task
MARGIN, SPARE_MINUTES = 6, 5  # by which the time that is asked of a cluster exceeds the expected


@dataclass(eq=False)
class Task:
    step: str
    path: str  # what its function, and those of the tasks that read it, are given
    digest: str
    files: list[str]
    arguments: dict[str, Any] = field(default_factory=dict)
    reads: dict[str, Task | Listing] = field(default_factory=dict)  # which its function is given by these names
    after: dict[str, list[Task]] = field(
        default_factory=dict
    )  # which its function finds by itself, and can't do without
    size: float = 0  # in the unit of its step's costs
    slowness: float = 1  # by which it takes longer than is usual for its size
    bulk: float = 1  # by which it needs more memory
    forced: bool = False

    def sources(self) -> Iterator[Task]:
        for source in self.reads.values():
            yield from source.tasks.values() if isinstance(source, Listing) else [source]
        for sources in self.after.values():
            yield from sources

    def seconds(self) -> float:
        fixed, each = STEPS[self.step].seconds
        return fixed + each * self.size * self.slowness

    def megabytes(self) -> float:
        fixed, each = STEPS[self.step].megabytes
        return (fixed + each * self.size) * self.bulk


@dataclass(eq=False)
class Listing:
    """A task for each broadcast or batch. Their paths stand in one file, as Snakemake is slow with thousands."""

    tasks: dict[str, Task]

    @cached_property
    def digest(self) -> str:
        return digest({key: task.digest for key, task in self.tasks.items()})


@dataclass
class Job:
    step: str
    number: str
    tasks: list[dict[str, Any]]  # each with its `path`, `arguments`, `reads`, `listings`, `needs` and `seconds`
    inputs: dict[str, list[str]]  # the files that it reads, and for those still to be made, their jobs' receipts
    seconds: float
    megabytes: float

    @classmethod
    def load(cls, folder: RunFolder, step: str, number: str) -> Self:
        if not (orders := read_json(folder.orders(step, number))):
            raise InputError(folder.results.root, "has had another run since this job was queued, so it does nothing")
        return cls(**orders)

    def minutes(self) -> float:
        return SPARE_MINUTES + MARGIN * self.seconds / 60


class Schedule:
    """The jobs of a run. Their orders are saved in its folder, where they find them on any machine."""

    def __init__(self, folder: RunFolder) -> None:
        self.jobs: list[Job] = []
        self._folder = folder
        self._receipts: dict[tuple[str, str], str] = {}  # by a task's step and first file; reruns share their tracking
        self._done: set[Task] = set()
        self._listings: dict[Listing, tuple[str, list[str]]] = {}

    def add(self, goal: Task) -> str | None:
        """Make jobs of all that the goal needs. Returns its receipt, or None if it is done."""
        missing: dict[str, list[Task]] = defaultdict(list)
        self._collect(goal, missing)
        bundles = {}
        for step, tasks in missing.items():
            first = sum(job.step == step for job in self.jobs)
            for place, bundle in enumerate(_bundles(tasks)):
                number = str(first + place)
                bundles[step, number] = bundle
                self._receipts |= {_identity(task): self._folder.receipt(step, number) for task in bundle}
        for (step, number), bundle in bundles.items():
            job = self._job(step, number, bundle)
            write_json(self._folder.orders(step, number), vars(job), durable=False)
            self.jobs.append(job)
        return self._receipts.get(_identity(goal))

    def _collect(self, task: Task, missing: dict[str, list[Task]]) -> None:
        if _identity(task) in self._receipts or task in self._done:
            return
        if not task.forced and all(Path(file).exists() for file in task.files):
            self._done.add(task)
            return
        self._receipts[_identity(task)] = ""
        missing[task.step].append(task)
        for source in task.sources():
            self._collect(source, missing)

    def _job(self, step: str, number: str, bundle: list[Task]) -> Job:
        inputs: dict[str, list[str]] = defaultdict(list)
        orders = []
        for task in bundle:
            reads, listings, needs = {}, {}, []
            for name, source in task.reads.items():
                if isinstance(source, Listing):
                    listings[name], listed = self._listing(source)
                    inputs[name] += listed
                else:
                    reads[name] = source.path
                    inputs[name] += self._inputs(source)
            for name, sources in task.after.items():
                inputs[name] += [file for source in sources for file in self._inputs(source)]
                needs += [source.files[0] for source in sources]
            order = {"path": task.path, "arguments": task.arguments, "seconds": task.seconds()}
            orders.append(order | {"reads": reads, "listings": listings, "needs": needs})
        distinct = {name: list(dict.fromkeys(files)) for name, files in inputs.items()}
        return Job(step, number, orders, distinct, sum(map(Task.seconds, bundle)), max(map(Task.megabytes, bundle)))

    def _inputs(self, task: Task) -> list[str]:
        receipt = self._receipts.get(_identity(task))
        return [receipt] if receipt else task.files[:1]

    def _listing(self, listing: Listing) -> tuple[str, list[str]]:
        """Its file, and the inputs that stand for it."""
        if listing not in self._listings:
            paths = {key: task.path for key, task in listing.tasks.items()}
            file = self._folder.listing(digest(paths))
            receipts = {self._receipts.get(_identity(task)) for task in listing.tasks.values()}
            if not Path(file).exists():
                write_json(file, paths, durable=False)
            self._listings[listing] = file, [file, *sorted(filter(None, receipts))]
        return self._listings[listing]


def _identity(task: Task) -> tuple[str, str]:
    return task.step, task.files[0]


def _bundles(tasks: list[Task]) -> list[list[Task]]:
    """Few jobs waste little on starting, and many keep many cores busy. The square root lies between the two."""
    total = sum(map(Task.seconds, tasks))
    count = ceil(sqrt(total / START_UP))
    bundles, before = defaultdict(list), 0.0
    for task in tasks:
        middle = before + task.seconds() / 2
        bundles[int(count * middle / total)].append(task)
        before += task.seconds()
    return list(bundles.values())
