"""A project that the first release made and reviewed. data/README.md describes it."""

import shutil
from pathlib import Path

import pandas as pd
import pytest
from driving import drive
from makers import jobs_run, signmine

from signmine import api
from signmine.commands.export import Choice, export
from signmine.paths import Results
from signmine.pipeline.inventory import content_digest
from signmine.workbench.server import make_app

NAMES = ["2024/tuesday", "monday"]
REVIEWED = ["word", "broadcast", "start", "end", "gloss"]


@pytest.fixture
def project(tmp_path):
    shutil.unpack_archive(Path(__file__).parent / "data/first-release.tar.xz", tmp_path, filter="data")
    return tmp_path


def accepted(project):
    table = pd.read_csv(project / "results/instances.csv", keep_default_na=False)
    return sorted(table.query("review == 'accepted'")[REVIEWED].itertuples(index=False, name=None))


def joints(project, name):
    return (project / f"results/broadcasts/{name}/joints.parquet").read_bytes()


def test_it_opens_without_a_run(project):
    (project / "broadcasts/monday.mp4").unlink()
    before = {path: path.stat().st_mtime_ns for path in project.rglob("*") if path.is_file()}
    corpus = api.Corpus(project / "results")
    assert (corpus.broadcasts, len(corpus.lexicon().instances)) == (NAMES, 22)
    assert len(corpus.recording("monday").cues) == 12
    said = export(project / "results", "eaf", project / "elan", Choice(accepted=True), None)
    assert "Exported 4 instances" in said
    assert "The recordings of monday have gone" in said
    client = make_app(Results(project / "results"), "key").test_client()
    client.get("/?key=key")
    assert sum(count for _, count, *_ in client.get("/api/progress").json) == 6
    done = signmine("run", "broadcasts", "--dry-run", cwd=project)
    assert (done.returncode, "basis" in done.stdout, "track" in done.stdout) == (0, True, False), done.stderr
    assert {path: path.stat().st_mtime_ns for path in before} == before


def test_a_run_tracks_nothing_and_keeps_every_decision_although_a_video_is_deleted(project):
    then, tables, reviews = accepted(project), joints(project, "monday"), project / "results/reviews.jsonl"
    saved, video = reviews.read_bytes(), (project / "broadcasts/monday.mp4").rename(project / "monday.mp4")
    done = signmine(
        "run",
        "broadcasts",
        "--configfile",
        "results/signmine.yaml",
        "--words",
        "words.txt",
        "--out",
        "results",
        cwd=project,
    )
    assert done.returncode == 0, done.stderr
    assert not jobs_run(project / "results").keys() & {"track", "join"}
    assert "as their recordings have gone: monday." in done.stdout
    assert (len(then), accepted(project), joints(project, "monday"), reviews.read_bytes()) == (4, then, tables, saved)
    found = pd.read_csv(project / "results/instances.csv")
    for name, start, end in pd.read_json(reviews, lines=True).loc[[1, 7], "at"]:
        overlap = found["end"].clip(upper=end) - found["start"].clip(lower=start)
        assert overlap[found["broadcast"] == name].max() < 0.1
    assert len(list(project.glob("results/report/clips/monday-*/*.mp4"))) >= 2

    video.rename(project / "broadcasts/back.mp4")
    (project / "broadcasts/monday.vtt").rename(project / "broadcasts/back.vtt")
    assert "track" not in drive(project, broadcasts="broadcasts")
    assert api.Corpus(project / "results").keys["back"] == content_digest(project / "broadcasts/back.mp4")
    assert accepted(project) == sorted((word, name.replace("monday", "back"), *rest) for word, name, *rest in then)
    assert "Exported 4 instances" in export(project / "results", "wlasl", None, Choice(accepted=True), None)


def test_a_broadcast_may_move_and_the_work_folder_go_before_the_upgrade(project):
    then = accepted(project)
    for suffix in (".mp4", ".vtt"):
        (project / f"broadcasts/monday{suffix}").rename(project / f"broadcasts/2024/monday{suffix}")
    shutil.rmtree(project / "results/work")
    assert "track" not in drive(project, broadcasts="broadcasts")
    assert accepted(project) == sorted(
        (word, name.replace("monday", "2024/monday"), *rest) for word, name, *rest in then
    )
    assert pd.read_csv(project / "results/words.csv")["word"].tolist() == ["rain", "snow", "coast", "morning"]
