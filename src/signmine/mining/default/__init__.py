"""The default method: hand shape, a likelihood-ratio search, and a lag fitted to each broadcast."""
