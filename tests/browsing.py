"""Fixtures and helpers for the tests that use headless Chromium."""

import os
import re
import shutil
from contextlib import contextmanager
from threading import Thread

import pytest
from playwright.sync_api import expect, sync_playwright
from werkzeug.serving import make_server

from signmine.paths import Results
from signmine.workbench.server import make_app

expect.set_options(timeout=20_000)
PLAYING = "() => [...document.querySelectorAll('video')].some((video) => !video.paused && video.videoWidth)"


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
    context.on(
        "request", lambda own: re.match(r"file:|data:|blob:|http://127.0.0.1:", own.url) or faults.append(own.url)
    )
    yield context
    context.close()
    assert not faults, faults


@contextmanager
def serving(server):
    """Gives its address."""
    Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.server_port}"
    finally:
        server.shutdown()
        server.server_close()


@pytest.fixture
def workbench(awkward):
    """The address of a review server in this process, which starts far sooner than the command."""
    app = make_app(Results(awkward / "results"), "key", "ana", awkward / "tv")
    with serving(make_server("127.0.0.1", 0, app, threaded=True)) as address:
        yield f"{address}/?key=key"


def open_word(context, index, word):
    page = context.new_page()
    page.goto(index)
    page.wait_for_selector("#entries a")
    page.keyboard.press("/")
    page.keyboard.type(word)
    page.keyboard.press("Enter")
    page.wait_for_url("**/words/*")
    if "key=" in index:
        page.wait_for_selector("body[data-reviewing]")
    return page


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    expect(page.locator("#saved")).to_have_text(re.compile("^(Saved|Undid)"))


def verdicts(page):
    return page.locator("figure .verdict")
