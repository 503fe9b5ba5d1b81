import pytest
from support.browser import hosted
from support.site import SAMPLE, build, note, write_memory

INDEX = """# Index

- [Zebra crossing](z.md) — first
- **[with_h1.md](with_h1.md)**: a file name is no title
- [here](free.md) - nor is this

| File | Hook |
| --- | --- |
| `feedback_bare_name.md` | backticked |
"""
BODY = """Intro.

## Steps

```python
import os
```

**Why:** a
**How to apply:** b
"""
HOSTILE = "</script><script>alert(1)</script><img src=x onerror=alert(2)>\"'"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    files = {
        "MEMORY.md": INDEX,
        "z.md": note(
            f"# Ignored\n\n{BODY}",
            name="z",
            description="About stripes",
            type="project",
            modified="2026-08-02T03:33:27.084Z",
            owner="platform",
        ),
        "with_h1.md": note("# The heading\n\nOne. It needs [[z]] badly! Three.", name="A name"),
        "free.md": note(name="Prefer Vec<Row>", type="feedback"),
        "feedback_bare_name.md": note(name="feedback-bare-name"),
        "stray.md": note(type="reference"),
    }
    write_memory(folder, files)
    write_memory(folder, {"a.md": note()}, "-home-dev-noindex")
    write_memory(folder, {"MEMORY.md": "Only prose."}, "-home-dev-prose")
    hostile = note(f"## {HOSTILE}\n\n{HOSTILE} [x](javascript:alert(3)) [[b]]")
    keys = dict.fromkeys(("name", "description", "type", "tags", "other"), HOSTILE)
    name = "<img src=x onerror=alert(4)>"
    files = {f"{name}.md": note(hostile, **keys), "b.md": note(f"[[{name}]] [[{HOSTILE}]]")}
    write_memory(folder, files, name)
    return build(folder)


@pytest.mark.parametrize(
    ("file", "title"),
    [
        ("z.md", "Zebra crossing"),
        ("with_h1.md", "The heading"),
        ("free.md", "Prefer Vec<Row>"),
        ("feedback_bare_name.md", "Bare name"),
    ],
)
def test_title(site, file, title):
    page = site.memory(file)
    assert site.entry(file)["title"] == title
    assert [heading.text for heading in page.select("h1")] == [title]
    assert page.title.text == f"{title} - Test"
    assert title in page.select_one(".md-nav--primary").text


def test_catalog(site):
    assert site.catalog["version"] == 1
    assert {"id": "shop", "name": "shop", "url": "memory/projects/shop/"} in site.catalog[
        "projects"
    ]
    assert site.entry("z.md") == {
        "project": "shop",
        "file": "z.md",
        "name": "z",
        "title": "Zebra crossing",
        "summary": None,
        "topic": None,
        "description": "About stripes",
        "type": "project",
        "author": None,
        "status": None,
        "superseded_by": None,
        "modified": "2026-08-02T03:33:27.084000+00:00",
        "url": "memory/projects/shop/z/",
        "links": [],
        "backlinks": ["memory/projects/shop/with_h1/"],
    }


def test_memory_page(site):
    page = site.memory("z.md")
    facts = " ".join(page.select_one(".am-facts").text.split())
    assert facts.startswith("Project 2 Aug 2026 from frontmatter z.md")
    assert page.select_one(".am-summary").text == "About stripes"
    assert "platform" in page.select_one(".am-body + details.am-fold:not([open])").text
    assert page.select_one(".am-body .highlight .kn").text == "import"
    assert [a["href"] for a in page.select(".md-sidebar--secondary a")] == ["#ignored", "#steps"]
    assert len(page.select(".am-callout")) == 2
    assert [a.text for a in page.select(".am-crumbs a")] == ["Overview", "shop"]
    assert page.select_one(".am-backlinks p").text == "It needs Zebra crossing badly!"
    assert "from the file's time" in site.memory("free.md").select_one(".am-facts").text


def test_steps_follow_the_index(site):
    order, page = [], site.memory("z.md")
    assert page.select(".am-steps [rel=prev]") == []
    while step := page.select_one(".am-steps [rel=next]"):
        order.append(step["href"].split("/")[-2])
        page = site.page(step["href"].replace("../", ""))
    assert order == ["with_h1", "free", "feedback_bare_name", "stray"]


def test_project_page(site):
    page = site.page("memory/projects/shop/")
    assert len(page.select(".am-body a.am-link")) == 4
    assert [heading.text for heading in page.select(".am-topic")] == [
        "Project",
        "Reference",
        "Untyped",
    ]
    assert [row.a.text for row in page.select(".am-rows li:has(.am-flag)")] == ["Stray"]


def test_a_project_needs_neither_an_index_nor_a_memory(site):
    listing = site.page("memory/projects/noindex/").select_one(".am-rows")
    assert listing.a.text == "A"
    assert "not in the index" not in listing.text
    assert site.page("memory/projects/prose/").select_one(".am-body").text.strip() == "Only prose."


def test_overview(site):
    page = site.page("memory/")
    (card,) = [card for card in page.select(".am-cards > li") if card.a.text == "shop"]
    counts = [count.text for count in card.select(".am-count")]
    assert counts == ["1 Project", "1 Feedback", "1 Reference", "2 Untyped"]
    assert page.select(".am-rows li a")[-1].text == "Zebra crossing"
    assert "Published 8 memories in 4 projects" in site.log


def test_hostile_text_is_inert_on_every_page(site, page):
    dialogs = []
    page.on("dialog", lambda dialog: (dialogs.append(page.url), dialog.dismiss()))
    with hosted(site.path) as url:
        for path in site.mount.rglob("*.html"):
            page.goto(url + path.relative_to(site.path).as_posix())
            assert page.locator("img[onerror], [href^='javascript:alert']").count() == 0
        page.goto(url + site.entry("<img src=x onerror=alert(4)>.md")["url"])
        assert page.locator("h1").inner_text() == HOSTILE
    assert dialogs == []


def test_pages_stay_bounded_and_long_listings_are_paged(tmp_path):
    def built(size):
        files = {f"m{number:03}.md": note(f"Word{number} [[hub]]") for number in range(size)}
        write_memory(tmp_path / str(size), {**files, "hub.md": note()})
        return build(tmp_path / str(size))

    small, large = built(20), built(230)
    for file in ("m010.md", "hub.md"):
        assert len(str(large.memory(file))) < 1.05 * len(str(small.memory(file)))
    routes = ["", "page--2/", "page--3/"]
    listed = [large.page(f"memory/projects/shop/{r}").select(".am-topic + ul li") for r in routes]
    assert [len(rows) for rows in listed] == [100, 100, 31]
    linking = [large.page(f"memory/projects/shop/hub/links--in/{route}") for route in routes]
    assert sum(len(one.select(".am-backlinks li")) for one in linking) == 230


def test_no_page_of_the_sample_is_wider_than_a_phone(tmp_path, page):
    site = build(tmp_path, sources=[str(SAMPLE)], mount="")
    page.set_viewport_size({"width": 360, "height": 740})
    tops = [path.parent.name + "/" for path in site.path.glob("*/index.html")]
    projects = [project["url"] for project in site.catalog["projects"]]
    with hosted(site.path) as url:
        for route in ["", *tops, *projects, site.entry("checkout-flow.md")["url"]]:
            page.goto(url + route)
            assert page.evaluate("document.documentElement.scrollWidth") <= 360, route
