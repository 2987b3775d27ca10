"""The report and `signmine review` in headless Chromium."""

import json
import os
import re
import subprocess
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pandas as pd
import pytest
from browsing import PLAYING, open_word, press, serving, verdicts
from driving import drive
from makers import DRAWN, FILMED, HOSTILE_TEXT, HOSTILE_WORD, write_pose_corpus
from playwright.sync_api import expect

from signmine.api import Corpus
from signmine.filenames import file_name

INKED = "(canvas) => canvas.getContext('2d').getImageData(0, 0, 480, 480).data.some(Boolean)"


@pytest.fixture
def serve(awkward, tmp_path):
    """Kills the server if one runs, starts another on the same port, and returns its address."""
    running, port = [], ["0"]

    def stop():
        while running:
            with running.pop() as server:
                server.kill()

    def start():
        stop()
        command = [sys.executable, "-m", "signmine", "review", awkward / "results", "--no-browser", "--port", *port]
        environment = os.environ | {"XDG_STATE_HOME": str(tmp_path / "state")}
        running.append(subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment))
        address = running[0].stdout.readline().split()[-1]
        port[0] = re.search(r":(\d+)/", address)[1]
        return address

    start.stop = stop
    yield start
    stop()


def test_the_index_searches_filters_and_sorts(context, awkward_run):
    page = context.new_page()
    page.goto((awkward_run / "results/report/index.html").as_uri())
    names = page.locator("#entries b")
    expect(names).to_have_text(["Rain", HOSTILE_WORD, "coast", "CMD", "zebra"])
    page.get_by_label("Show").select_option("too few mentions")
    expect(names).to_have_text(["CMD", "zebra"])
    page.get_by_label("Show").select_option("found")
    page.get_by_label("Sort by").select_option("alphabet")
    expect(names).to_have_text([HOSTILE_WORD, "coast", "Rain"])
    page.get_by_label("Find").fill("SNÖW")
    expect(names).to_have_text([HOSTILE_WORD])


def test_an_exact_form_or_gloss_is_found_first(context, awkward):
    index = awkward / "results/report/index.html"
    words = [("schon", "schon", []), ("schöner", "schöner", []), ("gut", "gut", ["SCHÖN"]), ("Schön", "schön", [])]
    counts = {"mentions": 0, "instances": 0, "broadcasts": 0}
    entries = [
        {"word": word, "forms": forms, "glosses": glosses, "progress": [0, 0], "url": "", "status": ""} | counts
        for word, forms, glosses in words
    ]
    index.write_text(re.sub(r'(?<=id="words">).*(?=</script>)', lambda _: json.dumps(entries), index.read_text()))
    page = context.new_page()
    page.goto(index.as_uri())
    page.get_by_label("Find").fill("schön")
    expect(page.locator("#entries b")).to_have_text(["Schön", "gut", "schon", "schöner"])


def test_the_search_and_the_place_in_the_list_outlast_a_visit_to_a_word(context, awkward_run):
    page = context.new_page()
    page.goto((awkward_run / "results/report/index.html").as_uri())
    page.get_by_label("Find").fill("a")
    page.get_by_label("Show").select_option("found")
    page.get_by_label("Sort by").select_option("alphabet")
    page.locator("#entries a", has_text="coast").click()
    page.wait_for_url("**/coast*")
    page.keyboard.press("n")
    expect(page.locator("h1")).to_have_text("Rain")
    expect(page.locator("a[rel=next]")).to_be_hidden()
    page.get_by_role("link", name="Lexicon").click()
    expect(page.locator("#entries a", has_text="Rain")).to_be_focused()
    page.keyboard.press("Enter")
    page.wait_for_url("**/rain*")
    page.go_back()
    expect(page.locator("#entries b")).to_have_text([HOSTILE_WORD, "coast", "Rain"])
    expect(page.locator("#entries a", has_text="Rain")).to_be_focused()


def test_clips_play_from_a_server_without_range_requests_and_a_missing_one_says_so(context, awkward):
    report = awkward / "results/report"
    with serving(ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=report))) as address:
        page = open_word(context, address, "rain")
        page.wait_for_function(
            "() => [...document.querySelectorAll('video')].some((v) => !v.paused && v.currentTime > 1)"
        )
        for clip in report.glob("clips/*/*"):
            clip.unlink()
        for index in (address, (report / "index.html").as_uri()):
            page = open_word(context, index, "snow")
            expect(page.locator("#variants sign-clip[data-fault*=missing]").nth(2)).to_be_visible()


def test_the_static_page_lists_every_instance_with_its_place(context, awkward_run):
    page = open_word(context, (awkward_run / "results/report/index.html").as_uri(), "rain")
    instances = Corpus(awkward_run / "results").lexicon().instances.query("word == 'Rain'")
    page.locator("#places summary").click()
    expect(page.locator("#places tbody tr")).to_have_count(len(instances))
    expect(page.locator("#places")).to_contain_text(f"{instances['start'].iloc[-1]:.2f}")
    expect(page.locator("#variants figure").first.locator(".typical")).to_be_visible()


def test_clips_play_from_the_disk_within_their_sign_and_slowly(context, awkward_run):
    page = open_word(context, (awkward_run / "results/report/index.html").as_uri(), "rain")
    filmed, drawn = page.locator("sign-clip:has(video)").first, page.locator("sign-clip:not(:has(video))").first
    page.wait_for_function(PLAYING)
    page.wait_for_function(INKED, arg=drawn.locator("canvas").element_handle())
    assert not filmed.locator("canvas").evaluate(INKED)
    for key in "sk":
        page.keyboard.press(key)
    page.wait_for_function(INKED, arg=filmed.locator("canvas").element_handle())
    clip = filmed.element_handle()
    page.wait_for_function("(clip) => clip.querySelector('video').playbackRate < 0.5", arg=clip)
    time = "+clip.dataset.first + clip.querySelector('video').currentTime"
    page.wait_for_function(f"(clip) => {time} >= clip.dataset.start && {time} <= clip.dataset.end", arg=clip)
    for key in "sc":
        page.keyboard.press(key)
    page.wait_for_function(f"(clip) => {time} > +clip.dataset.end + 0.6", arg=clip)
    expect(page.locator(".timelines .chosen").first).to_be_attached()
    expect(page.get_by_role("button", name="Undo")).to_be_hidden()


def test_users_text_stays_text_and_fits_a_phone(context, awkward_run):
    page, text = context.new_page(), ""
    page.set_viewport_size({"width": 360, "height": 700})
    for path in (awkward_run / "results/report").rglob("*.html"):
        page.goto(path.as_uri())
        text += page.locator("main").inner_text()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        assert "not glosses" in page.locator("footer").inner_text()
    assert all(part in text for part in (HOSTILE_WORD, FILMED, HOSTILE_TEXT, "0 mentions, and at least 5 are needed"))


def test_a_review_by_keyboard_outlasts_the_server(context, serve, awkward):
    page = open_word(context, serve(), "snow")
    press(page, "a", "r", "t", "ArrowLeft", "Tab", "ArrowRight", "ArrowRight", "Enter")
    press(page, "ArrowRight", "2")
    press(page, "g", "W", "Enter")
    press(page, "ArrowLeft", "r", "u")
    expect(page.locator("figure").nth(2)).to_be_focused()
    lines = [json.loads(line) for line in (awkward / "results/reviews.jsonl").read_text().splitlines()]
    assert [line["action"] for line in lines] == ["accept", "reject", "trim", "move", "name", "reject", "undo"]
    mined = pd.read_parquet(awkward / "results/instances.parquet").query("word == @HOSTILE_WORD and typical")
    assert lines[0]["at"] == mined.iloc[0][["broadcast", "start", "end"]].tolist()
    assert lines[2]["to"][1:] == pytest.approx([lines[2]["at"][1] - 0.04, lines[2]["at"][2] + 0.08])

    serve.stop()
    page.locator("figure").first.press("r")
    expect(page.locator("#saved")).to_contain_text("Not saved")
    expect(verdicts(page).first).to_have_text("accepted")
    serve()
    expect(page.locator("#saved")).to_have_text("Saved")
    press(page, "u")
    page.reload()
    expect(verdicts(page).filter(has_text="ed")).to_have_text(["accepted", "accepted", "accepted", "rejected"])
    expect(page.locator("[data-variant='2'] .gloss")).to_have_text("W")
    expect(page.locator("[data-variant='2'] figure")).to_have_count(1)
    expect(page.locator(f"sign-clip[data-end='{lines[2]['to'][2]:g}']")).to_have_count(1)


def test_a_page_that_was_left_open_never_marks_another_recording(context, workbench, awkward):
    page = open_word(context, workbench, "rain")
    write_pose_corpus(awkward / "tv", {DRAWN: 1.0}, sentences=2, first_seed=9)
    drive(awkward)
    page.locator(f"figure[data-broadcast={DRAWN}]").first.press("a")
    expect(page.locator("#refused")).to_contain_text("Kept for later")
    assert [decision.at[0] for decision in Corpus(awkward / "results").decisions()] == [f".{DRAWN}"]


def test_two_tabs_keep_each_others_decisions(context, workbench):
    address = workbench
    one, other = (open_word(context, address, "rain") for _ in range(2))
    press(one, "t", "ArrowLeft", "Enter")
    press(other, "a", "r")
    expect(verdicts(other)).to_have_text(["accepted", "rejected", "", ""])
    assert len({page.locator("sign-clip").first.get_attribute("data-start") for page in (one, other)}) == 1
    press(one, "ArrowRight", "ArrowRight", "a")
    expect(verdicts(one)).to_have_text(["accepted", "rejected", "accepted", ""])
    one.goto(address)
    one.get_by_label("Find").fill("")
    one.get_by_label("Show").select_option("reviewed")
    expect(one.locator("#entries a")).to_have_attribute("href", f"words/{file_name('Rain')}.html")


def test_a_spot_that_is_accepted_joins_its_variant(context, awkward, workbench):
    write_pose_corpus(awkward / "tv", {"bare": 1.0}, sentences=8, first_seed=7)
    (awkward / "tv/bare.vtt").unlink()
    drive(awkward, "report")
    page = open_word(context, workbench, "rain")
    before = page.locator("#variants figure").count()
    page.locator("#spotted figure[data-broadcast=bare]").first.focus()
    press(page, "a")
    expect(page.locator("#variants figure")).to_have_count(before + 1)
    expect(page.locator("#variants [data-broadcast=bare] .verdict")).to_have_text("accepted")
