"""What a run does before its first job: it settles its settings, takes the manifest and reads the reviews."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from signmine.config import Config, check_results_folder
from signmine.errors import InputError
from signmine.lexicon.decisions import Decision
from signmine.lexicon.ties import follow, read_tied
from signmine.paths import Results
from signmine.pipeline import migration
from signmine.pipeline.broadcasts import Survey
from signmine.pipeline.dictionary import survey_dictionary
from signmine.pipeline.intake import Intake
from signmine.pipeline.inventory import Inventory
from signmine.pipeline.manifest import Manifest
from signmine.pipeline.samples import survey
from signmine.pipeline.settings import changes, resolve_settings, save_settings, saved_settings
from signmine.pipeline.trained import trained_files
from signmine.text.languages import chosen_language
lazy from signmine.text.wordlist import read_word_list


@dataclass
class Opening:
    config: Config
    changes: list[str]  # to the settings
    manifest: Manifest
    decisions: list[Decision]  # under the names that their broadcasts have now


def open_results(results: Results, defaults: Config, given: Config, retrack: bool, saving: bool) -> Opening:
    """Nothing is saved until all has been checked, and without `saving`, nothing but a cache."""
    saved, stored = saved_settings(results), Manifest.load(results.manifest)
    if not stored and Path(results.tracking).exists():
        stored = Manifest.load(results.mined_manifest)
    config = resolve_settings(defaults, stored.defaults if stored else {}, saved, given)
    config["language"] = chosen_language(config["language"])
    check_results_folder(config)
    inventory, complete = Inventory(results), False
    try:
        others = {key: inventory.content(path) for key, path in _other_files(config, given).items()}
        found = survey(Path(config["broadcasts"]), config["language"], bool(config["subtitle_tier"]))
        clips = survey_dictionary(config)
        previous = stored or migration.read_tables(results, _recordings(found), inventory)
        if saving and not stored and (previous.entries or previous.former):
            migration.adopt(results, previous)
        same_source = Path(saved.get("broadcasts", "")).resolve() == found.source.resolve()
        manifest = Intake(config, inventory, previous, others, retrack).take(found, same_source, clips)
        complete = True
    finally:
        with suppress(OSError):
            inventory.save(complete)
    manifest.defaults = defaults
    # A decision that names no recording was made on what its broadcast's name stood for when it was last mined.
    recordings = manifest.recordings() | previous.recordings()
    if Path(results.reviews).exists() and (mined := Manifest.load(results.mined_manifest)):
        recordings |= mined.recordings()
    decisions = follow(read_tied(results, recordings, saving), manifest.recordings())
    if saving:
        if not Path(results.marker).exists():
            Path(results.marker).touch()
        save_settings(config)
        if manifest != stored or not Path(results.manifest).exists():
            manifest.save(results.manifest)
    return Opening(config, changes(saved, config), manifest, decisions)


def _other_files(config: Config, given: Config) -> dict[str, Path]:
    """They are read here, as after tracking is too late to hear of a slip in them."""
    files = trained_files(config)
    if config["words"]:
        files["words"] = Path(config["words"])
        if "words" not in given and not files["words"].exists():
            raise InputError(files["words"], "is this folder's word list, and has gone. See --words and --forget.")
        read_word_list(files["words"], config["language"])
    return files


def _recordings(found: Survey) -> list[Path]:
    files = (broadcast.files() for broadcast in found.broadcasts.values())
    return [path for kinds in files for kind, path in kinds.items() if kind in migration.SAMPLED]
