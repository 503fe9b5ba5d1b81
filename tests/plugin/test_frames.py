"""A page filled into a frame is the page that the theme would have rendered."""

import re
from urllib.parse import urljoin

import pytest
from selectolax.lexbor import LexborHTMLParser
from support.site import SAMPLE, build, note, write, write_memory

FEATURES = [
    [],
    ["navigation.tabs", "navigation.indexes", "navigation.footer", "navigation.path"],
    ["navigation.sections", "navigation.prune", "toc.integrate", "navigation.instant"],
]


def meaning(site, path):
    """The page, with links made absolute and white space collapsed."""
    url = path.relative_to(site.path).as_posix()
    page = LexborHTMLParser(path.read_bytes())
    for tag in page.css("[href], [src]"):
        name = "href" if "href" in tag.attrs else "src"
        tag.attrs[name] = urljoin(f"http://site/{url}", tag.attrs[name] or "")
    return re.sub(r'"search": "[^"]*"', "", page.html).split()


@pytest.mark.parametrize(
    ("features", "mount", "directories"),
    [(FEATURES[0], "", False), (FEATURES[1], "eng/memory", True), (FEATURES[2], "memory", True)],
)
def test_frames_change_nothing(tmp_path, features, mount, directories):
    odd = note("## A <b> & 'c'\n\n### am-slot:1:\n\n##### Deep", name="Vec<Row> & am-slot:0:")
    write_memory(tmp_path, {"odd.md": odd})
    sites = []
    for name, hooks in (("framed", []), ("themed", ["hook.py"])):
        write(tmp_path / name, {"hook.py": "", "docs/guide.md": "# Guide"})
        config = {
            "theme": {"name": "material", "features": features},
            "hooks": hooks,
            "site_url": "https://example.com/eng",
            "use_directory_urls": directories,
        }
        sources = ["../projects", str(SAMPLE / "-home-dev-code-webshop")]
        options = {"config": config, "sources": sources, "mount": mount, "plugins": ["search"]}
        sites.append(build(tmp_path / name, **options))
    framed, themed = sites
    for path in themed.path.rglob("*.html"):
        assert meaning(framed, framed.path / path.relative_to(themed.path)) == meaning(themed, path)
    for name, item in (("sitemap.xml", "<loc>.*?<"), ("search/search_index.json", '{"loc.*?}')):
        found = [sorted(re.findall(item, (site.path / name).read_text())) for site in sites]
        assert found[0] == found[1] != []
    sizes = [len(str(site.memory("odd.md"))) for site in sites]
    assert sizes[0] != sizes[1], "both sites were made the same way"


FEEDBACK = {"title": "Useful?", "ratings": [{"icon": "material/check", "note": "{title} at {url}"}]}


@pytest.mark.parametrize(
    ("config", "plugins", "is_framed"),
    [
        ({"repo_url": "https://github.com/o/r"}, ["search", "tags", "offline"], True),
        ({"extra": {"analytics": {"feedback": FEEDBACK}}}, [], False),
    ],
)
def test_pages_are_right_whatever_material_is_asked_for(tmp_path, config, plugins, is_framed):
    write_memory(tmp_path, {"a.md": note("## Part", name="Rows & keys", tags="[db]")})
    docs = {"docs/a.md": note("# A", tags="[db]"), "docs/tags.md": "<!-- material/tags -->"}
    theme = {"name": "material", "features": ["content.action.edit", "content.action.view"]}
    sites = []
    for name, hooks in (("framed", []), ("themed", ["hook.py"])):
        write(tmp_path / name, {"hook.py": "", **docs})
        whole = {"theme": theme, "hooks": hooks, **config}
        sites.append(build(tmp_path / name, config=whole, plugins=plugins, sources=["../projects"]))
    framed, themed = sites
    for path in themed.path.rglob("*.html"):
        assert meaning(framed, framed.path / path.relative_to(themed.path)) == meaning(themed, path)
    assert framed.holding("frame.md") == framed.holding("am-slot") == []
    assert (len(str(framed.memory("a.md"))) != len(str(themed.memory("a.md")))) is is_framed


def test_an_override_may_include_any_file(tmp_path):
    write_memory(tmp_path, {"a.md": note(name="A title")})
    main = '{% extends "base.html" %}{% block footer %}{% include "foot.j2" %}{% endblock %}'
    write(tmp_path, {"own/main.html": main, "own/foot.j2": "<hr title='{{ page.title | upper }}'>"})
    site = build(tmp_path, config={"theme": {"name": "material", "custom_dir": "own"}})
    assert site.memory("a.md").select_one("hr[title]")["title"] == "A TITLE"
