"""One piece of a video or `.pose` file → joints and mouth."""

from collections.abc import Callable, Iterable
from pathlib import Path

import cv2
import numpy as np
from av import VideoFrame

from signmine.signals import FPS, SIFT_SIZE, Joints, Mouth, missing
from signmine.vision.mouth import cut_patch, lip_gap, sift
from signmine.vision.mouthing import score_gaps, score_mouthing, score_patches
from signmine.vision.posefile import PoseFile
from signmine.vision.video import open_video

cv2.setNumThreads(1)  # a piece is a job for one core

Patches = dict[int, np.ndarray]  # by frame of the piece


def from_video(
    path: Path, start: int, stop: int | None, models: Path, signer: str, progress: Callable[[int, int], None]
) -> tuple[Joints, Mouth]:
    """Track the signer (`hands`) or the largest face (`face`). `progress` is told the frames done and in all."""
    # Imported here so that pose files are read without loading OpenVINO.
    from signmine.vision.networks import Networks
    from signmine.vision.signer import follow_face, follow_signer

    follow = {"hands": follow_signer, "face": follow_face}[signer]
    parts, done = [Joints.unseen(0)], 0
    patches: Patches = {}
    with open_video(path) as video:
        total = (stop or round(video.seconds() * FPS)) - start
        for frames, joints in follow(video.frames(start, stop), Networks(models)):
            parts.append(joints)
            patches |= _cut_patches(frames, joints.face, done)
            done += len(frames)
            progress(done, total)
    joints = _padded(Joints.join(parts), start, stop)
    return joints, _describe(joints, patches)


def from_pose(path: Path, start: int, stop: int | None, video_path: Path | None) -> tuple[Joints, Mouth]:
    """Take the joints from a pose file. Its video, if there is one, supplies the mouth patches."""
    pose = PoseFile(path)
    joints, patches = _padded(pose.joints(start, stop), start, stop), {}
    if video_path:
        with open_video(video_path) as video:
            if pose.width and pose.height:  # the poses may come from a copy at another size
                scale = np.array([video.width / pose.width, video.height / pose.height, video.width / pose.width])
                joints = Joints(joints.body * scale[:2], joints.hands * scale, joints.face * scale[:2])
            if np.isfinite(joints.face).any():
                patches = _cut_patches(video.frames(start, start + len(joints)), joints.face, 0)
    return joints, _describe(joints, patches)


def _cut_patches(frames: Iterable[VideoFrame], faces: np.ndarray, first: int) -> Patches:
    usable = np.isfinite(lip_gap(faces))
    return {
        first + i: cut_patch(frame.to_ndarray(format="gray"), faces[i]) for i, frame in enumerate(frames) if usable[i]
    }


def _describe(joints: Joints, patches: Patches) -> Mouth:
    gaps = lip_gap(joints.face)
    openness, descriptors = score_gaps(gaps), missing(len(joints), SIFT_SIZE)
    if patches:
        frames = list(patches)
        openness[frames] = score_patches(np.array(list(patches.values())), gaps[frames])
        descriptors[frames] = [sift(patch) for patch in patches.values()]
    return Mouth(openness, score_mouthing(openness, descriptors), descriptors)


def _padded(joints: Joints, start: int, stop: int | None) -> Joints:
    """A piece that ends early is filled up, so that rows and frames stay in step."""
    return joints if stop is None else Joints.join([joints, Joints.unseen(stop - start - len(joints))])
