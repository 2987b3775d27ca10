"""Train the encoder that ships with signmine. It needs `pip install ".[train]"`. docs/encoder.md is its card."""

import argparse
from pathlib import Path
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax
from streams import LONGEST, Stream, make_stream
from takes import Takes

from signmine.mining.default.encoder import DILATIONS, PARTS, WEIGHTS_FILE, Array, Weights, forward, project
from signmine.mining.default.features import HandFeatures

HAND_WIDTHS, WIDTH, DIMENSIONS = (128, 80), 112, 96
SHARPNESS = 16.0  # of the softmax over a stream's windows
FRAME_LOSS = 3.0  # against the loss of telling signs apart
LEARNING_RATE, WEIGHT_DECAY, WARM_UP = 0.01, 0.05, 50


class Batch(NamedTuple):
    each: Array
    both: Array
    window_frames: Array  # (windows, frames)
    part_weights: Array  # (windows, PARTS, frames)
    labels: Array  # (frames, 3), in the order of what the encoder says
    counts: Array  # (frames, 3): whether each label counts


def batch_of(stream: Stream) -> Batch:
    features = HandFeatures.of(stream.hands)
    first, stop = stream.windows[:, :1], stream.windows[:, 1:]
    frames = first + np.arange(LONGEST + 8)
    edges = (first + (stop - first) * np.linspace(0, 1, PARTS + 1))[..., None]
    shares = (np.minimum(frames[:, None] + 1, edges[:, 1:]) - np.maximum(frames[:, None], edges[:, :-1])).clip(0)
    shares /= shares.sum(2, keepdims=True) + 1e-9
    labels = np.column_stack([stream.boundary, stream.within, stream.two_handed])
    counts = np.column_stack([stream.used, stream.used, stream.used & stream.within])
    return Batch(*features.encoder_input(), frames.clip(max=len(labels) - 1), shares, labels, counts)


def first_weights(batch: Batch, rng: np.random.Generator) -> Weights:
    layers = {  # inputs, outputs and gain
        "hand1": (batch.each.shape[-1], HAND_WIDTHS[0], 2),
        "hand2": (*HAND_WIDTHS, 2),
        "frame": (2 * HAND_WIDTHS[1] + batch.both.shape[-1], WIDTH, 2),
        **{f"time{step}": (3 * WIDTH, WIDTH, 0.3) for step in DILATIONS},
        "says": (WIDTH, batch.labels.shape[1], 0.1),
        "window": (PARTS * WIDTH, DIMENSIONS, 1),
    }
    weights = {}
    for name, (inputs, outputs, gain) in layers.items():
        weights[name] = jnp.array(rng.normal(0, (gain / inputs) ** 0.5, (inputs, outputs)))
        weights[f"{name}_bias"] = jnp.zeros(outputs)
    return weights


def loss(weights: Weights, batch: Batch) -> Array:
    """Each window is to pick the other performance of its sign out of all in the stream."""
    states, said = forward(weights, batch.each, batch.both)
    pooled = batch.part_weights @ states[batch.window_frames]
    vectors = project(weights, pooled.reshape(len(pooled), -1))
    vectors /= jnp.linalg.norm(vectors, axis=1, keepdims=True)
    likeness = SHARPNESS * vectors @ vectors.T - 1e4 * jnp.eye(len(vectors))
    partners = jnp.arange(len(vectors)) ^ 1
    sign_loss = optax.softmax_cross_entropy_with_integer_labels(likeness, partners).mean()
    frame_loss = (optax.sigmoid_binary_cross_entropy(said, batch.labels) * batch.counts).mean()
    return sign_loss + FRAME_LOSS * frame_loss


def train(takes: Takes, steps: int, seed: int) -> Weights:
    rng = np.random.default_rng(seed)
    weights = first_weights(batch_of(make_stream(takes, rng)), rng)
    schedule = optax.warmup_cosine_decay_schedule(0, LEARNING_RATE, min(WARM_UP, steps // 2), steps)
    optimiser = optax.contrib.muon(schedule, weight_decay=WEIGHT_DECAY)

    @jax.jit
    def step(weights: Weights, state: optax.OptState, batch: Batch) -> tuple[Weights, optax.OptState, Array]:
        value, gradients = jax.value_and_grad(loss)(weights, batch)
        updates, state = optimiser.update(gradients, state, weights)
        return optax.apply_updates(weights, updates), state, value

    state, losses = optimiser.init(weights), []
    for number in range(1, steps + 1):
        weights, state, value = step(weights, state, batch_of(make_stream(takes, rng)))
        losses.append(float(value))
        if number % 100 == 0:
            print(f"step {number}: loss {np.mean(losses[-100:]):.3f}", flush=True)
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("takes", type=Path, help="wlasl-training.npz")
    parser.add_argument("--out", type=Path, default=WEIGHTS_FILE, help="(default: signmine's own weights)")
    parser.add_argument("--steps", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    weights = train(Takes.load(args.takes), args.steps, args.seed)
    np.savez_compressed(args.out, **{name: np.array(values, np.float16) for name, values in weights.items()})


if __name__ == "__main__":
    main()
