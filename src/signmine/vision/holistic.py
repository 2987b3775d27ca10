"""`tracker: holistic`: run the mediapipe package on the signer's region, in an environment of its own.

Pictures go to it through a pipe, and a `.pose` file comes back.
"""

import subprocess
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile

import numpy as np

from signmine import PIPELINE
from signmine.errors import InputError
from signmine.signals import FPS, Box
from signmine.vision.picture import Picture
from signmine.wording import last_line

WORKER = PIPELINE / "envs" / "holistic_worker.py"


def run_holistic(
    python: Path, pictures: Iterable[tuple[Picture, Box | None]], size: tuple[int, int], out: Path
) -> None:
    """Write a `.pose` file in the pixels of the whole picture. Frames without a box have no points."""
    command = [str(part) for part in (python, "-I", WORKER, out, *size, FPS)]
    with TemporaryFile("w+") as errors:
        with suppress(BrokenPipeError), subprocess.Popen(command, stdin=subprocess.PIPE, stderr=errors) as worker:
            assert worker.stdin
            for picture, box in pictures:
                left, top, right, bottom = box or (0, 0, 0, 0)
                crop = picture.rgb[top:bottom, left:right] if box else np.zeros((0, 0, 3), np.uint8)
                worker.stdin.write(np.array([left, top, *crop.shape[:2]], np.int32).tobytes() + crop.tobytes())
        if worker.wait():
            errors.seek(0)
            raise InputError(str(python), f"could not run MediaPipe Holistic ({last_line(errors.read())})")
