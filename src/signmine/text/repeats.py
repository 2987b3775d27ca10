"""Notice a broadcast that repeats another, even if its subtitles are cut into other cues."""

from collections import Counter
from collections.abc import Iterable

import pandas as pd

RUN = 8  # forms in a row, which are unlikely to be said twice by chance
FEWEST_RUNS = 5


def find_repeats(cues: Iterable[tuple[str, pd.DataFrame]]) -> dict[str, str]:
    """Each broadcast most of whose text stands in an earlier one, with that one."""
    first_in: dict[int, str] = {}
    repeats = {}
    for name, table in cues:
        forms = [form for own in table["forms"] for form in own]
        # To save memory, only runs that start with their longest form. That picks the same ones in a repeat.
        runs = (forms[first : first + RUN] for first in range(len(forms) - RUN + 1))
        keys = {hash(tuple(run)) for run in runs if len(run[0]) == max(map(len, run))}
        for original, count in Counter(first_in.setdefault(key, name) for key in keys).items():
            if original != name and count > len(keys) / 2 and count >= FEWEST_RUNS:
                repeats[name] = original
    return repeats
