"""A growing archive: which jobs each kind of change runs, and what faults and kills leave behind."""

import os
import random
import resource
import shutil
import signal
import subprocess
import sys
from itertools import cycle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from makers import jobs_run, signmine, start_with_tripwire, write_pose, write_pose_corpus

from signmine import tables
from signmine.lexicon.evaluation import claim_signs
from signmine.paths import Results, key
from signmine.signals import Joints
from signmine.storing import read_json
from signmine.vision.video import write_video

FLAGS = ("--words", "words.txt", "--config", "batches=2")
RUN = ("run", "tv", *FLAGS, "--until", "instances")
COMMAND = [sys.executable, "-m", "signmine", *RUN]
MEMBERS, NEW = ["monday", "monday/late"], "arrival"
MINING = {"bags": 2, "search": 2, "misvm": 2}
RENEWAL = {"basis": 1, "learn": 1, "plan": 1, **MINING, "instances": 1}
TABLES = ["instances.csv", "words.csv", "broadcasts.csv", "classifiers.parquet"]


def run(project, *flags, status=0, command=RUN):
    """The number of jobs of each rule, and the summary."""
    shutil.rmtree(project / "results/logs", ignore_errors=True)
    done = signmine(*command, *flags, cwd=project)
    assert done.returncode == status, done.stderr
    return jobs_run(project / "results"), done.stdout


def contents(project):
    return {name: (project / "results" / name).read_bytes() for name in TABLES}


def instances(project):
    return pd.read_csv(project / "results/instances.csv")


@pytest.fixture(scope="module")
def basis_run(tmp_path_factory):
    project = tmp_path_factory.mktemp("basis")
    write_pose_corpus(project / "tv", dict.fromkeys(MEMBERS, 1.5), sentences=28)
    (project / "words.txt").write_text("rain\nsnow\ncoast\nmorning\nhail\n")
    run(project)
    return project


@pytest.fixture(scope="module")
def grown_run(basis_run, tmp_path_factory):
    """With a newcomer. Also its jobs, its summary and the newcomer's signs."""
    project = shutil.copytree(basis_run, tmp_path_factory.mktemp("grown") / "project")
    truth = write_pose_corpus(project / "tv", {NEW: 3.0}, sentences=12, first_seed=7)
    subtitles = project / f"tv/{NEW}.vtt"
    subtitles.write_text(subtitles.read_text().replace(" the ", " hail the ", 6).replace("coast", "coasts"))
    return project, *run(project), truth


@pytest.fixture
def project(grown_run, tmp_path):
    return shutil.copytree(grown_run[0], tmp_path / "moved", symlinks=True)


def test_a_newcomer_is_searched_with_the_saved_classifiers_and_nothing_moves(basis_run, grown_run):
    project, jobs, summary, truth = grown_run
    assert jobs == dict.fromkeys(["cues", "track", "extract", "basis", "embed", "spot", "instances"], 1)
    found = instances(project)
    assert found.query("broadcast != @NEW").reset_index(drop=True).equals(instances(basis_run))
    new, signs = found.query("broadcast == @NEW"), truth[truth["word"].isin(found["word"])]
    assert (claim_signs(new, signs) >= 0).sum() >= 0.85 * max(len(signs), len(new))
    assert f"Since the last run: +{len(new)} instances; new broadcasts: {NEW}." in summary
    assert "A --refit would now help 1 word: hail." in summary
    words = pd.read_csv(project / "results/words.csv", index_col="word")
    assert words.loc["coast", ["mentions", "new_mentions", "forms"]].tolist() == [17, 3, "coast, coasts"]


@pytest.mark.slow
def test_a_refit_equals_a_run_from_nothing(project, tmp_path):
    jobs, summary = run(project, "--refit")
    assert jobs == RENEWAL | {"embed": 3}
    assert "the basis was renewed" in summary
    fresh = shutil.copytree(project, tmp_path / "fresh", ignore=shutil.ignore_patterns("results"))
    run(fresh)
    assert contents(project) == contents(fresh)


def test_moving_touching_and_reinstalling_run_nothing(project, tmp_path):
    for path in sorted(project.rglob("*"), key=lambda _: random.Random(0).random()):
        os.utime(path)
    elsewhere = tmp_path / "python"
    elsewhere.symlink_to(sys.prefix)
    shutil.rmtree(project / "results/logs")
    command = [elsewhere / "bin" / Path(sys.executable).name, *COMMAND[1:]]
    assert subprocess.run(command, cwd=project, capture_output=True).returncode == 0
    assert not jobs_run(project / "results").keys() & {"track", "extract", "cues", "learn"}
    jobs, summary = run(project)
    assert (jobs, summary[:13]) == ({}, "Nothing to do")


def test_a_word_added_to_the_list_is_mined_without_the_other_batches(project):
    before = instances(project)
    with (project / "words.txt").open("a") as file:
        file.write("fog\n")
    jobs, summary = run(project)
    assert jobs == dict.fromkeys(["plan", "bags", "search", "misvm", "spot", "instances"], 1)
    assert "new words: fog; newly found: fog" in summary
    assert instances(project).query("word != 'fog'").reset_index(drop=True).equals(before)


@pytest.mark.parametrize(
    ("name", "expected"),
    [(NEW, dict.fromkeys(["basis", "embed", "spot", "instances"], 1)), (MEMBERS[0], RENEWAL | {"embed": 3})],
)
@pytest.mark.slow
def test_edited_subtitles_are_never_tracked_again(project, name, expected):
    path = project / f"tv/{name}.vtt"
    path.write_text(path.read_text().replace("rain", "snow", 1))
    assert run(project)[0] == expected | {"cues": 1}


@pytest.mark.slow
def test_a_mining_setting_never_tracks_again(project):
    assert run(project, "--preset", "paper")[0] == RENEWAL | {"embed": 3}
    truth = write_pose_corpus(project / "tv", {"later": 1.5}, sentences=12, first_seed=8)
    assert run(project, "--preset", "paper")[0]["spot"] == 1
    assert (claim_signs(instances(project), truth) >= 0).sum() >= 3


def test_a_replaced_recording_is_tracked_again_whatever_its_date(project):
    write_pose_corpus(project / "other", {NEW: 3.0}, sentences=12, first_seed=9)
    os.utime(shutil.copy(project / f"other/{NEW}.pose", project / "tv"), (0, 0))
    assert run(project)[0] == dict.fromkeys(["cues", "track", "extract", "basis", "embed", "spot", "instances"], 1)


def test_a_deleted_table_is_made_again(project):
    before = contents(project)
    (project / f"results/broadcasts/{NEW}/mouth.parquet").unlink()
    assert run(project)[0]["track"] == 1
    assert contents(project) == before


def test_a_setting_changed_and_changed_back_tracks_nothing(project):
    flags = ("--words", "words.txt", "--config", "batches=2", "bf16=false", "--omit-from", "extract")
    assert run(project, command=("run", "tv", *flags))[0]["track"] == 3
    assert not run(project)[0].keys() & {"track", "learn"}


@pytest.mark.slow
def test_without_its_records_a_run_sees_changes_and_keeps_the_tracking(project):
    shutil.rmtree(project / "results/.snakemake")
    shutil.rmtree(project / f"results/work/broadcasts/{key(MEMBERS[0])}")
    write_pose_corpus(project / "tv", {NEW: 3.0}, sentences=12, first_seed=9)
    (project / "words.txt").write_text("fog\n")
    assert run(project)[0]["track"] == 1
    assert set(instances(project)["word"]) == {"fog"}


def test_a_run_that_was_stopped_while_planning_is_not_taken_for_finished(project):
    shutil.rmtree(project / "results/work/plan")
    assert run(project)[0] == {"plan": 1, "instances": 1}


@pytest.mark.slow
def test_a_removed_broadcast_leaves_no_trace(project, basis_run):
    whole = ("run", "tv", *FLAGS)
    assert run(project, command=whole)[0] == {"clips": 3, "pages": 1}
    for path in (project / "tv").glob(f"{NEW}.*"):
        path.unlink()
    done = signmine(*whole, cwd=project)
    assert f"removed: {NEW}" in done.stdout, done.stderr
    assert contents(project) == contents(basis_run)
    paths = [path.relative_to(project) for path in (project / "results").rglob("*") if ".snakemake" not in path.parts]
    texts = {path: str(path).encode() + ((project / path).read_bytes() if path.suffix else b"") for path in paths}
    assert [path for path, text in texts.items() if NEW.encode() in text] == []


@pytest.mark.slow
def test_a_removed_member_renews_the_basis_and_spares_the_broadcast_below_it(project):
    for suffix in (".pose", ".vtt"):
        (project / f"tv/{MEMBERS[0]}{suffix}").unlink()
    assert run(project)[0] == RENEWAL | {"embed": 2}
    assert set(instances(project)["broadcast"]) == {MEMBERS[1], NEW}
    assert [path.name for path in (project / "results/broadcasts" / MEMBERS[0]).iterdir()] == ["late"]


@pytest.mark.slow
def test_faulty_broadcasts_are_set_aside_until_they_change(project, models):
    tv, before, whole = project / "tv", instances(project), ("run", "tv", *FLAGS)
    write_pose(tv / "nobody.pose", Joints.unseen(100))
    write_video(tv / "blank.mp4", np.zeros((30, 90, 160, 3), np.uint8))
    (tv / "junk.mp4").write_text("junk")
    for name in ("nobody", "blank", "junk"):
        (tv / f"{name}.vtt").write_text("WEBVTT\n\n00:00.000 --> 00:01.000\nRain")
    shutil.copy(tv / f"{NEW}.pose", tv / "bare.pose")
    subtitles = (tv / f"{NEW}.vtt").rename(project / "kept.vtt")
    (tv / f"{NEW}.vtt").write_text("junk")
    listing = {path: path.stat().st_mtime_ns for path in [tv, *tv.rglob("*")]}
    jobs, summary = run(project, status=3, command=whole)
    assert not jobs.keys() & {"learn", "bags"}
    causes = {
        "bare": "bare.pose: has no subtitles",
        "blank": "no signer was found",
        "junk": "junk.mp4: can&#39;t be read as a video",
        "nobody": "no signer was found",
        NEW: f"{NEW}.vtt: can&#39;t be read as WebVTT",
    }
    for name, cause in causes.items():
        assert f"  {name}: {cause.replace('&#39;', chr(39))}" in summary
        assert cause in (project / f"results/report/broadcasts/{key(name)}.html").read_text()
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
    stages = ["cues track", "track", "extract", "basis", "plan learn", "embed", "bags", "search", "misvm", "instances"]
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
    (project / f"results/broadcasts/{NEW}/joints.parquet").unlink()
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


def test_the_results_say_what_made_them(grown_run):
    results = Results(grown_run[0] / "results")
    provenance = read_json(results.provenance)
    assert provenance["settings"]["preset"] == "default"
    assert provenance["extractions"][0]["broadcasts"] == sorted([*MEMBERS, NEW])
    for path in results.root.rglob("*.parquet"):
        assert tables.read_notes(path)["signmine"] == provenance["signmine"]
        assert b"/" in tables.pq.read_schema(path).metadata[tables.FORMAT_KEY]
