"""A stretch of the signed video → its masks."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from signmine.vision.cosegmentation.cutting import cut_out
from signmine.vision.cosegmentation.difference import difference
from signmine.vision.cosegmentation.pairing import Pairing, agree
from signmine.vision.cosegmentation.pictures import Shrinker
from signmine.vision.masks import Mask
from signmine.vision.video import open_video

SLACK = 1  # frames to either side; a copy at another frame rate is not always equally far ahead


def segment(signed_path: Path, clean_path: Path, pairing: Pairing, start: int, stop: int | None) -> Iterator[Mask]:
    """None where the copy lacks the frame, or shows something else."""
    with open_video(signed_path) as signed_video, open_video(clean_path) as clean_video:
        signed, clean, placement = Shrinker(signed_video), Shrinker(clean_video), pairing.placement
        shape = signed.size[::-1]
        covered = placement.covered(np.zeros(clean.size[::-1]), shape)
        near: dict[int, list[np.ndarray]] = {}
        for number, frame in enumerate(signed_video.frames(start, stop), start):
            picture, middle = signed(frame), number + pairing.offset(number)
            near = {
                own: near[own] if own in near else [placement.lay(one, shape) for one in clean.between(own, own + 1)]
                for own in range(max(middle - SLACK, 0), middle + SLACK + 1)
            }
            laid = [own for pictures in near.values() for own in pictures]
            best = min(laid, key=lambda own: cv2.norm(picture, own, cv2.NORM_L1), default=None)
            if best is None or not agree(differences := difference(picture, best) * covered):
                yield None
            else:
                yield cut_out(picture, best, differences, covered, pairing)
