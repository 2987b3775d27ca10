"""Mine a sign-language lexicon from subtitled, interpreted TV."""

__version__ = "0.1.0"
