# Every path in the results comes from `signmine.paths.Results`, which the rules and the jobs share.
#
# Every rule runs `python -m signmine.jobs`, which calls the function of the rule's name with `params.job`. That holds
# the step's version and only the settings that it reads, so a change reruns just the steps that it touches.
#
# Users' files are not inputs: their fingerprints are in `params.job`. So content counts, and dates and places don't.

import json
import sys
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from signmine.broadcasts import fingerprint
from signmine.config import PATHS, check_config, check_results_folder, save_config
from signmine.errors import ERROR_PREFIX, InputError
from signmine.jobs import describe_job, digest_names, folder_of, save_names
from signmine.paths import Results, on_disk
from signmine.samples import find_broadcasts
from signmine.summary import summarise
from signmine.text.languages import language_code
from signmine.vision.pieces import measure


@contextmanager
def without_traceback():
    try:
        yield
    except InputError as error:
        sys.exit(f"{ERROR_PREFIX}{error}")


with without_traceback():
    check_config(config, "the configuration")
    check_results_folder(config)
    config["language"] = language_code(config["language"])
    folder = folder_of(Path(config["broadcasts"]))
    broadcasts = find_broadcasts(Path(config["broadcasts"]), config["language"])
    word_list = config["words"] and fingerprint(Path(config["words"]))
    mouthing_model = config["mouthing_model"] and fingerprint(Path(config["mouthing_model"]))
    results = Results(config["out"])
    reviews = fingerprint(Path(results.reviews)) if Path(results.reviews).exists() else None

name_of = {on_disk(name): name for name in broadcasts}  # by the value of the wildcard
# The names of thousands of broadcasts would not fit on a command line, so jobs are given their digest.
corpus = digest_names(list(broadcasts))

# Placeholders, unlike params, can change without making any job out of date.
PYTHON = sys.executable
PATHS_JSON = json.dumps({key: config[key] for key in PATHS})
JOB = "{PYTHON:q} -m signmine.jobs {params.job:q} {PATHS_JSON:q} {log:q}"


wildcard_constraints:
    piece=r"\d+",
    share=r"\d+",
    batch=r"[0-9a-f]+",


def job(step, *keys, **values):
    """A rule's `params.job`: its wildcards, these keys of the config, and these values or functions of wildcards."""

    def describe(wildcards):
        with without_traceback():
            more = {name: value(wildcards) if callable(value) else value for name, value in values.items()}
        named = {key: name_of[value] if key == "broadcast" else value for key, value in wildcards.items()}
        return describe_job(step, {**named, **{key: config[key] for key in keys}, **more})

    return describe


@cache
def source(name, kind):
    path = getattr(broadcasts[name], kind)
    below = path and (path.relative_to(folder) if path.is_relative_to(folder) else path)
    return path and {"file": below.as_posix(), "fingerprint": fingerprint(path)}


def file_of(kind):
    """The broadcast's subtitles, video or pose file, as a job is told of it."""
    return lambda wildcards: source(name_of[wildcards.broadcast], kind)


@cache
def extent(name):
    with without_traceback():
        return measure(broadcasts[name].video, broadcasts[name].pose)


def extent_of(key):
    return lambda wildcards: getattr(extent(name_of[wildcards.broadcast]), key)


def each_broadcast(path):
    return [path(name) for name in broadcasts]


def batch_digest(wildcards):
    return json.loads(Path(results.digests).read_text())[wildcards.batch]


def each_batch(path):
    def paths(wildcards):
        checkpoints.plan.get()
        return [path(batch) for batch in results.batches()]

    return paths
