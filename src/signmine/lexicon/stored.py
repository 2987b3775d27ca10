"""What the last finished run left in a results folder, whatever a later one has begun."""

from signmine import tables
from signmine.paths import Results
from signmine.stamps import identity


def mined_broadcasts(results: Results) -> list[str]:
    return sorted(tables.read_notes(results.broadcasts)["mined"])


def changed_broadcasts(results: Results) -> list[str]:
    """Those whose tables are no longer the ones that were mined."""
    return [
        name for name, own in tables.read_notes(results.broadcasts)["mined"].items() if identity(results, name) != own
    ]
