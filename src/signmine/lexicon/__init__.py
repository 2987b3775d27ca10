"""Mined instances → the lexicon that users read."""
