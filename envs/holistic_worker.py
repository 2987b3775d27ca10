"""Run MediaPipe Holistic on crops from standard input: python holistic_worker.py OUT.pose WIDTH HEIGHT FPS

This runs in the environment of holistic.txt, which lacks signmine. Each frame is four int32 (left, top, height, width)
and then its RGB bytes. A frame without pixels gets no points.
"""

import sys
from collections.abc import Iterator
from itertools import chain, groupby
from pathlib import Path

import numpy as np
from pose_format import Pose
from pose_format.numpy import NumPyPoseBody
from pose_format.pose_header import PoseHeader, PoseHeaderDimensions
from pose_format.utils.holistic import holistic_components, load_holistic


def read_crops() -> Iterator[tuple[tuple[int, ...], np.ndarray]]:
    while head := sys.stdin.buffer.read(16):
        box = tuple(np.frombuffer(head, np.int32).tolist())
        yield box, np.frombuffer(sys.stdin.buffer.read(box[2] * box[3] * 3), np.uint8).reshape(*box[2:], 3)


def main(out: Path, width: int, height: int, fps: int) -> None:
    header = PoseHeader(0.2, PoseHeaderDimensions(width, height), holistic_components())
    names = [component.name for component in header.components for _ in component.points]
    in_picture = np.array(names) != "POSE_WORLD_LANDMARKS"  # those are metres from the hips
    crops_in = read_crops()
    first = next(crops_in, ((0, 0, 0, 0), None))  # a piece past the video's real end gets one empty frame
    points, confidence = [], []
    for (left, top, rows, columns), crops in groupby(chain([first], crops_in), key=lambda crop: crop[0]):
        if not rows * columns:
            points.append(np.zeros((sum(1 for _ in crops), 1, len(names), 3), np.float32))
            confidence.append(points[-1][..., 0])
            continue
        body = load_holistic((pixels for _, pixels in crops), fps, columns, rows, reuse=False).body
        own = np.array(body.data, np.float32)
        own[:, :, in_picture] = own[:, :, in_picture] * [1, 1, columns / width] + [left, top, 0]
        points.append(own * (body.confidence[..., None] > 0))
        confidence.append(body.confidence.astype(np.float32))
    with out.open("wb") as file:
        Pose(header, NumPyPoseBody(fps, np.concatenate(points), np.concatenate(confidence))).write(file)


if __name__ == "__main__":
    main(Path(sys.argv[1]), *map(int, sys.argv[2:]))
