"""Which instance a reviewer's verdict would teach most about."""

import pandas as pd

from signmine.lexicon.signs import is_spot

DOUBT_FLOOR = 0.02  # so that sure instances are asked about in the end


def worth_of_verdicts(instances: pd.DataFrame) -> pd.Series:
    """For each row that `apply_reviews` gives. It is zero for those that have a verdict, and for spots.

    A verdict teaches by how open it is, and by how many instances it bears on. Each further one on a variant adds less.
    """
    is_open = (instances["review"] == "") & ~is_spot(instances)
    variants = [instances["word"], instances["variant"]]
    confidence = instances["confidence"].where(is_open, 0)
    verdicts = (instances["review"] != "").groupby(variants).transform("sum")
    at_stake = is_open.groupby(variants).transform("sum")
    doubt = confidence * (1 - confidence) + DOUBT_FLOOR
    return (doubt * at_stake**0.5 / (1 + verdicts)).where(is_open, 0)
