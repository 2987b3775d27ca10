"""The setting `dictionary`: a folder with clips of known signs, as `word.mp4` or `word/*.mp4`, or as .pose files."""

import unicodedata
from pathlib import Path

from signmine.config import Config
from signmine.errors import InputError
from signmine.pipeline.broadcasts import Broadcast, recordings_below
from signmine.vision.pieces import Extent
from signmine.wording import clock

LONGEST_CLIP = 60  # seconds
MOST_CLIPS = 50_000


def survey_dictionary(config: Config) -> dict[str, Broadcast]:
    """Each clip by its path below the folder, without the suffix. A video and a .pose file of one stem are one clip."""
    if not config["dictionary"]:
        return {}
    folder, source = Path(config["dictionary"]).absolute(), Path(config["broadcasts"])
    if not folder.is_dir():
        raise InputError(folder, "is no folder. The setting dictionary names one with clips, such as house.mp4.")
    if config["preset"] != "default":
        raise InputError(folder, "can't be used with the paper's method. Add --forget dictionary.")
    if source.is_dir() and folder.resolve().is_relative_to(source.resolve()):
        raise InputError(folder, "lies among the broadcasts, so its clips would pass for some. Move it beside them.")
    clips = recordings_below(folder)
    if not clips:
        raise InputError(folder, "holds no videos or .pose files")
    if len(clips) > MOST_CLIPS:
        raise InputError(folder, f"holds {len(clips):,} clips, and a dictionary may have {MOST_CLIPS:,}")
    return clips


def word_of(clip_name: str) -> str:
    """That of its folder, or else its own. An underscore stands for a space."""
    word = clip_name.partition("/")[0].replace("_", " ")
    return unicodedata.normalize("NFC", " ".join(word.split()))


def check_length(path: Path, extent: Extent) -> None:
    if extent.seconds > LONGEST_CLIP:
        length = clock(extent.seconds)
        raise InputError(path, f"is {length} long. Cut it down to one sign, and to at most {LONGEST_CLIP} s.")
