"""What the last finished run left in a results folder, whatever a later one has begun."""

from pathlib import Path

lazy import pandas as pd

from signmine import tables
from signmine.errors import InputError
from signmine.lexicon.decisions import Decision
from signmine.lexicon.renaming import rename
from signmine.lexicon.ties import Recordings, follow, read_tied
from signmine.paths import Results


def check_mined(results: Results) -> None:
    if not Path(results.mined).is_file():
        cause = "holds no current instances. Name a results folder, and let `signmine run` finish."
        raise InputError(results.root, cause)


def mined_recordings(results: Results) -> Recordings:
    """The first release noted only the broadcasts' names."""
    notes = tables.read_notes(results.broadcasts)
    return notes.get("recordings") or {name: [] for name in sorted(notes["mined"])}


def mined_renames(results: Results) -> dict[str, str]:
    """The present name of each reviewed word that has changed its name."""
    return tables.read_notes(results.words).get("renames", {}) if Path(results.words).exists() else {}


def read_mined(results: Results) -> pd.DataFrame:
    """The instances and the spots, before reviews are laid over them. The first release had no spots."""
    return tables.read_frames([path for path in (results.mined, results.spotted) if Path(path).exists()], tables.MINED)


def stored_decisions(results: Results) -> list[Decision]:
    """All that stand, under the names that their words and broadcasts have in the lexicon."""
    recordings = mined_recordings(results)
    return rename(follow(read_tied(results, recordings), recordings), mined_renames(results))
