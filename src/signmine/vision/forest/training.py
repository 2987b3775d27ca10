"""Teach the forest the default tracker's output, as the paper's was taught by a slow tracker's."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import cv2
import numpy as np

from signmine.signals import WRISTS, Body, Joints, seen
from signmine.vision.forest import trees
from signmine.vision.forest.following import set_stage
from signmine.vision.forest.stage import BACKGROUND, ELBOWS, SHOULDERS, SIDE, SKIN, TORSO, UNIT, Stage, stroke
from signmine.vision.picture import Picture
from signmine.vision.signer import BLOCK

RADIUS = 0.14 * UNIT  # pixels around a joint that count as its part
PIXELS = 50  # drawn from each view
VIEWS = 4  # of each frame, half of them mirrored
SHIFT, ZOOM = 0.12, 0.1  # by which a view is off: shoulder widths, and the log of its scale
RESTYLED = 0.7  # share of the views
MIRRORED = np.array([trees.OTHER, trees.HEAD, trees.RIGHT_HAND, trees.LEFT_HAND, trees.RIGHT_ARM, trees.LEFT_ARM])


class Teacher:
    """Gathers pixels with their parts."""

    def __init__(self) -> None:
        self._rng = np.random.default_rng(0)
        self._tests = trees.random_tests(self._rng)
        self._values: list[np.ndarray] = []
        self._parts: list[np.ndarray] = []
        self.frames = 0

    def watch(self, pictures: Iterable[Picture], joints: Joints, step: int) -> None:
        """A stretch of some seconds, whose first sets the stage. Every `step`th frame is learnt from."""
        pictures = list(pictures)
        if not (stage := set_stage(pictures[:BLOCK], joints[: min(BLOCK, len(pictures))])):
            return
        for frame in range(0, min(len(pictures), len(joints)), step):
            own = joints[frame : frame + 1]
            if seen(own.body[:, Body.NOSE])[0] and seen(own.hands)[0]:
                self.frames += 1
                for values, parts in self._views(stage, pictures[frame], own):
                    self._values.append(values)
                    self._parts.append(parts)
            pictures[frame].release()

    def forest(self) -> trees.Forest:
        return trees.Forest.fit(np.concatenate(self._values, dtype="f4"), np.concatenate(self._parts), self._tests)

    def _views(self, stage: Stage, picture: Picture, joints: Joints) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Signers sway, and differ in build and handedness."""
        for view in range(VIEWS):
            scale = stage.scale * np.exp(self._rng.normal(0, ZOOM))
            corner = stage.corner + SIDE / 2 * (stage.scale - scale) + self._rng.normal(0, SHIFT * UNIT * scale, 2)
            moved = replace(stage, corner=corner, scale=scale)
            posteriors = self._dressed(moved(picture.whole, picture.mask), moved, joints)
            if not len(pixels := trees.skin_pixels(posteriors)):
                continue
            parts = _parts(pixels, moved, joints)
            rarity = 1 / np.bincount(parts)[parts] ** 0.7
            chosen = self._rng.choice(len(pixels), min(PIXELS, len(pixels)), replace=False, p=rarity / rarity.sum())
            pixels, parts = pixels[chosen], parts[chosen]
            if view % 2:
                posteriors, pixels, parts = posteriors[:, ::-1], pixels * [-1, 1] + [SIDE - 1, 0], MIRRORED[parts]
            yield trees.apply_tests(trees.planes(np.ascontiguousarray(posteriors)), pixels[:, None], self._tests), parts

    def _dressed(self, posteriors: np.ndarray, stage: Stage, joints: Joints) -> np.ndarray:
        """With another neckline and other sleeves, since the signers that teach the forest wear only so many."""
        body, rng = stage.to_square(joints.body[0]), self._rng
        bare, covered = np.zeros((2, SIDE, SIDE), np.uint8)
        if np.isfinite(neck := body[SHOULDERS].mean(0)).all() and rng.random() < RESTYLED:
            axes = rng.uniform([0.15, 0.1], [0.45, 0.4]) * UNIT
            cv2.ellipse(bare, neck.astype(int).tolist(), axes.astype(int).tolist(), 0, 0, 360, (1,), -1)
        sleeves = rng.choice(["same", "none", "long"], p=[1 - RESTYLED, RESTYLED * 0.6, RESTYLED * 0.4])
        for shoulder, elbow, wrist in body[[SHOULDERS, ELBOWS, WRISTS]].transpose(1, 0, 2):
            if sleeves == "none":
                stroke(bare, np.array([shoulder, elbow]), 1, rng.uniform(0.18, 0.28))
            elif sleeves == "long":
                stroke(covered, np.array([elbow, elbow + rng.uniform(0.3, 0.7) * (wrist - elbow)]), 1, 0.32)
        for points in (*stage.to_square(joints.hands[0, ..., :2]), body[Body.NOSE][None]):
            stroke(covered, points, 0, 0.25)
        swapped = np.where(posteriors[..., SKIN] < posteriors[..., TORSO], bare, covered) > 0
        posteriors[swapped] = posteriors[swapped][:, [TORSO, SKIN, BACKGROUND]]
        return posteriors


def _parts(pixels: np.ndarray, stage: Stage, joints: Joints) -> np.ndarray:
    """A hand that the default tracker lost lies a little beyond its arm's wrist."""
    body, hands = stage.to_square(joints.body[0]), stage.to_square(joints.hands[0, ..., :2].mean(1))
    hands = np.where(np.isnan(hands), body[WRISTS] + 0.3 * (body[WRISTS] - body[ELBOWS]), hands)
    arms = [body[ELBOWS] + share * (body[WRISTS] - body[ELBOWS]) for share in (0, 0.3, 0.6)]
    points = np.vstack([body[Body.NOSE], hands, *arms])
    labels = np.array([trees.HEAD, trees.LEFT_HAND, trees.RIGHT_HAND, *[trees.LEFT_ARM, trees.RIGHT_ARM] * len(arms)])
    distances = np.nan_to_num(np.linalg.norm(pixels[:, None] - points, axis=-1), nan=np.inf)
    return np.where(distances.min(1) < RADIUS, labels[distances.argmin(1)], trees.OTHER)
