"""How the tests in `archive/` run their small archive, and the jobs that they expect."""

import shutil
import sys

import pandas as pd
from makers import jobs_run, signmine

FLAGS = ("--words", "words.txt", "--config", "batches=2")
RUN = ("run", "tv", *FLAGS, "--until", "instances")
COMMAND = [sys.executable, "-m", "signmine", *RUN]
MEMBERS, NEW = ["monday", "monday/late"], "arrival"
LEXICON = {"gather": 1, "instances": 1}
MINING = {"bags": 2, "search": 2, "misvm": 2}
RENEWAL = {"basis": 1, "learn": 1, "plan": 1, "signs": 3, **MINING, **LEXICON}
ARRIVAL = dict.fromkeys(["cues", "track", "join", "extract", "basis", "embed", "spot", "signs"], 1) | LEXICON
TABLES = ["instances.csv", "words.csv", "broadcasts.csv", "classifiers.parquet", "signs.csv"]


def run(project, *flags, status=0, command=RUN):
    """The number of tasks of each rule, and the summary."""
    shutil.rmtree(project / "results/logs", ignore_errors=True)
    done = signmine(*command, *flags, cwd=project)
    assert done.returncode == status, done.stderr
    return jobs_run(project / "results"), done.stdout


def contents(project):
    return {name: (project / "results" / name).read_bytes() for name in TABLES}


def instances(project):
    return pd.read_csv(project / "results/instances.csv")
