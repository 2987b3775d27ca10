"""Run the Snakemake workflow, and show its user the progress and the errors rather than the job log."""

import hashlib
import json
import re
import subprocess
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from tqdm import tqdm

from signmine.config import PATHS, PIPELINE, Config, check_results_folder
from signmine.errors import ERROR_PREFIX, PROGRESS_PREFIX, InputError
from signmine.paths import Results
from signmine.summary import summarise

STEPS_DONE = re.compile(r"(\d+) of (\d+) steps")
LOG_TAIL = 25  # lines shown of a failure that signmine has no message for
TALKATIVE = {"--verbose", "--printshellcmds", "-p", "--debug-dag", "--unlock"}  # flags that ask for the job log


def launch(config: Config, cores: str, until: Sequence[str] = (), flags: Sequence[str] = ()) -> int:
    """Returns the exit status. `flags` go to Snakemake as they are."""
    check_results_folder(config)
    results = Results(Path(config["out"]).resolve())
    command = [
        *(sys.executable, "-m", "snakemake", "--snakefile", str(PIPELINE / "Snakefile")),
        *("--workflow-profile", str(PIPELINE / "workflow" / "profiles" / "default")),
        *("--configfile", str(_write_config(config, results)), "--directory", str(results.root)),
        *(("--until", *until) if until else ()),
        *("--cores", cores, *flags),
    ]
    if TALKATIVE & set(flags):
        return subprocess.run(command).returncode
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, errors="replace") as snakemake:
        lines = _show_progress(snakemake.stderr or [])
    if snakemake.returncode:
        print(_explain(lines), file=sys.stderr)
    elif any(line.startswith("Nothing to be done") for line in lines):
        print(f"Nothing to do: the results are up to date.\n{summarise(results, until)}")
    return snakemake.returncode


def _write_config(config: Config, results: Results) -> Path:
    """Snakemake works inside the results folder, so that the folder can be moved along with its record of jobs."""
    paths = {key: str(Path(config[key]).absolute()) for key in PATHS if config[key]}
    text = json.dumps(config | paths | {"out": "."})
    # Named by its content, because cluster jobs read it again while another command may be writing its own.
    path = results.root / ".snakemake" / f"config-{hashlib.sha256(text.encode()).hexdigest()[:12]}.json"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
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


def _explain(lines: list[str]) -> str:
    if errors := [line for line in lines if line.startswith(ERROR_PREFIX)]:
        return "\n".join(dict.fromkeys(errors))
    if any(line.startswith("usage: ") for line in lines):
        return ERROR_PREFIX + lines[-1].partition(": error: ")[2]
    return "\n".join([*lines[-LOG_TAIL:], f"{ERROR_PREFIX}Snakemake stopped. Its last lines are above."])
