"""axe-core on every kind of page of the sample site. A new kind of page is found by itself."""

import re
import shutil

import pytest
import yaml
from axe_playwright_python.sync_playwright import Axe
from support.browser import hosted
from support.site import ROOT, SAMPLE, build, commit

OURS = ".md-content__inner, .am-search-button, dialog[open], .am-preview"
RUN = """async (scope) => {
  await Promise.allSettled(document.getAnimations().map((animation) => animation.finished));
  const { violations } = await axe.run(scope, { resultTypes: ["violations"], preload: false });
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.slice(0, 3).map(
      (node) => `${id}: ${node.html.slice(0, 120)} ${node.any[0]?.message ?? ""}`));
}"""


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sample")
    shutil.copytree(SAMPLE, folder / "projects")
    commit(folder)
    theme = yaml.safe_load((ROOT / "site_template/mkdocs.yml").read_bytes())["theme"]
    built = build(folder, config={"theme": theme}, sources=[{"path": "projects", "author": "Ann"}])
    with hosted(built.path) as base:
        yield built, base


@pytest.fixture(params=["light", "dark"])
def tab(request, page):
    page.emulate_media(color_scheme=request.param)
    page.add_init_script(Axe().axe_script)
    return page


def kinds_of_page(built):
    """Each top-level page, and then whichever pages add an element or a class not yet seen."""
    marks = {}
    for path in sorted(built.mount.rglob("index.html")):
        url = path.parent.relative_to(built.path).as_posix() + "/"
        content = (
            path.read_text(encoding="utf-8").partition("<article")[2].partition("</article")[0]
        )
        route = url.split("/")[1:-1]
        marks[url] = {
            (*route[:1], len(route)),
            *re.findall(r'<\w+|class="[^"]*"|data-type="[^"]*"', content),
        }
    seen = set()
    while new := marks[url := max(marks, key=lambda url: len(marks[url] - seen))] - seen:
        seen |= new
        yield url


def violations(tab, where, scope=OURS):
    return [f"{where} {line}" for line in tab.evaluate(RUN, scope)]


@pytest.mark.long
def test_every_kind_of_page(tab, sample):
    built, base = sample
    urls, found = list(kinds_of_page(built)), []
    assert {"memory/", "memory/search/", "memory/graph/", "memory/browse/"} <= set(urls)
    for url in urls:
        tab.goto(base + url)
        for graph in tab.locator(".am-graph").all():
            graph.scroll_into_view_if_needed()
            graph.locator("[aria-busy=false]").wait_for()
        if tab.locator("[data-am-search-page]").count():
            tab.locator("a.am-result").first.wait_for()
        tab.evaluate("for (const fold of document.querySelectorAll('details')) fold.open = true")
        found += violations(tab, url)
    assert not found, "\n".join(found)


def test_the_overview_a_project_and_a_memory(tab, sample):
    built, base = sample
    memory = built.entry("on-call.md")
    found = []
    for url in ("memory/", f"memory/projects/{memory['project']}/", memory["url"]):
        tab.goto(base + url)
        found += violations(tab, url)
    assert not found, "\n".join(found)


def test_the_open_search_dialog_and_an_open_preview(tab, sample):
    built, base = sample
    tab.goto(base + built.entry("on-call.md")["url"])
    tab.locator(".am-body a.am-link").first.hover()
    tab.locator(".am-preview").wait_for()
    found = violations(tab, "preview", ".am-preview")
    tab.keyboard.press("Control+k")
    tab.keyboard.type("deploy")
    tab.locator("dialog a.am-result mark").first.wait_for()
    found += violations(tab, "dialog", "dialog[open]")
    assert not found, "\n".join(found)


def test_the_check_sees_a_fault(page, site):
    page.add_init_script(Axe().axe_script)
    page.goto(site.url("odd.md"))
    page.locator(".am-body").evaluate("(body) => (body.style.color = '#ddd')")
    assert any("color-contrast" in line for line in violations(page, ""))
