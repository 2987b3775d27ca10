"""Turn isolated takes into something like continuous signing: short, run together, and badly tracked.

A stream holds two performances of each of its signs, in random order. Half of the signs are invented, by changing one
thing in another sign of the stream. So the encoder must mind hand shape, path, place and palm direction each in its
own right, as any sign language does, and can't get by with knowing the signs of ASL.

Lengths are in shoulder widths. Hands are (frames, side, points, xyz).
"""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.spatial.transform import Rotation
from takes import Takes

from signmine.mining.default.hands import mirror
from signmine.signals import LEFT, RIGHT, seen

SIGNS, FRAMES = 144, 3840  # in a stream
SHORTEST, LONGEST = 4, 28  # frames of a performance
LEAST_KEPT = 0.55  # of a take; a sign in a sentence loses its repeats and holds
IDLE_IN_VIEW = 0.6  # of one-handed performances, those in which the other hand stays up
FLAT = 0.1  # of performances, those without depth, as some pose files are
WINDOW_ERROR = 0.15  # of a performance's length, by which either end of its window is off


class Change(IntEnum):
    NONE = 0
    SHAPE = 1
    PATH = 2
    PLACE = 3
    PALM = 4


@dataclass
class Stream:
    hands: np.ndarray
    windows: np.ndarray  # (performances, 2); rows 2i and 2i + 1 show the same sign
    boundary: np.ndarray  # for each frame, from 0 to 1, as are the next two
    within: np.ndarray
    two_handed: np.ndarray
    used: np.ndarray  # whether the frame comes before the end of the last performance


@dataclass
class _Signs:
    """A row for each performance."""

    path_takes: np.ndarray
    shape_takes: np.ndarray
    shifts: np.ndarray  # (performances, xy)
    turns: np.ndarray  # (performances, side, 3, 3)


def make_stream(takes: Takes, rng: np.random.Generator) -> Stream:
    signs = _choose_signs(takes, rng)
    count = 2 * SIGNS
    lengths = (takes.lengths[signs.path_takes] * rng.lognormal(-0.25, 0.35, count)).round().clip(SHORTEST, LONGEST)
    gaps = rng.integers(0, 5, count)  # frames of transition before each
    lengths = (lengths * min((FRAMES - gaps.sum()) / lengths.sum(), 1)).astype(int)
    order = rng.permutation(count)
    stops = np.empty(count, int)
    stops[order] = np.cumsum((gaps + lengths)[order])
    firsts = stops - lengths

    frames = np.arange(FRAMES)
    owner = order[np.searchsorted(stops[order], frames, "right").clip(max=count - 1)]
    progress = ((frames - firsts[owner]) / (lengths[owner] - 1)).clip(0, 1)
    hands = _perform(takes, signs, owner, progress, rng)
    two_handed = seen(hands[:, LEFT])
    hands = _with_idle_hands(takes, hands, owner, progress, rng)
    hands = _run_together(hands, (firsts - gaps)[owner], (gaps + rng.uniform(1, 3, count))[owner])
    hands = _tracked_badly(hands, owner, rng)

    cuts = firsts - gaps / 2
    from_boundary = np.minimum(np.abs(frames - cuts[owner]), np.abs(frames - _next_cut(cuts, order)[owner]))
    windows = (
        np.column_stack([firsts - gaps / 4, stops + 0.5]) + rng.normal(0, WINDOW_ERROR, (count, 2)) * lengths[:, None]
    )
    windows = windows.round().astype(int).clip(0, FRAMES - SHORTEST)
    windows[:, 1] = np.maximum(windows[:, 1], windows[:, 0] + SHORTEST)
    boundary = np.exp(-0.5 * (from_boundary / 1.2) ** 2)
    return Stream(hands, windows, boundary, frames >= firsts[owner], two_handed, frames < stops.max())


def _next_cut(cuts: np.ndarray, order: np.ndarray) -> np.ndarray:
    """For each performance, the cut before the one that follows it."""
    following = np.empty_like(cuts)
    following[order] = np.append(cuts[order][1:], FRAMES)
    return following


def _choose_signs(takes: Takes, rng: np.random.Generator) -> _Signs:
    real, donors = rng.choice(len(takes.signs), (2, SIGNS // 2), replace=False)
    changes = np.append(np.full(len(real), Change.NONE), rng.integers(Change.SHAPE, len(Change), len(real)))
    changes = np.repeat(changes, 2)
    originals = takes.pairs(np.tile(real, 2), rng)
    borrowed = takes.pairs(np.tile(donors, 2), rng)

    def far(dimensions: int, least: float, most: float) -> np.ndarray:
        """A step in any direction, which both performances of a sign share."""
        steps = rng.normal(size=(SIGNS, dimensions))
        steps *= rng.uniform(least, most, (SIGNS, 1)) / np.linalg.norm(steps, axis=1, keepdims=True)
        return np.repeat(steps, 2, axis=0)

    right_turns = far(3, 1.1, 1.9) * (changes == Change.PALM)[:, None]
    turns = np.stack([right_turns * [1, -1, -1], right_turns], axis=1)
    return _Signs(
        np.where(changes == Change.PATH, borrowed, originals),
        np.where(changes == Change.SHAPE, borrowed, originals),
        far(2, 0.4, 0.7) * (changes == Change.PLACE)[:, None],
        _rotations(turns),
    )


def _perform(
    takes: Takes, signs: _Signs, owner: np.ndarray, progress: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Each frame shows its `owner`, which is cropped, hurried, moved, turned and made larger or smaller."""
    count = len(signs.shifts)
    kept = rng.uniform(LEAST_KEPT, 1, count)
    start = (1 - kept) * rng.random(count)
    shares = start[owner] + kept[owner] * progress ** rng.lognormal(0, 0.25, count)[owner]

    shapes = takes.at(signs.shape_takes[owner], shares)
    shapes = np.where(np.isnan(shapes), mirror(shapes[:, RIGHT, None]), shapes)  # a one-handed shape on a path for two
    shapes -= shapes.mean(2, keepdims=True)
    turns = signs.turns @ _rotations(rng.normal(0, 0.13, (count, 2, 3))) * rng.lognormal(0, 0.1, (count, 1, 1, 1))
    shapes = shapes @ turns.astype(np.float32)[owner] + rng.normal(0, 0.005, (count, *shapes.shape[1:]))[owner]

    paths = takes.at(signs.path_takes[owner], shares).mean(2, keepdims=True)
    middles = takes.at(signs.path_takes, start + kept / 2).mean(2, keepdims=True)[owner]
    paths = middles + (paths - middles) * rng.uniform(0.55, 1.25, (count, 1, 1, 1))[owner]
    paths[..., :2] *= rng.lognormal(0, 0.1, (count, 1, 1, 2))[owner]
    paths[..., :2] += (signs.shifts + rng.normal(0, 0.09, (count, 2)))[owner, None, None]
    return (paths + shapes).astype(np.float32)


def _with_idle_hands(
    takes: Takes, hands: np.ndarray, owner: np.ndarray, progress: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """The idle hand has any shape, lies well below the other, and drifts a little."""
    count = owner.max() + 1
    shapes = mirror(takes.at(rng.choice(np.concatenate(takes.signs), count), rng.random(count))[:, RIGHT])
    shapes -= shapes.mean(1, keepdims=True)
    levels = np.bincount(owner, hands[:, RIGHT, :, 1].mean(1)) / np.bincount(owner).clip(1)
    idle_levels = np.maximum(levels + 0.35, 0.7) + rng.uniform(0, 0.8, count)
    places = np.column_stack([rng.normal(0.25, 0.25, count), idle_levels, np.full(count, -0.08)])
    paths = places[owner] + rng.normal(0, 0.08, (count, 3))[owner] * progress[:, None]
    idle = ~seen(hands[:, LEFT]) & (rng.random(count) < IDLE_IN_VIEW)[owner]
    hands[idle, LEFT] = (shapes[owner] + paths[:, None])[idle]
    return hands


def _run_together(hands: np.ndarray, fade_starts: np.ndarray, fade_lengths: np.ndarray) -> np.ndarray:
    """Each sign fades in from the last frame of the one before. Both arrays have a value for each frame."""
    onward = ((np.arange(len(hands)) - fade_starts + 1) / fade_lengths).clip(0, 1)
    onward = ((1 - np.cos(np.pi * onward)) / 2).astype(np.float32)[:, None, None, None]
    before = hands[(fade_starts - 1).clip(0)]
    blended = (1 - onward) * before + onward * hands
    return np.where(np.isnan(blended), np.where(onward > 0.5, hands, before), blended)


def _tracked_badly(hands: np.ndarray, owner: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Smoothed and noisy, each performance to its own degree. Now and then a hand is lost."""

    def degree() -> np.ndarray:
        return rng.random((owner.max() + 1, 1, 1, 1), np.float32)[owner]

    padded = np.concatenate([hands[:1], hands, hands[-1:]])
    towards_neighbours = np.nan_to_num(padded[2:] + padded[:-2] - 2 * hands, copy=False)
    hands = hands + degree() / 3 * towards_neighbours
    hands += 0.01 * degree() ** 2 * rng.standard_normal(hands.shape, np.float32)
    hands[..., 2] *= degree()[..., 0] > FLAT
    hands[gaussian_filter1d(rng.normal(size=(len(hands), 2)), 2, axis=0) > [0.55, 0.7]] = np.nan
    return hands


def _rotations(vectors: np.ndarray) -> np.ndarray:
    """(…, 3) → (…, 3, 3)."""
    return Rotation.from_rotvec(vectors.reshape(-1, 3)).as_matrix().reshape(*vectors.shape, 3)
