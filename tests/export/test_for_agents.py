import re
from urllib.parse import unquote

import pytest
import yaml
from playwright.sync_api import expect
from support.browser import hosted
from support.site import build, commit, configure, note, serving, write, write_memory

from mkdocs_agent_memory import pipeline
from mkdocs_agent_memory.core.settings import Settings, Source
from mkdocs_agent_memory.site import for_agents
from mkdocs_agent_memory.site.site import Site

TOKEN = "ghp_" + "a1B2" * 9
BODY = f"""See [[keys#Roll back]], [the `keys`](team/keys.md), [[other/far]] and [[unwritten]].
- `[[keys]]` <slug> {TOKEN} [[user_zebra]] ![pic](a.png)
  - <!-- private -->okapi [[keys]]<!-- /private -->[src](src/app.py)"""
EXPECTED = """# How we deploy

See [Keys › Roll back](team/keys.md#roll-back), [the `keys`](team/keys.md), \
[Far](../other/far.md) and unwritten.
- `[[keys]]` <slug> ‹masked› ‹withheld› ![pic](a.png)
  - `src/app.py`
"""
FILES = {
    "MEMORY.md": "- [How we deploy](deploy.md)\n- [Zebra](user_zebra.md) — stripes\n",
    "deploy.md": note(BODY, description='Say "hi": [[keys]]', type="project"),
    "team/keys.md": note("## Roll back\n\n[[deploy]]", description="See [[user_zebra]]"),
    "user_zebra.md": note("stripes", type="user"),
    "a.png": b"\x89PNG\r\n\x1a\n",
}
DEPLOY = "memory/projects/shop/deploy"


def write_sources(folder):
    write_memory(folder, FILES)
    write_memory(folder, {"far.md": "Far away."}, "-home-dev-other")
    write_memory(folder, {"a.md": note(private="true")}, "-home-dev-zebra")


def links(text):
    return re.findall(r"\]\(([^)#]*)", text)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("agents")
    write_sources(folder)
    return build(folder, config={"use_directory_urls": False})


def test_a_memory_is_as_written_but_for_links_and_masks(built):
    _, head, text = (built.path / f"{DEPLOY}.md").read_text(encoding="utf-8").split("---\n")
    assert text == "\n" + EXPECTED
    assert yaml.safe_load(head)["description"] == 'Say "hi": Keys'


def test_llms_txt_leads_to_every_file(built):
    text = (built.mount / "llms.txt").read_text(encoding="utf-8")
    assert text.startswith("# Agent memory\n\n> ")
    assert '- [How we deploy](projects/shop/deploy.md): Say "hi": Keys\n' in text
    files = set(built.mount.rglob("*.md"))
    assert {built.mount / link for link in links(text)} == files | {built.mount / "catalog.json"}
    for path in files:
        for link in links(path.read_text(encoding="utf-8")):
            assert (path.parent / unquote(link)).is_file(), (path, link)
    assert [built.holding(word) for word in ("zebra", "okapi", TOKEN)] == [[], [], []]


def test_llms_txt_is_bounded(tmp_path):
    files = {
        f"m{n}.md": note(description="x" * 999, modified=f"{1800 + n}-01-01") for n in range(201)
    }
    write_memory(tmp_path, files)
    built = build(tmp_path, config={"site_url": "https://example.com/eng/"})
    text = (built.mount / "llms.txt").read_text(encoding="utf-8")
    shop = "https://example.com/eng/memory/projects/shop"
    assert links(text)[:2] == [f"{shop}/index.md", f"{shop}/m200.md"]
    assert "/m0.md" not in text and len(text) < 60_000
    assert len(links((built.mount / "projects/shop/index.md").read_text(encoding="utf-8"))) == 201


def test_local_serve_leaves_out_the_withheld_and_copies_after_instant_navigation(tmp_path, page):
    write_sources(tmp_path)
    configure(tmp_path, {"theme": {"name": "material", "features": ["navigation.instant"]}})
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    with serving(tmp_path) as server:
        hidden = server.get("memory/projects/shop/user_zebra/")
        assert "stripes" in hidden and "am-markdown" not in hidden
        assert server.get("memory/projects/shop/user_zebra.md") == ""
        listing = server.get("memory/llms.txt")
        files = [link.removeprefix(server.url) for link in links(listing) if link.endswith(".md")]
        texts = [listing, *map(server.get, files)]
        assert all(texts) and not re.search("(?i)zebra|stripes|okapi", "".join(texts))

        page.goto(f"{server.url}memory/projects/shop/team/keys/")
        page.click(".am-body a.am-link")
        expect(page.locator("h1")).to_have_text("How we deploy")
        page.get_by_role("button", name="Copy Markdown").press("Enter")
        expect(page.locator(".am-markdown button")).to_have_text("Copied")
        assert page.evaluate("navigator.clipboard.readText()").endswith(EXPECTED)


def test_a_failed_copy_says_so(built, page):
    page.context.grant_permissions(["clipboard-write"])
    page.route("**/*.md", lambda route: route.fulfill(status=404))
    with hosted(built.path.parent) as url:
        page.goto(f"{url}site/{DEPLOY}.html")
        page.click(".am-markdown button")
        expect(page.locator(".am-markdown button")).to_contain_text("Not copied")


def test_without_a_clipboard_or_a_server_there_is_the_link(built, page):
    def has_only_the_link(base):
        page.goto(f"{base}{DEPLOY}.html")
        expect(page.locator(".am-markdown button")).to_be_hidden()
        expect(page.locator(".am-markdown a")).to_be_visible()
        assert page.locator(".am-markdown a").evaluate("a => a.href") == f"{base}{DEPLOY}.md"

    has_only_the_link(f"{built.path.as_uri()}/")
    page.add_init_script("delete Navigator.prototype.clipboard")  # as on plain http
    with hosted(built.path) as url:
        has_only_the_link(url)


def test_llms_txt_lists_instruction_files_in_plain_words(tmp_path):
    memory = {"a.md": note(description="Retry 1/2 of +/- [them] at ~5% in a_b")}
    write(tmp_path / "shop/.claude/memory", memory)
    files = {"CLAUDE.md": f"Use {TOKEN}.", "api/AGENTS.md": "Be brief.", "CLAUDE.local.md": "zebra"}
    commit(write(tmp_path / "shop", files))
    built = build(tmp_path, sources=["shop"])
    text = (built.mount / "llms.txt").read_text(encoding="utf-8")
    assert "): Retry 1/2 of +/- \\[them\\] at ~5% in a_b\n" in text
    section = text.partition("## Instruction files\n\n")[2].partition("\n\n")[0]
    assert re.findall(r"\[(.*)\]", section) == ["CLAUDE.md", "api/AGENTS.md"]
    copies = [(built.mount / unquote(link)).read_text(encoding="utf-8") for link in links(section)]
    assert [copy.splitlines()[-1] for copy in copies] == ["Use ‹masked›.", "Be brief."]


def test_a_local_copy_has_no_private_description_and_no_definition_of_a_withheld_file(tmp_path):
    summary = "Open <!-- private -->zqpassage<!-- /private -->"
    files = {"a.md": note("Kept.\n\n[me]: zq.md", description=summary), "zq.md": note(type="user")}
    settings = Settings((Source(write_memory(tmp_path, files)),))
    site = Site(pipeline.run(settings, published=False, stages=["instructions"]))
    texts = "".join(asset.make() for asset in for_agents.emit(site))
    assert "Kept." in texts and "zq" not in texts
