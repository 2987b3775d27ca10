"""Track the head and hands with the forest.

The networks look at the video for a second now and then, to say who signs and to set the stage. The face mesh, started
from the forest's head, gives the mouth.
"""

from collections.abc import Callable, Iterable, Iterator

import cv2
import numpy as np

from signmine.signals import FPS, WRISTS, Body, Joints
from signmine.vision.face import FaceTracker
from signmine.vision.forest.stage import SHOULDERS, UNIT, Stage
from signmine.vision.forest.trees import HEAD, LEFT_HAND, RIGHT_HAND, Forest
from signmine.vision.networks import Networks
from signmine.vision.picture import Picture
from signmine.vision.regions import UP, Region
from signmine.vision.signer import BLOCK, Block, blocks, follow_signer

LOOK_EVERY = 8 * FPS  # frames
LOOK_STEP = 4  # frames between those of a look that give the colours
SPREAD = 0.08 * UNIT  # pixels over which a part's votes are summed
LEAST_VOTES = 0.04
MEMORY, STRIDE = 4.0, 0.3 * UNIT  # how much a place near the last one is favoured, and what counts as near
FACE_SIZE = 0.75  # of its region, in shoulder widths

type Pictures = Callable[[int, int | None], Iterable[Picture]]  # between two frames


def follow_with_forest(
    pictures: Pictures, start: int, stop: int, networks: Networks, forest: Forest
) -> Iterator[tuple[Block, Joints]]:
    """From `start` to the end of what `pictures` gives, which should be at about `stop`."""
    looks = range(start, max(stop - BLOCK + 1, start + 1), LOOK_EVERY)
    glimpses = (picture for first in looks for picture in pictures(first, first + BLOCK))
    stages = {
        first: stage
        for first, look in zip(looks, follow_signer(glimpses, networks), strict=False)
        if (stage := set_stage(*look))
    }
    follower, frame = _Follower(forest, networks), start
    for block in blocks(pictures(start, None)):
        joints = Joints.unseen(len(block))
        for row, picture in enumerate(block):
            nearest = min(stages, key=lambda first: abs(first + BLOCK / 2 - frame), default=-np.inf)
            if abs(nearest - frame) < 2 * LOOK_EVERY:  # a signer who rests during one look is still there
                follower.step(stages[int(nearest)], picture, joints[row : row + 1])
            picture.release()
            frame += 1
        yield block, joints


def set_stage(block: Block, joints: Joints) -> Stage | None:
    some = block[::LOOK_STEP]
    return Stage.of([own.whole for own in some], [own.mask for own in some], joints[::LOOK_STEP])


def locate(votes: np.ndarray, last: np.ndarray) -> np.ndarray:
    """The mode of a part's votes, in the square. NaN if there are too few. `last` is where it was, or NaN."""
    density = cv2.GaussianBlur(votes, (0, 0), SPREAD)
    points = np.moveaxis(np.indices(votes.shape, np.float32)[::-1], 0, -1)
    near = np.exp(-0.5 * ((points - last) ** 2).sum(-1) / STRIDE**2) if np.isfinite(last).all() else 0
    peak = np.unravel_index((density * (1 + MEMORY * near)).argmax(), votes.shape)
    if density[peak] < LEAST_VOTES:
        return np.full(2, np.nan)
    around = np.s_[tuple(slice(max(own - 2 * round(SPREAD), 0), own + 2 * round(SPREAD) + 1) for own in peak)]
    return np.average(points[around].reshape(-1, 2), axis=0, weights=density[around].ravel() ** 2)


class _Follower:
    def __init__(self, forest: Forest, networks: Networks) -> None:
        self._forest, self._face = forest, FaceTracker(networks, Region(np.zeros(2), UP))
        self._last = np.full((3, 2), np.nan)

    def step(self, stage: Stage, picture: Picture, joints: Joints) -> None:
        """Fills in the joints of one frame. The forest sees no fingers, so all of a hand's points lie at its middle."""
        votes = self._forest(stage(picture.whole, picture.mask))
        parts = zip((HEAD, LEFT_HAND, RIGHT_HAND), stage.to_square(self._last), strict=True)
        self._last = stage.to_picture(
            np.array([locate(np.ascontiguousarray(votes[..., own]), last) for own, last in parts])
        )
        head, hands = self._last[0], self._last[1:]
        if np.isnan(head).any():
            return
        joints.body[0, Body.NOSE], joints.body[0, SHOULDERS], joints.body[0, WRISTS] = (
            head,
            head + stage.shoulders,
            hands,
        )
        joints.hands[0, ..., :2] = hands[:, None]
        guess = Region(head, FACE_SIZE * stage.scale * UNIT * UP)
        face = self._face.follow(picture.whole)
        if face is None or np.linalg.norm(self._face.head.centre - head) > guess.size / 2:
            face = self._face.settle(picture.whole, guess)
        if face is not None:
            joints.face[0] = face
