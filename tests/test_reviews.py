import shutil
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from makers import AWKWARD_RUN, jobs_run, signmine

from signmine import tables
from signmine.errors import InputError
from signmine.lexicon.decisions import Decision, add_decisions, read_decisions
from signmine.lexicon.reviews import apply_reviews, by_word
from signmine.paths import Results
from signmine.workbench.server import make_app

IDS = count()
SITE = {"Origin": "http://localhost"}


def decision(action, start=None, word="rain", **fields):
    at = None if start is None else ("news", start, start + 0.5)
    return Decision(**{"id": str(next(IDS)), "word": word, "action": action, "at": at} | fields)


def reviewed(starts, decisions, variants=1):
    """The instances at these starts, the first of which is typical, by their start after the decisions."""
    mined = pd.DataFrame({"word": "Rain", "broadcast": "news", "start": starts, "confidence": 0.7, "variant": variants})
    mined = mined.assign(end=mined["start"] + 0.5, typical=mined.index == 0, cue=0, subtitle="")
    return apply_reviews(mined, by_word(decisions, ["Rain"], ["news"])).set_index("start").sort_index()


def test_reviews_meet_the_instances_of_another_run_by_time():
    trim = decision("trim", 30.0, to=("news", 30.4, 31.0))
    table = reviewed([10.1, 19.9, 30.0, 50.0], [decision("reject", 10.0), decision("accept", 20.0), trim])
    assert table["review"].to_dict() == {10.0: "rejected", 20.0: "accepted", 30.4: "accepted", 50.0: ""}
    assert table["confidence"].tolist() == [0, 1, 1, 0.7]
    assert table["typical"].tolist() == [False, True, False, False]


def test_an_accepted_instance_stays_though_mining_lost_it():
    table = reviewed([10.0], [decision("accept", 20.0, subtitle="Rain!"), decision("accept", 30.0, word="snow")])
    assert table["subtitle"].to_dict() == {10.0: "", 20.0: "Rain!"}


def test_a_later_decision_on_a_place_replaces_an_earlier_one():
    decisions = [decision("reject", 10.0), decision("accept", 10.1), decision("reject", 20.0), decision("clear", 20.0)]
    assert reviewed([10.0, 20.0], decisions)["review"].tolist() == ["accepted", ""]


@pytest.mark.parametrize("variants", [[1, 1, 2, 2], [2, 2, 1, 1]])
def test_glosses_and_moves_hold_however_a_run_numbers_the_variants(variants):
    second = [("news", 30.0, 30.5), ("news", 40.0, 40.5)]
    decisions = [decision("name", like=second, gloss="RAIN-B"), decision("move", 10.0, like=second)]
    table = reviewed([10.0, 20.0, 30.0, 40.0], [*decisions, decision("move", 40.0)], variants)
    assert table["gloss"].tolist() == ["RAIN-B", "", "RAIN-B", ""]
    assert table["variant"].tolist() == [variants[2], variants[0], variants[2], 3]


def places(*starts):
    return [("news", start, start + 0.5) for start in starts]


def test_clearing_a_moved_clip_leaves_the_variants_and_their_glosses_as_they_are():
    decisions = [
        decision("name", like=places(1, 2, 3), gloss="A"),
        decision("move", 2),
        decision("move", 3, like=places(2)),
    ]
    decisions += [decision("name", like=places(2, 3), gloss="B"), decision("clear", 2), decision("accept", 2)]
    assert reviewed([1.0, 2.0, 3.0, 4.0], decisions)["gloss"].tolist() == ["A", "A", "B", "A"]
    assert reviewed([1.0, 2.0, 3.0, 4.0], [*decisions, decision("clear", 3)])["gloss"].tolist() == ["A"] * 4


@pytest.mark.parametrize("starts", [[1.0, 2.0, 3.0, 4.0], [1.0, 2.0]])
def test_named_variants_stay_apart_though_a_run_merges_or_loses_them(starts):
    decisions = [decision("name", like=places(1, 2), gloss="A"), decision("name", like=places(3, 4), gloss="B")]
    table = reviewed(starts, decisions + [decision("accept", start) for start in (1, 2, 3, 4)])
    assert table[["variant", "gloss"]].to_numpy().tolist() == [[1, "A"], [1, "A"], [2, "B"], [2, "B"]]


def test_an_instance_that_is_trimmed_over_its_neighbour_stays_another():
    first, second = places(10.0, 10.5)
    trim = decision("trim", 10.0, origin=first, to=("news", 10.4, 11.0))
    assert reviewed([10.0, 10.5], [trim])["review"].to_dict() == {10.4: "accepted", 10.5: ""}
    moved = decision("move", at=trim.to, origin=first, variant=4)
    table = reviewed([10.0, 10.5], [trim, moved, decision("reject", 10.5, origin=second)])
    assert table[["review", "variant"]].to_numpy().tolist() == [["accepted", 4], ["rejected", 1]]


def test_an_instance_that_mining_left_out_is_still_of_its_variant():
    rejection = decision("reject", 10.0, origin=places(10.0)[0], like=places(30.0), confidence=0.6)
    table = reviewed([20.0, 30.0], [rejection, decision("accept", 10.0)], [1, 2])
    assert table["variant"].tolist() == [2, 1, 2]


def test_a_lost_instance_that_nothing_places_gives_its_gloss_to_no_other():
    table = reviewed([20.0], [decision("accept", 10.0), decision("name", like=places(10.0), gloss="OTHER")])
    assert table[["variant", "gloss"]].to_numpy().tolist() == [[2, "OTHER"], [1, ""]]


def test_what_could_not_be_read_again_is_not_written(tmp_path):
    with pytest.raises(InputError, match="its variant must be"):
        add_decisions(tmp_path / "r", [decision("accept", 1.0), decision("move", 1.0, variant=1000)])
    assert not (tmp_path / "r").exists()


def test_a_note_is_no_verdict_and_outlasts_one():
    decisions = [decision("note", 10.0, note="two hands"), decision("note", 20.0, note="?"), decision("reject", 20.0)]
    table = reviewed([10.0, 20.0], [*decisions, decision("clear", 20.0)])
    assert table[["review", "note", "confidence"]].to_numpy().tolist() == [["", "two hands", 0.7], ["", "?", 0.7]]


@given(st.text(min_size=1), st.integers(1, 400))
def test_a_kill_in_the_middle_of_a_line_loses_only_that_line(tmp_path_factory, word, cut):
    path = tmp_path_factory.mktemp("kill") / "reviews.jsonl"
    first, lost, last = (decision("accept", start, word) for start in (1.0, 2.0, 3.0))
    path.write_bytes(first.line() + lost.line()[:-2][:cut])
    assert read_decisions(path) == [first]
    add_decisions(path, [last])
    assert read_decisions(path) == [first, last]


def test_writers_at_the_same_time_lose_nothing(tmp_path):
    decisions = [decision("accept", float(start)) for start in range(60)]
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda own: add_decisions(tmp_path / "r", [own]), decisions))
    assert sorted(read_decisions(tmp_path / "r"), key=lambda own: own.at) == decisions


@pytest.mark.parametrize(("mark", "ending"), [(b"\xef\xbb\xbf", b"\r\n"), (b"", b"\r")])
def test_the_file_may_be_saved_by_an_editor_or_joined_with_a_copy(tmp_path, mark, ending):
    one, other = decision("accept", 1.0), decision("reject", 2.0)
    lines = one.line() + other.line() + b"\n" + decision("undo", undoes=other.id).line() + one.line()
    (tmp_path / "r").write_bytes(mark + lines.replace(b"\n", ending).rstrip())
    add_decisions(tmp_path / "r", [last := decision("accept", 3.0)])
    assert read_decisions(tmp_path / "r") == [one, last]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (b'{"format": "reviews/3"}\n', "its format is reviews/3"),
        (b'{"format": "reviews/1", "id": "1",}', "line 2 can't be read"),
        (b"rain,accept", "line 2 can't be read"),
        (b'{"format": "reviews/1", "id": "1", "word": "rain", "action": "accept"}', "it lacks 'at'"),
        (decision("accept", 1.0).line().replace(b"1.5", b"NaN"), "a place is"),
    ],
)
def test_a_line_that_is_no_decision_is_named(tmp_path, line, message):
    (tmp_path / "r").write_bytes(decision("accept", 1.0).line() + line)
    with pytest.raises(InputError, match=message):
        read_decisions(tmp_path / "r")


@pytest.fixture
def client(awkward):
    return make_app(Results(awkward / "results"), "secret").test_client()


def test_only_the_reports_own_pages_may_read_or_post(client, awkward):
    post = {"path": "/api/word?word=Rain", "json": {"action": "reject", "id": "1", "at": ["tuesday", 1, 2]}}
    assert [client.get(path).status_code for path in ("/", "/?key=wrong", "/api/progress")] == [403] * 3
    assert client.post(**post, headers=SITE).status_code == 403
    assert client.get("/?key=secret", headers={"Host": "other.example"}).status_code == 400
    page = client.get("/?key=secret", follow_redirects=True)
    assert (page.status_code, page.headers["Cross-Origin-Resource-Policy"]) == (200, "same-origin")
    assert client.get("/../instances.csv").status_code == client.get("/%2e%2e/instances.csv").status_code == 404
    for headers in ({}, {"Origin": "http://localhost:1"}, {"Origin": "null"}):
        assert client.post(**post, headers=headers).status_code == 403
    for junk in ([], {"action": "accept"}, {"action": "trim", "at": ["a", 1, 2], "to": ["a", 2, 1]}, {"x": 1}):
        assert client.post(post["path"], json=junk, headers=SITE).status_code == 400
    assert not (awkward / "results/reviews.jsonl").exists()
    for _ in range(2):  # a page sends again what it got no answer to
        assert [card["review"] for card in client.post(**post, headers=SITE).json["cards"]].count("rejected") == 1
    assert len((awkward / "results/reviews.jsonl").read_text().splitlines()) == 1


@pytest.mark.slow
def test_reviews_feed_their_batch_and_survive_any_rerun(awkward):
    results = Results(awkward / "results")
    before = tables.read_frame(results.instances, tables.INSTANCES)
    bad, good = map(tuple, before.query("word == 'Rain'")[["broadcast", "start", "end"]].to_numpy()[:2])
    trimmed = (good[0], round(good[1] + 0.08, 2), good[2])
    named = decision("name", like=[good], gloss="=RAIN")
    add_decisions(results.reviews, [decision("reject", at=bad), decision("trim", at=good, to=trimmed), named])
    saved, clips = (awkward / "results/reviews.jsonl").read_bytes(), _clips(awkward)
    for flags in ([], ["--refit", "--forceall"]):
        shutil.rmtree(awkward / "results/logs")
        run = signmine(*AWKWARD_RUN, *flags, cwd=awkward)
        assert run.returncode == 0, run.stderr
        assert jobs_run(awkward / "results")["search"] == (2 if flags else 1)
        rain = pd.read_csv(results.instances_csv).query("word == 'Rain'")
        assert rain.query("broadcast == @bad[0] and start < @bad[2] - 0.1 and end > @bad[1] + 0.1").empty
        assert rain.query("review == 'accepted'")[["broadcast", "start", "end"]].to_numpy().tolist() == [[*trimmed]]
        assert set(rain["gloss"]) == {"'=RAIN"}
        assert (awkward / "results/reviews.jsonl").read_bytes() == saved
    kept = clips.keys() & _clips(awkward).keys()
    assert kept
    assert all(clips[path] == path.stat().st_mtime_ns for path in kept)


def _clips(project):
    return {path: path.stat().st_mtime_ns for path in project.glob("results/report/clips/*/*")}
