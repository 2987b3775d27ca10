"""Compare instances with signs whose times are known. Nothing that mines imports this."""

import numpy as np
import pandas as pd

OVERLAP = 0.5  # of the true sign, as in Pfister et al.


def found_signs(instances: pd.DataFrame, truth: pd.DataFrame) -> np.ndarray:
    """For each true sign, whether an instance of its word covers it. Both have `word, broadcast, start, end`."""
    pairs = truth.assign(sign=range(len(truth))).merge(instances, on=["word", "broadcast"], suffixes=("", "_found"))
    shared = np.minimum(pairs["end"], pairs["end_found"]) - np.maximum(pairs["start"], pairs["start_found"])
    return np.isin(range(len(truth)), pairs.loc[shared + 1e-6 >= OVERLAP * (pairs["end"] - pairs["start"]), "sign"])
