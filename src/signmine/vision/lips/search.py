"""Three ways to improve boxes at one scale (the paper's section 3).

Each takes a function that scores boxes, the boxes, and the scale's margin, and returns better boxes with their scores.
"""

from collections.abc import Callable
from itertools import combinations, product

import numpy as np

type Score = Callable[[np.ndarray], np.ndarray]
type Scored = tuple[np.ndarray, np.ndarray]
type Search = Callable[[Score, np.ndarray, np.ndarray], Scored]

# Steps are in margins. The coarser scale leaves a box up to one margin out.
GRID = 2 / 3 * np.array(list(product((-1, 0, 1), repeat=5)))
PROBE = 0.5
PROBES = PROBE * np.eye(5)
PAIRS = np.array(list(combinations(range(5), 2))).T
STRIDES = np.array([0.25, 0.6, 1.2])  # tried along the gradient, or as multiples of Newton's step
LONGEST_STEP = 1.5
FLATTEST = 1.0  # the least curvature that Newton's step assumes, in log-odds per squared margin
ITERATIONS = 4
SETTLED = 0.1  # gain in log-odds below which a box is left where it is


def full(score: Score, boxes: np.ndarray, margin: np.ndarray) -> Scored:
    return _best(score, boxes, GRID * margin)


def gradient(score: Score, boxes: np.ndarray, margin: np.ndarray) -> Scored:
    def step(own: np.ndarray, _: np.ndarray) -> np.ndarray:
        ahead, behind = _either_side(score, own, PROBES * margin)
        return (ahead - behind) / np.linalg.norm(ahead - behind, axis=1, keepdims=True).clip(1e-6)

    return _climb(score, boxes, margin, step)


def newton(score: Score, boxes: np.ndarray, margin: np.ndarray) -> Scored:
    def step(own: np.ndarray, here: np.ndarray) -> np.ndarray:
        ahead, behind = _either_side(score, own, np.vstack([PROBES, PROBES[PAIRS].sum(0)]) * margin)
        slopes, bends = (ahead - behind)[:, :5] / (2 * PROBE), (ahead + behind - 2 * here[:, None]) / PROBE**2
        hessians = bends[:, :5, None] * np.eye(5)
        hessians[:, *PAIRS] = hessians[:, *PAIRS[::-1]] = (bends[:, 5:] - bends[:, PAIRS].sum(1)) / 2
        # Where the score is not concave, a plain step would lead downhill.
        curvatures, axes = np.linalg.eigh(hessians)
        steps = np.einsum("nik,nk,njk,nj->ni", axes, 1 / np.abs(curvatures).clip(FLATTEST), axes, slopes)
        return steps / (np.linalg.norm(steps, axis=1, keepdims=True) / LONGEST_STEP).clip(1)

    return _climb(score, boxes, margin, step)


SEARCHES: dict[str, Search] = {"full": full, "gradient": gradient, "newton": newton}


def _climb(
    score: Score, boxes: np.ndarray, margin: np.ndarray, step: Callable[[np.ndarray, np.ndarray], np.ndarray]
) -> Scored:
    boxes, scores, moving = boxes.copy(), score(boxes), np.arange(len(boxes))
    for _ in range(ITERATIONS):
        steps = step(boxes[moving], scores[moving])[:, None] * STRIDES[:, None] * margin
        found, better = _best(score, boxes[moving], steps)
        gains = better - scores[moving]
        boxes[moving[gains > 0]], scores[moving[gains > 0]] = found[gains > 0], better[gains > 0]
        if not len(moving := moving[gains > SETTLED]):
            break
    return boxes, scores


def _around(score: Score, boxes: np.ndarray, steps: np.ndarray) -> Scored:
    tried = boxes[:, None] + steps
    return tried, score(tried.reshape(-1, 5)).reshape(len(boxes), -1)


def _best(score: Score, boxes: np.ndarray, steps: np.ndarray) -> Scored:
    tried, scores = _around(score, boxes, steps)
    return tried[np.arange(len(boxes)), scores.argmax(1)], scores.max(1)


def _either_side(score: Score, boxes: np.ndarray, steps: np.ndarray) -> list[np.ndarray]:
    return np.split(_around(score, boxes, np.vstack([steps, -steps]))[1], 2, axis=1)
