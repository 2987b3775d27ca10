"""A deep belief network: restricted Boltzmann machines, stacked and then fine-tuned as one perceptron."""

from dataclasses import dataclass
from typing import Self

import numpy as np
lazy from sklearn.neural_network import BernoulliRBM, MLPClassifier, MLPRegressor

RBM_EPOCHS, RBM_RATE = 2, 0.003
TUNING_RATE, BATCH = 0.008, 128
AVERAGING = 0.3  # the weight of the newest round in the weights that are kept, which smooths Adam's last steps away


@dataclass
class Perceptron:
    """Logistic layers under a linear one. Inputs run from 0 to 1."""

    weights: list[np.ndarray]
    biases: list[np.ndarray]

    def __call__(self, values: np.ndarray) -> np.ndarray:
        values = values - np.float32(0.5)
        for weights, biases in zip(self.weights[:-1], self.biases, strict=False):
            values = 0.5 + 0.5 * np.tanh(0.5 * (values @ weights + biases))  # the logistic, but vectorised
        return values @ self.weights[-1] + self.biases[-1]


class DeepBeliefNetwork:
    """Learns from one round of examples after another. With `classes`, its outputs are their logits."""

    def __init__(self, hidden: tuple[int, ...], classes: int | None = None, random_state: int = 0) -> None:
        self.hidden, self.classes, self.random_state = hidden, classes, random_state

    def partial_fit(self, values: np.ndarray, targets: np.ndarray) -> Self:
        if first := not hasattr(self, "network_"):
            self._pretrain(values, targets)
        tuned = self._tuned.partial_fit(values - np.float32(0.5), targets)
        if first:
            self.network_ = Perceptron(*([own.copy() for own in part] for part in (tuned.coefs_, tuned.intercepts_)))
        for kept, new in zip(
            self.network_.weights + self.network_.biases, tuned.coefs_ + tuned.intercepts_, strict=True
        ):
            kept += AVERAGING * (new - kept)
        return self

    def _pretrain(self, values: np.ndarray, targets: np.ndarray) -> None:
        seed = np.random.RandomState(self.random_state)  # a number would shuffle every round alike
        self._tuned = (MLPClassifier if self.classes else MLPRegressor)(
            hidden_layer_sizes=self.hidden,
            activation="logistic",
            learning_rate_init=TUNING_RATE,
            batch_size=BATCH,
            random_state=seed,
        )
        classes = {"classes": np.arange(self.classes)} if self.classes else {}
        self._tuned.partial_fit(values[:BATCH], targets[:BATCH], **classes)  # gives it weights to replace
        for layer, size in enumerate(self.hidden):
            machine = BernoulliRBM(size, learning_rate=RBM_RATE, batch_size=BATCH, n_iter=RBM_EPOCHS, random_state=seed)
            values = machine.fit_transform(values).astype(np.float32)
            centring = 0 if layer else 0.5 * machine.components_.sum(1)  # tuning is far quicker on centred inputs
            self._tuned.coefs_[layer][:] = machine.components_.T
            self._tuned.intercepts_[layer][:] = machine.intercept_hidden_ + centring
