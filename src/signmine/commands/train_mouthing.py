"""`signmine train mouthing`: a mouthing classifier from a user's own labels, as in section 5.1 of Pfister et al."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score
from tqdm import tqdm

from signmine.errors import InputError
from signmine.vision.labels import labelled_patches, read_labels
from signmine.vision.mouth_reader import MouthReader
from signmine.vision.mouthing import FEWEST_EXAMPLES, MouthingClassifier
from signmine.vision.tracker import NetworkTracker

MOST_FRAMES = 8000  # twice the paper's; bounds memory
FOLDS = 5


def train_mouthing(labels_path: Path, out: Path, tracker: NetworkTracker, mouths: Callable[[], MouthReader]) -> None:
    if out.exists():
        MouthingClassifier.load(out)  # only an older classifier may be overwritten
    labels = read_labels(labels_path)
    _check_enough(labels_path, labels, "are labelled")
    labels = labels[:: len(labels) // MOST_FRAMES + 1]
    found = pd.concat(
        list(tqdm(labelled_patches(labels, tracker, mouths), "Tracking", unit=" stretches", disable=None, leave=False))
    )
    _check_enough(labels_path, found, "show the signer's mouth (for close-ups, set signer: face)")
    patches, is_open = np.stack(found["patch"].tolist()), found["open"].to_numpy(bool)
    MouthingClassifier.fit(patches, is_open).save(out)

    # Neighbouring frames are nearly the same, so each class is held out in unbroken runs.
    folds, scores = np.zeros(len(found), int), np.zeros(len(found))
    for members in (is_open, ~is_open):
        folds[members] = np.arange(members.sum()) * FOLDS // members.sum()
    for held in (folds == fold for fold in range(FOLDS)):
        scores[held] = MouthingClassifier.fit(patches[~held], is_open[~held]).openness(patches[held])
    print(f"Trained on {is_open.sum():,} open and {(~is_open).sum():,} closed frames.")
    if lost := len(labels) - len(found):
        print(f"No mouth was found in {lost:,} more.")
    print(f"AUC on labels that were held out: {roc_auc_score(is_open, scores):.3f}")
    print(f"To use it, add this to your config file:\nmouthing_model: {out.resolve()}")


def _check_enough(path: Path, labels: pd.DataFrame, how: str) -> None:
    opened = int(labels["open"].sum())
    if min(opened, len(labels) - opened) < FEWEST_EXAMPLES:
        counts = f"{opened} open and {len(labels) - opened} closed frames {how}"
        raise InputError(path, f"{counts}, and at least {FEWEST_EXAMPLES} of each are needed")
