"""Real Chromium, and servers on loopback for it to visit."""

import shutil
import socket
import threading
from contextlib import ExitStack, contextmanager
from datetime import date

import pytest
import uvicorn

import askgraph
from askgraph.server.app import create_app

TODAY = date(2025, 6, 30)
PATIENCE = 60_000  # milliseconds
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"]


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
    names = ("chromium", "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        pytest.skip("Chromium is not on PATH")
    api.expect.set_options(timeout=PATIENCE)
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@contextmanager
def _listening(app):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = uvicorn.Server(uvicorn.Config(app, log_level="warning"))
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}/"
        server.should_exit = True
        thread.join()


@pytest.fixture(scope="module")
def serve():
    """Serves an application until the module's tests end, and gives its address."""
    with ExitStack() as servers:
        yield lambda app: servers.enter_context(_listening(app))


@pytest.fixture(scope="module")
def trading_site(serve, trading):
    return serve(create_app(trading, TODAY))


@pytest.fixture
def site_of(serve, tmp_path):
    """Serves a folder of the given files."""

    def site(files: dict[str, str]) -> str:
        for name, text in files.items():
            (tmp_path / name).write_text(text, encoding="utf-8")
        return serve(create_app(askgraph.load(tmp_path), TODAY))

    return site


@pytest.fixture
def visit(browser):
    """Opens an address in a fresh profile.

    Every visit must end with no script error, no breach of the content policy and no request to
    anywhere else.
    """
    faults = []
    with ExitStack() as profiles:

        def open_page(address: str, **options):
            site = address.partition("#")[0]

            def only_here(route):
                faults.append(f"request for {route.request.url}")
                route.abort()

            def logged(message):
                if message.type == "error" and "Failed to load resource" not in message.text:
                    faults.append(message.text)

            profile = profiles.enter_context(browser.new_context(**options))
            profile.set_default_timeout(PATIENCE)
            profile.route(lambda url: not url.startswith(site), only_here)
            page = profile.new_page()
            page.on("pageerror", lambda error: faults.append(str(error)))
            page.on("console", logged)
            page.goto(address)
            return page

        yield open_page
    assert faults == []


@pytest.fixture
def page(visit, trading_site):
    return visit(trading_site)


@pytest.fixture
def ask():
    """Types a question, and gives its turn of the conversation once the reply is on show."""

    def asked(page, question: str):
        turn = page.get_by_role("article").nth(page.get_by_role("article").count())
        page.get_by_role("combobox").fill(question)
        page.keyboard.press("Enter")
        turn.locator("footer, [role=alert]").wait_for()
        return turn

    return asked
