"""One piece of a video or `.pose` file → joints and mouth."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from signmine.signals import FPS, Joints
from signmine.vision.between import ease_body, ease_hands
from signmine.vision.masks import Masks
from signmine.vision.mouth import PATCH_HEIGHT, PATCH_WIDTH, lip_gap, locate_by_mesh
from signmine.vision.picture import Picture, pictures_of, to_box
from signmine.vision.posefile import PoseFile
from signmine.vision.regions import Region
from signmine.vision.video import open_video
lazy from signmine.vision.forest.following import follow_with_forest
lazy from signmine.vision.forest.trees import Forest
lazy from signmine.vision.networks import Networks
lazy from signmine.vision.signer import follow_face, follow_signer

cv2.setNumThreads(1)  # a piece is a job for one core

type Patches = dict[int, np.ndarray]  # mouth patches, by frame of the piece
# Says where the mouth patch lies, if anywhere. It is given each frame that has a face, in order, with that face.
type Locator = Callable[[int, Picture, np.ndarray], Region | None]


@dataclass(frozen=True)
class NetworkTracker:
    """A tracker with its settings, which `config/config.yaml` explains."""

    models: Path
    signer: str = "hands"
    region: list[float] | None = None
    bf16: bool = True
    forest_model: Path | None = None  # with one, it is the forest tracker

    def track(
        self,
        path: Path,
        start: int,
        stop: int | None,
        progress: Callable[[int, int], None] = lambda done, total: None,
        warn: Callable[[str], None] = lambda text: None,
        masks: Masks | None = None,
        locate: Locator = locate_by_mesh,
    ) -> tuple[Joints, Patches]:
        """Frames `start` up to `stop` or the end. `progress` is told the frames done and in all, `warn` any damage."""
        follow = {"hands": follow_signer, "face": follow_face}[self.signer]
        parts, done = [Joints.unseen(0)], 0
        patches: Patches = {}
        with open_video(path) as video:
            total = (stop or round(video.seconds() * FPS)) - start
            box = to_box(self.region, video.width, video.height) if self.region else None
            networks = Networks(self.models, box, self.bf16)

            def pictures(first: int, end: int | None) -> Iterable[Picture]:
                return pictures_of(video, box, masks, first, end or stop)

            if self.forest_model:
                followed = follow_with_forest(pictures, start, start + total, networks, Forest.load(self.forest_model))
            else:
                followed = follow(pictures(start, stop), networks)
            for block, joints in followed:
                parts.append(joints)
                patches |= _cut_patches(block, joints.face, done, locate)
                done += len(block)
                progress(done, total)
            for fault in video.losses() if start else video.remarks() + video.losses():
                warn(fault)
        joints = Joints.join(parts)
        if not self.forest_model:
            ease_hands(joints)
            ease_body(joints)
        return joints, patches


def read_poses(
    path: Path,
    start: int,
    stop: int | None,
    video_path: Path | None,
    first_frame: int = 0,
    locate: Locator = locate_by_mesh,
) -> tuple[Joints, Patches]:
    """In place of tracking. The video, if any, supplies the mouth patches; the poses begin at its `first_frame`."""
    pose = PoseFile(path)
    joints = pose.joints(start - first_frame, stop and stop - first_frame)
    if not video_path:
        return joints, {}
    with open_video(video_path) as video:
        if pose.width and pose.height:  # the poses may come from a copy at another size
            scale = np.array([video.width / pose.width, video.height / pose.height, video.width / pose.width])
            joints = Joints(joints.body * scale[:2], joints.hands * scale, joints.face * scale[:2])
        frames = video.frames(start, start + len(joints)) if np.isfinite(joints.face).any() else []
        return joints, _cut_patches(map(Picture, frames), joints.face, 0, locate)


def _cut_patches(pictures: Iterable[Picture], faces: np.ndarray, first: int, locate: Locator) -> Patches:
    usable, patches = np.isfinite(lip_gap(faces)), {}
    for i, picture in enumerate(pictures):
        if usable[i] and (region := locate(first + i, picture, faces[i])):
            patches[first + i] = region.crop(picture.grey, PATCH_WIDTH, PATCH_HEIGHT)
    return patches
