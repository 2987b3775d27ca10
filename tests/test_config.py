import pytest
import yaml

from signmine import PIPELINE
from signmine.config import check_results_folder, load_config
from signmine.errors import InputError


def test_the_schema_and_the_defaults_have_the_same_keys():
    schema = yaml.safe_load((PIPELINE / "workflow/schemas/config.schema.yaml").read_text())
    assert list(schema["properties"]) == list(load_config(None, {}))


def test_the_command_line_goes_over_the_file_and_the_file_over_the_defaults(tmp_path):
    (tmp_path / "c.yaml").write_text("Signer: FACE\nlanguage: de\n")
    config = load_config(tmp_path / "c.yaml", {"language": "fr"})
    assert (config["signer"], config["language"], config["preset"]) == ("face", "fr", "default")


@pytest.mark.parametrize("text", ["mouth.tracker: dbn", "Mouth:\n  Tracker: DBN"])
def test_a_key_of_a_section_leaves_the_others_at_their_defaults(tmp_path, text):
    (tmp_path / "c.yaml").write_text(text)
    assert load_config(tmp_path / "c.yaml", {})["mouth"] == {"tracker": "dbn", "search": "gradient"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("singer: face", "unknown key 'singer'. Did you mean 'signer'"),
        ("signer: feet", "signer must be hands or face, not 'feet'"),
        ("batches: 0", "batches must be a whole number"),
        ("language: 7", "language must be a language code"),
        ("region: [800, 400, 1280, 720]", "region must be"),
        ("region: [0.6, 0.5, 0.4, 0.5]", "region must be"),
        ("mouth.tracker: lips", "mouth.tracker must be mesh or dbn"),
        ("mouth: {traker: dbn}", "unknown key 'mouth.traker'. Did you mean 'tracker'"),
        ("mouth: dbn", "mouth must be a section"),
        ("signer face", "key: value"),
        ("a: [1\nb: 2", "not valid YAML at line 2"),
    ],
)
def test_bad_settings_are_named(tmp_path, text, message):
    (tmp_path / "c.yaml").write_text(text)
    with pytest.raises(InputError, match=rf"c\.yaml: .*{message}"):
        load_config(tmp_path / "c.yaml", {})


def test_the_home_folder_and_whole_numbers_are_taken_as_meant(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    config = load_config(None, {"out": "~/results", "batches": 8.0})
    assert (config["out"], repr(config["batches"])) == (f"{tmp_path}/results", "8")


def test_a_word_list_that_the_run_would_overwrite_is_refused(tmp_path):
    with pytest.raises(InputError, match="lies where"):
        check_results_folder({"out": tmp_path, "broadcasts": tmp_path / "tv", "words": tmp_path / "words.csv"})


@pytest.mark.parametrize("name", ["words.csv", "signmine.yaml"])
def test_a_folder_with_the_users_own_files_is_not_taken_for_results(tmp_path, name):
    (tmp_path / name).touch()
    with pytest.raises(InputError, match="did not make"):
        check_results_folder({"out": tmp_path, "broadcasts": tmp_path / "tv"})
