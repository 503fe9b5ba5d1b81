"""A project's page, and the overview of many."""

import pytest
from playwright.sync_api import expect
from support.browser import hosted
from support.site import build, commit, note, write, write_memory

SHOP = "memory/projects/shop/"
FILLERS = [f"- [Filler {n}](f{n}.md)" for n in range(100)]
MEMORY = {
    "MEMORY.md": "\n".join(["## Money", "- [Cents](cents.md)", "- `tests.md`", *FILLERS]),
    "cents.md": note("Store cents.", type="project"),
    "tests.md": note("[[cents]]", name="Real database", type="feedback"),
    "stray.md": note("[[cents]] [[tests]]", type="reference", modified="2026-06-01"),
    "user_quokka.md": note("[[stray]]", type="user", modified="2026-07-01"),
    **{f"f{n}.md": note() for n in range(100)},
    "f0.md": note(type="feedback", status="outdated", modified="2026-08-01"),
}


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    folder = tmp_path_factory.mktemp("team")
    repo = write(folder / "shop", {"CLAUDE.md": "Rules."})
    write(repo / ".claude/memory", MEMORY)
    commit(repo, author="Ann")
    write(repo, {".claude/memory/cents.md": note("Store whole cents.", type="project")})
    commit(repo, author="Bob", date="2026-04-01T10:00:00Z")
    for n in range(50):
        write_memory(folder, {"a.md": note(modified=f"20{n + 10}-01-01")}, f"-home-dev-app{n}")
    write_memory(folder, {"MEMORY.md": note(modified="2099-01-01")}, "-home-dev-aardvark")
    built = build(folder, sources=["shop", "projects"])
    with hosted(built.path) as base:
        yield built, base


def test_a_project_opens_with_where_to_start(page, team):
    page.goto(team[1] + SHOP)
    for heading, titles in {
        "instructions": ["CLAUDE.md"],
        "rules": ["Real database"],
        "cited": ["Cents", "Real database"],
        "new": ["Stray", "Cents", "Filler 99", "Filler 98", "Filler 97"],
    }.items():
        expect(page.locator(f"#am-{heading} ~ ul a")).to_have_text(titles)
    page.get_by_role("searchbox", name="Search this project").fill("cents")
    page.keyboard.press("Enter")
    expect(page.locator("a.am-result").first).to_contain_text("Cents")
    assert "project=shop" in page.url


def test_each_memory_is_listed_once_and_the_contents_reach_every_part(team):
    page = team[0].page(SHOP)
    links = [link["href"] for link in page.select(".am-handbook a")]
    assert len(links) == len(set(links)) == 103
    contents = page.select(".md-sidebar--secondary a")
    titles = [
        "Start here",
        "Money",
        "Reference",
        "Finished and superseded",
        "Index",
        "Money",
        "Graph",
    ]
    assert [link.text.strip() for link in contents] == titles
    assert all(page.find(id=link["href"][1:]) for link in contents)


def test_authors_come_from_git_and_tags_are_not_offered(team):
    browse = team[0].page("memory/browse/")
    assert [heading.text for heading in browse.select("h2")] == ["Types", "Authors"]
    assert [chip.text for chip in browse.select(".am-chips a")] == ["Ann 103", "Bob 1"]


def test_the_overview_filters_and_orders_the_projects_of_all_its_pages(page, team):
    page.goto(team[1] + "memory/")
    cards = page.locator(".am-card__title")
    expect(cards.first).to_have_text("app49")
    expect(cards).to_have_count(48)
    page.get_by_label("Order").select_option("Name")
    expect(cards.first).to_have_text("aardvark")
    expect(page.locator(".am-pages")).to_be_hidden()
    page.get_by_label("Order").select_option("Most memories")
    expect(cards.first).to_have_text("shop")
    page.get_by_label("Filter projects").fill("AARD")
    expect(page.locator(".am-projects [role=status]")).to_have_text("1 of 52 projects.")
    cards.click()
    expect(page.locator("h1")).to_have_text("aardvark")
    page.go_back()
    expect(cards).to_have_text(["aardvark"])
    page.get_by_label("Filter projects").fill("nothing")
    expect(page.locator(".am-projects [role=status]")).to_contain_text("Clear the filter")
    assert team[0].page("memory/page--2/").select(".am-card__title")[-1].text == "aardvark"


def test_a_sidebar_that_shows_a_part_says_so(page, team):
    page.goto(team[1] + SHOP + "cents/")
    sidebar = page.locator(".md-nav--primary")
    expect(sidebar).to_contain_text("Money (9 of 101)")
    page.goto(team[1] + SHOP)
    expect(sidebar).to_contain_text("Projects (20 of 52)")
    sidebar.locator("a", has_text="All 52 projects").dispatch_event("click")
    expect(page.locator("h1")).to_have_text("Agent memory")


def test_all_rules_lists_as_many_as_it_says(page, tmp_path):
    files = {f"r{n}.md": note(type="feedback") for n in range(12)}
    write_memory(tmp_path, files | {"old.md": note(type="feedback", superseded_by="r1.md")})
    with hosted(build(tmp_path).path) as base:
        page.goto(base + SHOP)
        page.get_by_role("link", name="All 12 rules").click()
        expect(page.locator(".am-search__status")).to_have_text("12 results")
        page.get_by_role("combobox", name="Status").select_option("superseded")
        expect(page.locator(".am-result__title")).to_have_text(["Old"])
