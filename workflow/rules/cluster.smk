# What each job asks of a cluster, and which jobs share one of its allocations. Every job has one thread.
# The figures are two to three times what the jobs took on the benchmarks' machine, and each retry doubles them.

from math import ceil

from snakemake.dag import DAG

from signmine.vision.pieces import PIECE_SECONDS

BRIEF = 60  # seconds of video that are tracked in about the time that a cluster takes to start a job
FEW_BATCHES = 64  # that may each have a cluster job
corpus_hours = sum(own.extent.seconds for own in roster.entries.values()) / 3600


def needs(size, mb, minutes):
    """A rule's resources. Each is given as a fixed part, and a part for each unit of the job's `size`."""

    def amount(fixed, each):
        return lambda wildcards, attempt: ceil((fixed + each * size(wildcards)) * 2 ** (attempt - 1))

    return {"mem_mb": amount(*mb), "runtime": amount(*minutes)}


def broadcast_hours(wildcards):
    return entry(wildcards).extent.seconds / 3600


def piece_minutes(wildcards):
    """Of video. Where there is none, reading poses takes next to no time."""
    own = entry(wildcards)
    return min(own.extent.seconds, 1.5 * PIECE_SECONDS) / 60 if "video" in own.files else 0


def all_hours(wildcards):
    return corpus_hours


def learning_hours(wildcards):
    """`learn` stops once the common words have enough mentions, or at the latest after 100 hours."""
    return min(corpus_hours, 100)


def batch_cost(wildcards):
    """In rare words, each of which costs as much as 500 mentions of a frequent one."""
    own = the_plan()["batches"][wildcards.batch]
    return own["words"] + own["mentions"] / 500


# Snakemake 9.27 checks each group for cycles once for each of its jobs, which takes minutes for groups of hundreds.
# Ours hold one stage each, and can have none.
if workflow.modifier.is_main_snakefile():
    DAG._check_groups = lambda dag: None


# workflow/profiles/slurm says how many jobs of each group go together.
def group_of(stage):
    """Snakemake's time grows with the square of a group's size, so only short broadcasts get large ones."""
    return lambda wildcards: f"{stage}-short" if entry(wildcards).extent.pieces == 1 else stage


def tracking_group(wildcards):
    return "brief" if 60 * piece_minutes(wildcards) <= BRIEF else "pieces"


word_group = "batch" if config["batches"] != "per-word" and config["batches"] <= FEW_BATCHES else "words"
# The paper's search compares every window with every other.
word_needs = needs(batch_cost, mb=(1000, 2), minutes=(3, 0.02 if config["preset"] == "default" else 1))
