"""`signmine check`: what a run would read, and everything that is wrong with it, without tracking."""

from pathlib import Path

import pandas as pd
from tqdm import tqdm

from signmine import tables
from signmine.config import Config
from signmine.errors import InputError, NoText
from signmine.mining.presets import PRESETS
from signmine.pipeline.broadcasts import Broadcast
from signmine.pipeline.dictionary import check_length, survey_dictionary, word_of
from signmine.pipeline.samples import survey
from signmine.pipeline.trained import trained_files
from signmine.reading import TRANSCRIPT
from signmine.text.corpus import Text
from signmine.text.plan import plan_words, remarks
from signmine.text.subtitles import read_cues
from signmine.text.wordlist import read_word_list, write_word_list
from signmine.vision.measuring import measure
from signmine.wording import clock, counted, print_table

COMMONEST = 20


def check(config: Config, language: str, words_out: Path | None = None) -> int:
    """Returns the exit status, which is 1 if a run would stop or set a broadcast aside."""
    if words_out and words_out.exists():
        raise InputError(words_out, "is there already, and may hold corrections. Delete it, or choose another name.")
    found = survey(Path(config["broadcasts"]), language, bool(config["subtitle_tier"]))
    if not found.broadcasts and not found.faults:
        raise found.why_empty()
    errors = [str(fault) for fault in found.faults.values()]
    strays = [path for path in found.strays if path.suffix.lower() != TRANSCRIPT]  # any text file may lie about
    warnings = [f"{path}: belongs to no video or .pose file that is there" for path in strays]
    cues, rows, seconds = {}, [], 0.0
    for name, broadcast in tqdm(found.broadcasts.items(), "Reading", disable=None, leave=False):
        try:
            length, cues[name] = _read(broadcast, language, config, warnings)
        except InputError as error:
            errors.append(str(error))
            continue
        files = " + ".join(path.name for path in (broadcast.video, broadcast.pose, broadcast.clean) if path)
        subtitles = "its own track" if broadcast.subtitles == broadcast.video else broadcast.subtitles.name
        subtitles = "none" if cues[name].empty else subtitles
        rows.append((name, files, subtitles, clock(length), str(len(cues[name]))))
        seconds += length
    if rows:
        print_table([("Broadcast", "Recording", "Subtitles", "Length", "Cues"), *rows])
    print(f"\n{counted(len(cues), 'broadcast')} can be read, {clock(seconds)} in all.")
    if rows and all(table.empty for table in cues.values()):
        errors.append(f"{found.source}: has no broadcast with subtitles, so no sign can be learnt")
    try:
        warnings += _print_words(config, language, cues, words_out)
        trained_files(config)
        errors += _check_clips(survey_dictionary(config))
    except InputError as error:
        errors.append(str(error))
    lines = [f"warning: {warning}" for warning in warnings] + [f"error: {error}" for error in errors]
    print("", *lines or ["No problems were found. Damage inside a video shows only when it is tracked."], sep="\n")
    return int(bool(errors))


def _read(broadcast: Broadcast, language: str, config: Config, warnings: list[str]) -> tuple[float, pd.DataFrame]:
    extent, path = measure(broadcast.video, broadcast.pose), broadcast.subtitles
    measure(broadcast.clean, None)
    warnings += [f"{broadcast.video}: {problem}" for problem in extent.problems]
    video = extent.seconds, extent.origin, extent.timecode
    reading = extent.lead, config["encoding"], config["subtitle_tier"]
    try:
        cues = read_cues(path, language, *video, lambda text: warnings.append(f"{path}: {text}"), *reading)
    except NoText as lack:
        warnings.append(f"{lack} Until then, it is only searched for the signs that others teach.")
        cues = tables.CUES.empty_table().to_pandas()
    return extent.seconds, cues


def _check_clips(clips: dict[str, Broadcast]) -> list[str]:
    errors = []
    for clip in clips.values():
        try:
            check_length(clip.subtitles, measure(clip.video, clip.pose))
        except InputError as error:
            errors.append(str(error))
    if clips:
        print(f"The dictionary has {counted(len(clips), 'clip')} of {counted(len(set(map(word_of, clips))), 'word')}.")
    return errors


def _print_words(config: Config, language: str, cues: dict[str, pd.DataFrame], words_out: Path | None) -> list[str]:
    listed = read_word_list(Path(config["words"]), language) if config["words"] else None
    text, fewest = Text(cues, language, PRESETS[config["preset"]].stems), config["min_mentions"]
    words, _ = plan_words(text, listed, config["vocabulary_size"], fewest)
    mined = words[words["mentions"] >= fewest].sort_values("mentions", ascending=False, kind="stable")
    commonest = ", ".join(f"{row['word']} ({row['mentions']})" for row in mined[:COMMONEST].to_dict("records"))
    print(f"{counted(len(mined), 'word')} would be mined." + f" The commonest: {commonest}" * bool(commonest))
    if words_out and cues:
        write_word_list(words_out, words)
        print(f"The words and their forms are in {words_out}. Correct it, and give it to `signmine run` as --words.")
    return remarks(cues, words, listed is not None, language) if cues else []
