"""The lexicon under review. The file of decisions is read once, and again only when someone else has changed it."""

from contextlib import suppress
from dataclasses import replace

import pandas as pd

from signmine import tables
from signmine.errors import InputError
from signmine.lexicon.decisions import UNDO, Decision, add_decisions, lock_for
from signmine.lexicon.queue import worth_of_verdicts
from signmine.lexicon.renaming import rename
from signmine.lexicon.reviews import apply_reviews, by_word
from signmine.lexicon.ties import follow, read_tied, tied
from signmine.paths import Results
from signmine.report.cards import Row, count_progress, count_variants
from signmine.workbench.snapshot import Snapshot, run_of, state_of


class Desk:
    """It is for one thread at a time. `progress`, `variants` and `questions` go by word."""

    def __init__(self, results: Results) -> None:
        self._results, self.snapshot = results, Snapshot.read(results)
        self.progress: dict[str, tuple[int, int]] = {}
        self.variants: dict[str, list[Row]] = {}
        self.questions: dict[str, float] = {}  # what its best question is worth, if it has any left
        self._read_decisions()

    def refresh(self) -> None:
        """While a run is putting its files in place, the last one's lexicon stands."""
        before = self.snapshot
        if run_of(self._results) != before.run:
            with suppress(InputError, OSError):
                self.snapshot = Snapshot.read(self._results)
        if self.snapshot is not before or state_of(self._results.reviews) != self._file_state:
            self._read_decisions()

    def decisions(self, word: str) -> list[Decision]:
        return self._by_word.get(word, [])

    def instances(self, word: str) -> pd.DataFrame:
        """As `apply_reviews` gives them."""
        if word not in self._instances:
            decisions, mined = (
                self.decisions(word),
                self.snapshot.mined.get(word, tables.MINED.empty_table().to_pandas()),
            )
            self._instances[word] = apply_reviews(mined, {word: decisions} if decisions else {})
        return self._instances[word]

    def standing(self, identity: str) -> Decision | None:
        return self._by_id.get(identity)

    def add(self, decisions: list[Decision]) -> None:
        """They are on the disk when this returns. One that is there already, as a page may send it twice, is left."""
        with lock_for(self._results.reviews):
            self.refresh()
            new = [tied(one, self.snapshot.recordings) for one in decisions if one.id not in self._by_id]
            add_decisions(self._results.reviews, new)
            self._file_state = state_of(self._results.reviews)
        changed = self._take([decision for decision in new if decision.action != UNDO])
        for undo in (decision for decision in new if decision.action == UNDO):
            if undone := self._by_id.pop(undo.undoes, None):
                for word in self._of_words([undone]):
                    self._by_word[word] = [decision for decision in self._by_word[word] if decision.id != undone.id]
                    changed.add(word)
        for word in changed:
            self._update(word)

    def replace_mined(self, word: str, mined: pd.DataFrame) -> None:
        """Until the next run."""
        self.snapshot = replace(self.snapshot, mined=self.snapshot.mined | {word: mined})
        self._update(word)

    def _read_decisions(self) -> None:
        file_state = state_of(self._results.reviews)
        decisions = read_tied(self._results, self.snapshot.recordings)
        self._file_state = file_state
        self._by_id: dict[str, Decision] = {}
        self._by_word: dict[str, list[Decision]] = {}
        self._instances: dict[str, pd.DataFrame] = {}
        self._take(decisions)
        self.progress, self.variants, self.questions = {}, {}, {}
        if self.snapshot.mined:
            self._summarise(apply_reviews(pd.concat(self.snapshot.mined.values()), self._by_word))

    def _take(self, decisions: list[Decision]) -> set[str]:
        """Returns the words that they bear on."""
        decisions = rename(follow(decisions, self.snapshot.recordings), self.snapshot.renames)
        self._by_id |= {decision.id: decision for decision in decisions}
        groups = self._of_words(decisions)
        for word, group in groups.items():
            self._by_word.setdefault(word, []).extend(group)
        return set(groups)

    def _of_words(self, decisions: list[Decision]) -> dict[str, list[Decision]]:
        return by_word(decisions, self.snapshot.forms, self.snapshot.recordings)

    def _update(self, word: str) -> None:
        for summary in (self._instances, self.progress, self.variants, self.questions):
            summary.pop(word, None)
        self._summarise(self.instances(word))

    def _summarise(self, instances: pd.DataFrame) -> None:
        self.progress |= count_progress(instances)
        self.variants |= count_variants(instances)
        best = worth_of_verdicts(instances).groupby(instances["word"]).max()
        self.questions |= best[best > 0].to_dict()
