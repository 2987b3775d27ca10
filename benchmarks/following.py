"""Does the tracker stay with the signer? Composites of real recordings, in which the signer's place is known.

`right` is the share of signed frames with joints on the signer; `others` is the share of the frames without a signer
that have joints all the same.
"""

import argparse
from collections.abc import Callable, Iterator
from itertools import count, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np
from common import encode, extract, show

from signmine import tables
from signmine.signals import FPS, Body, seen
from signmine.vision.video import open_video

WIDTH, HEIGHT, INSET = 960, 540, 290
LEFT, RIGHT = (10, HEIGHT - INSET), (WIDTH - INSET - 10, HEIGHT - INSET)

type Corner = tuple[int, int]
type Scene = Iterator[tuple[np.ndarray, Corner | None]]  # each picture, and where the signer is in it


def loop(*paths: Path) -> Iterator[np.ndarray]:
    for turn in count():
        with open_video(paths[turn % len(paths)]) as video:
            yield from (frame.to_ndarray(format="rgb24") for frame in video.frames())


def paste(
    picture: np.ndarray, person: np.ndarray, corner: Corner, size: int = INSET, keyed: bool = False
) -> np.ndarray:
    """The middle square of a green-screen picture, with its background or without."""
    margin = (person.shape[1] - person.shape[0]) // 2
    square = cv2.resize(person[:, margin : margin + len(person)], (size, size), interpolation=cv2.INTER_AREA)
    red, green, blue = square.astype(int).transpose(2, 0, 1)
    mask = (green - np.maximum(red, blue) < 12) | (not keyed)
    picture[corner[1] : corner[1] + size, corner[0] : corner[0] + size][mask] = square[mask]
    return picture


class Scenes:
    def __init__(self, data: Path) -> None:
        self.data, self.clips = data, sorted((data / "continuous").glob("*.mp4"))

    def talking_heads(self) -> Iterator[np.ndarray]:
        return (cv2.resize(picture, (WIDTH, HEIGHT)) for picture in loop(self.data / "speakers.mp4"))

    def inset(self, *stretches: tuple[int, int, Corner | None]) -> Scene:
        """Each stretch is its seconds, the signer's clip and the corner."""
        footage = self.talking_heads()
        for seconds, clip, corner in stretches:
            signer = loop(self.clips[clip])
            for picture in islice(footage, seconds * FPS):
                yield (paste(picture, next(signer), corner) if corner else picture), corner

    def absent(self) -> Scene:
        return self.inset((12, 0, RIGHT), (120, 0, None), (12, 1, RIGHT))

    def replaced(self) -> Scene:
        return self.inset(*[(7, clip, RIGHT) for clip in (0, 2, 4, 6)])

    def moved(self) -> Scene:
        return self.inset((9, 3, RIGHT), (9, 3, LEFT), (9, 5, RIGHT))

    def mirrored(self) -> Scene:
        """A right-handed signer, and then a left-handed one in the same place."""
        for frame, (picture, person) in enumerate(
            zip(islice(self.talking_heads(), 20 * FPS), loop(*self.clips[2:]), strict=False)
        ):
            yield paste(picture, person if frame < 10 * FPS else person[:, ::-1], RIGHT), RIGHT

    def region(self) -> Scene:
        """Two people sign at once, and the config names the smaller one's corner."""
        other = loop(*self.clips[3:])
        for picture, corner in self.inset((20, 1, RIGHT)):
            yield paste(picture, next(other), (100, 40), 500), corner

    def overlaid(self) -> Scene:
        """No frame around the signer. Behind are talking heads in turn with larger people whose hands move."""
        heads, people, signer = self.talking_heads(), loop(self.data / "tv-signs.mp4"), loop(*self.clips[1:])
        for frame in range(40 * FPS):
            picture = next(heads)
            if frame // (5 * FPS) % 2:
                picture[:, 150 : 150 + HEIGHT] = cv2.resize(next(people), (HEIGHT, HEIGHT))
            yield paste(picture, next(signer), RIGHT, keyed=True), RIGHT

    def presenter(self) -> Scene:
        """A larger person gestures: slowed signing, two seconds on and two off. The signer comes late, and leaves."""
        presenter, signer = loop(*self.clips[4:]), loop(*self.clips)
        person = next(presenter)
        for frame in range(50 * FPS):
            if frame // (2 * FPS) % 2 == 0 and frame % 2:
                person = next(presenter)
            picture = paste(np.full((HEIGHT, WIDTH, 3), (70, 90, 130), np.uint8), person, (60, 40), 500, keyed=True)
            signing = frame // FPS in (*range(7, 25), *range(33, 50))
            yield (paste(picture, next(signer), RIGHT), RIGHT) if signing else (picture, None)


def score(name: str, scene: Callable[[], Scene], scratch: Path) -> dict[str, object]:
    corners = []

    def pictures() -> Iterator[np.ndarray]:
        for picture, corner in scene():
            corners.append(corner or (np.nan, np.nan))
            yield picture

    settings = ["region: [0.68, 0.45, 1, 1]"] if name == "region" else []
    cost = extract(encode(scratch / f"{name}.mp4", pictures()), scratch / name, settings=settings)
    joints = tables.read_joints(scratch / name / "broadcasts" / "video" / "joints.parquet")
    signed, inside = seen(np.array(corners)), (joints.body[:, Body.NOSE] - corners) / INSET
    right = ((inside > 0) & (inside < 1)).all(1) & (joints.shoulder_width() < INSET / 2)
    others = seen(joints.body)[~signed].mean() if not signed.all() else np.nan
    return {"case": name, "right": right[signed].mean(), "others": others, "ms a frame": 1000 * cost.cpu / len(joints)}


def main() -> None:
    cases = ["absent", "replaced", "moved", "mirrored", "region", "overlaid", "presenter"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="folder of the test recordings")
    parser.add_argument("--cases", nargs="+", choices=cases, default=cases)
    parser.add_argument("--keep", type=Path, help="a new folder in which to keep the composites")
    args = parser.parse_args()
    with TemporaryDirectory() as folder:
        (scratch := args.keep or Path(folder)).mkdir(exist_ok=True)
        show([score(name, getattr(Scenes(args.data), name), scratch) for name in args.cases])


if __name__ == "__main__":
    main()
