"""Run the Snakemake workflow with signmine's logger, which shows the progress in place of the job log."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from signmine import PIPELINE, SNAKEFILE
from signmine.config import DEFAULTS, Config, absolute_paths, check_results_folder, read_config
from signmine.errors import ERROR_PREFIX, InputError
from signmine.paths import Results
from signmine.pipeline.processes import LAUNCHER
from signmine.pipeline.summary import summarise
from signmine.storing import digest, read_json, write_text
from signmine.wording import last_line

PROFILES = PIPELINE / "workflow" / "profiles"
TALKATIVE = {"--verbose", "--printshellcmds", "-p", "--debug-dag", "--unlock"}  # their answer is in Snakemake's log
TARGETS = {"extract": "tables", "instances": "lexicon"}  # the rule of the Snakefile for each place to stop at
NOTHING_TO_DO = "Nothing to do: the results are up to date."
PATIENCE = 2  # seconds after Ctrl-C. Snakemake doesn't hear it while it plans, and a local run is safe to kill.


def launch(
    chosen: Config,
    cores: str | None,
    until: Sequence[str] = (),
    flags: Sequence[str] = (),
    forced: Sequence[str] = (),
    profile: str | None = None,
    show_log: bool = False,
) -> int:
    """Returns the exit status. `chosen` has only the settings that the user gave, and `flags` go to Snakemake."""
    check_results_folder(config := read_config(DEFAULTS) | chosen)
    results = Results(Path(config["out"]).resolve())
    cores = cores or (None if profile == "slurm" else "all")
    command = [
        *(sys.executable, "-m", "snakemake", *(TARGETS[stop] for stop in until), "--snakefile", SNAKEFILE),
        *("--workflow-profile", str(PROFILES / "default")),
        *(("--profile", _find_profile(profile)) if profile else ()),
        *("--configfile", str(_write_config(chosen, results)), "--directory", str(results.root)),
        *(("--cores", cores) if cores else ()),
        *flags,
        *(("--forcerun", *forced) if forced else ()),
    ]
    remote = bool(profile or "SNAKEMAKE_PROFILE" in os.environ or any(re.match("-e|--exec", flag) for flag in flags))
    with TemporaryDirectory() as folder:
        outcome_path, noise = Path(folder, "outcome.json"), Path(folder, "stderr")
        command += ["--logger", "signmine", "--logger-signmine-outcome", str(outcome_path)]
        status = _run(command, None if show_log or TALKATIVE & set(flags) else noise, remote)
        outcome = read_json(outcome_path) or {}
        if status:
            # Without a word from the logger, Snakemake has refused a flag or failed to start.
            last = last_line(noise.read_text(errors="replace")) if noise.exists() else ""
            cause = last.rpartition("error: ")[2] or "Snakemake stopped without a word"
            print(outcome.get("failure") or ERROR_PREFIX + cause, file=sys.stderr)
    if not status and outcome.get("dry") and not outcome.get("listed"):
        print(NOTHING_TO_DO)
    if not status and outcome.get("executed"):
        text, status = summarise(results, until)
        print(text if outcome["jobs"] else f"{NOTHING_TO_DO}\n{text}", flush=True)
    return status


def _find_profile(name: str) -> str:
    """Snakemake would look for `slurm` among the user's profiles."""
    if name == "slurm" and not find_spec("snakemake_executor_plugin_slurm"):
        raise InputError("--profile slurm", 'needs a plugin. In signmine\'s folder: pip install ".[slurm]"')
    return str(PROFILES / name) if name == "slurm" else name


def _write_config(chosen: Config, results: Results) -> Path:
    """Snakemake works inside the results folder, so that it never sees a path with the user's letters in it."""
    text = json.dumps(absolute_paths(chosen) | {"out": "."})
    # Named by its content, because cluster jobs read it again while another command may be writing its own.
    path = results.root / ".snakemake" / f"config-{digest(text)}.json"
    try:
        write_text(path, text)
    except OSError as error:
        raise InputError(results.root, f"can't be written ({error.strerror})") from error
    return path


def _run(command: list[str], noise: Path | None, remote: bool) -> int:
    """With a file for the `noise` of Snakemake and of libraries, only the logger writes to the terminal."""
    environment = os.environ | {LAUNCHER: str(os.getpid())}
    with os.fdopen(os.dup(2), "w") as terminal, noise.open("w") if noise else nullcontext() as errors:
        command += ["--logger-signmine-terminal", str(terminal.fileno())] if noise else []
        with subprocess.Popen(command, stderr=errors, env=environment, pass_fds=[terminal.fileno()]) as snakemake:
            try:
                return snakemake.wait()
            except KeyboardInterrupt:  # which has reached it too
                if remote:
                    print("\nWaiting for the cluster's jobs to be cancelled.", file=sys.stderr)
                with suppress(subprocess.TimeoutExpired):
                    snakemake.wait(None if remote else PATIENCE)
                snakemake.kill()
                raise
