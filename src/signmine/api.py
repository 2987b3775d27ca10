"""signmine's steps as Python functions, for a notebook. docs/python.md shows them in use."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd
from threadpoolctl import threadpool_limits

from signmine import tables
from signmine.archive.basis import find_faults
from signmine.archive.roster import Roster
from signmine.archive.summary import SOME_SET_ASIDE
from signmine.config import check_config, load_config, read_config
from signmine.errors import InputError
from signmine.launcher import launch
from signmine.lexicon.decisions import read_decisions
from signmine.lexicon.entries import TOO_FEW, Lexicon, build_lexicon, mined_instances
from signmine.lexicon.evaluation import Evaluation, compare
from signmine.lexicon.reviews import by_word, lessons
from signmine.lexicon.truth import mark_subtitled, read_truth
from signmine.mining import steps
from signmine.mining.method import Method, load_model
from signmine.mining.presets import PRESETS
from signmine.mining.recordings import Recording, read_sample
from signmine.mining.windows import Windows
from signmine.paths import Results
from signmine.text.plan import plan_words
from signmine.text.vocabulary import find_mentions
from signmine.text.wordlist import WordList
from signmine.wording import some

__all__ = ["Corpus", "Evaluation", "InputError", "Lexicon", "Miner", "evaluate", "run"]


def run(
    broadcasts: Path | str,
    out: Path | str = "results",
    *,
    until: str | None = None,
    cores: int = 0,
    refit: bool = False,
    profile: str | None = None,
    **settings: Any,
) -> Corpus:
    """As `signmine run`, with any key of the config as a keyword. With no `cores`, all are used."""
    given = {"broadcasts": broadcasts, "out": out, **settings}
    config = load_config(
        None, {key: str(value) if isinstance(value, Path) else value for key, value in given.items()}, "run"
    )
    status = launch(config, str(cores) if cores else None, [until] if until else [], refit=refit, profile=profile)
    if status not in (0, SOME_SET_ASIDE):
        raise InputError(Path(out), "the run failed. Its message is above.")
    return Corpus(out)


class Corpus:
    """The broadcasts in a results folder, whose tables have been extracted. Nothing here writes to the folder."""

    def __init__(self, results: Path | str) -> None:
        self.results = Results(Path(results).expanduser())
        if not Path(self.results.settings).is_file():
            raise InputError(Path(results), "is not a results folder of signmine")
        self.settings = read_config(Path(self.results.settings))
        roster = Roster.load(self.results)
        self.set_aside = find_faults(self.results, roster)  # each with the cause
        self.broadcasts = [name for name in roster.entries if name not in self.set_aside]
        self.seconds = {name: roster.entries[name].extent.seconds for name in self.broadcasts}

    def recording(self, broadcast: str) -> Recording:
        """Its cues, joints and mouth."""
        if broadcast not in self.broadcasts:
            raise InputError(self.results.root, f"has no broadcast {broadcast!r}. It has {some(self.broadcasts)}.")
        return Recording.read(self.results, broadcast)

    def lexicon(self) -> Lexicon:
        """What the last run mined."""
        if not Path(self.results.words).is_file():
            raise InputError(self.results.root, "has no instances yet. Run `signmine run` to its end.")
        instances = tables.read_frame(self.results.instances, tables.INSTANCES)
        return Lexicon(instances, tables.read_frame(self.results.words, tables.WORDS))

    def miner(self) -> Miner:
        """With the corpus model of the last run, which takes no time."""
        self.lexicon()
        model = load_model(self.results.model, PRESETS[self.settings["preset"]])
        return Miner(self, model, {name: Windows.open(self.results.windows(name)) for name in self.broadcasts})

    def learn(self, preset: str = "default") -> Miner:
        """Learn a corpus model, and hold every broadcast's windows in memory."""
        check_config({"preset": preset}, "learn")
        language, signer = self.settings["language"], self.settings["signer"]
        sample, archive = read_sample(self.results, self.broadcasts, signer)
        with threadpool_limits(1):  # as in the workflow: threads would change the rounding, and with it the results
            model = PRESETS[preset].learn(sample, language, signer, archive)
            return Miner(self, model, {name: model.embed(self.recording(name), language) for name in self.broadcasts})


class Miner:
    """A corpus model with the windows that it gives. Each step takes the table that the one before returns."""

    def __init__(self, corpus: Corpus, model: Method, windows: dict[str, Windows]) -> None:
        self.model, self.windows, self._settings = model, windows, corpus.settings
        self._decisions = read_decisions(corpus.results.reviews)
        self.cues = {name: tables.read_frame(corpus.results.cues(name), tables.CUES) for name in windows}

    def mine(self, words: Sequence[str] | None = None) -> Lexicon:
        """All steps, for these words or else the most frequent."""
        vocabulary, mentions = self._plan(words)
        bags = self.bags(mentions)
        matches, classifiers = self.misvm(bags, self.search(bags))
        mined = mined_instances(mentions, matches, lambda name: self.cues[name]["text"])
        decisions = by_word(self._decisions, vocabulary["word"], self.cues)
        return build_lexicon(vocabulary, mined, classifiers, decisions, self._settings["min_mentions"])

    def mentions(self, words: Sequence[str] | None = None) -> pd.DataFrame:
        return self._plan(words)[1]

    def bags(self, mentions: pd.DataFrame) -> pd.DataFrame:
        own_lessons = lessons(by_word(self._decisions, mentions["word"].unique(), self.cues))
        return steps.make_bags(self.model, mentions, own_lessons, self.cues, self.windows.__getitem__)

    def search(self, bags: pd.DataFrame) -> pd.DataFrame:
        with threadpool_limits(1):
            return steps.find_candidates(self.model, bags, self.windows.__getitem__)

    def misvm(self, bags: pd.DataFrame, candidates: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The matches, and a classifier for each variant."""
        with threadpool_limits(1):
            return steps.train_classifiers(self.model, bags, candidates, self.windows.__getitem__)

    def _plan(self, words: Sequence[str] | None) -> tuple[pd.DataFrame, pd.DataFrame]:
        listed: WordList | None = (
            None if words is None else {word: [] for word in ([words] if isinstance(words, str) else words)}
        )
        language, most, fewest = (self._settings[key] for key in ("language", "vocabulary_size", "min_mentions"))
        return plan_words(self.cues, listed, language, self.model.stems, most, fewest)


def evaluate(
    corpus: Corpus, truth: Path | str, lexicon: Lexicon | None = None, tiers: Sequence[str] = ()
) -> Evaluation:
    """As `signmine evaluate`, of this lexicon or else the last run's."""
    lexicon, tiers = lexicon or corpus.lexicon(), [tiers] if isinstance(tiers, str) else tiers
    mined = lexicon.words[lexicon.words["status"] != TOO_FEW]
    signs = read_truth(Path(truth), mined["word"].tolist(), corpus.seconds, tiers, corpus.settings["language"])
    vocabulary, mentions = dict(zip(mined["word"], mined["forms"].str.split(", "), strict=True)), []
    for name in signs["broadcast"].unique():
        cues = tables.read_frame(corpus.results.cues(name), tables.CUES)
        mentions.append(find_mentions({name: cues}, vocabulary).join(cues[["start", "end"]], on="cue"))
    evaluation = compare(lexicon.instances, mark_subtitled(signs, pd.concat(mentions)))
    if evaluation.words.empty:
        raise InputError(Path(truth), "has no sign of a mined word that is subtitled, or near a cue that mentions it")
    return evaluation
