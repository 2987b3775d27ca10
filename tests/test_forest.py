"""The forest tracker, and what a run does with masks."""

import shutil

import av
import numpy as np
import pandas as pd
import pytest
from driving import drive
from makers import jobs_run, joints_of, signmine
from overlaid import NOSE, SHOULDER_WIDTH, degraded, shots, write_overlaid
from sklearn.ensemble import ExtraTreesClassifier

from signmine import tables
from signmine.api import Corpus
from signmine.signals import RIGHT, Body, seen
from signmine.vision.forest import trees
from signmine.vision.forest.stage import SIDE
from signmine.vision.masks import GREY
from signmine.vision.video import write_video

FOREST = ("--preset", "paper", "--configfile", "forest.yaml")


@pytest.fixture(scope="module")
def project(tmp_path_factory, models):
    """A forest has been trained on a broadcast in which a larger presenter signs too."""
    folder = tmp_path_factory.mktemp("forest")
    write_overlaid(folder / "first/a", 5, 20, presenter=True)
    for command in (("run", "first", "--out", "taught", "--until", "extract"), ("train", "forest", "taught")):
        done = signmine(*command, cwd=folder)
        assert done.returncode == 0, done.stderr
    (folder / "forest.yaml").write_text(f"{done.stdout.partition('file:')[2]}batches: 1\nmin_mentions: 2\n")
    return folder


@pytest.mark.slow
def test_masks_find_the_signer_and_hide_other_people(project):
    joints = tables.read_joints(project / "taught/broadcasts/a/joints.parquet")
    assert seen(joints.body).mean() > 0.8
    assert np.nanmax(np.abs(joints.body[:, Body.NOSE] - NOSE)) < 0.3 * SHOULDER_WIDTH


@pytest.mark.slow
def test_the_paper_preset_runs_on_the_forests_joints_and_exports_plain_clips(project):
    programme, _ = write_overlaid(project / "tv/b", 8, 11, seed=1)
    for suffix in (".mp4", ".vtt"):
        shutil.copy(project / f"first/a{suffix}", project / f"tv/wrong{suffix}")
    write_video(project / "tv/wrong.clean.mp4", degraded(shots(60, seed=5)))
    done = signmine("run", "tv", *FOREST, cwd=project)
    assert "wrong: wrong.clean.mp4: is no clean copy of wrong.mp4" in done.stdout, done.stderr

    joints, truth = (
        tables.read_joints(project / "results/broadcasts/b/joints.parquet"),
        joints_of(programme, SHOULDER_WIDTH, NOSE),
    )
    hands = [own.hands[:, RIGHT, :, :2].mean(1) for own in (joints, truth)]
    raised = hands[1][:, 1] < NOSE[1] + SHOULDER_WIDTH
    assert (np.linalg.norm(hands[0] - hands[1], axis=1)[raised] < 0.25 * SHOULDER_WIDTH).mean() > 0.8
    assert (np.linalg.norm(joints.body[:, Body.NOSE] - NOSE, axis=1) < 0.2 * SHOULDER_WIDTH).mean() > 0.95
    assert seen(tables.read_mouth(project / "results/broadcasts/b/mouth.parquet").sift).mean() > 0.8

    assert (
        signmine("export", "results", "--format", "clips", "--min-confidence", "0", "--plain", cwd=project).returncode
        == 0
    )
    folder = project / "results/export/clips"
    with av.open(str(folder / pd.read_csv(folder / "mp4-files.csv")["file"][0])) as clip:
        pictures = np.array([frame.to_ndarray(format="rgb24") for frame in clip.decode(video=0)]).astype(int)
    assert 0.4 < (np.abs(pictures - GREY).max(-1) < 8).mean() < 0.85

    for name in ("b.clean.mp4", "b.mp4"):  # which frees the disk, and undoes nothing
        (project / "tv" / name).rename(project / name)
        assert "track" not in drive(project, "extract")
        assert Corpus(project / "results").broadcasts == ["b"]
    for name in ("b.clean.mp4", "b.mp4"):
        (project / name).rename(project / "tv" / name)

    shutil.rmtree(project / "results/logs")
    done = signmine("run", "tv", *FOREST, "--until", "extract", "--config", "cosegment=false", cwd=project)
    assert (done.returncode, jobs_run(project / "results")) == (0, {"models": 1, "track": 2, "join": 2, "extract": 1})
    assert seen(tables.read_joints(project / "results/broadcasts/b/joints.parquet").hands).mean() > 0.5


@pytest.mark.parametrize(
    ("settings", "message"),
    [("tracker: forest", "needs a forest_model"), ("tracker: forest\nforest_model: bad.yaml", "is not a forest from")],
)
def test_a_missing_or_wrong_forest_is_named(tmp_path, settings, message):
    (tmp_path / "bad.yaml").write_text(settings)
    assert message in signmine("run", "tv", "--configfile", "bad.yaml", cwd=tmp_path).stderr


def test_the_saved_trees_vote_as_scikit_learns_do(tmp_path, monkeypatch):
    fitted, fit = [], ExtraTreesClassifier.fit
    monkeypatch.setattr(ExtraTreesClassifier, "fit", lambda *arguments: fitted.append(fit(*arguments)) or fitted[0])
    rng = np.random.default_rng(0)
    posteriors, tests = rng.integers(0, 256, (SIDE, SIDE, 3), np.uint8), trees.random_tests(rng)
    pixels = trees.skin_pixels(posteriors)
    pixels = pixels[pixels.sum(1) % 2 == 0]
    values = trees.apply_tests(trees.planes(posteriors), pixels[:, None], tests)
    trees.Forest.fit(values[::2], rng.integers(0, trees.PARTS, len(values[::2])), tests).save(tmp_path / "forest")
    votes = trees.Forest.load(tmp_path / "forest")(posteriors)[pixels[:, 1], pixels[:, 0]] / 2
    assert np.allclose(votes, fitted[0].predict_proba(values), atol=0.003)
