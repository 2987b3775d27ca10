"""The report and `signmine review` in headless Chromium."""

import json
import os
import re
import shutil
import subprocess
import sys

import pandas as pd
import pytest
from driving import drive
from makers import DRAWN, FILMED, HOSTILE_TEXT, HOSTILE_WORD, write_pose_corpus
from playwright.sync_api import expect, sync_playwright

from signmine.api import Corpus
from signmine.filenames import file_name

expect.set_options(timeout=20_000)
PLAYING = "() => [...document.querySelectorAll('video')].some((video) => !video.paused && video.videoWidth)"
INKED = "(canvas) => canvas.getContext('2d').getImageData(0, 0, 480, 480).data.some(Boolean)"


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if not program and not os.environ.get("CI"):
        pytest.skip("no Chromium is on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def context(browser):
    """Fails a test in which a script fails, an alert shows, or anything is asked of another machine."""
    faults, context = [], browser.new_context()
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("dialog", lambda dialog: faults.append(dialog.message))
    context.on("request", lambda own: re.match(r"file:|data:|http://127.0.0.1:", own.url) or faults.append(own.url))
    yield context
    context.close()
    assert not faults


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


def open_word(context, index, word):
    page = context.new_page()
    page.goto(index)
    page.keyboard.press("/")
    page.keyboard.type(word)
    page.keyboard.press("Enter")
    page.wait_for_url("**/words/*")
    if index.startswith("http"):
        page.wait_for_selector("body[data-reviewing]")
    return page


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    expect(page.locator("#saved")).to_have_text("Saved")


def verdicts(page):
    return page.locator("figure .verdict")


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
    mined = pd.read_parquet(awkward / "results/instances.parquet").query("word == @HOSTILE_WORD")
    assert lines[0]["at"] == mined.iloc[0][["broadcast", "start", "end"]].tolist()
    assert lines[2]["to"][1:] == pytest.approx([lines[2]["at"][1] - 0.04, lines[2]["at"][2] + 0.08])

    serve.stop()
    page.locator("figure").first.press("r")
    expect(page.locator("#saved")).to_contain_text("Not saved")
    expect(verdicts(page).first).to_have_text("accepted")
    serve()
    page.reload()
    expect(verdicts(page)).to_have_text(["accepted", "rejected", "accepted", "accepted"])
    expect(page.locator("[data-variant='2'] .gloss")).to_have_text("W")
    expect(page.locator("[data-variant='2'] figure")).to_have_count(1)
    assert float(page.locator("sign-clip").nth(2).get_attribute("data-end")) == lines[2]["to"][2]


def test_a_page_that_was_left_open_never_marks_another_recording(context, serve, awkward):
    page = open_word(context, serve(), "rain")
    write_pose_corpus(awkward / "tv", {DRAWN: 1.0}, sentences=2, first_seed=9)
    drive(awkward)
    page.locator(f"figure[data-broadcast={DRAWN}]").first.press("a")
    expect(page.locator("#saved")).to_contain_text("A run has changed the results")
    assert [decision.at[0] for decision in Corpus(awkward / "results").decisions()] == [f".{DRAWN}"]


def test_two_tabs_keep_each_others_decisions(context, serve):
    address = serve()
    one, other = (open_word(context, address, "rain") for _ in range(2))
    press(one, "t", "ArrowLeft", "Enter")
    press(other, "a", "r")
    expect(verdicts(other)).to_have_text(["accepted", "rejected", "", ""])
    assert len({page.locator("sign-clip").first.get_attribute("data-start") for page in (one, other)}) == 1
    press(one, "ArrowRight", "ArrowRight", "a")
    expect(verdicts(one)).to_have_text(["accepted", "rejected", "accepted", ""])
    one.goto(address)
    one.get_by_label("Show").select_option("reviewed")
    expect(one.locator("#entries a")).to_have_attribute("href", f"words/{file_name('Rain')}.html")


def test_a_spot_that_is_accepted_joins_its_variant(context, awkward, serve):
    write_pose_corpus(awkward / "tv", {"bare": 1.0}, sentences=8, first_seed=7)
    (awkward / "tv/bare.vtt").unlink()
    drive(awkward, "report")
    page = open_word(context, serve(), "rain")
    before = page.locator("#variants figure").count()
    expect(page.locator("#spotted figure")).to_have_count(1)
    page.locator("#spotted figure").focus()
    press(page, "a")
    expect(page.locator("#variants figure")).to_have_count(before + 1)
    expect(page.locator("#variants [data-broadcast=bare] .verdict")).to_have_text("accepted")
