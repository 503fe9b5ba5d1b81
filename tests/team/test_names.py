"""A rule finds a project under every name that it has or had."""

import shutil
import unicodedata

import pytest
from support.secrets import Secrets
from support.site import configure, holding, note, write
from support.views import view_of

from mkdocs_agent_memory.core.settings import Pin
from mkdocs_agent_memory.sources.slugs import claude_slug


def projects(home, *paths):
    for path in paths:
        (home / path).mkdir(parents=True)
        write(home / ".claude/projects" / claude_slug(str(home / path)) / "memory", {"a.md": "A"})


@pytest.mark.parametrize(
    ("name", "pattern"),
    [("acme", "acme"), ("Acme_Co.v2", "acme_co.v2/**"), ("acme-eu", "/acme-*"), ("客户", "客户")],
)
def test_an_excluded_project_stays_excluded_without_its_checkout(home, name, pattern):
    projects(home, f"work/clients/{name}", "work/shop")
    assert list(view_of(exclude=(pattern,)).projects) == ["work-shop"]
    shutil.rmtree(home / "work")
    assert list(view_of(exclude=(pattern,)).projects) == ["work-shop"]


def test_a_name_from_the_config_outlasts_the_checkout(home):
    projects(home, "work/clients/acme")
    shutil.rmtree(home / "work")
    assert not view_of(pins={"acme": Pin("Big client")}, exclude=("big client",)).projects


def test_a_name_from_before_the_checkout_still_excludes(home):
    projects(home, "work/clients/acme")
    assert not view_of(exclude=("clients-acme",)).projects


def test_a_guessed_name_never_includes(home):
    projects(home, "work/my-shop")
    assert view_of(exclude=("shop",)).projects
    shutil.rmtree(home / "work")
    assert not view_of(include=("shop",)).projects


@pytest.mark.parametrize(("on_disk", "in_config"), [("NFD", "NFC"), ("NFC", "NFD")])
def test_accents_match_however_they_are_stored(tmp_path, on_disk, in_config):
    name, pattern = (unicodedata.normalize(form, "café.md") for form in (on_disk, in_config))
    write(tmp_path / "memory", {name: "Zq.", "a.md": f"See `{pattern}`."})
    (memory,) = view_of(tmp_path / "memory", exclude=(f"*/{pattern}",)).memories()
    assert memory.body.text.value == "See ‹withheld›."


@pytest.mark.parametrize("name", ["storefront", "shop"], ids=["its remote's", "a teammate's"])
def test_the_teams_name_works_in_any_clone(laptop, team, name):
    ann, bob = laptop("ann", "Ann"), laptop("bob", "Bob")
    ann.project("shop", {"a.md": note()}, "git@host.example:team/storefront.git")
    ann.collect()
    files = {"b.md": note(), "incident-breach.md": note()}
    bob.project("mine", files, "https://host.example/team/storefront")
    bob.project("diary", {"c.md": note()})
    configure(team.parent, sources=["team"], exclude=[f"{name}/incident-*"])
    for _ in ("with the checkout", "without it"):
        bob.collect("--project", name, cwd=team.parent)
        assert bob.files() == {"storefront/b.md"}
        shutil.rmtree(bob.home / "mine", ignore_errors=True)


def test_the_folder_of_an_image_is_masked_like_that_of_a_memory(ann, team):
    token, png = Secrets().make("github"), b"\x89PNG\r\n\x1a\n"
    files = {"10.1.2.3/a.md": "![](a.png)", "b.md": "![[b.png]]"}
    ann.project("shop", {**files, "10.1.2.3/a.png": png, f"{token}/b.png": png})
    ann.collect()
    assert holding(team, token) + holding(team, "10.1.2.3") == []
    assert len(view_of(team).images) == 2


def test_names_that_differ_only_in_what_is_masked_keep_a_copy_each(ann, team):
    names = ["at 10.0.0.1.md", "at 10.0.0.2.md", "at 10.0.0.3.md", "at ‹masked›-2.md"]
    ann.project("shop", {name: f"Text {number}." for number, name in enumerate(names)})
    ann.collect()
    texts = sorted(memory.body.text.value for memory in view_of(team).memories())
    assert texts == [f"Text {number}." for number in range(4)]


def test_a_pinned_name_and_url_go_with_the_copy(ann, team):
    ann.project("shop", {"a.md": "Text."})
    configure(team.parent, sources=None, projects={"shop": {"name": "The Store", "url": "store"}})
    ann.collect(cwd=team.parent)
    assert [(one.id, one.name) for one in view_of(team).projects.values()] == [
        ("store", "The Store")
    ]


def test_a_withheld_twin_does_not_number_a_copy(ann):
    ann.project("shop", {"at 10.0.0.1.md": note(private="true"), "at 10.0.0.2.md": "Text."})
    ann.collect()
    assert [path.name for path in ann.folder.glob("shop/*")] == ["at ‹masked›.md"]
