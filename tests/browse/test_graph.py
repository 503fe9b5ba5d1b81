import re

import pytest
from playwright.sync_api import expect
from support.browser import hosted
from support.site import build, note, write_memory


def drawn(page, url=None):
    if url:
        page.goto(url)
    page.locator(".am-graph").scroll_into_view_if_needed()
    page.wait_for_selector(".am-graph__box[aria-busy=false]")
    return page.locator(".am-node")


def node(page, title):
    return page.locator(".am-node").filter(has_text=re.compile(f"^{re.escape(title)}$"))


def colour(locator, name="backgroundColor"):
    return locator.evaluate("(element, name) => getComputedStyle(element)[name]", name)


def test_neighbourhood_has_links_both_ways_and_clicks_through(page, any_site):
    titles = set(drawn(page, any_site.url("deploys.md")).all_text_contents())
    assert titles == {"This memory", "Rollback", any_site.odd_title, "someday", "Invoices"}
    assert colour(node(page, "someday")) == "rgb(255, 255, 255)"
    assert colour(node(page, "This memory")) == colour(page.locator(".am-facts .am-type"), "color")
    assert colour(node(page, "Rollback")) != colour(node(page, "Invoices"))
    node(page, "Rollback").click()
    expect(page.locator("h1")).to_have_text("Rollback")
    assert set(drawn(page).all_text_contents()) == {"This memory", "Deploys", "On call"}


def test_neighbourhood_reads_as_a_list(site):
    assert [item.text for item in site.memory("deploys.md").select(".am-graph li")] == [
        "Links to and from Rollback",
        f"Links to {site.odd_title}",
        "Links to someday, not written yet",
        "Linked from Invoices",
    ]
    assert not site.memory("webhooks.md").select(".am-graph")


def test_a_withheld_memory_is_in_no_file(site):
    assert site.holding("diary") == site.holding("Quokka") == site.holding("Zanzibar") == []


def test_only_a_page_with_a_graph_loads_the_library(page, site):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(site.url("webhooks.md"), wait_until="networkidle")
    assert not [url for url in asked if "/graph-" in url or "/graph/" in url]
    drawn(page, site.url("deploys.md"))
    assert [url for url in asked if "graph-library" in url]
    assert not [url for url in asked if "/graph/" in url]
    assert page.evaluate("window.d3") is None


def test_project_graph_filters_by_type_and_title(page, site):
    nodes = drawn(page, site.base + "memory/projects/shop/")
    expect(nodes).to_have_count(6)
    page.get_by_role("button", name="Not written yet").click()
    page.get_by_role("button", name="Project", exact=True).click()
    expect(nodes).to_have_text(["Rollback", site.odd_title])
    page.get_by_label("Filter the graph").fill("RÖLL")
    expect(nodes).to_have_text(["Rollback"])
    page.get_by_label("Filter the graph").fill("nothing like it")
    expect(page.locator(".am-graph__status")).to_contain_text("Nothing matches")
    expect(nodes).to_have_count(0)


def test_zooms_and_fits_again(page, site):
    drawn(page, site.base + "memory/graph/")
    page.emulate_media(reduced_motion="reduce")

    def distance():
        one, other = (node(page, title).bounding_box() for title in ("Deploys", "Events"))
        return abs(complex(one["x"] - other["x"], one["y"] - other["y"]))

    before = distance()
    page.get_by_label("Zoom in").click()
    assert distance() > before * 1.5
    page.get_by_label("Fit to view").click()
    assert distance() == before


def test_works_by_keyboard_as_one_tab_stop(page, site):
    drawn(page, site.url("deploys.md"))
    page.locator(".am-node[tabindex='0']").focus()
    page.keyboard.press("ArrowRight")
    expect(page.locator(".am-node[tabindex='0']")).to_have_text(["Rollback"])
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Rollback")


def test_site_graph_opens_a_project_and_back_returns_to_it(page, site):
    page.goto(site.base + "memory/")
    page.locator(".md-nav--primary").get_by_role("link", name="Graph").click()
    expect(drawn(page)).to_have_count(10)
    node(page, "billing").click()
    expect(page.locator(".am-node")).to_have_count(3)
    node(page, "Events").click()
    expect(page.locator("h1")).to_have_text("Events")
    page.go_back()
    expect(page.get_by_role("combobox", name="Project")).to_have_value("billing")
    expect(page.locator(".am-node")).to_have_count(3)


def test_a_large_site_starts_from_projects_and_draws_a_bounded_part(page, large):
    expect(drawn(page, large.base + "memory/graph/")).to_have_text(["shop", "billing"])
    node(page, "shop").click()
    expect(page.locator(".am-node")).to_have_count(300, timeout=30_000)
    expect(page.locator(".am-graph__status")).to_contain_text("311 memories, of which")
    page.get_by_label("Filter the graph").fill("note 99")
    expect(page.locator(".am-node")).to_have_text(["Note 199", "Note 299", "Note 99"])


def test_a_neighbourhood_is_bounded(large):
    graph = large.memory("hub.md").select_one(".am-graph")
    assert len(graph.select("li")) == 16
    assert "leaves out 295 more" in graph.text


def test_draws_from_a_file_url(page, sites):
    drawn(page, (sites["flat"].mount / "graph/index.html").as_uri())
    node(page, "Deploys").click()
    expect(page.locator("h1")).to_have_text("Deploys")


def test_says_so_when_it_cannot_load(page, site):
    page.route("**/graph/site.js", lambda route: route.abort())
    page.goto(site.base + "memory/graph/")
    expect(page.locator(".am-graph__box")).to_contain_text("could not be loaded")


def test_fits_a_phone_and_follows_a_tap(phone, site):
    for url in (site.base + "memory/graph/", site.url("deploys.md")):
        drawn(phone, url)
        assert phone.evaluate("document.documentElement.scrollWidth") == 390
    node(phone, "Rollback").tap()
    expect(phone.locator("h1")).to_have_text("Rollback")


@pytest.mark.parametrize("where", ["graph/?project=shop", "projects/shop/"])
def test_back_keeps_the_project_and_the_filters(page, any_site, where):
    drawn(page, f"{any_site.base}memory/{where}")
    page.get_by_role("button", name="Project", exact=True).click()
    page.get_by_label("Filter the graph").fill("o")
    titles = ["Rollback", any_site.odd_title, "someday"]
    expect(page.locator(".am-node")).to_have_text(titles)
    node(page, "Rollback").click()
    expect(page.locator("h1")).to_have_text("Rollback")
    page.go_back()
    expect(page.locator("h1")).not_to_have_text("Rollback")
    expect(drawn(page)).to_have_text(titles)
    expect(page.get_by_label("Filter the graph")).to_have_value("o")


def test_hubs_are_named_and_sized_by_their_links(page, phone, tmp_path):
    files = {f"loose{n}.md": note() for n in range(50)}
    for hub, size in enumerate((30, 20, 12, 8)):
        files[f"h{hub}.md"] = note("[[h0]]", name=f"Hub {hub} with a rather long title")
        files |= {f"h{hub}-{n}.md": note(f"[[h{hub}]]") for n in range(size)}
    write_memory(tmp_path, files)
    with hosted(build(tmp_path).path) as base:
        for tab in (page, phone):
            drawn(tab, base + "memory/projects/shop/")
            frame = tab.locator(".am-graph__box").bounding_box()
            hubs = [node(tab, f"Hub {hub} with a rather long title") for hub in range(4)]
            for label in (hub.locator("span") for hub in hubs):
                expect(label).to_be_visible()
                box = label.bounding_box()
                assert frame["x"] <= box["x"] <= frame["x"] + frame["width"] - box["width"]
            sizes = [one.bounding_box()["width"] for one in (*hubs, node(tab, "Loose0"))]
            assert sizes == sorted(set(sizes), reverse=True)
            expect(node(tab, "Loose0").locator("span")).to_be_hidden()


def test_back_from_a_project_shows_the_list_of_projects(page, large):
    drawn(page, large.base + "memory/graph/?filter=bill")
    node(page, "billing").click()
    expect(node(page, "One")).to_be_visible()
    page.go_back()
    expect(page.locator(".am-node")).to_have_text(["billing"])
    expect(page.get_by_label("Filter the graph")).to_have_value("bill")
    page.go_forward()
    expect(node(page, "One")).to_be_visible()


def test_back_from_a_chosen_project_shows_them_all(page, any_site):
    drawn(page, any_site.base + "memory/graph/")
    page.get_by_role("combobox", name="Project").select_option("billing")
    expect(node(page, "Rollback")).to_have_count(0)
    page.go_back()
    expect(node(page, "Rollback")).to_have_count(1)
    expect(page.get_by_role("combobox", name="Project")).to_have_value("")


def test_the_filter_folds_words_as_search_does(page, tmp_path):
    write_memory(tmp_path, {"a.md": note("# Đăng ký Straße\n\n[[b]]"), "b.md": note()})
    with hosted(build(tmp_path).path) as base:
        drawn(page, base + "memory/projects/shop/")
        page.get_by_label("Filter the graph").fill("dang ky strasse")
        expect(page.locator(".am-node")).to_have_text(["Đăng ký Straße"])
