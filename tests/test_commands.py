"""`signmine preview`, `signmine train mouthing` and `tracker: holistic`, on the drawn signer."""

import os
import re
import sys
from pathlib import Path

import av
import numpy as np
import pytest
from makers import joints_of, signmine
from pose_format import Pose

from signmine import tables
from signmine.commands.preview import BAR, GREEN
from signmine.demo.programme import NOSE, SHOULDER_WIDTH, compose, record
from signmine.errors import InputError
from signmine.signals import FPS, RIGHT
from signmine.vision.holistic import run_holistic
from signmine.vision.labels import read_labels

PROGRAMME = compose(5, 0, seed=1)


@pytest.fixture
def project(tmp_path, models):
    record(PROGRAMME, tmp_path / "tv" / "a")
    return tmp_path


def test_preview_draws_the_region_around_the_signer(project):
    run = signmine("preview", "tv/a.mp4", "--start", "1", "--seconds", "2", cwd=project)
    assert re.search(r"From 0:01 to 0:03: the left hand in \d+%, the right hand in (9\d|100)%", run.stdout), run.stderr
    with av.open(str(project / "preview.mp4")) as clip:
        pictures = [frame.to_ndarray(format="rgb24") for frame in clip.decode(video=0)]
    assert len(pictures) == 2 * FPS
    green = np.abs(pictures[25][:-BAR].astype(int) - GREEN).sum(-1) < 90
    edges = np.flatnonzero(green.sum(0) > 200) * 768 / 960
    assert (edges.min() + edges.max()) / 2 == pytest.approx(NOSE[0], abs=15)


def test_preview_never_overwrites_anything_but_a_preview(project):
    for name in ("tv/a.mp4", "tv/a.vtt"):
        before = (project / name).read_bytes()
        assert "not a preview" in signmine("preview", "tv/a.mp4", "--out", name, cwd=project).stderr
        assert (project / name).read_bytes() == before
    assert [signmine("preview", "tv/a.mp4", "--seconds", "1", cwd=project).returncode for _ in range(2)] == [0, 0]


@pytest.mark.slow
def test_a_run_uses_the_classifier_trained_on_the_users_labels(project):
    # The labels are the wrong way round, which self-labelling could never come up with.
    labels = {frame: "open" if gap == 0 else "closed" for frame, gap in enumerate(PROGRAMME.mouth) if not 0 < gap < 0.4}
    rows = [f"tv/a.mp4,{frame / FPS},{label}" for frame, label in labels.items()]
    (project / "labels.csv").write_text("\n".join(["video,start,label", *rows]))
    run = signmine("train", "mouthing", "labels.csv", cwd=project)
    assert float(re.search(r"held out: (\S+)", run.stdout)[1]) > 0.95, run.stderr
    (project / "c.yaml").write_text(run.stdout.splitlines()[-1])
    assert signmine("run", "tv", "--configfile", "c.yaml", "--until", "extract", cwd=project).returncode == 0
    openness = tables.read_mouth(project / "results/broadcasts/a/mouth.parquet").openness
    assert np.nanmean(openness[PROGRAMME.mouth > 0.5]) < 0.3 < 0.7 < np.nanmean(openness[PROGRAMME.mouth == 0])


@pytest.mark.parametrize(
    "text",
    [
        "video,start,end,label\na.mp4,61.2,61.28,open\na.mp4,2,,closed\n",
        'My labels;;;\n\nLabel; Video ;START;End\nClosed;a.mp4;2;\n;;;\nOPEN;"a.mp4";1:01,2;0:01:01,28\n',
    ],
)
def test_labels_as_people_save_them(tmp_path, text):
    (tmp_path / "a.mp4").touch()
    (tmp_path / "l.csv").write_text(text, encoding="utf-16")
    assert read_labels(tmp_path / "l.csv")[["frame", "open"]].to_numpy().tolist() == [[50, 0], [1530, 1], [1531, 1]]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("a.mp4,1,ajar", "line 2: the label"),
        ("a.mp4,soon,open", "line 2: 'soon'"),
        ("b.mp4,1,open", "no video"),
        ("a.mp4,1,5,open", "more values"),
        ("a.mp4,1,open\na.mp4,1,closed", "line 3: an earlier line"),
    ],
)
def test_bad_labels_are_named(tmp_path, rows, message):
    (tmp_path / "a.mp4").touch()
    (tmp_path / "l.csv").write_text(f"video,start,label\n{rows}\n")
    with pytest.raises(InputError, match=message):
        read_labels(tmp_path / "l.csv")


def test_a_python_without_mediapipe_is_named(tmp_path):
    with pytest.raises(InputError, match=r"could not run MediaPipe Holistic.*mediapipe"):
        run_holistic(Path(sys.executable), [(None, None)] * 10_000, (10, 10), tmp_path / "a.pose")


@pytest.mark.skipif("HOLISTIC_PYTHON" not in os.environ, reason="HOLISTIC_PYTHON names no environment with mediapipe")
def test_holistic_gives_its_points_in_the_pixels_of_the_whole_picture(project):
    (project / "c.yaml").write_text(f"tracker: holistic\nholistic_python: {os.environ['HOLISTIC_PYTHON']}")
    run = signmine("run", "tv", "--configfile", "c.yaml", "--until", "extract", cwd=project)
    assert run.returncode == 0, run.stderr
    folder = project / "results/broadcasts/a"
    assert Pose.read((folder / "holistic.0.pose").read_bytes()).header.total_points() >= 543
    error = tables.read_joints(folder / "joints.parquet").hands - joints_of(PROGRAMME, SHOULDER_WIDTH, NOSE).hands
    assert np.nanmedian(np.linalg.norm(error[:, RIGHT, :, :2], axis=-1)) < 0.05 * SHOULDER_WIDTH
    assert np.isfinite(tables.read_mouth(folder / "mouth.parquet").sift).mean() > 0.8
