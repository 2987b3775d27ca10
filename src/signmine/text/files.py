"""Turn a user's text file into a string."""

from pathlib import Path

from charset_normalizer import from_bytes

from signmine.errors import InputError

ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]  # left to choose among all, the detector misreads short texts


def read_text(path: Path) -> str:
    try:
        match = from_bytes(path.read_bytes(), cp_isolation=ENCODINGS, threshold=0.5).best()
    except OSError as error:
        raise InputError(path, f"can't be read ({error.strerror})") from error
    if match is None:
        raise InputError(path, "is not text in a known encoding. Save it as UTF-8.")
    return "\n".join(str(match).splitlines()) + "\n"
