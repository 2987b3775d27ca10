"""The jobs of `workflow/rules/text.smk`."""

import logging
from functools import partial
from typing import Any

from signmine import tables
from signmine.errors import NoText
from signmine.pipeline.jobs.workspace import Workspace
from signmine.reading import TRANSCRIPT
from signmine.text.subtitles import read_cues

log = logging.getLogger(__name__)


def cues(
    workspace: Workspace, path: str, key: str, language: str, encoding: str | None, subtitle_tier: str | None
) -> None:
    entry = workspace.manifest.entries[key]
    table: Any = dict.fromkeys(tables.CUES.names, ())
    video = entry.extent.seconds, entry.extent.origin, entry.extent.timecode
    kind = tables.TIMED
    with workspace.reading(key, "subtitles") as remarks:
        warn = partial(remarks.warn, "subtitles")
        source = remarks.files["subtitles"]
        try:
            table = read_cues(source, language, *video, warn, entry.extent.lead, encoding, subtitle_tier)
            kind = tables.UNTIMED if source.suffix.lower() == TRANSCRIPT else tables.TIMED
        except NoText:
            kind = tables.NO_TEXT
    if remarks.fault:  # its user should hear of that before hours of tracking
        fault = entry.label(remarks.fault)
        log.warning("warning: %s is not mined, though it is tracked, until this is mended: %s", entry.name, fault)
    tables.write(path, tables.CUES, table, remarks.notes() | {"text": kind})
