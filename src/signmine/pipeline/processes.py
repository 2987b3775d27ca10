"""Keep two runs from writing to one results folder."""

import os
import signal
import threading
import time
from collections.abc import Callable

from filelock import FileLock, Timeout

from signmine.errors import InputError
from signmine.paths import Results

# In the environment:
LAUNCHER = "SIGNMINE_LAUNCHER"  # of Snakemake, the number of the process that started it
RUN = "SIGNMINE_RUN"  # of every job, the run that it belongs to
HEARTBEAT = 0.3  # seconds


def claim(results: Results) -> FileLock:
    """The system frees this lock when its process ends, however that is. Keep it for as long as the run lasts."""
    lock = FileLock(results.lock, thread_local=False)
    try:
        lock.acquire(timeout=5 * HEARTBEAT)  # a run whose launcher was just killed takes a heartbeat to follow
    except Timeout as error:
        raise InputError(results.root, "is in use by another run. Wait for it, or choose another --out.") from error
    return lock


def live_while(is_wanted: Callable[[], bool]) -> None:
    """End this process as soon as it isn't."""

    def watch() -> None:
        while is_wanted():
            time.sleep(HEARTBEAT)
        os.kill(os.getpid(), signal.SIGKILL)

    threading.Thread(target=watch, daemon=True).start()
