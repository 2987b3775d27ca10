"""`signmine preview`: draw what the tracker sees on a short stretch of a video."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import cv2
import numpy as np
from tqdm import tqdm

from signmine.errors import InputError
from signmine.signals import FPS, LEFT, RIGHT, Joints, Lips, Mouth, seen
from signmine.storing import replacing
from signmine.vision.mouth_reader import MouthReader
from signmine.vision.picture import to_box
from signmine.vision.skeleton import draw_skeleton
from signmine.vision.stints import bystanders, find_stints, signer_boxes
from signmine.vision.tracker import NetworkTracker, Patches
from signmine.vision.video import Video, open_video, write_video
from signmine.wording import clock

MARK = "signmine preview"  # in the file's tags, so that only previews are overwritten
WIDTH, BAR = 960, 72  # pixels of the picture, and of the strip below it
WHITE, GREEN, GREY = (255, 255, 255), (90, 220, 130), (70, 76, 88)


def preview(
    path: Path, out: Path, start: float | None, seconds: float, tracker: NetworkTracker, mouths: MouthReader
) -> None:
    """Without a `start`, the stretch is from the middle: programmes open and close with titles."""
    if out.exists() and not _is_preview(out):
        raise InputError(out, "exists and is not a preview. Choose another --out.")
    with open_video(path) as video:
        start = max(video.seconds() - seconds, 0) // 2 if start is None else start
        first = round(start * FPS)
        with tqdm(desc="Tracking", total=round(seconds * FPS), unit=" frames", disable=None, leave=False) as bar:
            joints, patches = tracker.track(
                path, first, first + bar.total, lambda done, _: bar.update(done - bar.n), locate=mouths.locate
            )
        if not len(joints):
            raise InputError(path, f"ends at {clock(video.seconds())}, before the --start")
        mouth = mouths.describe(joints, patches)
        for stint in [] if tracker.region else bystanders(find_stints(joints)):
            joints.erase(stint.first, stint.stop)
        with replacing(out) as scratch:
            write_video(
                scratch, _draw(video, first, tracker.region, joints, mouth, patches, mouths.lips(len(joints))), MARK
            )
    left, right, face = (seen(part).mean() for part in (joints.hands[:, LEFT], joints.hands[:, RIGHT], joints.face))
    shares = f"the left hand in {left:.0%}, the right hand in {right:.0%} and the face in {face:.0%}"
    print(f"From {clock(start)} to {clock(start + len(joints) / FPS)}: {shares} of the frames.")
    if not seen(joints.face).any() and not seen(joints.hands).any():
        print("No signer was found here. Try another --start, or set a region in a --configfile.")
    print(f"Preview: {out.resolve()}")


def _is_preview(path: Path) -> bool:
    with suppress(InputError), open_video(path) as video:
        return video.comment == MARK
    return False


def _draw(
    video: Video, first: int, region: list[float] | None, joints: Joints, mouth: Mouth, patches: Patches, lips: Lips
) -> Iterator[np.ndarray]:
    scale = WIDTH / video.width
    height = 2 * round(video.height * scale / 2)
    boxes = [to_box(region, video.width, video.height)] * len(joints) if region else signer_boxes(joints)
    for i, frame in enumerate(video.frames(first, first + len(joints))):
        picture = cv2.resize(frame.to_ndarray(format="rgb24"), (WIDTH, height), interpolation=cv2.INTER_AREA)
        if box := boxes[i]:
            left, top, right, bottom = (round(edge * scale) for edge in box)
            cv2.rectangle(picture, (left, top), (right, bottom), GREEN, 2)
        draw_skeleton(picture, joints, i, np.zeros(2), scale)
        strip = np.zeros((BAR, WIDTH, 3), np.uint8)
        _write(strip, clock((first + i) / FPS), 16)
        if seen(joints.face[i : i + 1])[0] and i in patches and np.isfinite(mouth.mouthing[i]):
            if lips.stages[i] >= 0:
                outline = np.round(16 * scale * lips.contours[i]).astype(np.int32)
                cv2.polylines(picture, [outline], True, GREEN, 1, cv2.LINE_AA, shift=4)
            patch = cv2.resize(patches[i], None, fx=2, fy=2)
            strip[4 : 4 + patch.shape[0], 130 : 130 + patch.shape[1]] = patch[..., None]
            _write(strip, "mouthing", 250)
            cv2.rectangle(strip, (370, 26), (570, 46), GREY, -1)
            cv2.rectangle(strip, (370, 26), (370 + round(200 * mouth.mouthing[i]), 46), GREEN, -1)
            _write(strip, "left hand blue, right hand orange", 600)
        elif seen(joints.face[i : i + 1])[0]:
            _write(strip, "no lips", 130)
        else:
            _write(strip, "no face" if seen(joints.body[i : i + 1])[0] else "no signer", 130)
        yield np.vstack([picture, strip])


def _write(strip: np.ndarray, text: str, left: int) -> None:
    cv2.putText(strip, text, (left, 43), cv2.FONT_HERSHEY_SIMPLEX, 0.6, WHITE, 1, cv2.LINE_AA)
