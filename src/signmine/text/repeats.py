"""Notice a broadcast that repeats another."""

from collections import Counter
from collections.abc import Mapping

import pandas as pd

FEWEST_FORMS = 4  # of a cue that is unlikely to be said twice by chance
FEWEST_CUES = 5


def find_repeats(cues: Mapping[str, pd.DataFrame]) -> dict[str, str]:
    """Each broadcast most of whose cues stand in an earlier one, with that one."""
    first_in: dict[int, str] = {}
    repeats = {}
    for name, table in cues.items():
        keys = {hash(tuple(forms)) for forms in table["forms"] if len(forms) >= FEWEST_FORMS}
        for original, count in Counter(first_in.setdefault(key, name) for key in sorted(keys)).items():
            if original != name and count > len(keys) / 2 and count >= FEWEST_CUES:
                repeats[name] = original
    return repeats
