"""MI-SVM (Andrews et al., as used in section 3.2 of Pfister et al.)."""

from typing import Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.svm import LinearSVC

from signmine.mining.bags import best_of_each

TOLERANCE = 1e-2
NEGATIVES_AT_A_TIME = 1000


class MISVM(BaseEstimator):
    """A linear classifier learnt from bags, of which each positive one holds at least one positive vector.

    It alternates between training an SVM on one witness per positive bag against all negative vectors, and taking
    each bag's best-scoring vector as its witness. The two classes weigh `C` each in total, however many they hold.
    As usual with liblinear, the intercept is regularised along with the weights.
    """

    def __init__(self, C: float = 1.0, max_iter: int = 20) -> None:
        self.C = C
        self.max_iter = max_iter

    def fit(self, vectors: np.ndarray, bags: np.ndarray, negatives: np.ndarray, initial_scores: np.ndarray) -> Self:
        """`bags` gives the positive bag of each row of `vectors`. The best initial scores pick the first witnesses."""
        self.witnesses_ = best_of_each(initial_scores, bags)
        hard = np.zeros(len(negatives), bool)
        for self.n_iter_ in range(1, self.max_iter + 1):  # noqa: B020
            self._train(vectors[self.witnesses_], negatives, hard)
            previous, self.witnesses_ = self.witnesses_, best_of_each(self.decision_function(vectors), bags)
            if np.array_equal(previous, self.witnesses_):
                break
        return self

    def decision_function(self, vectors: np.ndarray) -> np.ndarray:
        return vectors @ self.coef_ + self.intercept_

    def _train(self, positives: np.ndarray, negatives: np.ndarray, hard: np.ndarray) -> None:
        """Add negatives to the `hard` set until none outside it is within the margin, which gives the exact SVM."""
        weights = {1: 1 / len(positives), 0: 1 / len(negatives)}
        svm = LinearSVC(C=self.C, loss="hinge", class_weight=weights, tol=TOLERANCE, max_iter=100_000, random_state=0)
        if not hard.any():
            hard[np.argsort(-negatives @ positives.mean(0))[:NEGATIVES_AT_A_TIME]] = True
        while True:
            rows = np.concatenate([positives, negatives[hard]])
            labels = (np.arange(len(rows)) < len(positives)).astype(int)
            svm.fit(rows, labels)
            self.coef_, self.intercept_ = svm.coef_[0].astype(rows.dtype), float(svm.intercept_[0])
            scores = np.where(hard, -np.inf, self.decision_function(negatives))
            worst = np.argsort(-scores)[: max(NEGATIVES_AT_A_TIME, hard.sum())]
            worst = worst[scores[worst] > TOLERANCE - 1]
            if not len(worst):
                return
            hard[worst] = True
