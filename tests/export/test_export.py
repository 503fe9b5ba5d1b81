import json
from urllib.parse import unquote, urljoin, urlsplit

import pytest
from bs4 import BeautifulSoup
from support.site import SAMPLE, command, configure, holding, note, run, write, write_memory

TOKEN = "ghp_" + "a1B2" * 9
PNG = b"\x89PNG\r\n\x1a\n"
INERT = [
    "run <slug> on List<string> <script>alert(1)</script> <img src=x onerror=alert(1)>",
    "#123 was reverted",
    '--8<-- "zensical.toml"',
    "Set $HOME before $PATH, {{ user }}, ~/a and ~/b, x^2^, a==b==c, ++k++ :smile:",
    "!!! note",
    "rule 2/3, case (c), a --> b, +/- 1",
    ": not a definition",
    "[TODO]: fix",
    "[a] and [b]",
]
BODY = """**Why:**
- slow
  - really
    1. one
    2. two
- flaky
  ```sh
  - not an item [[target]]

  <b>
  ```
- last
1. numbered

| a | b |
|---|--:|
| [[target|x/y]] | `p\\|q` |

```
--8<-- "zensical.toml"
```

*a*{ onclick="alert(1)" } [[target#Déjà vu?]] [[target#Roll back]] [[target#Target]] [[设计]]
[[unwritten]] [[user_zebra]] [src](src/app.py) [ref] ![pic](img/a.png) [[MEMORY]] [[readme]]

[ref]: target.md

Claim.[^why]

> [!hint]- Ask *first*
> Shared host.

> [!NOTE]
> - Plain.

[^why]: See [[target]].

    More.

[^unused]: Kept.

""" + "\n\n".join(INERT)
FILES = {
    "MEMORY.md": "- [Tricky <b>one</b>](tricky.md)\n- [Zebra](user_zebra.md) — zebra\n",
    "tricky.md": note(
        BODY, type="project", description='"><i>x</i> [[target]]', template="x.html", tags="<i>, b"
    ),
    "target.md": note(f"# Target\n\n## Roll back\n\n## Déjà vu?\n\n{TOKEN}", modified="2026-01-02"),
    "sub/设计.md": note("[up](../target.md)"),
    "sub/MEMORY.md": "- [[设计]]",
    "index.md": note(),
    "readme.md": note(),
    "img/a.png": PNG,
    "user_zebra.md": note("zebra", type="user"),
    "user_zebra2.md": "",
    f"{TOKEN}.md": b"\1\2\3",
}


def export(folder, *sources, status=0, out="docs"):
    arguments = ("export", *(sources or ["projects"]), "--format", "markdown", "--out", out)
    return command(*arguments, cwd=folder, status=status)


def notes(folder, *sources):
    return json.loads(command("export", *sources, "--format", "notes", cwd=folder).stdout)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("export")
    write_memory(folder, FILES)
    write_memory(folder, {"a.md": note()}, "-home-dev-odd")
    configure(folder, projects={"odd": {"name": "<b>Odd</b>"}})
    export(folder, "projects", SAMPLE)
    write(folder, {"zensical.toml": '[project]\nsite_name = "T"\n'})
    run("zensical", "build", "--strict", cwd=folder)
    return folder


@pytest.fixture(scope="module")
def tricky(built):
    page = built / "site/projects/shop/tricky/index.html"
    return BeautifulSoup(page.read_bytes(), "html.parser")


def test_zensical_builds_every_file_without_a_dead_link(built):
    site = built / "site"
    pages = {p: BeautifulSoup(p.read_bytes(), "html.parser") for p in site.rglob("index.html")}
    assert len(pages) == len(list((built / "docs").rglob("*.md")))
    reached = {site / "index.html"}
    for path, soup in pages.items():
        for tag in soup.select("article a[href]:not(.headerlink), article img"):
            url = urlsplit(urljoin(path.as_uri(), tag.get("href") or tag["src"]))
            if url.scheme == "file":
                target = site / unquote(url.path)
                target = target / "index.html" if target.is_dir() else target
                assert target.is_file(), (path, tag)
                assert not url.fragment or pages[target].find(id=unquote(url.fragment)), tag
                reached.add(target)
    assert reached >= pages.keys()


def test_lists_tables_and_links_survive(tricky):
    article = tricky.article
    assert len(article.select(":scope > ul > li")) == 3
    assert [li.text for li in article.select("ul > li > ul > li > ol > li")] == ["one", "two"]
    assert article.select_one("ul > li pre").text.strip() == "- not an item [[target]]\n\n<b>"
    assert article.select_one(":scope > ol").text.strip() == "numbered"
    assert [cell.text for cell in article.select("td")] == ["x/y", "p|q"]
    links = {a.text: a["href"] for a in article.select("a[href]")}
    assert links["Target › Roll back"].endswith("target/#roll-back")
    assert {"Target › Déjà vu?", "ref", "设计"} <= links.keys()
    assert not {"unwritten", "src"} & links.keys()
    assert article.img["alt"] == "pic"


def test_its_mkdocs_config_renders_callouts_footnotes_and_nested_fences(built):
    run("mkdocs", "build", "--strict", "-f", "docs/.mkdocs/mkdocs.yml", cwd=built)
    page = built / "docs-site/projects/shop/tricky/index.html"
    article = BeautifulSoup(page.read_bytes(), "html.parser").article
    assert article.select_one("details.tip:not([open]) > summary").text == "Ask first"
    assert article.select_one(".admonition.note li").text == "Plain."
    footnote = article.find(id=article.select_one("sup a")["href"][1:])
    assert footnote.text.split()[:3] == ["See", "Target.", "More."]
    assert "[^unused]: Kept." in article.text
    assert article.select_one("ul > li pre").text.strip() == "- not an item [[target]]\n\n<b>"
    assert [text for text in INERT if text not in [p.text for p in article("p")]] == []


def test_text_stays_text(tricky):
    paragraphs = [p.text for p in tricky.article.select("p")]
    assert [text for text in INERT if text not in paragraphs] == []
    assert tricky.h1.text.startswith("Tricky <b>one</b>")
    assert not tricky.select("article script, [onerror], [onclick], b, i")


def test_a_projects_name_stays_text(built):
    page = (built / "site/projects/odd/index.html").read_text(encoding="utf-8")
    assert "&lt;b&gt;Odd" in page and "<b>" not in page


def test_no_line_is_one_that_the_snippets_extension_acts_on(built, tricky):
    assert "8<" not in (built / "docs/projects/shop/tricky.md").read_text(encoding="utf-8")
    assert '--8<-- "zensical.toml"' in [pre.text for pre in tricky.select("pre")]


def test_nothing_withheld_or_secret_goes_out(built):
    assert holding(built / "docs", "zebra") == holding(built / "docs", TOKEN) == []


def test_a_second_export_removes_only_what_is_now_withheld(tmp_path):
    write_memory(tmp_path, {"a.md": "A", "okapi/b.md": "![](p.png)", "okapi/p.png": PNG})
    export(tmp_path)
    assert holding(tmp_path / "docs", "okapi")
    write(tmp_path / "docs", {"mine.md": "Mine.", ".obsidian/app.json": "{}"})
    write_memory(tmp_path, {"okapi/b.md": note("![](p.png)", private="true")})
    export(tmp_path)
    assert holding(tmp_path / "docs", "okapi") == []
    assert (tmp_path / "docs/mine.md").exists() and (tmp_path / "docs/.obsidian/app.json").exists()

    write(tmp_path / "docs", {"projects/shop/c.md": "Mine too."})
    write_memory(tmp_path, {"c.md": "C"})
    assert "not written by an export" in export(tmp_path, status=2).stderr
    assert (tmp_path / "docs/projects/shop/c.md").read_text() == "Mine too."


@pytest.mark.parametrize(
    ("out", "manifest", "message"),
    [
        ("projects/out", None, "lies in the source"),
        (".", None, "holds the source"),
        ("mine", None, "no export wrote"),
        ("mine/a.md", None, "not a folder"),
        ("mine", "{", "damaged"),
        ("mine", '{"version": 2, "files": []}', "newer version"),
        ("mine", '{"version": 1, "files": ["../keep.md"]}', "lies outside"),
        ("mine", '{"version": 1, "files": ["link/keep.md"]}', "is a link"),
    ],
)
def test_a_refused_export_changes_nothing(tmp_path, out, manifest, message):
    write_memory(tmp_path, {"a.md": "A"})
    write(tmp_path, {"mine/a.md": "Mine.", "keep.md": "Keep."})
    (tmp_path / "mine/link").symlink_to(tmp_path)
    if manifest:
        write(tmp_path, {"mine/.agent-memory-export.json": manifest})
    before = sorted(tmp_path.rglob("*"))
    assert message in export(tmp_path, out=out, status=2).stderr
    assert sorted(tmp_path.rglob("*")) == before


def test_out_goes_with_markdown_only(tmp_path):
    assert "--out" in command("export", "--format", "markdown", cwd=tmp_path, status=2).stderr
    assert "--out" in command("export", "--format=notes", "--out=x", cwd=tmp_path, status=2).stderr


def test_notes(built):
    exported = notes(built, "projects/-home-dev-shop/memory")
    by_file = {record["file"]: record for record in exported["notes"]}
    assert by_file.keys() == {"tricky.md", "target.md", "sub/设计.md", "index.md", "readme.md"}
    assert by_file["tricky.md"]["tags"] == ["auto-memory", "project", "<i>", "b"]
    assert by_file["target.md"] == {
        "key": "dev_note:auto-memory-shop/target",
        "title": "Target",
        "description": None,
        "text": "# Target\n\n## Roll back\n\n## Déjà vu?\n\n‹masked›",
        "tags": ["auto-memory"],
        "type": None,
        "project": "shop",
        "file": "target.md",
        "author": None,
        "modified": "2026-01-02T00:00:00+00:00",
        "date_source": "frontmatter",
        "status": None,
        "superseded_by": None,
    }
    assert exported["skipped_files"] == [
        {
            "project": "shop",
            "file": "‹masked›.md",
            "reason": "it is a binary file, or UTF-16 without a byte order mark",
        }
    ]
    assert "zebra" not in json.dumps(exported)


def test_keys_are_unique_and_do_not_move(tmp_path):
    write_memory(tmp_path, {"a-b.md": "1"})
    (first,) = notes(tmp_path, "projects")["notes"]
    write_memory(tmp_path, {"a-b.md": "2", "a/b.md": "3", "a_b.md": "4", "a b.md": "5"})
    write_memory(tmp_path, {"b.md": "6"}, "-home-dev-shop-a")
    keys = {record["text"]: record["key"] for record in notes(tmp_path, "projects")["notes"]}
    assert len(set(keys.values())) == 5 and keys["2"] == first["key"]


def test_skipped_files_keep_to_the_rules(tmp_path):
    write_memory(tmp_path, {"ok.md": "A", "ok2.md": "", "ok-not.md": "", "other.md": ""})
    write_memory(tmp_path, {"ok.md": note(private="true"), "ok2.md": ""}, "-home-dev-hidden")
    configure(tmp_path, include=["*/ok*"], exclude=["*/ok-not.md"])
    assert [(s["project"], s["file"]) for s in notes(tmp_path)["skipped_files"]] == [
        ("shop", "ok2.md")
    ]


def test_the_sample_is_never_exported_in_place_of_memory(tmp_path):
    configure(tmp_path, sources=None, fallback=str(SAMPLE))
    assert notes(tmp_path) == {"version": 1, "notes": [], "skipped_files": []}


def test_a_summary_is_bold_whatever_space_it_has_around_it(tmp_path):
    write_memory(tmp_path, {"a.md": "<details><summary> The **why** </summary>\nText.\n</details>"})
    export(tmp_path)
    (page,) = (tmp_path / "docs").rglob("a.md")
    assert page.read_text().endswith("<strong>The **why**</strong>\n\nText.\n")


def test_an_image_that_starts_a_block_stays_an_image(tmp_path):
    text = "![One](a.gif)\n\n- ![Two](a.gif)\n\n!Loud"
    write_memory(tmp_path, {"a.md": note(text), "a.gif": b"GIF89a"})
    command("export", "projects", "--format", "markdown", "--out", "out", cwd=tmp_path)
    (page,) = (tmp_path / "out").rglob("a.md")
    assert "\n![One](a.gif)\n\n- ![Two](a.gif)\n\n\\!Loud" in page.read_text()
