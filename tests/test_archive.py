"""A growing archive: which jobs each kind of change runs, and what faults and kills leave behind."""

import os
import random
import re
import resource
import shutil
import signal
import subprocess
import sys
from io import StringIO
from itertools import cycle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from driving import drive
from makers import jobs_run, signmine, start_with_tripwire, write_pose, write_pose_corpus

from signmine import tables
from signmine.api import Corpus
from signmine.cli import main
from signmine.filenames import file_name
from signmine.lexicon.decisions import Decision, add_decisions
from signmine.lexicon.evaluation import claim_signs
from signmine.paths import Results
from signmine.pipeline.processes import RUN as RUN_VARIABLE
from signmine.signals import Joints
from signmine.storing import read_json
from signmine.vision.video import write_video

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
    assert jobs == ARRIVAL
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
    assert not jobs_run(project / "results").keys() & {"track", "cues", "learn"}
    jobs, summary = run(project)
    assert (jobs, summary[:13]) == ({}, "Nothing to do")


def test_a_word_added_to_the_list_is_mined_without_the_other_batches(project):
    before = instances(project)
    with (project / "words.txt").open("a") as file:
        file.write("fog\n")
    jobs, summary = run(project)
    assert jobs == dict.fromkeys(["plan", "bags", "search", "misvm", "spot"], 1) | {"signs": 3} | LEXICON
    assert "new words: fog; newly found: fog" in summary
    assert instances(project).query("word != 'fog'").reset_index(drop=True).equals(before)


@pytest.mark.parametrize(
    ("name", "expected"),
    [(NEW, dict.fromkeys(["basis", "embed", "spot", "signs"], 1) | LEXICON), (MEMBERS[0], RENEWAL | {"embed": 3})],
)
@pytest.mark.slow
def test_edited_subtitles_are_never_tracked_again(project, name, expected):
    path = project / f"tv/{name}.vtt"
    path.write_text(path.read_text().replace("rain", "snow", 1))
    assert run(project)[0] == expected | {"cues": 1, "extract": 1}


@pytest.mark.slow
def test_a_mining_setting_never_tracks_again(project):
    assert run(project, "--preset", "paper")[0] == RENEWAL | {"embed": 3}
    truth = write_pose_corpus(project / "tv", {"later": 1.5}, sentences=12, first_seed=8)
    assert run(project, "--preset", "paper")[0]["spot"] == 1
    assert (claim_signs(instances(project), truth) >= 0).sum() >= 3


def test_a_replaced_recording_is_tracked_again_whatever_its_date(project):
    write_pose_corpus(project / "other", {NEW: 3.0}, sentences=12, first_seed=9)
    os.utime(shutil.copy(project / f"other/{NEW}.pose", project / "tv"), (0, 0))
    assert run(project)[0] == ARRIVAL


@pytest.mark.slow
def test_a_removed_member_renews_the_basis_and_spares_the_broadcast_below_it(project):
    for suffix in (".pose", ".vtt"):
        (project / f"tv/{MEMBERS[0]}{suffix}").unlink()
    assert run(project)[0] == RENEWAL | {"embed": 2, "signs": 2, "extract": 1}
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


def test_the_results_say_what_made_them(grown_run):
    results = Results(grown_run[0] / "results")
    provenance = read_json(results.provenance)
    assert provenance["settings"]["preset"] == "default"
    assert provenance["extractions"][0]["broadcasts"] == sorted([*MEMBERS, NEW])
    for path in results.root.rglob("*.parquet"):
        assert tables.read_notes(path)["signmine"] == provenance["signmine"]
        assert b"/" in tables.pq.read_schema(path).metadata[tables.FORMAT_KEY]


def stored(project):
    return {path: path.read_bytes() for path in project.glob("results/tracking/*/*/*.parquet")}


def accept_some(project, name):
    rows = instances(project).query("broadcast == @name")[:4].itertuples()
    add_decisions(
        project / "results/reviews.jsonl",
        [Decision(str(row.Index), row.word, "accept", at=(name, row.start, row.end)) for row in rows],
    )


def move(project, name, new):
    (project / "tv" / new).parent.mkdir(exist_ok=True)
    for path in list(project.glob(f"tv/{name}.*")):
        path.rename(project / f"tv/{new}{path.suffix}")


def test_deleted_tables_come_back(project):
    before = contents(project)
    (project / f"results/broadcasts/{NEW}/mouth.parquet").unlink()
    assert drive(project) == {"extract": 1}
    Path(Corpus(project / "results").tables[NEW].mouth).unlink()
    assert drive(project) == {"track": 1, "join": 1, "extract": 1}
    shutil.rmtree(project / "results/work/steps/plan")
    assert drive(project) == {"plan": 1}
    assert contents(project) == before


def test_a_broadcast_whose_recording_is_deleted_stays_in_the_lexicon(project):
    before, tracking = contents(project), stored(project)
    for path in list(project.rglob("*.pose")):
        path.unlink()
    jobs, summary = run(project)
    assert (jobs, contents(project), stored(project)) == (LEXICON, before, tracking)
    assert main(["export", str(project / "results"), "--format", "wlasl"]) == 0
    (first, *_) = read_json(project / "results/export/wlasl/wlasl.json")[0]["instances"]
    assert (first["url"], first["fps"], first["frame_start"]) == ("", 25, round(25 * first["start"]) + 1)
    assert "as their recordings have gone: arrival, monday, monday/late." in summary
    subtitles = project / f"tv/{NEW}.vtt"
    subtitles.write_text(subtitles.read_text().replace("rain", "sleet"))
    assert drive(project, signer="hands", region=[0, 0, 1, 1]).keys() >= {"cues", "spot"}
    assert set(instances(project).query("broadcast == @NEW")["word"]) == {"snow", "coast", "morning"}


@pytest.mark.parametrize(
    "flag",
    ["--list-params-changes", *(pytest.param(flag, marks=pytest.mark.slow) for flag in ("--dag", "-n"))],
)
def test_a_question_to_snakemake_changes_nothing(project, flag):
    def files():
        paths = (path for path in project.glob("results/**") if ".snakemake" not in path.parts)
        return {path: path.is_file() and path.read_bytes() for path in paths}

    for path in list(project.glob(f"tv/{NEW}.*")):
        path.unlink()
    before = files()
    done = signmine("run", "tv", "--preset", "paper", flag, cwd=project)
    assert done.returncode == 0, done.stderr
    assert "This changes preset from default to paper. Words are mined again, and nothing is tracked." in done.stderr
    assert files() == before


def test_a_moved_broadcast_keeps_its_tracking_instances_and_reviews(project):
    accept_some(project, MEMBERS[0])
    drive(project)
    before = instances(project).replace({"broadcast": {MEMBERS[0]: "monday/early"}})
    move(project, MEMBERS[0], "monday/early")
    jobs, summary = run(project)
    assert jobs == {"extract": 1, "plan": 1} | LEXICON
    assert "moved: monday/early" in summary
    assert instances(project).equals(before)
    assert (before["review"] == "accepted").sum() == 4
    assert not (project / "results/broadcasts/monday/joints.parquet").exists()


def test_reviews_never_pass_to_another_recording_of_the_same_name(project):
    accept_some(project, NEW)
    move(project, NEW, "../away")
    write_pose_corpus(project / "tv", {NEW: 3.0}, sentences=12, first_seed=9)
    assert f"Kept for when their recordings are mined again: 4 reviews, made on {NEW}." in run(project)[1]
    assert instances(project)["review"].isna().all()
    for path in list(project.glob("away.*")):
        path.rename(project / "tv" / path.name)
    assert "track" not in drive(project)
    assert instances(project).query("review == 'accepted'")["broadcast"].tolist() == ["away"] * 4


def test_a_results_folder_remembers_its_settings(project):
    before = contents(project)
    jobs, said = run(project, command=("run", "tv", "--until", "instances", "--dry-run"))
    assert (jobs, said) == ({}, "Nothing to do: the results are up to date.\n")
    assert drive(project) == {}
    assert contents(project) == before
    drive(project, "extract", language="de")
    drive(project, "extract")
    assert Corpus(project / "results").settings["language"] == "de"
    (project / "words.txt").unlink()
    assert "words.txt: is this folder's word list, and has gone" in signmine("run", "tv", cwd=project).stderr
    done = signmine("run", "tv", "--forget", "words", "language", "--until", "extract", cwd=project)
    assert "This changes language from de to en; words from " in done.stderr
    assert [Corpus(project / "results").settings[key] for key in ("words", "language", "batches")] == [None, "en", 2]


@pytest.mark.slow
def test_provenance_is_true_without_snakemakes_records(project, tmp_path):
    shutil.rmtree(project / "results/.snakemake")
    assert run(project, "--preset", "paper")[0] == RENEWAL | {"embed": 3}
    assert read_json(project / "results/provenance.json")["settings"]["preset"] == "paper"
    fresh = shutil.copytree(project, tmp_path / "fresh", ignore=shutil.ignore_patterns("results"))
    drive(fresh, words="words.txt", preset="paper")
    assert contents(project) == contents(fresh)


def test_only_prune_deletes_tracking_and_only_when_told_to(project, capsys, monkeypatch):
    def prune(answer, *flags):
        monkeypatch.setattr(sys, "stdin", StringIO(answer))
        assert main(["prune", str(project / "results"), *flags]) == 0
        return capsys.readouterr().out

    assert prune("") == "All tracking is in use.\n"
    assert drive(project, "extract", signer="face")["track"] == 3
    move(project, NEW, "../away")
    assert "track" not in drive(project, signer="hands")
    tracking = stored(project)
    said = prune("")
    assert len(re.findall(r"monday\S* +1:\d\d +0\.\d +0:01 +tracked with signer face", said)) == 2
    assert said.count("not among the broadcasts at the last run") == 2
    assert (len(tracking), stored(project)) == (12, tracking)
    prune("y\n")
    assert len(stored(project)) == 4
    assert drive(project) == {}

    (project / f"tv/{MEMBERS[1]}.pose").unlink()
    drive(project)
    assert prune("", "--yes") == "All tracking is in use.\n"
    assert "can't be undone: monday/late." in prune("", "--yes", "--gone")
    drive(project)
    assert set(instances(project)["broadcast"]) == {MEMBERS[0]}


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
