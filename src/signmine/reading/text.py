"""Turn a user's text file into a string."""

import re
from pathlib import Path

import chardet

from signmine.errors import InputError

LARGEST = 50_000_000  # bytes
# Left to choose among all encodings, the detector misreads short texts. Other languages get cp1252.
LEGACY = {
    "bs cs hr hu pl ro sk sl sq": ["cp1250", "iso8859_2"],
    "be bg mk ru uk": ["cp1251", "koi8_r"],
    "sr": ["cp1250", "cp1251"],
    "el": ["cp1253"],
    "az tr": ["cp1254"],
    "he": ["cp1255"],
    "ar fa ur": ["cp1256"],
    "et lt lv": ["cp1257"],
    "ko": ["cp949"],
    "ja": ["cp932", "euc_jis_2004"],
    "yue zh": ["gb18030", "big5hkscs"],
    "th": ["cp874"],
    "vi": ["cp1258"],
}
UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
ADVICE = "Save it as UTF-8 or, for subtitles, give the setting `encoding`."
CLEAR_LEAD = 1.05  # by which the likeliest reading must beat one that gives other letters


def read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > LARGEST:
            raise InputError(path, f"is larger than the limit of {LARGEST // 10**6} MB")
        return path.read_bytes()
    except OSError as error:
        raise InputError(path, f"can't be read ({error.strerror})") from error


def read_text(path: Path, language: str = "en", encoding: str | None = None) -> str:
    """`encoding` is the one to take unless the file is sound Unicode. Without it, those of the language are tried."""
    content = read_bytes(path)
    usual = next((encodings for codes, encodings in LEGACY.items() if language in codes.split()), ["cp1252"])
    guesses = chardet.detect_all(
        content,
        ignore_threshold=True,
        include_encodings=UNICODE if encoding else UNICODE + usual,
        no_match_encoding=None,
        compat_names=False,
        prefer_superset=False,
        max_bytes=LARGEST,
    )
    best = guesses[0]["encoding"] or encoding
    if not best:
        raise InputError(path, f"is not text in a known encoding. {ADVICE}")
    if best not in UNICODE and not encoding:
        close = [str(one["encoding"]) for one in guesses if one["confidence"] * CLEAR_LEAD >= guesses[0]["confidence"]]
        _refuse_if_ambiguous(path, content, close)
    return "\n".join(content.decode(best, "replace").splitlines()) + "\n"


def _refuse_if_ambiguous(path: Path, content: bytes, encodings: list[str]) -> None:
    as_utf8 = content.decode("utf-8", "replace")
    strays = as_utf8.count("\N{REPLACEMENT CHARACTER}")
    if len(re.findall(r"[^\0-\x7f\ufffd]", as_utf8)) >= strays:  # which other encodings hardly give by chance
        line = as_utf8.partition("\N{REPLACEMENT CHARACTER}")[0].count("\n") + 1
        raise InputError(path, f"is partly UTF-8, but has bytes of another encoding from line {line}. {ADVICE}")
    if len({content.decode(encoding, "replace") for encoding in encodings}) > 1:
        raise InputError(path, f"could be in the encoding {' or '.join(encodings)}. {ADVICE}")
