"""A random forest that says of each pixel of a colour posterior which part of the body it lies on."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import cv2
import numpy as np
lazy from sklearn.ensemble import ExtraTreesClassifier

from signmine.arrays import load_fields, save_fields
from signmine.vision.forest.stage import BACKGROUND, SIDE, SKIN, TORSO, UNIT

FORMAT = "signmine.forest/1"
OTHER, HEAD, LEFT_HAND, RIGHT_HAND, LEFT_ARM, RIGHT_ARM = range(6)  # arms only help to tell the hands apart
PARTS = 6
TREES, DEPTH, LEAF, TESTS = 16, 24, 3, 400
REACH = round(0.9 * UNIT)  # pixels: the furthest that a test looks
PADDED = SIDE + 2 * REACH
LEAST_SKIN = 40  # of 255; no other pixel is looked at
ZERO, ACROSS, DOWN, SHARP = range(4)  # the planes that tests read. The posteriors' come last: sharp, then ever softer.
BLURS = (1.0, 2.5)


def planes(posteriors: np.ndarray) -> np.ndarray:
    """Flat, and with a border of background."""
    border = np.where(np.arange(3) == BACKGROUND, 255, 0).tolist()
    padded = cv2.copyMakeBorder(posteriors, REACH, REACH, REACH, REACH, cv2.BORDER_CONSTANT, value=border)
    layers = [padded, *(cv2.GaussianBlur(padded, (0, 0), blur) for blur in BLURS)]
    down, across = np.indices(padded.shape[:2], np.uint8)
    return np.concatenate([[0 * down, across, down], *(own.transpose(2, 0, 1) for own in layers)]).ravel()


def skin_pixels(posteriors: np.ndarray) -> np.ndarray:
    """(pixels, xy)."""
    return np.argwhere(posteriors[..., SKIN] >= LEAST_SKIN)[:, ::-1]


def random_tests(rng: np.random.Generator) -> np.ndarray:
    """(TESTS, 2): two places in the planes, counted from a pixel. A test takes the second's value from the first's."""
    shifts = (rng.normal(0, 1, (TESTS, 2, 2)) * rng.uniform(1, REACH / 1.5, (TESTS, 1, 1))).round().clip(-REACH, REACH)
    softness = np.digitize(np.abs(shifts).max((1, 2)), [UNIT / 6, UNIT / 2])  # what is further off varies more
    plane = SHARP + 3 * softness + rng.choice([SKIN, TORSO, BACKGROUND], TESTS, p=[0.6, 0.15, 0.25])
    tests = (plane[:, None] * PADDED**2 + shifts @ [1, PADDED]).astype(int)
    tests[::2, 1] = ZERO
    tests[: TESTS // 25] = np.resize([[ACROSS * PADDED**2, ZERO], [DOWN * PADDED**2, ZERO]], (TESTS // 25, 2))
    return tests


def apply_tests(values: np.ndarray, pixels: np.ndarray, tests: np.ndarray) -> np.ndarray:
    """`values` are planes. The pixels (…, xy) and the tests (…, 2) are broadcast."""
    places = (pixels + REACH) @ [1, PADDED]
    return values[places + tests[..., 0]].astype(np.int16) - values[places + tests[..., 1]]


@dataclass
class Forest:
    """The nodes of all trees in one row. A leaf is its own child."""

    roots: np.ndarray
    tests: np.ndarray  # (nodes, 2)
    thresholds: np.ndarray
    children: np.ndarray  # (nodes, 2): for a value up to the threshold, and above it
    shares: np.ndarray  # (nodes, PARTS), from 0 to 255

    @classmethod
    def fit(cls, values: np.ndarray, parts: np.ndarray, tests: np.ndarray) -> Self:
        """From each pixel's value in each of the tests, and its part."""
        model = ExtraTreesClassifier(
            TREES, max_depth=DEPTH, min_samples_leaf=LEAF, max_features=40, n_jobs=-1, random_state=0
        )
        trees = [own.tree_ for own in model.fit(values, parts).estimators_]
        roots = np.cumsum([0, *(tree.node_count for tree in trees)])
        children = np.vstack([np.column_stack([tree.children_left, tree.children_right]) for tree in trees])
        children = np.where(
            children < 0, np.arange(roots[-1])[:, None], children + np.repeat(roots[:-1], np.diff(roots))[:, None]
        )
        shares = np.zeros((roots[-1], PARTS), np.uint8)
        shares[:, model.classes_] = np.round(255 * np.vstack([tree.value[:, 0] for tree in trees]))
        features, thresholds = (
            np.concatenate([getattr(tree, key) for tree in trees]) for key in ("feature", "threshold")
        )
        return cls(
            roots[:-1],
            tests[features.clip(0)].astype("i4"),
            np.floor(thresholds).astype("i2"),
            children.astype("i4"),
            shares,
        )

    def __call__(self, posteriors: np.ndarray) -> np.ndarray:
        """(SIDE, SIDE, PARTS): the probability of each part. A pixel takes only the tests on its way through a tree."""
        pixels, values = skin_pixels(posteriors), planes(posteriors)
        pixels = pixels[pixels.sum(1) % 2 == 0]  # every other one will do
        nodes = np.tile(self.roots[:, None], len(pixels))
        for _ in range(DEPTH):
            above = apply_tests(values, pixels, self.tests.take(nodes, axis=0)) > self.thresholds.take(nodes)
            nodes = self.children.take(2 * nodes + above)
        parts = np.zeros((SIDE, SIDE, PARTS), np.float32)
        parts[pixels[:, 1], pixels[:, 0]] = 2 * self.shares.take(nodes, axis=0).mean(0) / 255
        return parts

    def save(self, path: Path) -> None:
        save_fields(path, FORMAT, self, compressed=True)

    @classmethod
    def load(cls, path: Path) -> Self:
        return load_fields(path, FORMAT, cls, "a forest from `signmine train forest`")
