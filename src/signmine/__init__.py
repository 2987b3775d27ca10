"""Mine a sign-language lexicon from subtitled, interpreted TV."""
