"""The examples that the encoder is trained on."""

import numpy as np
import pytest
from streams import make_stream
from takes import UNITS, Takes

from signmine.demo.signs import hand_points, invent_sign
from signmine.mining.default import encoder
from signmine.mining.default.features import HandFeatures
from signmine.mining.default.pooling import pool
from signmine.mining.whitening import unit


@pytest.fixture(scope="module")
def stream(tmp_path_factory):
    rng, path = np.random.default_rng(0), tmp_path_factory.mktemp("takes") / "takes.npz"
    signs = [invent_sign(rng) for _ in range(150)]
    poses = np.concatenate([sign.perform(10, rng) for sign in signs for _ in range(2)])
    points = np.array([[hand_points(right), hand_points(left) * [-1, 1, 1]] for left, right in poses])
    words = np.repeat(np.arange(len(signs)), 2).astype(str)
    np.savez(path, points=points * UNITS, length=np.full(len(words), 10), word=words, variant=np.zeros(len(words), int))
    return make_stream(Takes.load(path), rng)


def test_the_shipped_encoder_pairs_a_streams_performances_and_finds_its_boundaries(stream):
    """On invented signs, which it never saw. It fails if the features change and the weights don't."""
    encoded = encoder.encode_frames(HandFeatures.of(stream.hands))
    vectors = unit(encoder.project(encoder.shipped_weights(), pool(encoded.states, stream.windows, encoder.PARTS)))
    nearest = (vectors @ vectors.T - 2 * np.eye(len(vectors))).argmax(1)
    assert (nearest == np.arange(len(vectors)) ^ 1).mean() > 0.4  # 1 in 287 by chance
    assert np.corrcoef(encoded.boundary[stream.used], stream.boundary[stream.used])[0, 1] > 0.5
