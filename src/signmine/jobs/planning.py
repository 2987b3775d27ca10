"""The jobs of `workflow/rules/planning.smk`."""

import logging
from hashlib import sha256
from pathlib import Path
from typing import Any

from signmine.archive.basis import Basis, find_faults
from signmine.archive.stamps import identity
from signmine.archive.upkeep import clear_pieces
from signmine.errors import InputError
from signmine.jobs import Workspace
from signmine.storing import digest, write_json
lazy from signmine import tables
lazy from signmine.lexicon.decisions import read_decisions
lazy from signmine.lexicon.reviews import by_word, lessons
lazy from signmine.mining.presets import PRESETS
lazy from signmine.text.plan import other_words, plan_words, remarks

log = logging.getLogger(__name__)


def basis(workspace: Workspace, roster: str, settings: Any) -> None:
    results, entries = workspace.results, workspace.roster.entries
    faults = find_faults(results, workspace.roster)
    usable = {name: identity(results, name) for name in entries if name not in faults}
    if not usable:
        name, cause = next(iter(faults.items()))
        others = f" (the first of {len(faults):,}; `signmine check` lists faulty files)" * (len(faults) > 1)
        raise InputError(workspace.broadcasts, f"has no broadcast that can be mined. {name}: {cause}{others}")
    last = Basis.load(results.last_basis) if Path(results.last_basis).exists() else None
    chosen = Basis.choose(last, settings, usable, {name: entry.extent.seconds for name, entry in entries.items()})
    chosen.set_aside = faults
    chosen.save(results.last_basis)
    chosen.save(results.basis)
    clear_pieces(results, entries)


def plan(
    workspace: Workspace,
    basis: str,
    language: str,
    preset: str,
    vocabulary_size: int,
    min_mentions: int,
    batches: int | str,
    word_list: str | None,
    reviews: str | None,
) -> None:
    results, stems = workspace.results, PRESETS[preset].stems
    cues = tables.Shelf(workspace.basis.members, results.cues, tables.CUES, ["forms"])
    listed = workspace.word_list(language)
    words, mentions = plan_words(cues, listed, language, stems, vocabulary_size, min_mentions)
    for remark in remarks(cues, words, listed is not None, language):
        log.warning("warning: %s", remark)
    tables.write(results.vocabulary, tables.VOCABULARY, words)
    tables.write(
        results.other_words, tables.VOCABULARY, words[:0] if listed else other_words(cues, words, language, stems)
    )

    decisions = read_decisions(results.reviews)
    Path(results.decisions).write_bytes(b"".join(decision.line() for decision in decisions))
    all_lessons = lessons(by_word(decisions, words["word"]))
    tables.write(results.lessons, tables.LESSONS, all_lessons)
    batch_of, described = {word: _batch(word, batches) for word in mentions["word"].unique()}, {}
    for batch, own in mentions.groupby(mentions["word"].map(batch_of)):
        tables.write(results.mentions(batch), tables.MENTIONS, own)
        own_lessons = all_lessons[all_lessons["word"].map(batch_of) == batch]
        described[batch] = {
            "digest": digest([table.to_csv(index=False) for table in (own, own_lessons)]),
            "reviewed": sorted(set(own_lessons["broadcast"])),
            "mentions": len(own),
            "words": own["word"].nunique(),
        }
    write_json(results.batch_list, {"batches": described, "words": digest(words[["word", "mentions"]].to_csv())})


def _batch(word: str, batches: int | str) -> str:
    """By a hash, so that a word stays in its batch when others come and go."""
    number = int.from_bytes(sha256(word.encode()).digest()[:8])
    return f"{number % batches if isinstance(batches, int) else number:02x}"
