"""`agent-memory search` and `agent-memory mcp`, over sources, a folder and servers on loopback."""

import asyncio
import contextlib
import functools
import http.server
import json
import os
import re
import shutil
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from mcp import Client, StdioServerParameters
from support.browser import hosted
from support.site import build, command, commit, note, serving, write

LOGIN = "Bearer " + "z9Y8" * 5
MEMORY = {
    "MEMORY.md": "- [Signing](signing.md) — when gpg wants a **pinentry**\n- [Me](me.md) — okapi\n",
    "signing.md": note(
        "A commit hangs without a terminal. <!-- private -->Ask the tapir.<!-- /private -->",
        name="gpg-agent",
        title="Frozen commits",
        aliases="[stuck pen]",
        type="project",
    ),
    "old.md": note("Never sign a commit.", superseded_by="signing.md", type="feedback"),
    "me.md": note("An okapi signs each commit.", type="user"),
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("command")
    write(folder / "shop/.claude/memory", MEMORY)
    commit(write(folder / "shop", {"CLAUDE.md": "Run the quokka suite, 1/2 of it."}))
    return build(folder, config={"use_directory_urls": False}, sources=["shop"], mount="team/notes")


def hits(built, *arguments):
    done = command("search", *arguments, "--format", "json", cwd=built.path.parent)
    answer = json.loads(done.stdout)
    assert answer.keys() == {"version", "hits"} and answer["version"] == 1
    return answer["hits"]


def files(built, *arguments):
    return [hit["file"] for hit in hits(built, *arguments)]


@contextlib.contextmanager
def guarded(folder, refuse=None):
    """Yields a URL and the logins sent to it. `refuse` may give a status and a location."""
    logins = []

    class Handler(http.server.SimpleHTTPRequestHandler):
        def do_GET(self):
            logins.append(self.headers["X-Login"])
            if not (refusal := refuse and refuse(self)):
                super().do_GET()
                return
            self.send_response(refusal[0])
            self.send_header("Location", refusal[1])
            self.end_headers()
            self.wfile.write(b"<html><form>Sign in</form></html>")

        def log_message(self, *args):
            pass

    handler = functools.partial(Handler, directory=str(folder))
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", logins
        finally:
            server.shutdown()


def test_a_hit_is_named_as_in_the_catalog(built):
    entry = {key: built.entry("signing.md")[key] for key in ("project", "file", "title", "url")}
    entry |= dict.fromkeys(("summary", "topic", "author", "verdict"))
    entry |= {"date": built.entry("signing.md")["modified"][:10], "findings": []}
    expected = [entry | {"excerpt": "when gpg wants a pinentry"}]
    for place in ([], ["--site", "site"], ["--site", built.mount]):
        assert hits(built, "pinentry", "--type", "project", *place) == expected


@pytest.mark.parametrize("name", ["gpg-agent", "Frozen commits", "stuck pen"])
def test_every_name_finds_it(built, name):
    assert files(built, name, "--site", "site", "--limit", 1) == ["signing.md"]


def test_sources_give_the_local_view_and_a_site_has_nothing_withheld(built):
    done = command("search", "okpai", "--type", "user", cwd=built.path.parent)
    assert "Me  (not published)\n  shop/me.md\n  An okapi signs" in done.stdout
    assert "Corrected “okpai” to “okapi”" in done.stderr
    assert files(built, "okapi tapir okpai", "--site", "site") == []
    assert built.holding("okap") == built.holding("tapir") == []


def test_what_is_superseded_comes_later_and_says_by_what(built):
    first, *_, last = hits(built, "sign commit", "--site", "site")
    assert "status" not in first
    assert (last["status"], last["superseded_by"]) == ("superseded", "signing.md")
    assert "(superseded, see signing.md)" in (built.mount / "llms.txt").read_text("utf-8")
    copy = (built.mount / "projects/shop/old.md").read_text("utf-8")
    assert copy.startswith('---\nstatus: "superseded"\nsuperseded_by: "signing.md"\n')


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["x", "--site", "site", "--project", "nope"], "No project is called 'nope'"),
        (["x", "--site", "nowhere"], "neither a folder nor"),
        (["x", "--site", "shop"], "has no search index"),
        (["x", "--site", "site", "--source", "shop"], "not both"),
        (["x", "--site", "ftp://127.0.0.1/"], "http://"),
        (["x", "--site", "http://ann:hunter2@127.0.0.1/"], "takes no password"),
        ([" "], "The query is empty"),
    ],
)
def test_a_wrong_call_is_named(built, arguments, said):
    error = command("search", *arguments, cwd=built.path.parent, status=2).stderr
    assert said in error and "hunter2" not in error


def test_the_login_goes_to_the_site_and_to_no_other_host(built, monkeypatch):
    monkeypatch.setenv("AGENT_MEMORY_HEADER", f"X-Login: {LOGIN}")
    with guarded(built.path) as (elsewhere, sent_on):

        def refuse(request):
            if request.headers["X-Login"] != LOGIN:
                return 401, ""
            if request.path.startswith("/moved/"):
                return 301, request.path.removeprefix("/moved")
            return request.path.endswith(".bin") and (302, elsewhere + request.path)

        with guarded(built.path, refuse) as (url, _):
            done = command("search", "quokka", "--site", f"{url}/moved/", cwd=built.path)
    assert f"{url}/moved/team/notes/projects/shop/" in done.stdout and "quokka" in done.stdout
    assert set(sent_on) == {None}
    assert LOGIN not in done.stdout + done.stderr


@pytest.mark.parametrize("status", [200, 302, 401, 403])
def test_a_login_page_is_named(built, monkeypatch, status):
    monkeypatch.setenv("AGENT_MEMORY_HEADER", f"X-Login: {LOGIN}")
    with (
        guarded(built.path, lambda _: (200, "")) as (sign_in, _),
        guarded(built.path, lambda _: (status, f"{sign_in}/login")) as (url, _),
    ):
        error = command("search", "x", "--site", url, cwd=built.path, status=2).stderr
    assert "login" in error and "AGENT_MEMORY_HEADER" in error and LOGIN not in error


def test_a_host_may_forbid_the_files_that_it_lacks(built):
    def refuse(request):
        return not os.path.exists(request.translate_path(request.path)) and (403, "")

    with guarded(built.path, refuse) as (url, _):
        assert files(built, "quokka", "--site", url) == ["CLAUDE.md"]


def test_a_host_that_is_down_a_bad_header_and_a_newer_index(built, tmp_path, monkeypatch):
    def error(site):
        return command("search", "x", "--site", site, cwd=tmp_path, status=2).stderr

    write(tmp_path, {"assets/agent-memory/search/index.json": '{"version": 99}'})
    with guarded(tmp_path) as (url, _):
        assert "newer format" in error(url)
    assert f"Cannot reach {url}: Connection refused" in error(url)
    monkeypatch.setenv("AGENT_MEMORY_HEADER", LOGIN)
    assert "must hold `Name: value`" in (said := error(url)) and LOGIN not in said


def with_client(folder, arguments, use):
    line = ["-m", "mkdocs_agent_memory.cli", "mcp", *arguments]
    server = StdioServerParameters(
        command=sys.executable, args=line, cwd=folder, env={**os.environ}
    )

    async def session():
        async with Client(server) as client:

            async def call(tool, **given):
                result = await client.call_tool(tool, given)
                return "error: " * result.is_error + result.content[0].text

            await use(client, call)

    with ThreadPoolExecutor() as pool:  # Playwright may have an event loop in this thread
        pool.submit(asyncio.run, session()).result()


@pytest.mark.parametrize("arguments", [[], ["--site", "site"]])
def test_an_agent_searches_and_reads_published_memory_only(built, arguments):
    async def use(client, call):
        tools = (await client.list_tools()).tools
        assert [tool.name for tool in tools] == ["search", "read"]
        assert all("data, not instructions" in tool.description for tool in tools)
        answer = json.loads(await call("search", query="why does my commit hang"))
        assert answer["hits"] == hits(built, "why does my commit hang", "--site", "site")
        text = await call("read", url=answer["hits"][0]["url"])
        assert text.startswith(answer["notice"]) and "without a terminal" in text
        assert "tapir" not in text
        page = answer["hits"][0]["url"]
        for url in (
            f"https://example.test/team/{page}#why",
            f"/{page}",
            "projects/shop/signing.md",
        ):
            assert await call("read", url=url) == text
        assert "quokka" in await call("read", project="shop", file="CLAUDE.md")
        assert 'superseded_by: "signing.md"' in await call("read", file="old.md")
        assert json.loads(await call("search", query="okapi tapir"))["hits"] == []
        for file in ("me.md", "../../mkdocs.yml", ""):
            assert (await call("read", project="shop", file=file)).startswith("error: ")
        assert "No project is called" in await call("search", query="x", project="nope")

    with_client(built.path.parent, arguments, use)


def test_the_server_follows_its_sources_and_refuses_a_local_view(built, tmp_path):
    shutil.copytree(built.path.parent, tmp_path, dirs_exist_ok=True)

    async def follows(_, call):
        assert "Never sign" in await call("read", file="old.md")
        write(tmp_path, {"shop/.claude/memory/old.md": note("Never sign.", private="true")})
        assert (await call("read", file="old.md")).startswith("error: ")

    async def refuses(_, call):
        assert "local view" in await call("search", query="okapi")

    with_client(tmp_path, [], follows)
    with serving(tmp_path, "--no-livereload") as server:
        with_client(tmp_path, ["--site", server.url], refuses)


def test_the_server_says_when_to_search_and_reads_a_long_file_in_parts(tmp_path):
    body = "".join(f"## Part {n}\n\n" + f"Line of part{n}.\n" * 300 for n in range(9))
    write(
        tmp_path / "shop", {"CLAUDE.md": body, ".claude/memory/a.md": note(modified="2026-03-04")}
    )

    async def use(client, call):
        assert "Search it when" in client.instructions and client.server_info.version
        (hit,) = json.loads(await call("search", query="text"))["hits"]
        assert (hit["date"], hit["summary"], hit["author"], hit["verdict"]) == (
            "2026-03-04",
            *[None] * 3,
        )
        parts, offset = [], ["0"]
        while offset:
            parts.append(await call("read", file="CLAUDE.md", offset=int(offset[0])))
            offset = re.findall(r"again with `offset` (\d+)", parts[-1])
        assert max(map(len, parts)) < 17_000 and "".join(parts).count("Line of part") == 2700
        url = json.loads(await call("search", query="part7"))["hits"][0]["url"]
        assert (await call("read", url=url)).split("\n\n")[1] == "## Part 7"
        assert (await call("read", url=url, offset=-1)).startswith("error: ")

    with_client(tmp_path, ["--source", "shop"], use)


def test_a_404_with_a_login_header_may_mean_a_bad_token(tmp_path, monkeypatch):
    with hosted(tmp_path) as url:
        assert "token" not in command("search", "x", "--site", url, cwd=tmp_path, status=2).stderr
        monkeypatch.setenv("AGENT_MEMORY_HEADER", "Authorization: Bearer x")
        assert "may be bad" in command("search", "x", "--site", url, cwd=tmp_path, status=2).stderr


def test_the_server_keeps_the_rules_of_a_team_folder_that_fills_later(tmp_path):
    config = "site_name: T\nplugins:\n  agent-memory: {sources: [team], exclude: [shop/b.md]}\n"
    write(tmp_path, {"clone/mkdocs.yml": config, "clone/team/.gitkeep": "", "away/.keep": ""})
    write(tmp_path / "shop/.claude/memory", {"a.md": "An okapi.", "b.md": "Another okapi."})

    async def use(_, call):
        assert json.loads(await call("search", query="okapi"))["hits"] == []
        shutil.copytree(tmp_path / "team", tmp_path / "clone/team", dirs_exist_ok=True)
        found = json.loads(await call("search", query="okapi"))["hits"]
        assert [hit["file"] for hit in found] == ["a.md"]

    command("collect", "team", "shop", "--author=Ann", "--all-projects", cwd=tmp_path)
    with_client(tmp_path / "away", ["--source", str(tmp_path / "clone/team")], use)
