"""Report progress without flooding the log."""

import time


class Throttle:
    """Says yes at first, and then once in a while."""

    def __init__(self, seconds: float = 15) -> None:
        self._seconds, self._due = seconds, 0.0

    def __call__(self) -> bool:
        if due := time.monotonic() >= self._due:
            self._due = time.monotonic() + self._seconds
        return due
