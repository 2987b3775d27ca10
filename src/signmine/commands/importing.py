"""`signmine import`: ELAN annotations become review decisions."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from signmine import tables
from signmine.errors import InputError
from signmine.lexicon.decisions import Decision, add_decisions, time_now
from signmine.lexicon.exports.eaf_record import PROPERTY, Record
from signmine.lexicon.imports import Labels
from signmine.lexicon.imports.edits import Edits
from signmine.lexicon.imports.glosses import Gloss, gloss_decisions
from signmine.lexicon.imports.syncing import bring_up_to_date, is_from
from signmine.lexicon.reviews import apply_reviews, by_word
from signmine.lexicon.stored import check_mined, mined_recordings, read_mined, stored_decisions
from signmine.lexicon.ties import Recordings, tied
from signmine.lexicon.truth import elan_files, elan_signs
from signmine.paths import Results
from signmine.pipeline.migration import read_manifest
from signmine.pipeline.settings import saved_settings
from signmine.reading.elan import Document, read_elan
from signmine.storing import digest
from signmine.wording import counted, some


def import_annotations(folder: Path, source: Path, tiers: Sequence[str], reviewer: str) -> str:
    """Returns what to tell the user. If any file can't be understood, nothing is saved."""
    results = Results(folder)
    check_mined(results)
    if not (files := elan_files(source)):
        raise InputError(source, "holds no .eaf files")
    words, recordings = tables.read_frame(results.words, tables.WORDS)["word"].tolist(), mined_recordings(results)
    leads = {entry.name: entry.extent.lead for entry in read_manifest(results, as_mined=True).entries.values()}

    exports: list[tuple[Path, Document, Record]] = []
    glosses: list[Gloss] = []
    made_from = defaultdict(list)  # for each broadcast, what tells its files from any others
    for path in files:
        document = read_elan(path)
        if PROPERTY in document.properties and not tiers:
            with _naming(path):
                record = _as_named_now(Record.parse(document.properties[PROPERTY]), recordings)
            exports.append((path, document, record))
            made_from[record.broadcast].append([str(path.resolve()), document.properties[PROPERTY]])
        else:
            root = source if source.is_dir() else source.parent
            signs = list(elan_signs(path, root, recordings, tiers or _only_tier(path, document), leads))
            glosses += [(label.strip(), (name, start, end)) for label, name, start, end, _ in signs if label.strip()]
            for name in {name for _, name, *_ in signs}:
                made_from[name].append([str(path.resolve()), *sorted(tiers)])
    sources = {name: digest([reviewer, its_files]) for name, its_files in made_from.items()}

    standing, digests = stored_decisions(results), set(sources.values())
    others = [decision for decision in standing if not is_from(decision, digests)]
    instances = apply_reviews(read_mined(results), by_word(others, words, recordings))
    labels = Labels(words, instances, saved_settings(results)["language"])
    edits = Edits(labels)
    for path, document, record in exports:
        with _naming(path):
            edits.add(document, record)
    glossed, left_out = gloss_decisions(glosses, labels)

    earlier, now = [decision for decision in standing if is_from(decision, digests)], time_now()
    if new := bring_up_to_date(earlier, edits.decisions() + glossed, sources):
        add_decisions(results.reviews, [tied(replace(one, time=now, reviewer=reviewer), recordings) for one in new])
    return _summary(len(files), new, left_out)


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise InputError(path, f"can't be imported: {error}") from error


def _as_named_now(record: Record, recordings: Recordings) -> Record:
    """The first release noted no recordings."""
    names = [name for name, contents in recordings.items() if record.recording in contents]
    if record.broadcast in names or (not record.recording and record.broadcast in recordings):
        return record
    if not names:
        raise ValueError(f"it was exported from a recording of {record.broadcast} that is not in these results")
    return record._replace(broadcast=names[0])


def _only_tier(path: Path, document: Document) -> list[str]:
    tiers = [name for name, annotations in document.tiers.items() if annotations]
    if len(tiers) > 1:
        raise InputError(path, f"has the tiers {', '.join(tiers)}. Name those that hold glosses, each with --tier.")
    return tiers


def _summary(files: int, decisions: list[Decision], left_out: list[str]) -> str:
    actions = Counter(decision.action for decision in decisions)
    lines = [f"Read {counted(files, 'file')}, and added {counted(len(decisions), 'decision')}"]
    lines[0] += f": {', '.join(f'{count:,} {action}' for action, count in actions.most_common())}." if actions else "."
    if left_out:
        commonest = some([label for label, _ in Counter(left_out).most_common()])
        lines.append(
            f"Left out, as they name no word or are too long: {counted(len(left_out), 'annotation')} ({commonest})."
        )
    if decisions:
        lines.append("The next `signmine run` learns from them.")
    return "\n".join(lines)
