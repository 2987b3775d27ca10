"""The jobs of `workflow/rules/text.smk`."""

import logging
from hashlib import sha256

from signmine import tables
from signmine.jobs import Source, Workspace
from signmine.text.plan import plan_words, remarks
from signmine.text.subtitles import read_cues
from signmine.text.wordlist import read_word_list
from signmine.wording import counted

log = logging.getLogger(__name__)


def cues(
    workspace: Workspace,
    broadcast: str,
    language: str,
    subtitles: Source,
    seconds: float,
    origin: float,
    timecode: str | None,
) -> None:
    path = workspace.find(subtitles)
    table = read_cues(
        path, language, seconds, origin, timecode, lambda text: log.warning("warning: %s: %s", path, text)
    )
    tables.write(workspace.results.cues(broadcast), tables.CUES, table)


def plan(
    workspace: Workspace,
    corpus: str,
    language: str,
    stems: bool,
    vocabulary_size: int,
    min_mentions: int,
    batches: int | str,
    word_list: str | None,
) -> None:
    results = workspace.results
    all_cues = {name: tables.read_frame(results.cues(name), tables.CUES) for name in workspace.names(corpus)}
    listed = read_word_list(workspace.words, language) if workspace.words else None
    words, mentions = plan_words(all_cues, listed, language, stems, vocabulary_size, min_mentions)
    for remark in remarks(all_cues, words, listed is not None, language):
        log.warning("warning: %s", remark)
    tables.write(results.vocabulary, tables.VOCABULARY, words)
    batch_of = {word: _batch(word, batches) for word in mentions["word"].unique()}
    for batch, own in mentions.groupby(mentions["word"].map(batch_of)):
        tables.write(results.mentions(batch), tables.MENTIONS, own)
    log.info(
        "Read the subtitles of %s: %s to mine",
        counted(len(all_cues), "broadcast"),
        counted(len(batch_of), "word"),
    )


def _batch(word: str, batches: int | str) -> str:
    """By a hash, so that a word stays in its batch when others come and go."""
    number = int.from_bytes(sha256(word.encode()).digest()[:8])
    return f"{number % batches if isinstance(batches, int) else number:02x}"
