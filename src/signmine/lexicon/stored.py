"""What the last finished run left in a results folder, whatever a later one has begun."""

from signmine import tables
from signmine.basis import SET_ASIDE
from signmine.paths import Results


def mined_broadcasts(results: Results) -> list[str]:
    table = tables.read_frame(results.broadcasts, tables.BROADCASTS, ["broadcast", "role"])
    return table.loc[table["role"] != SET_ASIDE, "broadcast"].tolist()
