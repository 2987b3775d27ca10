"""The one kind of failure that is the user's to mend."""

from pathlib import Path

MESSAGE_PREFIX = "signmine: "  # marks the lines of a run that are meant for its user
ERROR_PREFIX = MESSAGE_PREFIX + "error: "


class InputError(Exception):
    """A file or setting that can't be used. Users see the message alone, with no traceback."""

    def __init__(self, source: Path | str, cause: str) -> None:
        self.source, self.cause = source, cause
        self.brief = f"{source.name if isinstance(source, Path) else source}: {cause}"
        # Jobs run in the results folder, where a relative path would mislead.
        super().__init__(f"{source.resolve() if isinstance(source, Path) else source}: {cause}")


class NoText(InputError):
    """A recording has no subtitles at all. It can still be searched for the signs that others have taught."""

    def __init__(self, recording: Path) -> None:
        super().__init__(recording, f"has no subtitles. Put {recording.stem}.vtt or {recording.stem}.srt beside it.")
