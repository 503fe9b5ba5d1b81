"""A real Chromium, and a static host on loopback."""

import contextlib
import functools
import http.server
import os
import shutil
import threading
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

NAMES = ("chromium-headless-shell", "chromium", "chromium-browser")
NAMES += ("google-chrome", "google-chrome-stable")
FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
FLAGS += ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]


def find_chromium():
    """The Chromium on PATH, else the one that Playwright installed, else None."""
    for name in NAMES:
        if path := shutil.which(name):
            return path
    with sync_playwright() as playwright:
        path = playwright.chromium.executable_path
    return path if Path(path).exists() else None


@pytest.fixture(scope="session")
def chromium_path():
    """Looked up before HOME moves, because Playwright keeps its browsers there."""
    return find_chromium()


@pytest.fixture(scope="session")
def browser(chromium_path):
    if not chromium_path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium_path, args=FLAGS)


@pytest.fixture
def page(browser):
    """A tab that fails its test on a script error or a request to another host."""
    context = browser.new_context(viewport={"width": 1400, "height": 900})
    faults = []

    def note_request(request):
        if request.url.startswith("http") and "//127.0.0.1:" not in request.url:
            faults.append(f"asked another host: {request.url}")

    context.on("request", note_request)
    tab = context.new_page()
    tab.on("pageerror", lambda error: faults.append(str(error)))
    yield tab
    context.close()
    assert faults == []


class _Handler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def end_headers(self):
        """Let only the theme be cached: a test may replace any other file within the second."""
        if "/assets/javascripts/" not in self.path and "/assets/stylesheets/" not in self.path:
            self.send_header("Cache-Control", "no-store")
        super().end_headers()

    def send_error(self, code, *args):
        """With the nearest 404.html above the missing path, as a Pages host does for its site."""
        missing = Path(self.translate_path(self.path))
        pages = (at / "404.html" for at in missing.parents if at.is_relative_to(self.directory))
        if page := next(filter(os.path.isfile, pages), None):
            self.error_message_format = page.read_text(encoding="utf-8").replace("%", "%%")
        super().send_error(code, *args)


@contextlib.contextmanager
def hosted(folder):
    """Serve a folder as plain static hosting does, and yield its URL."""
    handler = functools.partial(_Handler, directory=str(folder))
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()
