"""Which authors' folders are one project, and what its URL is."""

import shutil

from support.site import holding

from mkdocs_agent_memory.core.settings import Pin


def authors(view):
    return {
        id_: [part.author for part in project.folders] for id_, project in view.projects.items()
    }


def test_a_newcomer_moves_no_url(laptop, team, read):
    zoe, abe = laptop("zoe", "Zoe"), laptop("abe", "Abe")
    zoe.project("code/store", {"a.md": "A"}, "git@example.com:acme/Shop.git")
    zoe.project("api", {"a.md": "A"}, "git@example.com:acme/api.git")
    zoe.collect()
    before = set(read(team)[0].files)
    abe.project("src/x", {"a.md": "A"}, "https://example.com/acme/shop")
    abe.project("api", {"a.md": "A"}, "git@example.com:other/api.git")
    abe.collect()
    view, report = read(team)
    assert before == {"shop/by--zoe/a", "api/by--zoe/a"} < view.files.keys()
    assert authors(view)["shop"] == ["Abe", "Zoe"]
    assert len(view.projects) == 3
    assert "projects: {Abe/api: {url: NAME}}" in report.notices[0]


def test_without_a_remote_only_an_alias_joins(ann, laptop, team, read):
    bob = laptop("bob", "Bob")
    for one, path in ((ann, "notes"), (bob, "notes"), (bob, "jottings")):
        one.project(path, {"a.md": "A"})
        one.collect()
    assert len(read(team)[0].projects) == 3
    pins = {"notes": Pin(url="notes"), "Bob/jottings": Pin(url="notes")}
    assert authors(read(team, pins)[0]) == {"notes": ["Ann", "Bob", "Bob"]}


def test_the_remote_outlasts_the_repository(ann, team, read):
    ann.project("store", {"a.md": "A"}, "git@example.com:acme/shop.git")
    ann.collect()
    shutil.rmtree(ann.home / "store")
    ann.collect()
    assert read(team)[0].projects["shop"].remote == "example.com/acme/shop"


def test_no_form_of_the_home_goes_out(ann, team):
    ann.project(".", {"a.md": f"In {ann.home}/notes"})
    ann.project("shop", {"a.md": "A"}, "annlogin@server:/home/annlogin/shop.git")
    ann.project("gone/api", {"a.md": "A"})
    ann.project("gone/api-2", {"a.md": "A"})
    shutil.rmtree(ann.home / "gone")
    ann.collect()
    assert ann.files() == {"home/a.md", "shop/a.md", "gone-api/a.md", "gone-api-2/a.md"}
    assert holding(team, "annlogin") == holding(team, "people") == []
