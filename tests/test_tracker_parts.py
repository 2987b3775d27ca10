"""What the trackers do between the networks' calls, and how a tracker is added."""

import sys
from types import SimpleNamespace

import av
import cv2
import numpy as np
import pytest
import yaml
from driving import drive
from makers import joints_of, write_counter_video

from signmine import PIPELINE, config
from signmine.api import Corpus
from signmine.demo.programme import compose
from signmine.signals import FPS, RIGHT, Body, Face, Joints, seen
from signmine.vision.between import ease_body, ease_hands
from signmine.vision.hands import HandTracker
from signmine.vision.mouth import PATCH_HEIGHT, PATCH_WIDTH
from signmine.vision.mouth_reader import MouthReader
from signmine.vision.picture import Picture
from signmine.vision.trackers import Cost, tracker_named

HAND = joints_of(compose(1, 0, seed=0), scale=100, nose=(150, 50)).hands[20, RIGHT].astype(float)


def texture(seed, shift=0):
    noise = cv2.GaussianBlur(np.random.default_rng(seed).normal(128, 300, (300, 300)), (0, 0), 3)
    return Picture(av.VideoFrame.from_ndarray(np.roll(noise.clip(0, 255).astype(np.uint8), shift, 1), format="gray"))


def test_a_hand_that_keeps_its_shape_is_followed_without_the_network():
    calls = []
    tracker = HandTracker(SimpleNamespace(hand=lambda picture, region: calls.append(region) or HAND.copy()))
    tracker.accept(texture(0), HAND)
    for shift in (3, 6, 9):
        tracker.accept(picture := texture(0, shift), tracker.follow(picture, None))
    assert not calls
    assert tracker.points == pytest.approx(HAND + np.array([9, 0, 0]), abs=0.5)
    tracker.follow(texture(1), None)
    assert len(calls) == 1


def test_an_elbow_moves_between_detections_but_not_across_a_cut_or_a_loss():
    joints, held = Joints.unseen(20), np.repeat([0, 4, 100, np.nan, 8], 4)
    joints.body[:, [Body.LEFT_SHOULDER, Body.RIGHT_SHOULDER]] = [[0, 0], [20, 0]]
    joints.body[:, Body.LEFT_ELBOW] = held[:, None]
    ease_body(joints)
    assert joints.body[:, Body.LEFT_ELBOW, 0] == pytest.approx([0, 1, 2, 3, *held[4:]], nan_ok=True)


def test_a_carried_hand_keeps_its_path_and_eases_into_its_next_shape():
    joints = Joints.unseen(5)
    shape = HAND - HAND.mean(0) * [1, 1, 0]
    path = np.array([0, 10, 11, 12, 20])[:, None, None] * [1, 0, 0]
    joints.hands[:, RIGHT] = path + np.array([1, 1, 1, 1.5, 2])[:, None, None] * shape
    ease_hands(joints)
    assert joints.hands[:, RIGHT] == pytest.approx(path + np.linspace(1, 2, 5)[:, None, None] * shape, abs=1e-3)


def test_a_hand_in_front_of_the_mouth_makes_it_unseen():
    joints, rng = Joints.unseen(20), np.random.default_rng(0)
    joints.face[:] = [100, 100]
    joints.face[:, [Face.RIGHT_EYE, Face.LEFT_EYE]] = [[80, 70], [120, 70]]
    joints.hands[:, RIGHT] = HAND - HAND[9] + [100, 200, 0]
    joints.hands[5:9, RIGHT, :, 1] -= 100
    patches = dict(enumerate(rng.integers(0, 255, (20, PATCH_HEIGHT, PATCH_WIDTH), np.uint8)))
    mouth = MouthReader().describe(joints, patches)
    for values in (mouth.openness, mouth.mouthing, mouth.sift):
        assert np.flatnonzero(~seen(values)).tolist() == [5, 6, 7, 8]


def test_every_tracker_of_the_schema_is_a_module():
    schema = yaml.safe_load((PIPELINE / "workflow/schemas/config.schema.yaml").read_text())
    for name in [*schema["properties"]["tracker"]["enum"], None]:
        tracker = tracker_named(name)
        assert (callable(tracker.prepare), callable(tracker.track), tracker.COST.time > 0) == (True, True, True)


def test_a_new_tracker_needs_only_its_module_and_its_name_in_the_schema(tmp_path, monkeypatch):
    joints = joints_of(compose(1, 0, seed=0))[: 2 * FPS]
    toy = SimpleNamespace(COST=Cost(), prepare=lambda settings: None, track=lambda piece: (joints, {}))
    monkeypatch.setitem(sys.modules, "signmine.vision.trackers.toy", toy)
    monkeypatch.setitem(config._schema()["properties"]["tracker"], "enum", ["default", "toy"])
    (tmp_path / "tv").mkdir()
    write_counter_video(tmp_path / "tv/a.mp4", 2 * FPS)
    drive(tmp_path, "extract", tracker="toy", region=[0, 0, 1, 1])
    assert Corpus(tmp_path / "results").recording("a").joints.hands == pytest.approx(joints.hands, abs=0.02)
