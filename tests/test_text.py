import pytest
from hypothesis import given
from hypothesis import strategies as st
from makers import cues_of

from signmine.errors import InputError
from signmine.text.subtitles import read_cues
from signmine.text.vocabulary import find_mentions, frequent_words, listed_words, place_tokens
from signmine.text.wordlist import read_word_list
from signmine.text.words import split_forms

VTT = """WEBVTT

NOTE not a cue

second
01:00:05.250 --> 01:00:07.000 line:90%
<v Ann>Fish &amp; chips,
at the <i>café</i>.

00:01.000 --> 00:02.500
It’s snowing!

00:03.000 --> 00:04.000
♪
"""
SRT = """1
00:00:01,000 --> 00:00:02,500
It’s snowing!

2
01:00:05,250 --> 01:00:07,000
{\\an8}Fish & chips,
at the <i>café</i>.
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(("name", "text"), [("a.vtt", VTT), ("a.SRT", SRT)], ids=["vtt", "srt"])
def test_subtitles_become_ordered_cues(tmp_path, name, text, encoding, newline):
    (tmp_path / name).write_text(text, encoding=encoding, errors="ignore", newline=newline)
    cues = read_cues(tmp_path / name)
    assert cues[["start", "end", "text"]].to_numpy().tolist() == [
        [1.0, 2.5, "It’s snowing!"],
        [3605.25, 3607.0, "Fish & chips, at the café."],
    ]
    assert cues["forms"][0] == ["it's", "snowing"]


@pytest.mark.parametrize("content", [b"", b"WEBVTT\n", b"just some prose", bytes(range(256))])
@pytest.mark.parametrize("name", ["bad.vtt", "bad.srt"])
def test_bad_subtitles_are_named(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=name):
        read_cues(tmp_path / name)


@given(st.text())
def test_forms_hold_no_spaces(text):
    assert all(form.split() == [form] for form in split_forms(text))


def test_combining_marks_stay_in_their_word():
    assert split_forms("हिन्दी Cafe\u0301") == ["हिन्दी", "café"]


SENTENCES = [split_forms(s) for s in ["The dogs ran 12 miles", "a dog's running", "the dog runs 12", "the beautiful"]]


def test_frequent_words_are_lemmas_without_function_words_or_numbers():
    assert frequent_words(SENTENCES, "en", False, 10, 2) == {
        "dog": ["dog", "dog's", "dogs"],
        "run": ["ran", "running", "runs"],
    }
    assert list(frequent_words(SENTENCES, "en", False, 1, 1)) == ["dog"]


def test_stems_are_named_by_a_real_form():
    words = frequent_words(SENTENCES, "en", True, 10, 1)
    assert words["running"] == ["running", "runs"]
    assert "beautiful" in words


def test_listed_words_keep_their_spelling_and_their_own_form():
    assert listed_words(SENTENCES, "en", False, ["The", "Run", "running", "cat", "the dog"]) == {
        "The": ["the"],
        "Run": ["ran", "runs"],
        "running": ["ran", "running", "runs"],
        "cat": [],
        "the dog": ["the dog", "the dogs"],
    }


def test_a_language_without_lemmas_keeps_its_forms():
    assert frequent_words([["mvua", "mvua"]], "zu", False, 10, 2) == {"mvua": ["mvua"]}


def test_a_language_without_spaces_is_refused():
    with pytest.raises(InputError, match="without spaces"):
        frequent_words([["雨"]], "zh", False, 10, 1)


def test_a_mention_is_timed_by_its_place_in_the_cue():
    cues = {"news": cues_of((0, 1, "no"), (10, 14, "Rain, then ice cream"))}
    mentions = find_mentions(cues, {"rain": ["rain"], "ice cream": ["ice cream"]})
    forms, _, times = place_tokens(cues["news"])
    assert mentions[["word", "cue", "tokens"]].to_numpy().tolist() == [["rain", 1, 1], ["ice cream", 1, 2]]
    assert [(forms[token], times[token]) for token in mentions["token"]] == [("rain", 10.5), ("ice", 12.5)]


def test_word_list_as_people_type_it(tmp_path):
    (tmp_path / "w.txt").write_text('# weather\r\n Snow \r\n\r\nsnow\r\n"ice  cream"\r\ncafé;\r\n', encoding="utf-16")
    assert read_word_list(tmp_path / "w.txt") == ["Snow", "ice cream", "café"]


@pytest.mark.parametrize(("text", "cause"), [("snow\nrain, wind\n", "line 2"), ("\n# none\n", "no words")])
def test_unclear_word_lists_are_refused(tmp_path, text, cause):
    (tmp_path / "w.txt").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_word_list(tmp_path / "w.txt")
