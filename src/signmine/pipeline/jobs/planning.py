"""The jobs of `workflow/rules/planning.smk`."""

import logging
from hashlib import sha256
from pathlib import Path
from typing import Any

lazy import pandas as pd

from signmine.errors import InputError, NoText
from signmine.paths import PlanFolder, TrackingFolder
from signmine.pipeline.basis import Basis, find_faults, name_faults
from signmine.pipeline.jobs.workspace import Workspace
from signmine.storing import digest, keep_only, write_json
lazy from signmine import tables
lazy from signmine.lexicon.decisions import parse_decisions
lazy from signmine.lexicon.renaming import find_renames, rename
lazy from signmine.lexicon.reviews import by_word
lazy from signmine.lexicon.settling import lessons
lazy from signmine.mining.presets import PRESETS
lazy from signmine.text.corpus import Text
lazy from signmine.text.plan import find_headwords, other_words, plan_words, remarks
lazy from signmine.text.wordlist import read_word_list

CHANGED = "its files changed or went during the run"

log = logging.getLogger(__name__)


def basis(
    workspace: Workspace, path: str, settings: Any, refit: bool, cues: dict[str, str], tracking: dict[str, str]
) -> None:
    """Its folder holds one file, which is the last basis until this replaces it."""
    manifest, folder = workspace.manifest, Path(path).parent
    unsettled = [key for key in cues if not (Path(cues[key]).exists() and TrackingFolder(tracking[key]).is_finished())]
    faults = find_faults(workspace.results, manifest) | dict.fromkeys(unsettled, CHANGED)
    textless = [key for key in cues if key not in faults and tables.kind_of_text(cues[key]) == tables.NO_TEXT]
    left_out = faults | {
        key: f"subtitles: {NoText(Path(manifest.entries[key].files['subtitles'])).cause}" for key in textless
    }
    usable = {key: digest([one.cues, one.tracking]) for key, one in manifest.entries.items() if key not in left_out}
    if not usable:
        named = name_faults(manifest, left_out)
        name, cause = next(iter(named.items()))
        others = f" (the first of {len(named):,}; `signmine check` lists faulty files)" * (len(named) > 1)
        source = workspace.place("broadcasts") or ""
        raise InputError(source, f"has no broadcast that can be mined. {name}: {cause}{others}")
    earlier = [] if refit else sorted(folder.glob("[!.]*"))
    seconds = {key: entry.extent.seconds for key, entry in manifest.entries.items()}
    chosen = Basis.choose(Basis.load(earlier[0]) if earlier else None, settings, usable, seconds)
    chosen.textless, chosen.set_aside, chosen.unsettled = textless, faults, unsettled
    chosen.save(path)
    keep_only(folder, [Path(path).name])


def plan(
    workspace: Workspace,
    path: str,
    cues: dict[str, str],
    names: dict[str, str],
    decisions: str,
    word_list: str | None,
    clips: dict[str, str],
    language: str,
    preset: str,
    vocabulary_size: int,
    min_mentions: int,
    batches: int | str,
) -> None:
    """`names` are those of the basis and of the newcomers that were reviewed. `word_list` is a digest.

    `clips` has the word by which each of the dictionary's clips is named.
    """
    folder = PlanFolder(path)
    text = Text(tables.Shelf(cues, tables.CUES, ["text", "forms"]), language, PRESETS[preset].stems)
    list_path = workspace.other("words")
    listed = read_word_list(list_path, language) if list_path else None
    words, mentions = plan_words(text, listed, vocabulary_size, min_mentions, set(clips.values()))
    headwords = find_headwords(clips.values(), words)
    clip_words = {key: headwords[name] for key, name in clips.items() if name in headwords}
    by_name = tables.Shelf(dict(sorted((names[key], cues[key]) for key in cues)), tables.CUES, ["forms"])
    for remark in remarks(by_name, words[~words["word"].isin(headwords.values())], listed is not None, language):
        log.warning("warning: %s", remark)
    tables.write(folder.vocabulary, tables.VOCABULARY, words)
    others = words[:0] if listed else other_words(text, words)
    tables.write(folder.other_words, tables.VOCABULARY, others)

    standing = parse_decisions(decisions.encode(), Path(workspace.results.reviews))
    keys = {name: key for key, name in names.items()}
    renames = {} if listed else find_renames(standing, words, language)
    all_lessons = lessons(by_word(rename(standing, renames), words["word"], keys), keys)
    tables.write(folder.lessons, tables.LESSONS, all_lessons)
    batch_of = {word: _batch(word, batches) for word in {*mentions["word"], *clip_words.values()}}
    rows_of, described = mentions.groupby(mentions["word"].map(batch_of)).indices, {}
    for batch in sorted(set(batch_of.values())):
        batch_mentions = mentions.iloc[rows_of.get(batch, [])]
        tables.write(folder.mentions(batch), tables.MENTIONS, batch_mentions)
        batch_lessons = all_lessons[all_lessons["word"].map(batch_of) == batch]
        described[batch] = {
            "mentions_digest": _digest_of(batch_mentions),
            "lessons_digest": _digest_of(batch_lessons),
            "reviewed": sorted(set(batch_lessons["broadcast"])),
            "clips": {key: word for key, word in clip_words.items() if batch_of[word] == batch},
            "mentions": len(batch_mentions),
            "words": batch_mentions["word"].nunique(),
        }
    contents = {
        "batches": described,
        "renames": renames,
        "vocabulary_digest": _digest_of(words.assign(forms=words["forms"].map(" ".join))),
        "lessons_digests": {key: _digest_of(rows) for key, rows in all_lessons.groupby("broadcast")},
    }
    write_json(folder.contents, contents)


def _digest_of(table: pd.DataFrame) -> str:
    return digest(table.to_csv(index=False))


def _batch(word: str, batches: int | str) -> str:
    """By a hash, so that a word stays in its batch when others come and go."""
    number = int.from_bytes(sha256(word.encode()).digest()[:8])
    return f"{number % batches if isinstance(batches, int) else number:02x}"
