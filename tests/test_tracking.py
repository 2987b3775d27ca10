"""The real networks, on the drawn signer."""

import shutil
import subprocess
import sys

import numpy as np
import pytest
from makers import joints_of

from signmine.demo.figure import Figure
from signmine.demo.programme import NOSE, SHOULDER_WIDTH, Programme, compose, pictures
from signmine.demo.signs import REST, ease
from signmine.errors import InputError
from signmine.signals import RIGHT, seen
from signmine.vision import models as models_module
from signmine.vision import networks
from signmine.vision.mouth_reader import MouthReader
from signmine.vision.networks import Networks
from signmine.vision.regions import UP, Region
from signmine.vision.tracker import NetworkTracker
from signmine.vision.video import write_video


def extract(path, models, signer="hands", stop=None, region=None):
    joints, patches = NetworkTracker(models, signer, region).track(path, 0, stop)
    return joints, MouthReader().describe(joints, patches)


def test_the_signer_is_the_one_whose_hands_move(tmp_path, models):
    programme = compose(2, 0, seed=3)

    def beside_a_larger_speaker():
        for frame, picture in enumerate(pictures(programme)):
            Figure(picture, np.array([190, 170]), 230).draw(np.tile(REST, (2, 1)), frame % 6 / 5)
            yield picture

    write_video(tmp_path / "a.mp4", beside_a_larger_speaker())
    joints, mouth = extract(tmp_path / "a.mp4", models)
    drawn = joints_of(programme, SHOULDER_WIDTH, NOSE)
    assert len(joints) == len(drawn)
    error = np.linalg.norm(joints.hands - drawn.hands * [1, 1, 0] - joints.hands * [0, 0, 1], axis=-1)[:, RIGHT].mean(1)
    assert (error < 0.08 * SHOULDER_WIDTH).mean() > 0.85
    assert np.nanmean(mouth.openness[programme.mouth > 0.5]) > 0.8
    assert np.nanmean(mouth.openness[programme.mouth == 0]) < 0.5


def test_the_signer_is_found_again_after_leaving_and_in_the_other_corner(tmp_path, models):
    signing = list(pictures(compose(3, 0, seed=3)))[15:115]
    away = [np.full_like(signing[0], 120)] * 80
    write_video(tmp_path / "a.mp4", signing + away + signing + [np.roll(p, -370, axis=1) for p in signing])
    noses = extract(tmp_path / "a.mp4", models)[0].body[:, 0, 0]
    expected = np.repeat([NOSE[0], np.nan, NOSE[0], NOSE[0] - 370], [100, 80, 100, 100])
    assert np.isclose(noses, expected, atol=20, equal_nan=True).mean() > 0.98


def test_a_region_overrides_the_search(tmp_path, models):
    write_video(tmp_path / "a.mp4", (np.hstack([p[:, 384:]] * 2) for p in pictures(compose(1, 0, seed=3))))
    for region, nose in (([0, 0, 0.5, 1], NOSE[0] - 384), ([0.5, 0, 1, 1], NOSE[0])):
        joints, _ = extract(tmp_path / "a.mp4", models, region=region)
        assert np.isclose(joints.body[:, 0, 0], nose, atol=20).mean() > 0.95


def test_hands_that_cross_keep_their_sides(tmp_path, models):
    apart = np.array([[-0.7, 1.15, 0.7, 0, 0, 0, 0, 0, 1], [-0.7, 0.7, 0.7, 0, 0, 0, 0, 0, 1]])
    crossed = apart + np.eye(9)[0] * 0.85
    poses = np.concatenate([ease(apart, crossed, 20), ease(crossed, apart, 20)] * 2)
    programme = Programme(poses, np.zeros(len(poses)), [], [])
    write_video(tmp_path / "a.mp4", pictures(programme))
    found = extract(tmp_path / "a.mp4", models)[0].hands[..., :2]
    drawn = joints_of(programme, SHOULDER_WIDTH, NOSE).hands[..., :2]
    own, other = (np.linalg.norm(found - hands, axis=-1).mean(-1) for hands in (drawn, drawn[:, ::-1]))
    assert (own < other).mean() > 0.9
    assert not (own > other).any()


def test_hands_below_the_picture_are_not_made_up(shared_data, models):
    for video in sorted((shared_data / "continuous").glob("*.mp4"))[:2]:
        hands = extract(video, models)[0].hands.reshape(-1, 21, 3)
        assert seen(hands).mean() > 0.3
        assert ((hands[..., 1] > 720).mean(1) < 0.7).all()


def test_a_speaker_is_followed_only_on_request(shared_data, models):
    video = shared_data / "speakers.mp4"
    joints, mouth = extract(video, models, stop=150)
    assert not seen(joints.face).any()
    assert np.isnan(mouth.mouthing).all()
    joints, mouth = extract(video, models, "face", stop=150)
    assert seen(mouth.sift).mean() > 0.95
    assert not seen(joints.hands).any()


def test_openvino_is_loaded_without_its_telemetry(models):
    program = """if True:
        import pathlib, sys
        events = []
        sys.addaudithook(lambda event, _: event.startswith(("socket.", "urllib.", "os.fork")) and events.append(event))
        import numpy as np
        from signmine.vision.networks import Networks
        Networks(pathlib.Path(sys.argv[1])).faces(np.zeros((90, 90, 3), np.uint8))
        print(events, [name for name, module in sys.modules.items() if module and "openvino_telemetry" in name])
    """
    assert subprocess.run([sys.executable, "-c", program, models], capture_output=True, text=True).stdout == "[] []\n"


def test_intact_networks_are_not_fetched_and_a_wrong_download_is_not_used(tmp_path, models, monkeypatch):
    def download_something_else(command, **_):
        (command[-1] / "mediapipe.whl").write_bytes(b"something else")
        return subprocess.CompletedProcess(command, 0)

    monkeypatch.setattr(models_module.subprocess, "run", download_something_else)
    folder = shutil.copytree(models, tmp_path / "models")
    assert models_module.fetch_models(folder) == folder
    (folder / "hand_recrop.tflite").write_bytes(b"damaged")
    with pytest.raises(InputError, match="SHA-256"):
        models_module.fetch_models(folder)


def test_a_damaged_compiled_network_is_compiled_again(models, tmp_path, monkeypatch):
    def recropped():
        networks._load.cache_clear()
        picture = np.random.default_rng(0).integers(0, 256, (200, 200, 3), np.uint8)
        return Networks(models).recrop_hand(picture, Region(np.array([100, 100]), 150 * UP)).up.tolist()

    monkeypatch.setattr("platformdirs.user_cache_path", lambda _: tmp_path)
    expected, (path,) = recropped(), (tmp_path / "compiled").iterdir()
    blob = path.read_bytes()
    path.write_bytes(blob[: len(blob) // 2] + bytes(4096) + blob[len(blob) // 2 + 4096 :])
    assert recropped() == expected
