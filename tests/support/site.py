"""Write memory, run the real commands on it, and read what they made."""

import contextlib
import gzip
import json
import os
import signal
import socket
import subprocess
import time
import urllib.error
import urllib.request
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit

import yaml
from bs4 import BeautifulSoup
from hypothesis import Phase, settings
from selectolax.lexbor import LexborHTMLParser

from support.launcher import launch, start

ROOT = Path(__file__).parents[2]
SAMPLE = ROOT / "site_template" / "sample"
SHOP = "-home-dev-shop"
"""A slug whose project has the id and the name `shop`."""

few_builds = settings(
    max_examples=5, deadline=None, derandomize=True, database=None, phases=[Phase.generate]
)
"""For a property whose every example is a real build, which is too slow to shrink."""


def note(body="Text.", **keys):
    """A memory's text. The values are written as they are, without quotes."""
    lines = "".join(f"{key}: {value}\n" for key, value in keys.items())
    return f"---\n{lines}---\n\n{body}\n" if keys else f"{body}\n"


def write(folder, files):
    for name, content in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return Path(folder)


def write_memory(folder, files, slug=SHOP):
    """Write a project under `folder/projects`, and return its memory folder."""
    return write(Path(folder, "projects", slug, "memory"), files)


def configure(folder, config=None, plugins=(), **options):
    """Write mkdocs.yml: `config` at its top, and `options` for the plugin."""
    Path(folder, "docs").mkdir(parents=True, exist_ok=True)
    options = {k: v for k, v in {"sources": ["projects"], **options}.items() if v is not None}
    whole = {
        "site_name": "Test",
        "theme": {"name": "material"},
        "plugins": [*plugins, {"agent-memory": options}],
        **(config or {}),
    }
    Path(folder, "mkdocs.yml").write_text(yaml.safe_dump(whole), encoding="utf-8")


def run(module, *arguments, cwd, status=0):
    done = launch(module, arguments, cwd)
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == status, done.stdout + done.stderr
    return done


def command(*arguments, cwd, status=0):
    """Run `agent-memory`."""
    return run("mkdocs_agent_memory.cli", *arguments, cwd=cwd, status=status)


def approve_all(folder):
    """Say yes to all that the audit has pending, of which there must be something."""
    pending = json.loads(command("audit", "--format", "json", cwd=folder, status=1).stdout)
    command("audit", *(f"--approve={item['id']}" for item in pending["pending"]), cwd=folder)


def git(folder, *arguments, author="Ann", date="2026-03-04T10:00:00Z"):
    identity = {"NAME": author, "EMAIL": "dev@example.com", "DATE": date}
    variables = {f"GIT_{r}_{k}": v for r in ("AUTHOR", "COMMITTER") for k, v in identity.items()}
    return subprocess.run(
        ["git", "-c", "init.defaultBranch=main", *map(str, arguments)],
        cwd=folder,
        env=os.environ | variables,
        check=True,
        capture_output=True,
        text=True,
    ).stdout


def commit(folder, **who_and_when):
    if not Path(folder, ".git").exists():
        git(folder, "init")
    git(folder, "add", "-A")
    git(folder, "commit", "-m", "Change", **who_and_when)


def build(folder, *arguments, config=None, plugins=(), **options):
    """Configure, and run `mkdocs build --strict`, or `mkdocs build` with the given arguments."""
    configure(folder, config, plugins, **options)
    done = run("mkdocs", "build", *(arguments or ["--strict"]), cwd=folder)
    return Built(Path(folder, "site"), options.get("mount", "memory"), done.stderr)


class Built:
    def __init__(self, path, mount="memory", log=""):
        self.path, self.mount, self.log = Path(path), Path(path, mount), log
        self.catalog = json.loads((self.mount / "catalog.json").read_bytes())

    def entry(self, file, **others):
        """The one catalog entry of a file."""
        wanted = {"file": file, **others}
        (entry,) = [m for m in self.catalog["memories"] if wanted.items() <= m.items()]
        return entry

    def files(self):
        return {memory["file"] for memory in self.catalog["memories"]}

    def page(self, url):
        """Parsed. `url` is relative to the site's root."""
        return BeautifulSoup(self._file(url).read_bytes(), "html.parser")

    def memory(self, file, **others):
        return self.page(self.entry(file, **others)["url"])

    def holding(self, word):
        return holding(self.path, word)

    def dead_links(self, base="/"):
        """Every href or src that leads to no file or no anchor. `base` is the site's sub-path."""
        # Beautiful Soup would take ten times as long over a whole site.
        pages = {p: LexborHTMLParser(p.read_bytes()) for p in self.path.rglob("*.html")}
        ids = {path: {tag.id for tag in page.css("[id]")} for path, page in pages.items()}
        dead = []
        for path, page in pages.items():
            here = "http://site" + base + path.relative_to(self.path).as_posix()
            tags = (tag.attributes for tag in page.css("[href], [src]"))
            for link in dict.fromkeys(tag.get("href") or tag.get("src") or "" for tag in tags):
                url = urlsplit(urljoin(here, link))
                if url.netloc != "site":
                    continue
                target = self._file(url.path.removeprefix(base))
                anchor = unquote(url.fragment)
                has_anchor = not anchor or anchor in ids.get(target, ())
                if not (url.path.startswith(base) and target.is_file() and has_anchor):
                    dead.append((here, link))
        return dead

    def _file(self, url):
        path = self.path / unquote(url).lstrip("/")
        return path / "index.html" if path.is_dir() else path


def holding(folder, word):
    """The files whose name or bytes hold a word, in any case, compressed files included."""
    wanted = word.lower().encode()
    return [path for path in Path(folder).rglob("*") if wanted in _searchable(folder, path)]


def everything_in(folder):
    """All that `holding` searches, as one text in lower case."""
    return b"\n".join(_searchable(folder, path) for path in Path(folder).rglob("*"))


def _searchable(folder, path):
    data = path.read_bytes() if path.is_file() else b""
    data = gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data
    return (os.fsencode(path.relative_to(folder)) + data).lower()


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.05)
    return result


class Server:
    def __init__(self, url, log_file, pid):
        self.url, self._log_file, self.pid = url, log_file, pid

    @property
    def log(self):
        return self._log_file.read_text(encoding="utf-8")

    def get(self, url=""):
        """The text at a URL, or an empty string for a 404."""
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            with opener.open(self.url + url, timeout=60) as response:
                return response.read().decode()
        except urllib.error.HTTPError:
            return ""


@contextlib.contextmanager
def serving(folder, *arguments, module="mkdocs", host="127.0.0.1"):
    """Run the real `serve` in a folder, on a free port."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    log_file = Path.home() / f"serve-{port}.log"
    process = start(module, ["serve", "-a", f"{host}:{port}", *arguments], folder, [log_file] * 2)
    server = Server(f"http://127.0.0.1:{port}/", log_file, process.pid)
    try:
        eventually(lambda: "Serving on" in server.log or not process.is_alive())
        assert process.is_alive(), server.log
        yield server
    finally:
        if process.is_alive():
            os.kill(process.pid, signal.SIGINT)
        process.join(30)
        process.kill()
    assert "Traceback" not in server.log, server.log
