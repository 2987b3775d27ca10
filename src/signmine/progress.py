"""How far jobs have come, on its way from them and from the workflow to the user's terminal."""

import logging
import os
import sys
import time
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import NamedTuple, Self

WATCHED = "SIGNMINE_WATCHED"  # in the environment, while a launcher reads the `Advance`s on standard error
MARK = "signmine-advance "
BEGUN = 0.001  # the share by which a job that has started is told from one that is only planned
SHOWN_EVERY, LOGGED_EVERY = 0.5, 15  # seconds

log = logging.getLogger(__name__)


class Advance(NamedTuple):
    job: str  # the path of its log
    step: str
    share: float  # that is done
    effort: float = 0  # about the seconds that it takes, which only the workflow knows

    def send(self) -> None:
        with suppress(OSError):  # in one write, so that it is not cut by another process's line
            os.write(sys.stderr.fileno(), f"{MARK}{self.step} {self.share:.4f} {self.effort:.2f} {self.job}\n".encode())

    @classmethod
    def parse(cls, line: str) -> Self | None:
        with suppress(ValueError):
            step, share, effort, job = line.partition(MARK)[2].split(" ", 3)
            return cls(job, step, float(share), float(effort))
        return None


def tell(done: float, total: float) -> None:
    """How much of the present job is done. Outside a job, no one listens."""
    log.debug("", extra={"share": min(done / max(total, 1), 0.99)})  # a job is done when the workflow says so


def each[Step](steps: Collection[Step]) -> Iterator[Step]:
    for number, step in enumerate(steps):
        tell(number, len(steps))
        yield step


def listen(job: str, step: str, title: str) -> None:
    """Pass on what this process tells: often to a launcher, and now and then to the log."""
    show_at, log_at = 0.0, time.monotonic() + LOGGED_EVERY

    def hear(record: logging.LogRecord) -> bool:
        nonlocal show_at, log_at
        share, now = vars(record)["share"], time.monotonic()
        if WATCHED in os.environ and now >= show_at:
            Advance(job, step, share).send()
            show_at = now + SHOWN_EVERY
        if due := now >= log_at:
            record.msg, log_at = f"{title}: {share:.0%}", now + LOGGED_EVERY
        return due

    log.setLevel(logging.DEBUG)
    log.addFilter(hear)
