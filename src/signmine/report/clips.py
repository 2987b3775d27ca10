"""Cut the report's clips. Each is a script that holds its skeleton and, if the broadcast has a video, an MP4."""

import base64
import json
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np

from signmine.report.selection import SURROUNDINGS
from signmine.signals import FPS, Joints
from signmine.storing import replacing
from signmine.vision.excerpts import Crop, Excerpt, crop_signer, film
from signmine.vision.picture import Picture
from signmine.vision.skeleton import strokes
from signmine.vision.video import open_video, write_video

SIDE = 256  # pixels
STILL_WIDTH = 640
UNITS, UNSEEN = 1024, -32768  # of a skeleton's points: a clip's side, and one that was not seen


def cut_clips(
    clips: dict[Path, tuple[int, int]],
    read_joints: Callable[[int, int], Joints],
    video_path: Path | None,
    progress: Callable[[float], None] = lambda share: None,
    side: int = SIDE,
) -> None:
    """For each stem, those frames of one broadcast. The script is written last, and shows that a clip is there."""
    wanted = {stem: span for stem, span in clips.items() if not _is_cut(stem, bool(video_path))}
    if not video_path:
        for done, (stem, span) in enumerate(wanted.items(), 1):
            joints = read_joints(*span)
            _write_skeleton(stem, joints, _crop(joints, None))
            progress(done / len(wanted))
    elif wanted:
        with open_video(video_path) as video:
            size = video.width, video.height
            stems = {Excerpt(*span, _crop(read_joints(*span), size), side): s for s, span in wanted.items()}
            for done, (excerpt, pictures) in enumerate(film(video, stems), 1):
                with replacing(stems[excerpt].with_suffix(".mp4")) as scratch:
                    write_video(scratch, pictures, quality=26, speed="superfast")
                _write_skeleton(stems[excerpt], read_joints(excerpt.first, excerpt.stop), excerpt.crop)
                progress(done / len(wanted))


def cut_still(path: Path, video_path: Path, frame: int) -> None:
    """The whole picture, for the broadcast's page."""
    if not path.exists():
        with open_video(video_path) as video:
            for shown in video.frames(frame, frame + 1):
                size = STILL_WIDTH, max(round(STILL_WIDTH * video.height / video.width), 1)
                picture = cv2.resize(Picture(shown).rgb, size, interpolation=cv2.INTER_AREA)
                with replacing(path) as scratch:
                    scratch.write_bytes(cv2.imencode(".jpg", picture[..., ::-1])[1].tobytes())


def _is_cut(stem: Path, filmed: bool) -> bool:
    return stem.with_suffix(".js").exists() and (stem.with_suffix(".mp4").exists() or not filmed)


def _crop(joints: Joints, size: tuple[int, int] | None) -> Crop:
    """The surroundings have no say: the picture may cut to another shot there."""
    margin = min(SURROUNDINGS * FPS, len(joints) // 3)
    return crop_signer(joints[margin : len(joints) - margin], size)


def _write_skeleton(stem: Path, joints: Joints, crop: Crop) -> None:
    """As a script, because a page that is opened from the disk may not fetch data."""
    lines = strokes(joints)
    points = (np.hstack([line.points for line in lines]) - crop.origin) * UNITS / crop.side
    packed = np.nan_to_num(points.clip(UNSEEN + 1, -UNSEEN - 1), nan=UNSEEN).astype("<i2")
    skeleton = {
        "strokes": [(line.points.shape[1], line.colour, line.thickness) for line in lines],
        "units": UNITS,
        "unseen": UNSEEN,
        "points": base64.b64encode(packed.tobytes()).decode(),
    }
    with replacing(stem.with_suffix(".js")) as scratch:
        scratch.write_text(f"document.currentScript.skeleton = {json.dumps(skeleton)};\n")
