"""How well the mouth's scores tell speaking from silence, on results for a corpus whose truth times every word."""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from signmine import tables
from signmine.paths import Results
from signmine.signals import FPS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Results)
    parser.add_argument("truth", type=Path, help="CSV file with broadcast, start and end")
    args = parser.parse_args()
    parts = []
    for broadcast, words in pd.read_csv(args.truth).groupby("broadcast"):
        mouth = tables.read_mouth(args.results.named(broadcast).mouth)
        times = np.arange(len(mouth.mouthing))[:, None] / FPS
        speaking = ((words["start"].to_numpy() <= times) & (times < words["end"].to_numpy())).any(1)
        parts.append(pd.DataFrame({"speaking": speaking, "openness": mouth.openness, "mouthing": mouth.mouthing}))
    frames = pd.concat(parts)
    scored = frames.dropna()
    print(f"{len(scored):,} of {len(frames):,} frames have a mouth.")
    for score in ("openness", "mouthing"):
        print(f"AUC of {score}: {roc_auc_score(scored['speaking'], scored[score]):.3f}")


if __name__ == "__main__":
    main()
