# What `signmine run` shows in place of Snakemake's log. It is taken from that log's records.

import os

from signmine.progress import BEGUN, WATCHED, Advance

open_jobs = {}


def effort(step, wildcards):
    """About a job's seconds on one core. Only the ratios within a stage count."""
    if step in ("segment", "holistic", "track"):
        own = entry(wildcards)
        filmed = own.extent.seconds / own.extent.pieces * ("video" in own.files)
        return 1 + filmed * {"segment": 0.6, "holistic": 1.8, "track": 0.1 if "pose" in own.files else 0.5}[step]
    if step in ("bags", "search", "misvm"):
        return 1 + batch_cost(wildcards) * {"bags": 0.01, "search": 0.05, "misvm": 0.03}[step]
    if step == "embed":
        return 1 + 7 * broadcast_hours(wildcards)
    return {"pair": 20, "learn": 5 + 18 * learning_hours(wildcards), "clips": 5}.get(step, 1)


def tell_launcher(record):
    """Of each job as it is planned, which may be after a checkpoint, as it starts and as it is finished."""
    event = getattr(record, "event", None)
    if event == "job_finished" and record.job_id in open_jobs:
        open_jobs.pop(record.job_id)._replace(share=1).send()
    elif event == "run_info" or (event == "job_info" and record.jobid not in open_jobs):
        planned = {own.jobid: own for own in workflow.dag.needrun_jobs() if own.name in STEPS}
        for jobid in planned.keys() - open_jobs.keys():
            own = planned[jobid]
            open_jobs[jobid] = Advance(str(own.log[0]), own.name, 0, effort(own.name, own.wildcards))
            open_jobs[jobid].send()
        for jobid in open_jobs.keys() - planned.keys():  # no longer needed
            open_jobs.pop(jobid)._replace(share=1).send()
    if event == "job_info" and record.jobid in open_jobs:
        open_jobs[record.jobid]._replace(share=BEGUN).send()
    return True


def print_job_counts(record):
    """A quiet dry run is quick because it lists no jobs, but Snakemake would drop their counts too."""
    if hasattr(record, "stats"):
        print(f"{record.msg}\nThis was a dry run. The jobs that mine words are known only once `basis` and `plan` have run.")
    return not hasattr(record, "quietness")  # the banner


if not workflow.output_settings.dryrun:
    if WATCHED in os.environ:
        logger.addFilter(tell_launcher)
elif any(own.name == "PROGRESS" for own in workflow.output_settings.quiet or []):
    logger.addFilter(print_job_counts)
