"""What faulty broadcasts, kills, full disks and overlapping runs leave behind."""

import os
import resource
import shutil
import signal
import subprocess
import sys
from itertools import cycle
from pathlib import Path

import numpy as np
import pytest
from archives import COMMAND, FLAGS, NEW, RUN, contents, instances, run
from driving import drive
from makers import signmine, start_with_tripwire, write_pose

from signmine.api import Corpus
from signmine.filenames import file_name
from signmine.pipeline.processes import RUN as RUN_VARIABLE
from signmine.signals import Joints
from signmine.storing import read_json
from signmine.vision.video import write_video


@pytest.mark.slow
def test_faulty_broadcasts_are_set_aside_until_they_change(project, models):
    tv, before, whole = project / "tv", instances(project), ("run", "tv", *FLAGS)
    write_pose(tv / "nobody.pose", Joints.unseen(100))
    write_video(tv / "blank.mp4", np.zeros((30, 90, 160, 3), np.uint8))
    (tv / "junk.mp4").write_text("junk")
    for name in ("nobody", "blank", "junk"):
        (tv / f"{name}.vtt").write_text("WEBVTT\n\n00:00.000 --> 00:01.000\nRain")
    subtitles = (tv / f"{NEW}.vtt").rename(project / "kept.vtt")
    (tv / f"{NEW}.vtt").write_text("junk")
    listing = {path: path.stat().st_mtime_ns for path in [tv, *tv.rglob("*")]}
    jobs, summary = run(project, status=3, command=whole)
    assert not jobs.keys() & {"learn", "bags"}
    causes = {
        "blank": "no signer was found",
        "junk": "junk.mp4: can&#39;t be read as a video",
        "nobody": "no signer was found",
        NEW: f"{NEW}.vtt: can&#39;t be read as WebVTT",
    }
    for name, cause in causes.items():
        assert f"  {name}: {cause.replace('&#39;', chr(39))}" in summary
        assert cause in (project / f"results/report/broadcasts/{file_name(name)}.html").read_text()
    assert instances(project).equals(before.query("broadcast != @NEW").reset_index(drop=True))
    assert run(project, status=3, command=whole)[0] == {}
    assert listing == {path: path.stat().st_mtime_ns for path in [tv, *tv.rglob("*")]}

    subtitles.replace(tv / f"{NEW}.vtt")
    assert "track" not in run(project, status=3)[0]
    assert instances(project).equals(before)


@pytest.mark.slow
def test_ten_kills_end_with_the_results_of_an_undisturbed_run(basis_run, tmp_path):
    """Each stage needs the one before, which was killed, so every run gets to its tripwire."""
    project = shutil.copytree(basis_run, tmp_path / "project", ignore=shutil.ignore_patterns("results"))
    stages = ["cues track", "join", "basis", "plan", "learn", "embed", "search", "gather", "instances"]
    for number, (stage, moment) in enumerate(zip(stages, cycle(["write", "end"]), strict=False)):
        everyone = number % 3 > 0
        with start_with_tripwire(*RUN, cwd=project, steps=stage.split(), moment=moment, everyone=everyone) as killed:
            said = killed.communicate()[1]
        assert killed.returncode == -signal.SIGKILL, said
    run(project)
    assert contents(project) == contents(basis_run)
    assert not list(project.rglob(".partial.*"))


def test_a_run_that_could_not_write_carries_on(project):
    def without_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (30_000, 30_000))

    before = contents(project)
    Path(Corpus(project / "results").tables[NEW].joints).unlink()
    done = subprocess.run(COMMAND, cwd=project, capture_output=True, text=True, preexec_fn=without_room)
    assert (done.returncode, "File too large" in done.stderr) == (1, True), done.stderr
    run(project)
    assert contents(project) == before


def test_a_second_run_on_the_same_folder_is_refused(project):
    with start_with_tripwire(*RUN, "--refit", cwd=project, steps=["basis"], send="SIGSTOP") as first:
        assert os.WIFSTOPPED(os.waitpid(first.pid, os.WUNTRACED)[1])
        second = signmine(*RUN, cwd=project)
        os.killpg(first.pid, signal.SIGKILL)
    assert second.returncode == 1
    assert second.stderr.endswith("results: is in use by another run. Wait for it, or choose another --out.\n")


def test_deleted_tables_come_back(project):
    before = contents(project)
    (project / f"results/broadcasts/{NEW}/mouth.parquet").unlink()
    assert drive(project) == {"extract": 1}
    Path(Corpus(project / "results").tables[NEW].mouth).unlink()
    assert drive(project) == {"track": 1, "join": 1, "extract": 1}
    shutil.rmtree(project / "results/work/steps/plan")
    assert drive(project) == {"plan": 1}
    assert contents(project) == before


@pytest.mark.slow
def test_a_job_that_outlives_its_run_changes_nothing_of_the_next(project):
    """As on a cluster, it has another parent than its run. It has read its orders, and wakes after the next run."""
    with start_with_tripwire(*RUN, "--preset", "paper", cwd=project, steps=["gather"], send="SIGSTOP") as first:
        os.waitpid(first.pid, os.WUNTRACED)
        (folder,) = project.glob("results/work/runs/*")
        code = """
from signmine.pipeline.jobs import __main__ as job, lexicon
def waiting(*arguments, **named):
    lexicon.write_csv = lambda *both: (print(flush=True), input(), write_csv(*both))
    gather(*arguments, **named)
gather, write_csv, lexicon.gather = lexicon.gather, lexicon.write_csv, waiting
job.main(".", "gather", "0")"""
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "env": os.environ | {RUN_VARIABLE: folder.name}}
        stray = subprocess.Popen([sys.executable, "-c", code], cwd=project / "results", **pipes)
        stray.stdout.readline()
        stray.send_signal(signal.SIGSTOP)
        os.killpg(first.pid, signal.SIGKILL)
    run(project, "--preset", "default")
    before = contents(project)
    stray.send_signal(signal.SIGCONT)
    stray.communicate(b"\n" * 3)
    assert contents(project) == before
    assert read_json(project / "results/provenance.json")["settings"]["preset"] == "default"
    assert run(project)[0] == {}
