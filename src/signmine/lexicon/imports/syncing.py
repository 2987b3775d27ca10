"""Importing a file again brings its decisions up to date: what it no longer says is undone, and the rest stays.

An imported decision's id is `import-SOURCE-SAID-UNIQUE`, with digests of its file and of what it says.
"""

import secrets
from collections.abc import Collection, Mapping
from dataclasses import replace

from signmine.lexicon.decisions import UNDO, Decision


def is_from(decision: Decision, sources: Collection[str]) -> bool:
    parts = decision.id.split("-")
    return len(parts) == 4 and parts[0] == "import" and parts[1] in sources


def bring_up_to_date(earlier: list[Decision], wanted: list[Decision], sources: Mapping[str, str]) -> list[Decision]:
    """What to add to the standing decisions of these files. `sources` has the digest of each broadcast's file."""
    standing = {decision.id.rpartition("-")[0]: decision for decision in earlier}
    by_stem = {f"import-{sources[decision.places()[0][0]]}-{decision.id}": decision for decision in wanted}
    undoing = [Decision("undo", one.word, UNDO, undoes=one.id) for stem, one in standing.items() if stem not in by_stem]
    new = [replace(decision, id=stem) for stem, decision in by_stem.items() if stem not in standing]
    return [replace(decision, id=f"{decision.id}-{secrets.token_hex(8)}") for decision in undoing + new]
