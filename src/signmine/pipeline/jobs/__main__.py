"""python -m signmine.pipeline.jobs RESULTS STEP JOB. Only the workflow calls this."""

import errno
import gc
import logging
import os
import resource
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from signmine import progress
from signmine.errors import MESSAGE_PREFIX, InputError
from signmine.paths import Results, RunFolder
from signmine.pipeline.jobs.workspace import Changed, Workspace
from signmine.pipeline.processes import RUN, live_while
from signmine.pipeline.steps import module_of
from signmine.pipeline.tasks import Job
from signmine.storing import read_json

TOLD_EVERY = 1  # seconds

log, everything = logging.getLogger("signmine"), logging.getLogger()


def main(out: str, step: str, number: str) -> int:
    os.environ["OPENCV_FOR_THREADS_NUM"] = os.environ.get("OMP_NUM_THREADS", "1")  # Snakemake sets only the second
    os.environ["ARROW_DEFAULT_MEMORY_POOL"] = "system"  # Arrow's own keeps what a table took, where NumPy can't use it
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # a job may be ended at any moment, and needs no traceback for it
    run, parent = RunFolder(Results(out), os.environ[RUN]), os.getppid()
    try:
        _start_logs(run.log(step, number))
        job = Job.load(run, step, number)
        live_while(lambda: os.getppid() == parent and Path(run.manifest).exists())
        work(job, run)
    except InputError as error:
        log.error("error: %s", error)
        return 1
    except Exception as error:
        everything.exception("The job failed.")
        if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT):
            log.error("error: %s: the disk is full. Make room, and run the same command.", Path(out).resolve())
        else:
            log.error("error: the step %s failed (%r)", step, error)
        return 1
    usage = resource.getrusage(resource.RUSAGE_SELF)
    megabytes = usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10)
    cpu = usage.ru_utime + usage.ru_stime
    everything.warning("The job took %.1f s of CPU and %.0f MB. Tasks: %d", cpu, megabytes, len(job.tasks))
    return 0


def work(job: Job, run: RunFolder) -> None:
    function, workspace, read_listing = _load(job.step), Workspace(run), cache(read_json)
    done, due = 0.0, 0.0

    def tell(share: float) -> None:
        nonlocal due
        if time.monotonic() > due:
            due = time.monotonic() + TOLD_EVERY
            with suppress(OSError):
                Path(run.progress(job.step, job.number)).write_text(str((done + share * task["seconds"]) / job.seconds))

    progress.listeners.append(tell)
    for task in job.tasks:
        tell(0)
        listings = {name: read_listing(path) for name, path in task["listings"].items()}
        try:
            if all(Path(file).exists() for file in task["needs"]):  # else a file changed under an earlier task
                function(workspace, task["path"], **task["arguments"], **task["reads"], **listings)
        except Changed as error:
            log.warning("warning: %s", error)
        done += task["seconds"]


def _start_logs(path: str) -> None:
    """signmine's own lines are marked as meant for users, and also go to standard error."""
    logging.captureWarnings(True)
    logging.raiseExceptions = False  # on a full disk, the log can't be written either
    log.setLevel(logging.INFO)
    log.propagate = False
    file = Path(path).open("w", encoding="utf-8", errors="backslashreplace")  # noqa: SIM115
    everything.addHandler(logging.StreamHandler(file))
    for stream in (file, sys.stderr):
        handler = logging.StreamHandler(stream)
        handler.setFormatter(logging.Formatter(f"{MESSAGE_PREFIX}%(message)s"))
        log.addHandler(handler)


def _load(step: str) -> Callable[..., Any]:
    """Imports are most of a small job, and the collector would spend a third of that time going through them."""
    gc.disable()
    module = import_module(module_of(step))
    gc.freeze()
    gc.enable()
    return getattr(module, step)


if __name__ == "__main__":
    status = main(*sys.argv[1:])
    gc.freeze()  # spares a last collection
    sys.exit(status)
