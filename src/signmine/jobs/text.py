"""The jobs of `workflow/rules/text.smk`."""

import json
import logging
from hashlib import sha256
from pathlib import Path

from signmine import tables
from signmine.jobs import Problems, Source, Workspace
from signmine.lexicon.decisions import read_decisions
from signmine.lexicon.reviews import by_word, lessons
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
    problems = Problems(path)
    table = read_cues(path, language, seconds, origin, timecode, problems)
    tables.write(workspace.results.cues(broadcast), tables.CUES, table, {"problems": problems})


def plan(
    workspace: Workspace,
    corpus: str,
    language: str,
    stems: bool,
    vocabulary_size: int,
    min_mentions: int,
    batches: int | str,
    word_list: str | None,
    reviews: str | None,
) -> None:
    results = workspace.results
    all_cues = {name: tables.read_frame(results.cues(name), tables.CUES) for name in workspace.names(corpus)}
    listed = read_word_list(workspace.words, language) if workspace.words else None
    words, mentions = plan_words(all_cues, listed, language, stems, vocabulary_size, min_mentions)
    for remark in remarks(all_cues, words, listed is not None, language):
        log.warning("warning: %s", remark)
    tables.write(results.vocabulary, tables.VOCABULARY, words)
    batch_of = {word: _batch(word, batches) for word in mentions["word"].unique()}
    decisions = read_decisions(results.reviews)
    Path(results.decisions).write_bytes(b"".join(decision.line() for decision in decisions))
    reviewed, digests = lessons(by_word(decisions, words["word"], all_cues)), {}
    tables.write(results.lessons, tables.REVIEWS, reviewed)
    for batch, own in mentions.groupby(mentions["word"].map(batch_of)):
        tables.write(results.mentions(batch), tables.MENTIONS, own)
        taught = reviewed[reviewed["word"].map(batch_of) == batch]
        digests[batch] = sha256((own.to_csv(index=False) + taught.to_csv(index=False)).encode()).hexdigest()[:16]
    Path(results.digests).write_text(json.dumps(digests))
    log.info(
        "Read the subtitles of %s: %s to mine",
        counted(len(all_cues), "broadcast"),
        counted(len(batch_of), "word"),
    )


def _batch(word: str, batches: int | str) -> str:
    """By a hash, so that a word stays in its batch when others come and go."""
    number = int.from_bytes(sha256(word.encode()).digest()[:8])
    return f"{number % batches if isinstance(batches, int) else number:02x}"
