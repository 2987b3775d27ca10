import numpy as np
from makers import joints_of

from signmine.demo.programme import compose
from signmine.signals import Joints
from signmine.vision.stints import bystanders, find_stints

SIGNING = compose(8, 0, seed=0)


def person(nose, frames=400, vigour=1.0):
    joints = joints_of(SIGNING, 150, nose)[:frames]
    joints.hands = joints.hands[0] + vigour * (joints.hands - joints.hands[0])
    return joints


def dropped(*parts):
    return [(stint.first, stint.stop) for stint in bystanders(find_stints(Joints.join(list(parts))))]


def test_a_stint_ends_when_the_signer_moves_or_leaves():
    joints = Joints.join([person((200, 200)), person((900, 200)), Joints.unseen(100), person((900, 200))])
    assert [(s.first, s.stop) for s in find_stints(joints, 1000)] == [(1000, 1400), (1400, 1800), (1900, 2300)]
    np.testing.assert_allclose(find_stints(joints)[1].nose, [900, 200])


def test_a_gesturing_presenter_is_a_bystander_and_a_second_signer_is_not():
    signer, second, presenter = person((900, 200)), person((100, 200), vigour=0.7), person((500, 200), vigour=0.15)
    assert dropped(signer, presenter, second) == [(400, 800)]


def test_someone_passing_by_is_a_bystander_but_a_short_clip_keeps_its_signer():
    assert dropped(person((900, 200)), person((300, 200), 50)) == [(400, 450)]
    assert dropped(person((300, 200), 50)) == []
    assert dropped(Joints.unseen(10)) == []
