"""A drawn programme with invented signs, to try the pipeline on."""
