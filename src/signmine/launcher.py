"""Run the Snakemake workflow, and show its user the progress and the errors rather than the job log."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Iterable, Sequence
from importlib.util import find_spec
from pathlib import Path

from tqdm import tqdm

from signmine.config import PATHS, PIPELINE, Config, check_results_folder
from signmine.errors import ERROR_PREFIX, PROGRESS_PREFIX, InputError
from signmine.paths import Results
from signmine.storing import digest, write_text
from signmine.summary import SOME_SET_ASIDE, summarise
from signmine.upkeep import PARENT

STEPS_DONE = re.compile(r"(\d+) of (\d+) steps")
JOB_LOG = re.compile(r"(?<= )logs/\S+\.log")
PROFILES = PIPELINE / "workflow" / "profiles"
LOG_TAIL = 25  # lines shown of a failure that signmine has no message for
DRY = {"--dry-run", "--dryrun", "-n"}
TALKATIVE = {"--verbose", "--printshellcmds", "-p", "--debug-dag", "--unlock"}  # flags that ask for the job log


def launch(
    config: Config, cores: str | None, until: Sequence[str] = (), flags: Sequence[str] = (), refit: bool = False
) -> int:
    """Returns the exit status. `flags` go to Snakemake."""
    check_results_folder(config)
    results = Results(Path(config["out"]).resolve())
    flags = _with_profiles(flags)
    cores = cores or (None if str(PROFILES / "slurm") in flags else "all")
    command = [
        *(sys.executable, "-m", "snakemake", "--snakefile", str(PIPELINE / "Snakefile")),
        *("--workflow-profile", str(PROFILES / "default")),
        # Listing the jobs of a large archive takes longer than planning them. The Snakefile prints their counts.
        *(("--quiet", "rules", "progress") if DRY & set(flags) and not TALKATIVE & set(flags) else ()),
        *("--configfile", str(_write_config(config, results)), "--directory", str(results.root)),
        *(("--until", *until) if until else ()),
        *(("--cores", cores) if cores else ()),
        *(*flags, *(("--forcerun", "basis") if refit else ())),
    ]
    environment = os.environ | {PARENT: str(os.getpid())}
    if TALKATIVE & set(flags):
        return subprocess.run(command, env=environment).returncode
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, errors="replace", env=environment) as snakemake:
        lines = _show_progress(snakemake.stderr or [])
    if snakemake.returncode not in (0, SOME_SET_ASIDE):
        print(_explain(lines, results), file=sys.stderr)
    elif any(line.startswith("Nothing to be done") for line in lines):
        text, status = summarise(results, until)
        print(f"Nothing to do: the results are up to date.\n{text}")
        return status
    return snakemake.returncode


def _with_profiles(flags: Sequence[str]) -> list[str]:
    """Snakemake would look for `slurm` among the user's profiles."""
    flags = [part for flag in flags for part in (flag.split("=", 1) if flag.startswith("--profile=") else [flag])]
    for place in (place + 1 for place, flag in enumerate(flags[:-1]) if flag == "--profile"):
        if flags[place] == "slurm":
            if not find_spec("snakemake_executor_plugin_slurm"):
                raise InputError("--profile slurm", 'needs a plugin. In signmine\'s folder: pip install ".[slurm]"')
            flags[place] = str(PROFILES / "slurm")
    return flags


def _write_config(config: Config, results: Results) -> Path:
    """Snakemake works inside the results folder, so that the folder can be moved along with its record of jobs."""
    paths = {key: str(Path(config[key]).absolute()) for key in PATHS if config[key]}
    text = json.dumps(config | paths | {"out": "."})
    # Named by its content, because cluster jobs read it again while another command may be writing its own.
    path = results.root / ".snakemake" / f"config-{digest(text)}.json"
    try:
        write_text(path, text)
    except OSError as error:
        raise InputError(results.root, f"can't be written ({error.strerror})") from error
    return path


def _show_progress(output: Iterable[str]) -> list[str]:
    """On a terminal, one line that is rewritten; elsewhere, a line for each message. Returns all lines."""
    lines = []
    with tqdm(disable=None, leave=False, dynamic_ncols=True, bar_format="[{elapsed}] {unit}{desc}", unit="") as bar:
        for line in output:
            lines.append(line := line.rstrip())
            if steps := STEPS_DONE.match(line):
                bar.unit = f"{steps[1]} of {steps[2]} steps · "
                if steps[1] == steps[2]:
                    bar.clear()  # the summary follows
            elif line.startswith(PROGRESS_PREFIX) and not line.startswith(ERROR_PREFIX):
                if bar.disable or line.startswith(f"{PROGRESS_PREFIX}warning: "):
                    bar.write(line.removeprefix(PROGRESS_PREFIX), file=sys.stderr)
                else:
                    bar.set_description_str(line.removeprefix(PROGRESS_PREFIX))
    return lines


def _explain(lines: list[str], results: Results) -> str:
    errors = [line for line in lines if line.startswith(ERROR_PREFIX)]
    failed = [line for line in lines if "check log file" in line]
    for name in [] if errors else dict.fromkeys(JOB_LOG.findall("\n".join(failed))):  # of jobs on other machines
        if (path := results.root / name).is_file():
            said = path.read_text(errors="replace").splitlines()
            errors += [PROGRESS_PREFIX + line for line in said if (PROGRESS_PREFIX + line).startswith(ERROR_PREFIX)]
    if errors:
        return "\n".join(dict.fromkeys(errors))
    if any(line.startswith("usage: ") for line in lines):
        return ERROR_PREFIX + lines[-1].partition(": error: ")[2]
    return "\n".join([*lines[-LOG_TAIL:], f"{ERROR_PREFIX}Snakemake stopped. Its last lines are above."])
