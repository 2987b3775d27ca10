import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from makers import bags_of, cues_of
from sklearn.metrics import roc_auc_score

from signmine.mining.paper import search
from signmine.mining.paper.features import describe, gate
from signmine.mining.paper.method import Paper
from signmine.mining.whitening import Whitening, unit
from signmine.signals import LEFT, Mouth, missing
from signmine.text.corpus import Text
from signmine.text.plan import plan_words

scores = st.lists(st.integers(0, 4), min_size=1, max_size=8)


@given(scores, scores)
def test_auc_agrees_with_scikit_learn(positive, negative):
    expected = roc_auc_score([1] * len(positive) + [0] * len(negative), positive + negative)
    assert search.auc(np.array([positive]), np.array([negative]))[0] == pytest.approx(expected)


def test_the_search_matches_the_plain_computation(monkeypatch):
    monkeypatch.setattr(search, "CHUNK", 7)
    vectors = unit(np.random.default_rng(0).normal(size=(500, 40))).astype(np.float32)
    vectors[[10, 75, 130, 200]] = vectors[10]
    positive = [(0, 40), (30, 90), (100, 150), (180, 215)]  # the first two overlap
    negative = [(250, 300), (300, 330), (340, 420), (420, 500)]
    expected = []
    for own in positive:
        for i in range(*own):
            others = [span for span in positive if span != own] + negative
            best = [max(vectors[i] @ vectors[j] for j in range(*span) if abs(i - j) >= 13) for span in others]
            expected.append(roc_auc_score([1, 1, 1, 0, 0, 0, 0], best))
    bags = bags_of(vectors, positive)
    found = search.auc_scores(bags, bags_of(vectors, negative))
    np.testing.assert_allclose(found, expected)
    assert (found[np.isin(bags.rows, [10, 75, 130, 200])] == 1).all()


def test_there_are_1746_features_and_a_lost_hand_is_missing_from_them():
    rng = np.random.default_rng(0)
    places, sift = rng.normal(size=(40, 2, 2)), rng.uniform(0, 255, (40, 128))
    places[30, LEFT] = np.nan
    whole, gapped = describe(places, sift, np.array([10, 28]))
    assert whole.shape == (1746,)
    blocks = np.split(whole, [26, 52, 78, 80, 82])
    np.testing.assert_allclose([np.linalg.norm(block) for block in blocks], 6**-0.5)
    np.testing.assert_allclose(unit(blocks[0]), unit(places[4:17, 1].ravel()))
    assert np.flatnonzero(np.isnan(gapped)).tolist() == list(range(26, 78))


def test_windows_are_gated_by_the_mouth_only_where_there_is_one():
    openness = missing(100)
    openness[:60] = 0
    openness[20] = 1
    frames = gate(np.zeros((100, 2, 2)), Mouth(openness, openness, missing(100, 128)))
    assert frames.tolist() == [*range(14, 27), *range(60, 94)]
    assert gate(np.zeros((100, 2, 2)), Mouth(openness, openness, missing(100, 128)), False).tolist() == [*range(6, 94)]


def test_full_whitening_gives_unit_covariance():
    rng = np.random.default_rng(0)
    sample = np.column_stack([rng.normal(size=(500, 4)) @ rng.normal(size=(4, 4)) + 3, np.full(500, np.nan)])
    white = Whitening.fit(sample, power=0.5)(sample)
    np.testing.assert_allclose(white.T @ white / 500, np.eye(4), atol=1e-3)


def test_bags_run_from_the_previous_cue_to_the_next():
    cues = {"news": cues_of(*[(4 * i, 4 * i + 3, "snow" if i == 2 else "other") for i in range(6)])}
    _, mentions = plan_words(Text(cues, "en"), {"snow": []}, 0, 1)
    bags = Paper(None).bags(mentions, None, cues, None)
    assert bags.loc[bags["positive"], ["first", "stop"]].to_numpy().tolist() == [[4 * 25 + 6, 15 * 25 - 6]]
    assert bags.loc[~bags["positive"], "cue"].tolist() == [0, 4, 5]
