"""What to tell of each broadcast, once the words are mined."""

import pandas as pd

from signmine import tables
from signmine.lexicon.entries import SURE

FEWEST_EXPECTED = 10  # sure instances, for their lack to mean something
LOW_YIELD = 0.3  # of what the other broadcasts give for as many mentions
NO_SIGNING = "No signing was seen."
FEW_SIGNS = "Far fewer signs were found than in other broadcasts. Check that the subtitles belong to this recording."


def appraise_broadcasts(facts: pd.DataFrame, mentions: pd.Series, instances: pd.DataFrame) -> pd.DataFrame:
    """`facts`, with a list of `problems` for each, and the number of `mentions` in each → `tables.BROADCASTS`."""

    def each(counts: pd.Series) -> pd.Series:
        return facts["broadcast"].map(counts).fillna(0).astype(int)

    found, mentioned = each(instances["broadcast"].value_counts()), each(mentions)
    sure = each(instances.loc[instances["confidence"] >= SURE, "broadcast"].value_counts())
    expected = mentioned * (sure.sum() - sure) / (mentioned.sum() - mentioned).clip(lower=1)
    poor = (expected >= FEWEST_EXPECTED) & (sure < LOW_YIELD * expected)
    problems = [
        "\n".join(own + ([FEW_SIGNS] * few if signing else [NO_SIGNING] * (not own)))
        for own, signing, few in zip(facts["problems"], facts["searched_seconds"], poor, strict=True)
    ]
    lag = facts["lag"].astype(float).where(found > 0)
    return facts.assign(lag=lag, mentions=mentioned, instances=found, problems=problems)[tables.BROADCASTS.names]
