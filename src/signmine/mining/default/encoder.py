"""The learned encoder: a small network that describes each frame of signing in its context.

It knows how hands move and nothing of any language's words. training/ has its script, and docs/encoder.md its card.
"""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np
from scipy.special import expit

from signmine.mining.default.features import HandFeatures

WEIGHTS_FILE = files(__package__) / "encoder.npz"
DILATIONS = (1, 2, 4)  # frames between the three that each temporal convolution sees
PARTS = 3  # of a window, whose mean states are projected to its vector
BOUNDARY, WITHIN, TWO_HANDED = range(3)  # what the network says of each frame

type Array = Any  # of NumPy, or of JAX in training
type Weights = dict[str, Array]


@dataclass
class Encoded:
    """A row for each frame."""

    states: np.ndarray  # (frames, width)
    boundary: np.ndarray  # log odds that one sign gives way to the next at the start of the frame
    within: np.ndarray  # the probability that the frame is part of a sign, and not of the way from one to the next
    two_handed: np.ndarray  # the probability that the other hand takes part, and is not idle


def encode_frames(features: HandFeatures) -> Encoded:
    states, said = forward(shipped_weights(), *features.encoder_input())
    return Encoded(states, said[:, BOUNDARY], expit(said[:, WITHIN]), expit(said[:, TWO_HANDED]))


def forward(weights: Weights, each: Array, both: Array) -> tuple[Array, Array]:
    """`HandFeatures.encoder_input` → the states (frames, width), and log odds (frames, 3)."""
    xp = weights["hand1"].__array_namespace__()
    frames = len(each)

    def layer(name: str, values: Array) -> Array:
        return xp.maximum(values @ weights[name] + weights[f"{name}_bias"], 0)

    hands = layer("hand2", layer("hand1", each.reshape(2 * frames, -1)))
    states = layer("frame", xp.concat([hands.reshape(frames, -1), both], axis=1))
    for step in DILATIONS:
        padded = xp.pad(states, ((step, step), (0, 0)), mode="edge")
        context = xp.concat([padded[:frames], states, padded[-frames:]], axis=1)
        states = states + layer(f"time{step}", context)
    return states, states @ weights["says"] + weights["says_bias"]


def project(weights: Weights, pooled: Array) -> Array:
    """(windows, PARTS × width) → (windows, dimensions)."""
    return pooled @ weights["window"] + weights["window_bias"]


@cache
def shipped_weights() -> Weights:
    with WEIGHTS_FILE.open("rb") as file, np.load(file) as saved:
        return {name: saved[name].astype(np.float32) for name in saved}
