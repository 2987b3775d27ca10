import tracemalloc

import numpy as np
import pytest
from makers import joints_of, write_pose
from pose_format import Pose
from pose_format.numpy import NumPyPoseBody
from pose_format.pose_header import PoseHeader, PoseHeaderDimensions
from pose_format.utils import openpose, openpose_135

from signmine.demo.programme import HEIGHT, WIDTH, compose, pictures
from signmine.errors import InputError
from signmine.signals import LEFT, seen
from signmine.vision.landmarks import MESH_INDEX
from signmine.vision.mouth_reader import MouthReader
from signmine.vision.posefile import PoseFile
from signmine.vision.tracker import NetworkTracker, read_poses
from signmine.vision.video import write_video


def from_pose(*arguments):
    joints, patches = read_poses(*arguments)
    return joints, MouthReader().describe(joints, patches)


@pytest.fixture(scope="module")
def joints():
    joints = joints_of(compose(1, 0, seed=0))
    joints.hands[10:20, LEFT] = np.nan
    return joints


@pytest.mark.parametrize("depth_unit", [1280, 1])
def test_points_are_read_in_pixels_and_a_lost_hand_is_missing(tmp_path, joints, depth_unit):
    write_pose(tmp_path / "a.pose", joints, depth_unit=depth_unit)
    read, mouth = from_pose(tmp_path / "a.pose", 5, 40, None)
    np.testing.assert_allclose(read.hands, joints.hands[5:40], atol=1e-3)
    np.testing.assert_array_equal(read.body, joints.body[5:40])
    assert np.isnan(mouth.mouthing).all()
    assert np.isnan(mouth.sift).all()


def test_another_frame_rate_is_resampled(tmp_path, joints):
    write_pose(tmp_path / "a.pose", joints, fps=50)
    np.testing.assert_allclose(PoseFile(tmp_path / "a.pose").joints().hands, joints.hands[::2], atol=1e-3)


@pytest.mark.parametrize("length", [0, 10, 300, -500])
def test_a_cut_off_file_is_named(tmp_path, joints, length):
    write_pose(tmp_path / "a.pose", joints)
    (tmp_path / "a.pose").write_bytes((tmp_path / "a.pose").read_bytes()[:length])
    with pytest.raises(InputError, match=r"a\.pose"):
        from_pose(tmp_path / "a.pose", 0, None, None)


def test_a_video_beside_the_poses_supplies_the_mouth(tmp_path, models):
    write_video(tmp_path / "a.mp4", pictures(compose(1, 0, seed=0)))
    tracked, patches = NetworkTracker(models).track(tmp_path / "a.mp4", 0, None)
    expected = MouthReader().describe(tracked, patches)
    half = type(tracked)(tracked.body / 2, tracked.hands / 2, tracked.face / 2)
    face = {"FACE_LANDMARKS": (list(map(str, MESH_INDEX)), np.pad(half.face, ((0, 0), (0, 0), (0, 1))))}
    write_pose(tmp_path / "a.pose", half, size=(WIDTH // 2, HEIGHT // 2), more=face)

    _, mouth = from_pose(tmp_path / "a.pose", 0, None, tmp_path / "a.mp4")
    assert seen(mouth.sift).mean() > 0.8
    np.testing.assert_allclose(mouth.sift, expected.sift, atol=8)
    _, alone = from_pose(tmp_path / "a.pose", 0, None, None)
    assert np.isnan(alone.sift).all()
    assert np.isfinite(alone.mouthing).mean() > 0.8


def write_components(path, components, points, confidence, size=(1280, 720)):
    body = NumPyPoseBody(25, points.astype("f4"), confidence.astype("f4"))
    with path.open("wb") as file:
        Pose(PoseHeader(0.2, PoseHeaderDimensions(*size), components), body).write(file)


@pytest.mark.parametrize(
    ("components", "body", "left", "right", "mouth"),
    [
        (openpose.OpenPose_Components, [0, 5, 2], range(95, 116), range(116, 137), [73, 79]),
        (openpose_135.OpenPose_Components, [0, 5, 6], [9, *range(25, 45)], [10, *range(45, 65)], [113, 119]),
    ],
)
def test_openpose_is_read_for_the_person_whose_hands_show(tmp_path, components, body, left, right, mouth):
    points = np.random.default_rng(0).uniform(100, 600, (4, 2, sum(len(own.points) for own in components), 2))
    confidence = np.ones(points.shape[:3]) * [[0.2], [0.8]]
    confidence[2, 1, left] = 0.05
    write_components(tmp_path / "a.pose", components, points, confidence)
    read = PoseFile(tmp_path / "a.pose").joints()
    np.testing.assert_allclose(read.body[:, :3], points[:, 1, body], atol=1e-3)
    np.testing.assert_allclose(read.hands[0, ..., :2], points[0, 1, [left, right]], atol=1e-3)
    np.testing.assert_allclose(read.face[:, 2:4], points[:, 1, mouth], atol=1e-3)
    assert seen(read.hands[2]).tolist() == [False, True]
    assert np.isnan(read.hands[..., 2]).all()


def test_shares_of_the_picture_become_pixels(tmp_path, joints):
    shares = type(joints)(joints.body / [1280, 720], joints.hands / [1280, 720, 1], joints.face)
    write_pose(tmp_path / "a.pose", shares)
    np.testing.assert_allclose(PoseFile(tmp_path / "a.pose").joints().hands, joints.hands, atol=1e-2)


def test_a_piece_of_a_long_file_is_read_without_the_rest(tmp_path, joints):
    write_pose(tmp_path / "a.pose", joints[np.arange(40_000) % 50])
    tracemalloc.start()
    piece = PoseFile(tmp_path / "a.pose").joints(30_000, 30_050)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    np.testing.assert_allclose(piece.hands, joints.hands[:50], atol=1e-3)
    assert peak < (tmp_path / "a.pose").stat().st_size / 4
