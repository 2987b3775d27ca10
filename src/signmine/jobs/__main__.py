"""python -m signmine.jobs JOB PATHS LOG, where the first two are JSON. Only the workflow calls this."""

import json
import logging
import sys
from importlib import import_module
from pathlib import Path

from signmine.errors import PROGRESS_PREFIX, InputError
from signmine.jobs import STEPS, Workspace
from signmine.paths import Results


def main(job_json: str, paths_json: str, log_path: str) -> int:
    job, paths = json.loads(job_json), json.loads(paths_json)
    workspace = Workspace(Results(paths.pop("out")), **{key: path and Path(path) for key, path in paths.items()})
    terminal = logging.StreamHandler()
    terminal.setFormatter(logging.Formatter(f"{PROGRESS_PREFIX}%(message)s"))
    file = logging.FileHandler(log_path, "w", encoding="utf-8", errors="backslashreplace")
    log, libraries = logging.getLogger("signmine"), logging.getLogger()
    log.setLevel(logging.INFO)
    log.addHandler(terminal)
    libraries.addHandler(file)
    logging.captureWarnings(True)
    try:
        getattr(import_module(f"signmine.jobs.{STEPS[job['step']][0]}"), job["step"])(workspace, **job["arguments"])
    except InputError as error:
        log.error("error: %s", error)
        return 1
    except Exception as error:
        libraries.exception("The job failed.")
        log.error("error: the step %s failed (%r). The details are in %s", job["step"], error, Path(log_path).resolve())
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
