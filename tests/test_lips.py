"""The deep-belief lip tracker, on drawn faces."""

from dataclasses import replace

import cv2
import numpy as np
import pandas as pd
import pytest
from contours import hammoude, read_contours
from hypothesis import given
from hypothesis import strategies as st
from makers import signmine
from sklearn.neural_network import BernoulliRBM

from signmine import tables
from signmine.cli import main
from signmine.commands import train_lips
from signmine.demo.figure import Figure
from signmine.demo.signs import REST
from signmine.errors import InputError
from signmine.signals import LIP_POINTS, LIP_STAGES, seen
from signmine.vision.lips import beliefs, particles
from signmine.vision.lips.annotations import read_annotations
from signmine.vision.lips.contours import Shapes, regular
from signmine.vision.lips.examples import mesh_examples
from signmine.vision.lips.search import SEARCHES
from signmine.vision.networks import Networks
from signmine.vision.tracker import NetworkTracker
from signmine.vision.video import write_video

SCALE, NOSE = 300, np.array([160, 150])
TURN = np.linspace(0, 2 * np.pi, 16, endpoint=False)
CIRCLE = np.column_stack([np.cos(TURN), np.sin(TURN)])
COVERED = range(20, 28)
GAPS = np.sin(np.arange(24) / 4).clip(0)


def drawn(gap, nose=NOSE):
    """A face and its outer lips."""
    picture = np.full((300, 320, 3), (120, 160, 190), np.uint8)
    Figure(picture, nose, SCALE).draw(np.tile(REST, (2, 1)), gap)
    return picture, nose + SCALE * (CIRCLE * (0.085 - 0.012 * gap, 0.028 + 0.036 * gap) + (0, 0.135 + 0.018 * gap))


@pytest.fixture(scope="module")
def project(tmp_path_factory, models):
    """A tracker has been trained on contours in a video and in a still."""
    folder = tmp_path_factory.mktemp("lips")
    faces = [drawn(gap) for gap in GAPS]
    write_video(folder / "faces.mp4", (picture for picture, _ in faces))
    cv2.imwrite(folder / "face.png", faces[0][0][..., ::-1])
    shots = [("faces.mp4", frame / 25, lips) for frame, (_, lips) in enumerate(faces)] + [("face.png", "", faces[0][1])]
    rows = [(file, time, point, *xy) for file, time, lips in shots for point, xy in enumerate(lips)]
    pd.DataFrame(rows, columns=["image", "time", "point", "x", "y"]).to_csv(folder / "contours.csv", index=False)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(train_lips, "ROUNDS", 8)
        assert main(["train", "lips", str(folder / "contours.csv"), "--out", str(folder / "lips.npz")]) == 0
    return folder


def test_a_run_stores_the_contour_and_stage_and_finds_covered_lips_again(project):
    gaps = np.abs(np.cos(np.arange(50) / 5))
    faces = [drawn(gap, NOSE + np.array([frame / 4, 0])) for frame, gap in enumerate(gaps)]
    for picture, lips in faces[COVERED.start : COVERED.stop]:
        cv2.ellipse(picture, lips.mean(0).astype(int), (36, 26), 0, 0, 360, (215, 160, 130), -1)
    write_video(project / "a.mp4", (picture for picture, _ in faces))
    (project / "tv").mkdir()
    (project / "a.mp4").rename(project / "tv/a.mp4")
    (project / "tv/a.vtt").write_text("WEBVTT\n\n00:00.000 --> 00:01.000\nHello\n")
    (project / "dbn.yaml").write_text("signer: face\nmouth.tracker: dbn\nlips_model: lips.npz\n")
    done = signmine("run", "tv", "--configfile", "dbn.yaml", "--until", "extract", cwd=project)
    assert done.returncode == 0, done.stderr

    path = project / "results/broadcasts/a/mouth.parquet"
    contours, stages = read_contours(path), pd.read_parquet(path)["stage"]
    clear = [frame for frame in range(50) if frame not in COVERED]
    assert seen(tables.read_joints(path.with_name("joints.parquet")).face)[COVERED].all()
    assert np.flatnonzero(seen(contours)).tolist() == clear
    assert np.flatnonzero(seen(tables.read_mouth(path).sift)).tolist() == clear
    assert np.flatnonzero(seen(tables.read_mouth(path).mouthing)).tolist() == clear
    assert np.mean([hammoude(contours[frame], faces[frame][1]) for frame in clear]) < 0.15
    assert stages[clear][gaps[clear] > 0.9].eq("open").all()
    assert stages[clear][gaps[clear] < 0.1].ne("open").all()


def test_the_face_mesh_labels_video_that_has_no_contours(project, models):
    examples = mesh_examples(NetworkTracker(models, "face"), Networks(models), project / "faces.mp4", 0, 24)
    assert [example.follows for example in examples] == [False] + [True] * 23
    heights = [np.ptp(example.contour[:, 1]) for example in examples]
    assert np.corrcoef(heights, GAPS)[0, 1] > 0.9
    assert examples[0].stage < examples[6].stage == LIP_STAGES.index("open")


@pytest.mark.parametrize(("search", "most_calls"), [("full", 243), ("gradient", 81), ("newton", 175)])
def test_each_search_climbs_a_tilted_hill(search, most_calls):
    rng, calls, margin = np.random.default_rng(0), [], np.array([2, 2, 0.1, 0.1, 0.2])
    mixing = np.eye(5) + rng.normal(0, 0.2, (5, 5))

    def score(boxes):
        calls.append(len(boxes))
        return -4 * ((boxes / margin @ mixing) ** 2).sum(1)

    starts = rng.uniform(-1, 1, (10, 5)) * margin
    boxes, scores = SEARCHES[search](score, starts, margin)
    assert sum(calls) <= 10 * most_calls
    assert np.allclose(scores, score(boxes))
    assert scores.mean() > 0.15 * score(starts).mean()


def test_the_network_starts_from_boltzmann_machines_and_answers_as_scikit_learn_does(monkeypatch):
    machines, fit = [], BernoulliRBM.fit
    monkeypatch.setattr(BernoulliRBM, "fit", lambda *given: machines.append(fit(*given)) or machines[-1])
    monkeypatch.setattr(beliefs, "TUNING_RATE", 1e-9)
    values = np.random.default_rng(0).random((300, 12), np.float32)
    learner = beliefs.DeepBeliefNetwork((8, 4)).partial_fit(values, values[:, 0])
    features = machines[1].transform(machines[0].transform(values))
    expected = features @ learner.network_.weights[-1] + learner.network_.biases[-1]
    assert np.allclose(learner.network_(values), expected, atol=1e-4)


def test_particles_calm_a_jittering_detection_and_follow_a_cut():
    rng, lips = np.random.default_rng(0), regular(CIRCLE * (20, 10))
    shapes = Shapes.fit(lips + rng.normal(0, 5, (100, 1, 2)), 2)
    still = particles.Motion.fit(shapes, np.zeros((900, 2, 2)), np.arange(900) % 3, np.zeros((900, 2)))
    follower = particles.ParticleFilter(replace(still, noise=0.04 * np.eye(2)), rng)

    def error(detection, truth):
        return np.linalg.norm((follower.step(detection[None], np.ones(1), np.eye(3)[0]) - truth).mean(0))

    jitter = rng.normal(0, 1, (80, 2))
    assert np.mean([error(lips + own, lips) for own in jitter]) < 0.6 * np.linalg.norm(jitter, axis=1).mean()
    assert error(lips + 30, lips + 30) < 0.1


@given(st.integers(0, 15), st.sampled_from([1, -1]))
def test_a_contour_may_start_anywhere_and_run_either_way(start, direction):
    lips = CIRCLE * (20, 10)
    contour = regular(np.roll(lips, start, axis=0)[::direction])
    assert np.allclose(contour, regular(lips))
    assert np.allclose(contour[[0, LIP_POINTS // 4]], [(-20, 0), (0, -10)])


def test_hammoude_distance_is_the_share_of_the_union_that_is_not_shared():
    square = np.array([(0, 0), (2, 0), (2, 2), (0, 2)], float)
    assert [round(hammoude(square, square + np.array([x, 0])), 2) for x in (0, 1, 3)] == [0, 0.67, 1]


def test_contours_at_another_frame_rate_are_thinned_to_ours(tmp_path):
    (tmp_path / "a.mp4").touch()
    rows = [f"a.mp4,{n / 50},{point},{x + n:.1f},{y:.1f}" for n in range(5) for point, (x, y) in enumerate(20 * CIRCLE)]
    (tmp_path / "lips.csv").write_text("\n".join(["image,time,point,x,y", *rows]))
    kept = [(own.frame, own.outline[0, 0]) for own in read_annotations(tmp_path / "lips.csv")]
    assert kept == [(0, 20), (1, 22), (2, 24)]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("b.png,16,1,1,", "line 18: there is no file"),
        ("a.png,16,left,1,", "line 18: 'left' is not a number"),
        ("a.png,3,1,1,", "line 18: an earlier line has point 3"),
        ("a.png,16,1,1,ajar", "line 18: the stage must be"),
        ("a.png,0.5,-40,0,", "line 2: the contour of a.png needs at least 6 points, numbered in order"),
    ],
)
def test_a_slip_in_the_contours_is_named(tmp_path, row, message):
    (tmp_path / "a.png").touch()
    rows = [f"a.png,{point},{x:.1f},{y:.1f}," for point, (x, y) in enumerate(CIRCLE * (20, 10))]
    (tmp_path / "lips.csv").write_text("\n".join(["image,point,x,y,stage", *rows, row]))
    with pytest.raises(InputError, match=message):
        read_annotations(tmp_path / "lips.csv")
