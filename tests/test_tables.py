import numpy as np
import pyarrow.parquet as pq
import pytest

from signmine import tables
from signmine.errors import InputError
from signmine.signals import RIGHT, Joints, Mouth, missing
from signmine.storing import replacing


def test_joints_come_back_and_what_is_missing_is_null(tmp_path):
    joints = Joints.unseen(3)
    joints.hands[1, RIGHT] = np.random.default_rng(0).uniform(0, 1000, (21, 3))
    joints.body[2, 0] = 0
    tables.write_joints(tmp_path / "j.parquet", joints, first_frame=50)
    back = tables.read_joints(tmp_path / "j.parquet")
    np.testing.assert_allclose(back.hands, joints.hands, atol=1 / tables.SUBPIXELS)
    np.testing.assert_array_equal(back.body, joints.body)
    table = pq.read_table(tmp_path / "j.parquet")
    assert table["time"].to_pylist() == [2.0, 2.04, 2.08]
    assert [table[name].null_count for name in ("body", "left_hand", "right_hand", "face")] == [2, 3, 2, 3]


def test_mouth_comes_back(tmp_path):
    mouth = Mouth(np.array([0.25, np.nan]), np.array([0.5, np.nan]), missing(2, 128))
    mouth.sift[0] = np.arange(128) * 2
    tables.write_mouth(tmp_path / "m.parquet", mouth)
    np.testing.assert_equal(vars(tables.read_mouth(tmp_path / "m.parquet")), vars(mouth))


def test_pieces_are_joined_and_erased_frames_keep_only_their_time(tmp_path):
    joints = Joints.unseen(3)
    joints.body[:] = np.arange(3)[:, None, None]
    for first in (0, 3):
        tables.write_joints(tmp_path / f"{first}.parquet", joints, first)
    tables.concatenate([tmp_path / "0.parquet", tmp_path / "3.parquet"], tmp_path / "j", tables.JOINTS, [(2, 4)])
    np.testing.assert_array_equal(tables.read_joints(tmp_path / "j").body[:, 0, 0], [0, 1, np.nan, np.nan, 1, 2])
    assert pq.read_table(tmp_path / "j")["time"].to_pylist() == [frame / 25 for frame in range(6)]


def test_a_table_of_another_format_is_refused(tmp_path):
    tables.write_joints(tmp_path / "j.parquet", Joints.unseen(1))
    with pytest.raises(InputError, match="joints/1"):
        tables.read_mouth(tmp_path / "j.parquet")


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (tmp_path / "t").write_text("old")
    with pytest.raises(OSError, match="full"), replacing(tmp_path / "t") as scratch:
        scratch.write_text("half")
        raise OSError("disk full")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
