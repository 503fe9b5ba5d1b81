"""Plant markers in every private place, and look for them in every byte of the output.

The search walks the whole output folder, so an output that is added later is covered too.
"""

import base64

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.secrets import Secrets
from support.site import (
    Built,
    build,
    command,
    commit,
    few_builds,
    git,
    holding,
    note,
    run,
    write,
    write_memory,
)

PNG = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg=="
)
MARK = "qzxmark"
SESSION = "1f0c9a52-7b1e-4c3d-9a60-5e2f8d4b7c11"

WAYS = [
    ("{}", {"type": "user"}),
    ("{}", {"private": "true"}),
    ("{}", {"private": "maybe"}),
    ("sub/{}", {"publish": "false"}),
    ("user_{}", {}),
    ("excluded/{}", {}),
    ("{} spaced", {"metadata": "\n  private: true"}),
    ("{}", {"client": "<!-- private -->"}),
    ("{}", None),  # unreadable
]
MENTIONS = [
    "[[{stem}]]",
    "[[{stem}|{mark} label]]",
    "![[{stem}#{mark}]]",
    "[{mark}](<{stem}.md>)",
    '[{mark}](<./{stem}.md#{mark}> "{mark}")',
    "[{mark}][{mark}{n}]\n\n[{mark}{n}]: <{stem}.md>",
    "`{stem}.md`",
    "> - see [[shop/{stem}]]",
    "| a |\n| - |\n| [[{stem}\\|{mark}]] |",
    "## About [[{stem}]]",
    "```\n[[{stem}]]\n```",
]
ENTRIES = [
    "- [{mark}](<{stem}.md>) — {mark}",
    "- [[{stem}]]: {mark}\n  {mark}",
    "- `{stem}.md` {mark}",
]


def plant(folder, choices, secret):
    files, body, index = {}, [], ["- [Public](public.md) — VISIBLE"]
    for n, ((name, keys), mention, entry) in enumerate(choices):
        stem = name.format(f"{MARK}{n}")
        text = f"# {MARK}\n\n[[public]] {MARK} [[{MARK}-unwritten]] ![]({MARK}.png)"
        fields = {"name": f"{MARK} {n}", "description": MARK, "tags": MARK}
        files[f"{stem}.md"] = b"" if keys is None else note(text, **fields, **keys)
        body.append(mention.format(stem=stem, mark=MARK, n=n))
        index.append(entry.format(stem=stem, mark=MARK))
    body += [
        f"<!-- {MARK} --> /home/{MARK}/x C:\\Users\\{MARK}\\x ![](shown.png) {secret}",
        f"```\nexport TOKEN={secret}\n```",
        f"<!-- private -->\n## {MARK}\n[[other]] ![]({MARK}.png)\n<!-- /private -->",
        f"VISIBLE <!-- private --> {MARK}",
    ]
    files |= {
        "public.md": note(
            "\n\n".join(body),
            description=f"'See [[{stem}]] {secret} <!-- private -->{MARK}<!-- /private -->'",
            related=f"['{stem}.md', '{secret}']",
            see=f"'other, {stem.rpartition('/')[2]}'",
            passwords=f"{{staging: {MARK}x7}}",
            db_password=f"{MARK}9!",
            originSessionId=SESSION,
        ),
        "other.md": note(f"[[{secret}]]"),
        f"{secret}.md": note(),
        "MEMORY.md": "\n".join([*index, f"- [Key {secret}](other.md) <!-- {MARK} -->"]),
        "shown.png": PNG,
        f"{MARK}.png": PNG + MARK.encode(),
        f"logs/{MARK}.md": MARK,
        f"../{MARK}.jsonl": MARK,
    }
    write_memory(folder, files, f"-home-{MARK}-shop")
    plain = [name for name in files if name.startswith((MARK, "user_")) and " " not in name]
    mentions = " ".join(f"`shop/{name}`" for name in plain if name.endswith(".md"))
    write_memory(folder, {"afar.md": note(f"See {mentions}")}, "-home-dev-blog")
    write_memory(folder, {"MEMORY.md": MARK, "a.md": note(type="user")}, f"-home-dev-{MARK}")
    write(folder, {f"repo/.claude/agent-memory-local/{MARK}/a.md": MARK})
    commit(folder)


def check(folder, choices, seed):
    secret = Secrets(seed).make("github")
    plant(folder, choices, secret)
    site = build(
        folder,
        sources=["projects", "repo"],
        exclude=["excluded/"],
        plugins=["search"],
        history={"publish_diffs": True},
        config={"site_url": "https://example.com/"},
    )
    for word in (MARK, secret[4:], SESSION):
        assert site.holding(word) == []
    assert secret[4:] not in site.log
    assert any(path.suffix == ".bin" for path in site.holding("VISIBLE"))
    assert site.entry("public.md")["links"] == site.entry("public.md")["backlinks"] == []
    assert site.dead_links() == []
    return site


def test_every_way_with_every_mention(tmp_path):
    pairs = [(way, mention) for way in WAYS for mention in MENTIONS]
    site = check(tmp_path, [(*pair, ENTRIES[n % 3]) for n, pair in enumerate(pairs)], 1)
    assert {mark.text for mark in site.memory("public.md").select(".am-withheld")} == {"withheld"}
    assert "neither true nor false" in site.log
    assert "12 for type: user" in site.log


@few_builds
@given(
    st.lists(st.tuples(*map(st.sampled_from, (WAYS, MENTIONS, ENTRIES))), min_size=3, max_size=12),
    st.integers(0, 1000),
)
def test_any_mix(tmp_path_factory, choices, seed):
    check(tmp_path_factory.mktemp("leak"), choices, seed)


@pytest.mark.parametrize("mount", ["memory", ""])
@pytest.mark.parametrize("how", [["build"], ["gh-deploy", "--no-history"]])
def test_a_dirty_build_drops_what_became_private(tmp_path, how, mount):
    git(tmp_path, "init", "--bare", "remote.git")
    folder = tmp_path / "work"
    memory = write_memory(folder, {"a.md": note(), f"{MARK}.md": note(MARK)})
    commit(folder)
    git(folder, "remote", "add", "origin", tmp_path / "remote.git")
    git(folder, "config", "user.name", "Ann")
    git(folder, "config", "user.email", "dev@example.com")
    assert build(folder, mount=mount, plugins=["search"], include=["shop"]).holding(MARK)
    write(memory, {f"{MARK}.md": note(MARK, private="true")})
    run("mkdocs", *how, "--dirty", cwd=folder)
    assert Built(folder / "site", mount).files() == {"a.md"}
    assert holding(folder / "site", MARK) == []


def test_only_images_inside_the_memory_folder_are_copied(tmp_path):
    images = ["img/in.png", "../out.png", "link.png", "fake.png", "https://example.com/far.png"]
    memory = write_memory(
        tmp_path,
        {
            "a.md": note(" ".join(f"![alt]({image})" for image in images)),
            "img/in.png": PNG,
            "unused.png": PNG + MARK.encode(),
            "../out.png": PNG + MARK.encode(),
            "fake.png": MARK,
        },
    )
    (memory / "link.png").symlink_to("../out.png")
    site = build(tmp_path)
    body = site.memory("a.md").select_one(".am-body")
    assert [image["src"].rpartition("shop/")[2] for image in body.select("img")] == ["img/in.png"]
    assert [link["href"] for link in body.select("a")] == images[-1:]
    assert site.holding(MARK) == site.dead_links() == []


def test_mask_options_reach_names_and_urls(tmp_path):
    allowed = Secrets(2).make("github")
    text = note(f"Zorblat at ops@example.org, 10.1.2.3. Keep {allowed}")
    write_memory(tmp_path, {"zorblat-notes.md": text}, "-home-dev-zorblat-shop")
    mask = {"patterns": ["(?i)zorblat"], "allow": [allowed], "emails": True, "ip_addresses": True}
    site = build(tmp_path, mask=mask)
    assert site.holding("zorblat") == site.holding("ops@example") == site.holding("10.1.2.3") == []
    assert site.holding(allowed)


def test_a_dirty_build_drops_the_pages_of_an_earlier_mount(tmp_path):
    write_memory(tmp_path, {"a.md": note(), "b.md": note(MARK)})
    assert build(tmp_path, mount="old/place").holding(MARK)
    assert build(tmp_path, "--dirty", exclude=["b.md"]).holding(MARK) == []


def test_instructions_under_docs_dir_do_not_go_out_raw(tmp_path):
    files = {"docs/CLAUDE.local.md": MARK, "docs/CLAUDE.md": f"Shown. <!-- private -->{MARK}"}
    commit(write(tmp_path, {**files, "docs/index.md": "# Home", ".gitignore": "site"}))
    site = build(tmp_path, sources=["."], plugins=["search"])
    assert site.holding("Shown.")
    assert site.holding(MARK) == []


@pytest.mark.parametrize(
    "text", [f"<!-- private -->{MARK}", f"password: {MARK}9", f"---\nprivate: true\n---\n{MARK}"]
)
def test_an_imported_page_of_the_site_does_not_go_out_raw(tmp_path, text):
    files = {"CLAUDE.md": "@docs/ops.md @docs/plain.md", "docs/ops.md": text, "docs/plain.md": "Hi"}
    commit(write(tmp_path, {**files, "docs/index.md": "# Home", ".gitignore": "site"}))
    site = build(tmp_path, sources=["."], plugins=["search"])
    assert site.holding(MARK) == []
    assert "The page ops.md is left out" in site.log
    assert (site.path / "plain/index.html").exists()


def test_a_memorys_link_to_withheld_instructions_leaves_no_trace(tmp_path):
    paths = ["../../CLAUDE.local.md", f"../rules/{MARK}.md", f".claude/rules/{MARK}.md"]
    links = [*(f"[{MARK}]({path})" for path in paths), "[VISIBLE](../rules/open.md)"]
    files = {
        ".claude/memory/a.md": note(" ".join(links)),
        f".claude/rules/{MARK}.md": note(private="true"),
        ".claude/rules/open.md": note(),
    }
    write(tmp_path / "shop", files)
    site = build(tmp_path, sources=["shop"])
    assert site.holding(MARK) == []
    assert "VISIBLE" in site.memory("a.md").text


def test_a_collected_memory_that_became_private_has_no_published_past(tmp_path):
    (tmp_path / "team").mkdir()
    for keys in ({}, {"private": "true"}):
        write_memory(tmp_path, {"a.md": note(), "b.md": note(MARK, **keys)})
        command("collect", "team", "--author", "Ann", "projects", "--all-projects", cwd=tmp_path)
        commit(tmp_path / "team")
    assert build(tmp_path, sources=["team"], history={"publish_diffs": True}).holding(MARK) == []
