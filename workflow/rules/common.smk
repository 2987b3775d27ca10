# signmine works out which tasks are out of date (pipeline/tasks.py), and shares those among jobs. So a rule has a job
# only when there is work for it, and its one wildcard numbers those jobs.
#
# A job's output is a receipt. Its tables lie under digests of what made them, where Snakemake never deletes them.
# Every rule runs `python -m signmine.pipeline.jobs`, which calls the function of the rule's name for each task.

import os
import shlex
from math import ceil
from pathlib import Path

from signmine import PIPELINE
from signmine.errors import ERROR_PREFIX, InputError
from signmine.pipeline.processes import LAUNCHER
from signmine.pipeline.runs import Run
from signmine.pipeline.steps import STEPS
from signmine.pipeline.summary import summarise

ENVIRONMENT = str(PIPELINE / "envs" / "signmine.yaml")

try:
    run = Run(config, DEFAULTS, workflow.is_main_process)
except InputError as error:
    raise SystemExit(f"{ERROR_PREFIX}{error}")
results = run.results
python = run.job_python(in_conda=any(way.name == "CONDA" for way in workflow.deployment_settings.deployment_method))


wildcard_constraints:
    job=r"\d+",


def opened():
    """Only once Snakemake asks for jobs is it known whether it means to run them."""
    if not run.is_open:
        executing = workflow.execution_settings is not None and not workflow.output_settings.dryrun
        asked = workflow.dag_settings
        forced = set(STEPS) - {"track"} if asked.forceall else {str(name).rpartition("_")[2] for name in asked.forcerun}
        try:
            run.open(executing, forced & set(STEPS), lambda step: getattr(checkpoints, step).get(job=0))
        except InputError as error:
            raise WorkflowError(f"{ERROR_PREFIX}{error}") from None
    return run


def reads(step, *names):
    """A rule's inputs: for each name, the files that its job reads or the receipts of the jobs that make them."""

    def files(name, wildcards):
        inputs = run.job(step, wildcards.job).inputs
        assert inputs.keys() <= set(names), f"the rule {step} doesn't declare all of {list(inputs)}"
        return inputs.get(name, [])

    return {name: lambda wildcards, name=name: files(name, wildcards) for name in names}


def manifest(wildcards):
    """It names the user's files and gives their digests. They are no inputs, as their dates and places don't count."""
    return run.folder.manifest


def needed_for(*goals):
    """For a target. Snakemake would not run a job for a missing receipt alone, unless a target names it."""
    return [lambda wildcards, goal=goal: opened().wanted(goal) for goal in goals]


def draft_for(goal):
    """A job that runs in a Snakemake of its own, as on a cluster, takes the lexicon as it is."""
    if not workflow.is_main_process:
        return []
    return lambda wildcards: opened().wanted(goal) or ancient(opened().last_draft(goal))


def receipt(step):
    return touch(run.folder.receipt(step, "{job}"))


def log_of(step, job="{job}"):
    return run.folder.log(step, job)


def resources_of(step):
    """What a job asks of a cluster. Every job has one thread, and each retry doubles the rest."""
    return {
        "mem_mb": lambda wildcards, attempt: ceil(run.job(step, wildcards.job).megabytes * 2 ** (attempt - 1)),
        "runtime": lambda wildcards, attempt: ceil(run.job(step, wildcards.job).minutes() * 2 ** (attempt - 1)),
    }


def command(step, job="{wildcards.job}"):
    out = shlex.quote(str(results.root)).replace("{", "{{").replace("}", "}}")
    return f"exec {python} -P -m signmine.pipeline.jobs {out} {step} {job}"


def close_run():
    """`signmine run` gives the summary itself, also when there was nothing to do."""
    if LAUNCHER not in os.environ:
        text, status = summarise(results, workflow.dag_settings.until or run.goals)
        print(text, flush=True)
        if status:
            raise SystemExit(status)
