"""Run the Snakemake workflow, and show its user the progress and the errors rather than the job log."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryFile

from signmine import PIPELINE, SNAKEFILE
from signmine.archive.processes import PARENT
from signmine.archive.summary import SOME_SET_ASIDE, summarise
from signmine.config import Config, absolute_paths, check_results_folder
from signmine.errors import ERROR_PREFIX, MESSAGE_PREFIX, InputError
from signmine.paths import Results
from signmine.progress import WATCHED, Advance
from signmine.storing import digest, write_text
from signmine.terminal import Display

JOB_LOG = re.compile(r"(?<= )logs/\S+\.log")
RUN_LOG = re.compile(r"Complete log\(s\): (.+)")
MOST_LOGS = 3
PROFILES = PIPELINE / "workflow" / "profiles"
LOG_TAIL = 25  # lines shown of a failure that signmine has no message for
DRY = {"--dry-run", "--dryrun", "-n"}
TALKATIVE = {"--verbose", "--printshellcmds", "-p", "--debug-dag", "--unlock"}  # their answer is in Snakemake's log
PATIENCE = 2  # seconds after Ctrl-C. Snakemake doesn't hear it while it plans, and a local run is safe to kill.


def launch(
    config: Config,
    cores: str | None,
    until: Sequence[str] = (),
    flags: Sequence[str] = (),
    refit: bool = False,
    profile: str | None = None,
    show_log: bool = False,
) -> int:
    """Returns the exit status. `flags` go to Snakemake."""
    check_results_folder(config)
    results, show_log = Results(Path(config["out"]).resolve()), show_log or bool(TALKATIVE & set(flags))
    cores = cores or (None if profile == "slurm" else "all")
    command = [
        *(sys.executable, "-m", "snakemake", "--snakefile", SNAKEFILE),
        *("--workflow-profile", str(PROFILES / "default")),
        *(("--profile", _find_profile(profile)) if profile else ()),
        # Listing the jobs of a large archive takes longer than planning them. The Snakefile prints their counts.
        *(("--quiet", "rules", "progress") if DRY & set(flags) and not show_log else ()),
        *("--configfile", str(_write_config(config, results)), "--directory", str(results.root)),
        *(("--until", *until) if until else ()),
        *(["cues"] if set(until) == {"extract"} else []),  # tracking doesn't need them, but `api.Corpus` does
        *(("--cores", cores) if cores else ()),
        *flags,
        *(("--forcerun", "basis") if refit else ()),
    ]
    remote = bool(profile or "SNAKEMAKE_PROFILE" in os.environ or any(re.match("-e|--exec", flag) for flag in flags))
    status, lines = _watch(command, show_log, remote)
    if status not in (0, SOME_SET_ASIDE):
        print(_explain(lines, results), file=sys.stderr)
    elif any(line.startswith("Nothing to be done") for line in lines):
        text, status = summarise(results, until)
        print(f"Nothing to do: the results are up to date.\n{text}")
    return status


def _find_profile(name: str) -> str:
    """Snakemake would look for `slurm` among the user's profiles."""
    if name == "slurm" and not find_spec("snakemake_executor_plugin_slurm"):
        raise InputError("--profile slurm", 'needs a plugin. In signmine\'s folder: pip install ".[slurm]"')
    return str(PROFILES / name) if name == "slurm" else name


def _write_config(config: Config, results: Results) -> Path:
    """Snakemake works inside the results folder, so that the folder can be moved along with its record of jobs."""
    text = json.dumps(absolute_paths(config) | {"out": "."})
    # Named by its content, because cluster jobs read it again while another command may be writing its own.
    path = results.root / ".snakemake" / f"config-{digest(text)}.json"
    try:
        write_text(path, text)
    except OSError as error:
        raise InputError(results.root, f"can't be written ({error.strerror})") from error
    return path


def _watch(command: list[str], show_log: bool, remote: bool) -> tuple[int, list[str]]:
    """Returns Snakemake's exit status and log. What it prints, such as the summary, is held until the bar is gone."""
    environment = os.environ | {PARENT: str(os.getpid())} | ({} if show_log else {WATCHED: "1"})
    with TemporaryFile("w+", errors="replace") as printed:
        with subprocess.Popen(
            command, stdout=printed, stderr=subprocess.PIPE, text=True, errors="replace", env=environment
        ) as snakemake:
            try:
                lines = (_show_log if show_log else _show_progress)(snakemake.stderr or [])
            except KeyboardInterrupt:
                _let_stop(snakemake, remote)
                raise
        printed.seek(0)
        print(printed.read(), end="", flush=True)
    return snakemake.returncode, lines


def _show_log(output: Iterable[str]) -> list[str]:
    lines = []
    for line in output:
        print(line, end="", file=sys.stderr, flush=True)
        lines.append(line.rstrip())
    return lines


def _show_progress(output: Iterable[str]) -> list[str]:
    """Returns the other lines."""
    lines = []
    with Display() as display:
        for line in output:
            if advance := Advance.parse(line := line.rstrip()):
                display.note(advance)
                continue
            lines.append(line)
            if line.startswith(MESSAGE_PREFIX) and not line.startswith(ERROR_PREFIX):
                display.say(line.removeprefix(MESSAGE_PREFIX))
    return lines


def _let_stop(snakemake: subprocess.Popen[str], remote: bool) -> None:
    """Ctrl-C has reached it too."""
    if remote:
        print("\nWaiting for the cluster's jobs to be cancelled. Ctrl-C again leaves them running.", file=sys.stderr)
    with suppress(subprocess.TimeoutExpired):
        snakemake.communicate(timeout=None if remote else PATIENCE)
    snakemake.kill()


def _explain(lines: list[str], results: Results) -> str:
    errors = [line for line in lines if line.startswith(ERROR_PREFIX)]
    failed = JOB_LOG.findall("\n".join(line for line in lines if "check log file" in line))
    logs = [path for name in dict.fromkeys(failed) if (path := results.root / name).is_file()]
    for path in [] if errors else logs:  # of jobs on other machines
        said = path.read_text(errors="replace").splitlines()
        errors += [MESSAGE_PREFIX + line for line in said if (MESSAGE_PREFIX + line).startswith(ERROR_PREFIX)]
    if failed and not errors:
        step = Path(failed[0]).parts[1].removesuffix(".log")
        errors = [
            f"{ERROR_PREFIX}the step {step} ended without a word, as when it is killed for lack of memory or time"
        ]
    elif any(line.startswith("usage: ") for line in lines):
        errors = [ERROR_PREFIX + lines[-1].partition(": error: ")[2]]
    elif not errors:
        errors = [*lines[-LOG_TAIL:], f"{ERROR_PREFIX}Snakemake stopped. Its last lines are above."]
    places = [f"The job's log: {path}" for path in logs[:MOST_LOGS]]
    places += [f"Snakemake's log: {found[1]}" for line in lines if (found := RUN_LOG.match(line))]
    return "\n".join([*dict.fromkeys(errors), *places])
