"""Cut short clips, cropped to the signer. A broadcast without a video gets a drawn skeleton."""

import hashlib
from collections.abc import Iterable
from contextlib import nullcontext
from pathlib import Path

import cv2
import numpy as np

from signmine.report.skeleton import BACKDROP, draw_skeleton
from signmine.signals import FPS, Body, Joints, seen
from signmine.tables import replacing
from signmine.vision.regions import UP, Region
from signmine.vision.video import Video, open_video, write_video

SIDE = 256  # pixels
CONTEXT = 4  # frames before and after the instance, so that the eye can catch its start
BODY_SPAN, BODY_DROP = 2.9, 0.5  # shoulder widths: the crop's side, and its middle below the nose
FACE_SPAN = 1.6  # face heights


def cut_clips(
    folder: Path, spans: list[tuple[float, float]], joints: Joints, video_path: Path | None, identity: str
) -> list[str]:
    """For each span in seconds, in order of time, the stem of its `.mp4` and `.jpg`. Other clips are removed.

    A stem stands for the joints and the `identity` of all else that a clip is made from, so a clip that is there
    already is not cut again.
    """
    names = []
    with open_video(video_path) if video_path else nullcontext() as video:
        for start, end in spans:
            first, stop = max(round(start * FPS) - CONTEXT, 0), min(round(end * FPS) + CONTEXT, len(joints))
            own = joints[first:stop]
            origin = hashlib.sha256(identity.encode() + b"".join(part.tobytes() for part in vars(own).values()))
            names.append(f"{first}-{stop}-{origin.hexdigest()[:8]}")
            if not all((folder / f"{names[-1]}{suffix}").exists() for suffix in (".mp4", ".jpg")):
                _write(folder / names[-1], list(_filmed(video, first, own) if video else _drawn(own)))
    for path in folder.glob("*"):
        if path.suffix in (".mp4", ".jpg") and path.is_file() and path.stem not in names:
            path.unlink()
    return names


def frame_signer(joints: Joints) -> Region:
    """One upright square for the whole stretch, around the signing space or else the face."""
    if (framed := np.isfinite(joints.shoulder_width()) & seen(joints.body[:, Body.NOSE])).any():
        width, nose = np.median(joints.shoulder_width()[framed]), np.median(joints.body[framed, Body.NOSE], axis=0)
        return Region(nose - BODY_DROP * width * UP, BODY_SPAN * width * UP)
    low, high = np.nanmin(joints.face, axis=(0, 1)), np.nanmax(joints.face, axis=(0, 1))
    return Region((low + high) / 2, FACE_SPAN * (high - low).max() * UP)


def _filmed(video: Video, first: int, joints: Joints) -> Iterable[np.ndarray]:
    region = frame_signer(joints)
    side = max(min(round(region.size), video.width, video.height), 1)
    left, top = np.clip(np.round(region.centre - side / 2), 0, [video.width - side, video.height - side]).astype(int)
    for frame in video.frames(first, first + len(joints)):
        crop = frame.to_ndarray(format="rgb24")[top : top + side, left : left + side]
        yield cv2.resize(crop, (SIDE, SIDE), interpolation=cv2.INTER_AREA)


def _drawn(joints: Joints) -> Iterable[np.ndarray]:
    region = frame_signer(joints)
    for frame in range(len(joints)):
        picture = np.full((SIDE, SIDE, 3), BACKDROP, np.uint8)
        draw_skeleton(picture, joints, frame, origin=region.centre - region.size / 2, scale=SIDE / region.size)
        yield picture


def _write(stem: Path, pictures: list[np.ndarray]) -> None:
    pictures = pictures or [np.full((SIDE, SIDE, 3), BACKDROP, np.uint8)]  # a pose file may outlast its video
    with replacing(stem.with_suffix(".mp4")) as scratch:
        write_video(scratch, pictures)
    with replacing(stem.with_suffix(".jpg")) as scratch:
        scratch.write_bytes(cv2.imencode(".jpg", pictures[len(pictures) // 2][..., ::-1])[1].tobytes())
