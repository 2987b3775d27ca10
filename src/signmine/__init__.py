"""Mine a sign-language lexicon from subtitled, interpreted TV."""

from pathlib import Path

__version__ = "0.1.0"

_PACKAGE = Path(__file__).resolve().parent
PIPELINE = _PACKAGE / "_workflow" if (_PACKAGE / "_workflow").is_dir() else _PACKAGE.parents[1]  # wheel or checkout
SNAKEFILE = str(PIPELINE / "Snakefile")
