"""Do a run's jobs in this process, without Snakemake, for tests that need many runs."""

import os
from collections import Counter
from contextlib import chdir
from graphlib import TopologicalSorter
from unittest.mock import patch

from threadpoolctl import threadpool_limits

from signmine import progress
from signmine.config import DEFAULTS, absolute_paths
from signmine.pipeline.jobs.__main__ import work
from signmine.pipeline.runs import Run
from signmine.storing import write_text


def drive(project, goal="instances", refit=False, retrack=False, **settings):
    """Returns how many tasks of each step were done."""
    with chdir(project), patch.dict(os.environ), patch.object(progress, "listeners", []), threadpool_limits(1):
        run, tasks, done = (
            Run(absolute_paths({"broadcasts": "tv", "out": "results"} | settings), DEFAULTS, True),
            Counter(),
            set(),
        )

        def do_jobs(_checkpoint=None):
            jobs = {run.folder.receipt(job.step, job.number): job for job in run.jobs()}
            needs = {receipt: set().union(*job.inputs.values()) & jobs.keys() for receipt, job in jobs.items()}
            for receipt in TopologicalSorter(needs).static_order():
                if receipt not in done:
                    work(job := jobs[receipt], run.folder)
                    if job.step not in ("instances", "report"):
                        write_text(receipt, "")
                    done.add(receipt)
                    tasks[job.step] += len(job.tasks)

        try:
            run.open(True, ["basis"] * refit + ["track"] * retrack, do_jobs)
            run.wanted(goal)
            do_jobs()
        finally:
            run.close()
    return tasks
