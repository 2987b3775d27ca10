"""signmine's steps as Python functions, for a notebook. docs/python.md shows them in use."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd
from threadpoolctl import threadpool_limits

from signmine import tables
from signmine.config import check_config, chosen_config, load_config
from signmine.errors import InputError
from signmine.lexicon.decisions import Decision
from signmine.lexicon.entries import TOO_FEW, Lexicon, build_lexicon, mined_instances
from signmine.lexicon.evaluation import Evaluation, compare
from signmine.lexicon.renaming import rename
from signmine.lexicon.reviews import by_word
from signmine.lexicon.settling import lessons
from signmine.lexicon.signs import name_hits
from signmine.lexicon.stored import mined_renames
from signmine.lexicon.ties import follow, read_tied
from signmine.lexicon.truth import mark_subtitled, read_truth
from signmine.mining import steps
from signmine.mining.default.finding import Query
from signmine.mining.default.method import Default
from signmine.mining.method import Method, load_model
from signmine.mining.presets import PRESETS
from signmine.mining.recordings import Recording, read_sample
from signmine.mining.windows import Windows
from signmine.paths import Results
from signmine.pipeline.basis import find_faults, name_faults
from signmine.pipeline.dictionary import word_of
from signmine.pipeline.jobs.dictionary import read_clips
from signmine.pipeline.launcher import launch
from signmine.pipeline.migration import read_manifest
from signmine.pipeline.summary import SOME_SET_ASIDE
from signmine.storing import read_json
from signmine.text.corpus import Text
from signmine.text.listed import listed_words
from signmine.text.plan import describe_words, find_headwords, plan_words
from signmine.text.vocabulary import find_mentions
from signmine.text.wordlist import WordList
from signmine.wording import some
lazy from signmine.pipeline.clip_reading import read_clip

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
    texts = {key: str(value) if isinstance(value, Path) else value for key, value in given.items()}
    if until not in (None, "extract", "instances"):
        raise InputError("until", f"must be extract or instances, not {until!r}")
    chosen, stops = chosen_config(None, texts, "run"), [until] if until else []
    status = launch(chosen, str(cores) if cores else None, stops, forced=["basis"] * refit, profile=profile)
    if status not in (0, SOME_SET_ASIDE):
        raise InputError(Path(out), "the run failed. Its message is above.")
    return Corpus(out)


class Corpus:
    """The broadcasts in a results folder, whose tables have been extracted. Nothing here writes to the folder."""

    def __init__(self, results: Path | str) -> None:
        self.results = Results(Path(results).expanduser())
        if not Path(self.results.settings).is_file():
            raise InputError(Path(results), "is not a results folder of signmine")
        self.settings = load_config(Path(self.results.settings), {})
        self._manifest = manifest = read_manifest(self.results)
        self.set_aside = name_faults(manifest, find_faults(self.results, manifest))  # each with the cause
        usable = {key: entry for key, entry in manifest.entries.items() if entry.name not in self.set_aside}
        self.broadcasts = [entry.name for entry in usable.values()]
        self.seconds = {entry.name: entry.extent.seconds for entry in usable.values()}
        self.leads = {entry.name: entry.extent.lead for entry in usable.values()}
        self.tables = {entry.name: entry.tables(self.results) for entry in usable.values()}
        self.keys = {entry.name: key for key, entry in usable.items()}  # by which mining knows them

    def recording(self, broadcast: str) -> Recording:
        """Its cues, joints and mouth."""
        if broadcast not in self.broadcasts:
            raise InputError(self.results.root, f"has no broadcast {broadcast!r}. It has {some(self.broadcasts)}.")
        return Recording.read(broadcast, self.tables[broadcast])

    def decisions(self) -> list[Decision]:
        """The reviews that stand, under the names that their words and broadcasts have now."""
        recordings = self._manifest.recordings()
        return rename(follow(read_tied(self.results, recordings), recordings), mined_renames(self.results))

    def clips(self) -> dict[str, list[Recording]]:
        """The dictionary's clips that have been tracked, by the word that they are named after."""
        folders = {key: clip.folder(self.results) for key, clip in self._manifest.clips.items()}
        tracking = {key: folder.path for key, folder in folders.items() if folder.is_finished()}
        return read_clips(tracking, {key: word_of(self._manifest.clips[key].name) for key in tracking})

    def lexicon(self) -> Lexicon:
        """What the last run mined."""
        if not Path(self.results.words).is_file():
            raise InputError(self.results.root, "has no instances yet. Run `signmine run` to its end.")
        instances = tables.read_frame(self.results.instances, tables.INSTANCES)
        return Lexicon(instances, tables.read_frame(self.results.words, tables.WORDS))

    def signs(self) -> pd.DataFrame:
        """Every sign that the last run recognised, with or without a subtitle."""
        if not Path(self.results.signs).is_file():
            raise InputError(self.results.root, "has no signs yet. Run `signmine run` to its end.")
        return tables.read_frame(self.results.signs, tables.SIGNS)

    def find(self, clip: Path | str, hits: int = 20) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Look up the sign in a video or .pose file. Returns the stretches that are most like it, and the words."""
        model, windows = self._model_and_windows()
        if not isinstance(model, Default):
            raise InputError(self.results.root, "was mined with the paper's method, which can't look up a clip")
        query = Query.of(model.corpus, read_clip(Path(clip), self.settings))
        if not len(query.weights):
            raise InputError(Path(clip), "shows a signer, but no sign: the hands stay at rest")
        found = query.hits(model.corpus, windows, hits)
        words = query.words(model.spotter(tables.read_frame(self.results.classifiers, tables.CLASSIFIERS)))
        return name_hits(found, self.signs()), words

    def miner(self) -> Miner:
        """With the corpus model of the last run, which takes no time."""
        return Miner(self, *self._model_and_windows())

    def _model_and_windows(self) -> tuple[Method, dict[str, Windows]]:
        self.lexicon()
        overview, mined = read_json(self.results.overview), read_manifest(self.results, as_mined=True)
        if "model" not in overview or mined.entries != self._manifest.entries:
            raise InputError(self.results.root, "has no corpus model for its tables. Run `signmine run` to its end.")
        preset = read_json(self.results.provenance)["settings"]["preset"]
        model = load_model(self.results.below(overview["model"]), PRESETS[preset])
        paths = {name: self.results.below(overview["windows"][key]) for name, key in overview["keys"].items()}
        return model, {name: Windows.open(paths[name]) for name in sorted(paths)}

    def learn(self, preset: str = "default", **options: Any) -> Miner:
        """Learn a corpus model, and hold every broadcast's windows in memory. `options` go to the preset."""
        check_config({"preset": preset}, "learn")
        language, signer = self.settings["language"], self.settings["signer"]
        paths = {self.keys[name]: self.tables[name] for name in self.broadcasts}
        with_text = {key: paths[key] for key in paths if tables.kind_of_text(paths[key].cues) != tables.NO_TEXT}
        sample, archive = read_sample(with_text, signer)
        with threadpool_limits(1):  # as in the workflow: threads would change the rounding, and with it the results
            model = PRESETS[preset].learn(sample, language, signer, archive, **options)
            windows = {key: model.embed(Recording.read(key, paths[key]), language) for key in paths}
        return Miner(self, model, {name: windows[self.keys[name]] for name in self.broadcasts})


class Miner:
    """A corpus model with the windows that it gives. Each step takes the table that the one before returns.

    Those name their broadcasts. Within a step they stand by their keys, as in the workflow, so that the results agree.
    """

    def __init__(self, corpus: Corpus, model: Method, windows: dict[str, Windows]) -> None:
        self.model, self.windows, self._settings = model, windows, corpus.settings
        self.cues = {name: tables.read_frame(corpus.tables[name].cues, tables.CUES) for name in windows}
        self._decisions, self._clips = corpus.decisions(), corpus.clips()
        self._keys = {name: corpus.keys[name] for name in windows}
        self._names = dict(sorted((key, name) for name, key in self._keys.items()))

    def mine(self, words: Sequence[str] | None = None) -> Lexicon:
        """All steps, for these words or else the most frequent."""
        vocabulary, mentions = self._plan(words)
        bags = self.bags(mentions)
        matches, classifiers = self.misvm(bags, self.search(bags), vocabulary["word"])
        mined = mined_instances(mentions, matches, lambda name: self.cues[name]["text"].tolist())
        decisions = self._by_word(vocabulary["word"])
        return build_lexicon(vocabulary, mined, classifiers, decisions, self._settings["min_mentions"])

    def mentions(self, words: Sequence[str] | None = None) -> pd.DataFrame:
        return self._plan(words)[1]

    def bags(self, mentions: pd.DataFrame) -> pd.DataFrame:
        reviewed = lessons(self._by_word(mentions["word"]), self._keys)
        return self._named(steps.make_bags(self.model, self._keyed(mentions), reviewed, self._cues(), self._windows))

    def search(self, bags: pd.DataFrame) -> pd.DataFrame:
        clips = self._clips_of(bags["word"])
        with threadpool_limits(1):
            return self._named(steps.find_candidates(self.model, self._keyed(bags), self._windows, clips))

    def misvm(
        self, bags: pd.DataFrame, candidates: pd.DataFrame, words: Iterable[str] = ()
    ) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The matches, and a classifier for each variant. Further `words` get one if the dictionary has them."""
        clips = self._clips_of([*bags["word"], *words])
        with threadpool_limits(1):
            given = self._keyed(bags), self._keyed(candidates)
            matches, classifiers = steps.train_classifiers(self.model, *given, self._windows, clips)
        return self._named(matches), classifiers

    def spot(self, classifiers: pd.DataFrame) -> pd.DataFrame:
        """Where those signs are in every broadcast, by their looks alone."""
        with threadpool_limits(1):
            spotter = self.model.spotter(classifiers)
            spots = [spotter(windows).assign(broadcast=name) for name, windows in self.windows.items()]
        return pd.concat(spots, ignore_index=True)

    def _plan(self, words: Sequence[str] | None) -> tuple[pd.DataFrame, pd.DataFrame]:
        listed: WordList | None = (
            None if words is None else {word: [] for word in ([words] if isinstance(words, str) else words)}
        )
        most, fewest = self._settings["vocabulary_size"], self._settings["min_mentions"]
        vocabulary, mentions = plan_words(self._text, listed, most, fewest, self._clips)
        return vocabulary, self._named(mentions)

    def _clips_of(self, words: Iterable[str]) -> dict[str, list[Recording]]:
        if not self._clips:
            return {}
        listed = listed_words(self._text, {word: [] for word in sorted(set(words))})
        clips: dict[str, list[Recording]] = defaultdict(list)
        for name, word in find_headwords(self._clips, describe_words(self._text, listed)).items():
            clips[word] += self._clips[name]
        return dict(clips)

    @cached_property
    def _text(self) -> Text:
        return Text(self._cues(), self._settings["language"], self.model.stems)

    def _by_word(self, words: Iterable[str]) -> dict[str, list[Decision]]:
        """The reviews of these words. Those of *Morgen* are not those of *morgen*, even if only that is asked for."""
        wanted = set(words)
        names = [*(word.name for word in self._text.words), *sorted(wanted)]
        return {word: found for word, found in by_word(self._decisions, names, self.cues).items() if word in wanted}

    def _cues(self) -> dict[str, pd.DataFrame]:
        return {key: self.cues[name] for key, name in self._names.items()}

    def _windows(self, key: str) -> Windows:
        return self.windows[self._names[key]]

    def _keyed(self, table: pd.DataFrame) -> pd.DataFrame:
        return tables.relabel(table, self._keys)

    def _named(self, table: pd.DataFrame) -> pd.DataFrame:
        return tables.relabel(table, self._names)


def evaluate(
    corpus: Corpus, truth: Path | str, lexicon: Lexicon | None = None, tiers: Sequence[str] = ()
) -> Evaluation:
    """As `signmine evaluate`, of this lexicon or else the last run's."""
    lexicon, tiers = lexicon or corpus.lexicon(), [tiers] if isinstance(tiers, str) else tiers
    mined = lexicon.words[lexicon.words["status"] != TOO_FEW]
    signs = read_truth(
        Path(truth), mined["word"].tolist(), corpus.seconds, tiers, corpus.settings["language"], corpus.leads
    )
    cues = {name: tables.read_frame(corpus.tables[name].cues, tables.CUES) for name in signs["broadcast"].unique()}
    text = Text(cues, corpus.settings["language"])
    listed = {word: [word, *forms.split(", ")] for word, forms in mined[["word", "forms"]].to_numpy()}
    mentions = find_mentions(text, listed_words(text, listed))
    mentions = mentions.join(pd.concat(cues)[["start", "end"]], on=["broadcast", "cue"])
    evaluation = compare(lexicon.instances, mark_subtitled(signs, mentions))
    if evaluation.words.empty:
        raise InputError(Path(truth), "has no sign of a mined word that is subtitled, or near a cue that mentions it")
    return evaluation
