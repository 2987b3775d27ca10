"""What a results folder keeps: tracking, reviews, its settings and their provenance."""

import re
import shutil
import sys
from io import StringIO

import pytest
from archives import LEXICON, MEMBERS, NEW, RENEWAL, contents, instances, run
from driving import drive
from makers import signmine, write_pose_corpus

from signmine import tables
from signmine.api import Corpus
from signmine.cli import main
from signmine.lexicon.decisions import Decision, add_decisions
from signmine.paths import Results
from signmine.storing import read_json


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
