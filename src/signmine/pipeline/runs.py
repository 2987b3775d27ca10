"""A run as the rules see it. One process opens it and plans its jobs, and those on a cluster only join it."""

import atexit
import logging
import os
import secrets
import sys
import time
from collections.abc import Callable, Collection
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from tempfile import mkdtemp

from signmine.config import PATHS, Config, absolute_paths, chosen_config, merged, read_config
from signmine.paths import Results, RunFolder
from signmine.pipeline import processes
from signmine.pipeline.steps import STEPS, TRACKING
from signmine.pipeline.tasks import Job, Schedule, Task
from signmine.storing import PARTIAL, keep_only, remove, write_json
from signmine.wording import clock
lazy from signmine.pipeline.graph import Graph
lazy from signmine.pipeline.opening import open_results

TRUTHS = {"true": True, "false": False}  # Snakemake's --config knows only True and False
PYTHON = "SIGNMINE_PYTHON"  # in the environment of jobs: their Python, or under conda their PYTHONPATH
_THIS_RUN = time.strftime("%y%m%d-%H%M%S-") + secrets.token_hex(2)  # one for all modules of a workflow
DRAFTS = ["gather", "pages"]  # the steps whose last receipt is kept; see `Run.last_draft`

log = logging.getLogger(__name__)


class Run:
    def __init__(self, config: Config, defaults: Path, is_main: bool) -> None:
        """This looks at no file of the user's, as Snakemake reads a workflow for many purposes."""
        given = merged(config)
        given |= {key: TRUTHS[value] for key, value in given.items() if key not in PATHS and str(value) in TRUTHS}
        self._given, self._defaults = chosen_config(None, given, "the configuration"), read_config(defaults)
        self.results = Results((self._defaults | self._given)["out"])
        if is_main:
            os.environ[processes.RUN] = _THIS_RUN
        self.folder = RunFolder(self.results, os.environ.get(processes.RUN, ""))
        self.job = cache(lambda step, number: Job.load(self.folder, step, number))
        self.goals: set[str] = set()  # that have been asked for
        self.is_open, self._cleanup = False, ExitStack()

    def open(self, executing: bool, forced: Collection[str], wait: Callable[[str], object]) -> None:
        """`forced` are steps. `wait` is given that of a checkpoint, and returns only once its job is done."""
        if launcher := os.environ.get(processes.LAUNCHER):
            processes.live_while(lambda: os.getppid() == int(launcher))
        atexit.register(self.close)
        if executing:
            self._cleanup.callback(processes.claim(self.results).release)
        else:
            self.folder = RunFolder(self.results, self.folder.run, mkdtemp())
        opening = open_results(self.results, self._defaults, self._given, "track" in forced, executing)
        if executing:
            self._clear_earlier_runs()
            self._cleanup.callback(keep_only, Path(self.results.receipts).absolute(), DRAFTS)
        self._cleanup.callback(remove, Path(self.folder.path).absolute())
        write_json(self.folder.settings, absolute_paths(opening.config), durable=False)
        opening.manifest.save(self.folder.manifest)
        self._schedule = Schedule(self.folder)

        def wait_for(task: Task) -> None:
            if self._add(task):
                wait(task.step)

        self._graph = Graph(self.folder, opening.config, opening.manifest, opening.decisions, forced, wait_for)
        self.is_open = True
        log.debug("", extra={"executing": executing})
        self.wanted("extract")
        if opening.changes:
            log.warning("This changes %s. %s", "; ".join(opening.changes), self._cost(opening.changes))

    def close(self) -> None:
        """Of its receipts, only those of the drafts are of further use."""
        self._cleanup.close()

    def jobs(self) -> list[Job]:
        """Those that have been planned so far."""
        return self._schedule.jobs

    def wanted(self, goal: str) -> list[str]:
        """The receipts of the jobs that lead straight to it: extract, instances or report."""
        self.goals.add(goal)
        task = getattr(self._graph, goal)
        if not (receipt := self._add(task)):
            return []
        return self.job(goal, "0").inputs.get("draft", [receipt])

    def last_draft(self, goal: str) -> list[str]:
        """The input that a finished goal had, since Snakemake would take any other for a reason to redo it."""
        receipt = self.results.below(Path(getattr(self._graph, goal).path).read_text())
        return [receipt] if Path(receipt).exists() else []

    def job_python(self, in_conda: bool) -> str:
        """The start of a job's shell command. It names nothing that changes when signmine or the project moves."""
        os.environ[PYTHON] = str(self._lend_package()) if in_conda else sys.executable
        return f'env PYTHONPATH="${PYTHON}" python' if in_conda else f'"${PYTHON}"'

    def _add(self, task: Task) -> str | None:
        known = len(self._schedule.jobs)
        receipt = self._schedule.add(task)
        for job in self._schedule.jobs[known:]:
            log.debug("", extra={"planned": job, "folder": self.folder})
        return receipt

    def _cost(self, changes: list[str]) -> str:
        seconds = sum(job.seconds for job in self.jobs() if STEPS[job.step].stage == TRACKING)
        if any(job.step == "track" for job in self.jobs()):
            return f"Tracking will take about {clock(seconds + 1)} on one core. What was tracked before is kept."
        if all(change.startswith("clips_per_word") for change in changes):
            return "Only the report is made again."
        if any(change.startswith("dictionary") for change in changes):
            return "Words are mined again, and nothing is tracked but new clips."
        return "Words are mined again, and nothing is tracked."

    def _clear_earlier_runs(self) -> None:
        """A job that has outlived its run stops when it finds the run's folder gone."""
        remove(self.results.runs)
        for top in (self.results.tracking, self.results.tables, self.results.below("work")):
            for folder, _, names in os.walk(top):
                for name in names:
                    if name.startswith(PARTIAL):
                        remove(Path(folder, name))

    def _lend_package(self) -> Path:
        """A folder with signmine in it and nothing else, so that jobs in another environment run this very code."""
        package = Path(__file__).resolve().parents[1]
        link = Path(self.results.lock).parent.resolve() / "lent" / "signmine"
        if link.resolve() != package:
            remove(link.parent)
            link.parent.mkdir(parents=True)
            link.symlink_to(package)
        return link.parent
