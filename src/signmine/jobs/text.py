"""The jobs of `workflow/rules/text.smk`."""

import logging
from hashlib import sha256

import pandas as pd

from signmine import tables
from signmine.jobs import Source, Workspace
from signmine.text.subtitles import read_cues
from signmine.text.vocabulary import find_mentions, frequent_words, listed_words
from signmine.text.wordlist import read_word_list
from signmine.text.words import stop_words
from signmine.wording import counted

log = logging.getLogger(__name__)


def cues(workspace: Workspace, broadcast: str, subtitles: Source) -> None:
    tables.write(workspace.results.cues(broadcast), tables.CUES, read_cues(workspace.find(subtitles)))


def plan(
    workspace: Workspace,
    corpus: str,
    language: str,
    preset: str,
    vocabulary_size: int,
    min_mentions: int,
    batches: int | str,
    word_list: str | None,
) -> None:
    results, stems = workspace.results, preset == "paper"
    all_cues = {name: tables.read_frame(results.cues(name), tables.CUES) for name in workspace.names(corpus)}
    sentences = (forms for table in all_cues.values() for forms in table["forms"])
    if workspace.words:
        vocabulary = listed_words(sentences, language, stems, read_word_list(workspace.words))
    else:
        if not stop_words(language):
            log.warning(
                "warning: there is no list of function words for %r, so they are mined too. See --words.", language
            )
        vocabulary = frequent_words(sentences, language, stems, vocabulary_size, min_mentions)
    mentions = find_mentions(all_cues, vocabulary)
    counts = mentions["word"].value_counts().reindex(list(vocabulary), fill_value=0)
    words = pd.DataFrame({"word": list(vocabulary), "forms": list(vocabulary.values()), "mentions": counts.to_numpy()})
    tables.write(results.vocabulary, tables.VOCABULARY, words)
    batch_of = {word: _batch(word, batches) for word in counts.index[counts >= min_mentions]}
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
