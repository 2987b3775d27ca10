"""`make test-slurm`. The cluster has no network."""

import shutil
import subprocess
import sys
from collections import Counter

import pandas as pd
from makers import jobs_run, signmine, write_pose_corpus

from signmine.demo.programme import compose, record

QUICK = "--slurm-no-account --slurm-init-seconds-before-status-checks 3 --seconds-between-status-checks 2"
NEWCOMER = """late, "live" & it's $(touch hacked) {1}"""


def test_the_demo_through_slurm(cluster, models, tmp_path):
    demo = signmine("demo", "--out", tmp_path / "demo")
    assert demo.returncode == 0, demo.stderr
    results, seen = tmp_path / "results", set()

    def run():
        """The cluster jobs, counted by their rule."""
        shutil.rmtree(results / "logs", ignore_errors=True)
        command = [*cluster, sys.executable, "-m", "signmine", "run", "demo/broadcasts", "--config", "batches=2"]
        flags = ["--profile", "slurm", *QUICK.split(), "--slurm-keep-successful-logs"]
        done = subprocess.run([*command, *flags], cwd=tmp_path, capture_output=True, text=True, timeout=900)
        assert done.returncode == 0, done.stderr
        logs = set(results.glob(".snakemake/slurm_logs/*/**/*.log")) - seen
        seen.update(logs)
        return Counter(log.relative_to(results).parts[2].removeprefix("rule_") for log in logs)

    first = run()
    assert (results / "instances.csv").read_text() == (tmp_path / "demo/results/instances.csv").read_text()
    assert (first["track"], first["embed"], first["learn"]) == (2, 1, 1)
    assert (results / "report/index.html").exists()

    record(compose(6, 2.0, seed=5), tmp_path / "demo/broadcasts" / NEWCOMER)
    second = run()
    assert jobs_run(results)["track"] == second["track"] == second["spot"] == 1
    assert not second.keys() & {"learn", "search"}
    assert (pd.read_csv(results / "instances.csv")["broadcast"] == NEWCOMER).sum() >= 10
    assert not list(tmp_path.rglob("hacked"))


def test_a_job_that_sbatch_refuses_is_explained_in_its_words(cluster, tmp_path):
    write_pose_corpus(tmp_path / "tv", {"a": 1.0}, sentences=2)
    command = [*cluster, sys.executable, "-m", "signmine", "run", "tv", "--profile", "slurm", *QUICK.split()]
    flags = ["--default-resources", "slurm_partition=shrot"]
    done = subprocess.run([*command, *flags], cwd=tmp_path, capture_output=True, text=True, timeout=300)
    assert (done.returncode, "invalid partition" in done.stderr.lower()) == (1, True), done.stderr
    assert "memory" not in done.stderr
    assert any("invalid partition" in log.read_text().lower() for log in tmp_path.glob("results/.snakemake/log/*"))
