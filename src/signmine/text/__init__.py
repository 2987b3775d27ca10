"""Subtitle files → cues → words → vocabulary."""
