"""The system's Chromium under Playwright, for any test of a page.

Take `page` for one visitor, or call `new_page()` for each of several.
"""

import os
import secrets
import shutil
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
from starlette.applications import Starlette
from starlette.routing import Mount

from boardcore.web import Server
from tests.browser.visitor import GAMES, LAPTOP
from tests.web.serving import in_thread

NAMES = ("chromium", "chromium-browser", "google-chrome")


@pytest.fixture(scope="session")
def browser():
    """Without Playwright or Chromium the tests are skipped, but under CI they fail."""
    give_up = pytest.fail if os.environ.get("CI") else pytest.skip
    if not (chromium := next(filter(None, map(shutil.which, NAMES)), None)):
        give_up("Chromium is not installed")
    try:
        from playwright.sync_api import expect, sync_playwright
    except ImportError:
        give_up("Playwright is not installed: run `make browser`")
    expect.set_options(timeout=30_000)
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=chromium) as running,
    ):
        yield running


@pytest.fixture(scope="session")
def client():
    """A server of both games and the gallery, mounted under a prefix as in somebody's own app."""
    server = Server(GAMES.values())
    app = Starlette(routes=[Mount("/club/games", server)], lifespan=server.lifespan)
    with pytest.MonkeyPatch.context() as patch, in_thread(app, "/club/games") as client:
        # With one seed for the bots, a failure can be seen again.
        seeded = SimpleNamespace(token_urlsafe=secrets.token_urlsafe, randbits=lambda bits: 7)
        patch.setattr("boardcore.web.tables.secrets", seeded)
        client.serve = lambda *given, **names: client.call(server.open_table(*given, **names))
        yield client


@pytest.fixture
def troubles():
    """Script errors, console complaints and requests to another site, from all of a test's pages.

    Any that are left at the end fail the test, so a test that expects one must remove it.
    """
    found = []
    yield found
    assert found == []


@pytest.fixture
def new_page(browser, troubles):
    """Opens a page with cookies and storage of its own. Keywords go to `Browser.new_context`."""
    contexts = []

    def open_page(**options):
        usual = {"viewport": LAPTOP, "locale": "en-GB", "reduced_motion": "reduce"}
        context = browser.new_context(**usual | options)
        contexts.append(context)
        page = context.new_page()

        def logged(message):
            if message.type in ("error", "warning"):
                troubles.append(f"console: {message.text}")

        def requested(request):
            url, home = urlsplit(request.url), urlsplit(page.url)
            # A page in a file must need nothing else, and a served one only its own server.
            own = url.scheme != "file" and url[:2] == home[:2]
            if not (own or (request.is_navigation_request() and request.frame == page.main_frame)):
                troubles.append(f"request: {request.url}")

        page.on("pageerror", lambda error: troubles.append(f"script: {error.message}"))
        page.on("console", logged)
        page.on("request", requested)
        return page

    yield open_page
    for context in contexts:
        context.close()


@pytest.fixture
def page(new_page):
    return new_page()
