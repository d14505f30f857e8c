import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.app_process import App
from tests.browser.runs import PATIENCE_SECONDS, follow_runs
from tests.conftest import missing_tool
from tests.forked_app import ForkedApp

expect.set_options(timeout=PATIENCE_SECONDS * 1000)
QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    # A page lives for seconds, too short to repay an optimising compiler or a thrifty heap.
    "--js-flags=--max-opt=1 --min-semi-space-size=64 --initial-old-space-size=512 --single-threaded-gc",
]
# Without a graphics card, Streamlit's animations take a quarter of the browser's time.
PROFILE = {"viewport": {"width": 1280, "height": 900}, "reduced_motion": "reduce"}


def find_chromium():
    """The headless shell comes first: it draws the same pages, and starts no processes for a window's own parts."""
    names = (os.environ.get("CHROMIUM", "chromium-headless-shell"), "chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


@pytest.fixture(scope="package")
def browser():
    """Playwright keeps an event loop running in this thread, so it must end before other tests start theirs."""
    if not find_chromium():
        missing_tool("no Chromium on PATH: install it, or set CHROMIUM to its path, to run the browser tests")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium(), args=QUIET)


@pytest.fixture
def new_page(browser, request):
    """Opens a page in a browser profile of its own. An uncaught script error fails the test."""
    assert request.node.get_closest_marker("browser"), "mark this test `browser`, or it runs among the quick ones"
    contexts, errors = [], []

    def open_page(url=None, **options):
        contexts.append(browser.new_context(**{**PROFILE, **options}))
        contexts[-1].on("page", follow_runs)
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error))
        if url:
            page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not errors


@pytest.fixture
def serve(tmp_path):
    """Starts the app on this test's database. Close any `Lab` first."""
    apps = []

    def start(*flags, **options):
        kind = App if "command" in options else ForkedApp
        apps.append(kind(tmp_path, *flags, **options))
        return apps[-1].start()

    yield start
    for app in apps:
        app.kill()
