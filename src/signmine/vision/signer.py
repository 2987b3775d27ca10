"""Choose the signer among the people in the picture, while the video is decoded once.

Frames are held a second at a time, so that people can be tried out on a second before one is tracked through it.
"""

from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np
from av import VideoFrame

from signmine.signals import FPS, Body, Joints, seen
from signmine.vision.networks import Networks
from signmine.vision.regions import Region, length
from signmine.vision.trackers import FaceTracker, SignerTracker

SAMPLE_STEP = 4  # frames between the pictures on which movement is measured
MOVING = 0.3  # shoulder widths a second; resting hands jitter at under a third of this, and signing is about 2
MEMORY = 0.9  # share of the signer's past movement that still counts after each second
CHALLENGE_EVERY = 10  # seconds between looks at other people while the signer is moving
CHALLENGE_MARGIN = 1.5  # how much more another person must move to take over
MOST_PEOPLE = 6  # tried out in one second; bounds the cost of a crowd

Second = list[VideoFrame]


def follow_signer(frames: Iterable[VideoFrame], networks: Networks) -> Iterator[tuple[Second, Joints]]:
    """The joints of the person whose hands move, a second at a time. Until someone's do, there are none."""
    signer: SignerTracker | None = None
    usual = 0.0
    held: tuple[Second, Joints] | None = None
    for clock, second in enumerate(_seconds(frames)):
        joints = _track(signer, second) if signer else Joints.unseen(len(second))
        present, moved = seen(joints.body), movement(joints[::SAMPLE_STEP])
        usual = MEMORY * usual + (1 - MEMORY) * moved if present.any() else 0.0
        if moved < MOVING or clock % CHALLENGE_EVERY == 0:
            face, rival = _liveliest(second, networks, besides=signer.head if signer and present[-1] else None)
            if face is not None and rival > max(MOVING, CHALLENGE_MARGIN * max(usual, moved)):
                # A signer who came on late in the second before showed too little movement to be noticed then.
                if held is not None and not seen(held[1].body).any():
                    held = held[0], _track(SignerTracker(networks, face), held[0])
                signer, usual = SignerTracker(networks, face), rival
                joints = _track(signer, second)
            elif not present.any():
                signer = None
        if held is not None:
            yield held
        held = second, joints
    if held is not None:
        yield held


def follow_face(frames: Iterable[VideoFrame], networks: Networks) -> Iterator[tuple[Second, Joints]]:
    """The largest face, followed until it is lost."""
    tracker: FaceTracker | None = None
    for second in _seconds(frames):
        if tracker is None and (faces := networks.faces(_rgb(second[len(second) // 2]))):
            tracker = FaceTracker(networks, max(faces, key=lambda face: face.size))
        joints = _track(tracker, second) if tracker else Joints.unseen(len(second))
        if not seen(joints.face)[-1]:
            tracker = None
        yield second, joints


def movement(samples: Joints) -> float:
    """Shoulder widths a second that the livelier hand travels against the head. An unseen hand does not move."""
    if len(samples) < 2:
        return 0.0
    places = samples.hands[..., :2].mean(2) - samples.body[:, None, Body.NOSE]
    steps = np.linalg.norm(np.diff(places, axis=0), axis=-1) / samples.shoulder_width()[1:, None]
    return float(np.nan_to_num(steps).clip(max=1).max(1).mean() * FPS / SAMPLE_STEP)


def _liveliest(second: Second, networks: Networks, besides: Region | None) -> tuple[Region | None, float]:
    """The face of the person whose hands move most, and how much they move."""
    faces = networks.faces(_rgb(second[-1]))
    faces = [face for face in faces if besides is None or length(face.centre - besides.centre) > besides.size / 2]
    tried = [
        (face, movement(_track(SignerTracker(networks, face), second[::SAMPLE_STEP]))) for face in faces[:MOST_PEOPLE]
    ]
    return max(tried, key=lambda pair: pair[1]) if tried else (None, 0.0)


def _track(tracker: SignerTracker | FaceTracker, frames: Second) -> Joints:
    return Joints.join([tracker.step(_rgb(frame)) for frame in frames])


def _seconds(frames: Iterable[VideoFrame]) -> Iterator[Second]:
    frames = iter(frames)
    while second := list(islice(frames, FPS)):
        yield second


def _rgb(frame: VideoFrame) -> np.ndarray:
    return frame.to_ndarray(format="rgb24")
