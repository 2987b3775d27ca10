"""The lexicon → static pages with clips."""
