"""`snakemake --logger signmine`, which `signmine run` uses: progress by stage, and failures in plain words.

Snakemake finds its plugins by the names of their packages, so this one can't lie inside signmine's.
"""

import logging
import os
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Optional

from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import LogEvent
from snakemake_interface_logger_plugins.settings import LogHandlerSettingsBase

lazy from signmine.errors import ERROR_PREFIX, MESSAGE_PREFIX
lazy from signmine.pipeline.steps import STEPS
lazy from signmine.pipeline.terminal import Display, Effort
lazy from signmine.storing import write_json

TICK = 0.5  # seconds
MOST_LOGS = 3
DRY_RUN = "This was a dry run. Later jobs are known only once `basis` and `plan` have run, if those are listed."


@dataclass
class LogHandlerSettings(LogHandlerSettingsBase):
    outcome: Optional[Path] = field(default=None, metadata={"help": "JSON file for how the run ended"})  # noqa: UP045
    terminal: Optional[int] = field(default=None, metadata={"help": "file descriptor for the progress"})  # noqa: UP045


@dataclass
class _Job:
    step: str
    log: Path
    progress: Path
    effort: Effort

    def messages(self) -> list[str]:
        """The lines of its log that are meant for users."""
        lines = self.log.read_text(errors="replace").splitlines() if self.log.exists() else []
        return [line for line in lines if line.startswith(MESSAGE_PREFIX)]


class LogHandler(LogHandlerBase):
    writes_to_file = needs_rulegraph = False
    has_filter = has_formatter = True

    def __post_init__(self) -> None:
        self._options: Any = self.settings
        self._planned: dict[str, _Job] = {}  # by the path of its log
        self._running: dict[int, _Job] = {}  # by Snakemake's number
        self._failed: dict[int, tuple[_Job, str]] = {}  # each with what the executor said
        self._errors: list[str] = []
        self._outcome: dict[str, Any] = {"jobs": 0, "dry": self.common_settings.dryrun}
        self._display: Display | None = None
        self._turn: Any = self.lock  # which `emit` is called under
        if self.writes_to_stream:
            terminal = os.fdopen(vars(self.settings)["terminal"], "w")
            self._display = Display(terminal, time.monotonic())
            threading.Thread(target=self._tick, daemon=True).start()
        run_log = logging.getLogger("signmine.pipeline")  # which tells what is planned before Snakemake does
        run_log.setLevel(logging.DEBUG)
        run_log.addHandler(self)

    @property
    def writes_to_stream(self) -> bool:
        return self._options.terminal is not None

    def emit(self, record: logging.LogRecord) -> None:
        match vars(record):
            case {"executing": executing}:
                self._outcome["executed"] = executing
            case {"planned": job, "folder": folder}:
                log, progress = folder.log(job.step, job.number), folder.progress(job.step, job.number)
                effort = Effort(STEPS[job.step].stage, job.seconds)
                self._planned[log] = _Job(job.step, Path(log).absolute(), Path(progress), effort)
                if self._display:
                    self._display.efforts.append(effort)
            case {"name": "signmine.pipeline.runs"}:
                self._say(record.getMessage())
            case {"event": LogEvent.RUN_INFO} if self.common_settings.dryrun and "listed" not in self._outcome:
                self._outcome["listed"] = True
                print(f"{record.getMessage()}\n{DRY_RUN}" * self.writes_to_stream, flush=True)
            case {"event": LogEvent.JOB_INFO, "jobid": number, "log": [log, *_]} if log in self._planned:
                self._running[number] = self._planned[log]
                self._running[number].effort.share = None if self.common_settings.dryrun else 0
                self._outcome["jobs"] += 1
                self._update()
            case {"event": LogEvent.JOB_FINISHED, "job_id": number} if number in self._running:
                self._failed.pop(number, None)
                job = self._running.pop(number)
                job.effort.share = 1
                for line in job.messages() if self._display else []:
                    self._say(line.removeprefix(MESSAGE_PREFIX))
            case {"event": LogEvent.JOB_ERROR, "jobid": number, "rule_msg": words} if number in self._running:
                self._failed[number] = self._running[number], words or self._failed.get(number, ("", ""))[1]
            case {"levelno": logging.ERROR}:
                self._errors.append(record.getMessage())

    def close(self) -> None:
        with self._turn:
            display, self._display = self._display, None
        if display:
            display.close(time.monotonic())
        if self._options.outcome:
            with suppress(OSError):
                write_json(self._options.outcome, self._outcome | {"failure": self._explain()}, durable=False)
            self._options.outcome = None
        super().close()

    def _explain(self) -> str:
        causes = []
        for job, words in self._failed.values():
            said = [line for line in job.messages() if line.startswith(ERROR_PREFIX)]
            silent = "ended without a word, as when it is killed for lack of memory or time"
            causes += said or [f"{ERROR_PREFIX}the step {job.step} {f'failed. {words.strip()}' if words else silent}"]
        if not causes:
            lines = "\n".join(self._errors).splitlines()
            ours = [line[line.index(ERROR_PREFIX) :] for line in lines if ERROR_PREFIX in line]
            return ours[0] if ours else "\n".join([*lines, f"{ERROR_PREFIX}Snakemake stopped."] if lines else [])
        logs = [f"The job's log: {job.log}" for job, _ in self._failed.values() if job.log.exists()]
        return "\n".join(
            [*dict.fromkeys(causes), *logs[:MOST_LOGS], f"Snakemake's logs: {Path('.snakemake/log').absolute()}"]
        )

    def _say(self, text: str) -> None:
        if self._display:
            self._display.say(text)
        else:
            logging.getLogger("snakemake.logging").warning(text)

    def _update(self) -> None:
        if self._display:
            self._display.update(time.monotonic())

    def _tick(self) -> None:
        while self._display:
            time.sleep(TICK)
            with self._turn:
                for job in self._running.values():
                    with suppress(OSError, ValueError):
                        job.effort.share = min(float(job.progress.read_text()), 0.99)
                self._update()
