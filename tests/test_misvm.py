"""MI-SVM against a plain one: all negatives at once, and the dual problem handed to a general optimiser."""

import numpy as np
import pytest
from scipy.optimize import minimize

from signmine.mining import misvm
from signmine.mining.misvm import MISVM


def plain_svm(positives, negatives, c):
    labels = np.repeat([1, -1], [len(positives), len(negatives)])
    signed = labels[:, None] * np.column_stack([np.vstack([positives, negatives]), np.ones(len(labels))])
    bounds = [(0, c / (labels == label).sum()) for label in labels]

    def dual(alpha):
        weights = alpha @ signed
        return weights @ weights / 2 - alpha.sum(), signed @ weights - 1

    return minimize(dual, np.zeros(len(labels)), jac=True, bounds=bounds, tol=1e-14).x @ signed


def plain_misvm(vectors, bags, negatives, scores, c):
    witnesses = None
    while True:
        chosen = [max(np.flatnonzero(bags == bag), key=lambda i: scores[i]) for bag in sorted(set(bags))]
        if chosen == witnesses:
            return witnesses, scores
        witnesses = chosen
        *weights, intercept = plain_svm(vectors[witnesses], negatives, c)
        scores = vectors @ weights + intercept


@pytest.mark.parametrize("c", [1.0, 30.0])
@pytest.mark.parametrize("seed", range(4))
def test_it_matches_the_plain_computation(seed, c, monkeypatch):
    monkeypatch.setattr(misvm, "NEGATIVES_AT_A_TIME", 10)
    monkeypatch.setattr(misvm, "TOLERANCE", 1e-5)
    rng = np.random.default_rng(seed)
    vectors, negatives, bags = rng.normal(0, 0.3, (96, 8)), rng.normal(0, 0.3, (200, 8)), np.arange(96) % 12
    planted = np.arange(12) + 12 * rng.integers(0, 8, 12)
    vectors[planted, :2] += 1.2
    initial = rng.random(96)
    initial[planted[:6]] = 2  # half of the bags start on a wrong vector

    fitted = MISVM(c).fit(vectors, bags, negatives, initial)
    witnesses, scores = plain_misvm(vectors, bags, negatives, initial, c)
    assert fitted.witnesses_.tolist() == witnesses == planted.tolist()
    np.testing.assert_allclose(fitted.decision_function(vectors), scores, atol=5e-3)
    assert fitted.n_iter_ > 1
