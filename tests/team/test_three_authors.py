"""Three invented homes, through `init`, `collect`, git and `build`, to one site."""

import socket
from datetime import UTC, datetime

import pytest
from support.site import Built, command, commit, git, holding, note, write

TOKEN = "ghp_" + "aB3dE5gH7jK9" * 3
PASSWORD = "hunter" + "x9Qz71"
PNG = b"\x89PNG\r\n\x1a\n" + bytes(20)
PEOPLE = (
    ("Ann", "annlogin", "code/shop", f"https://annlogin:{PASSWORD}@git.example.com/acme/shop.git"),
    ("Bob <b>", "boblogin", "work/store", "git@git.example.com:acme/shop.git"),
    ("Cy", "cylogin", "shop-clone", "ssh://git@git.example.com:22/acme/shop"),
)


@pytest.fixture(scope="module")
def clone(tmp_path_factory, new_laptop):
    top = tmp_path_factory.mktemp("three")
    command("init", "start", "--ci", "github", cwd=top)
    commit(top / "start")
    git(top, "clone", "--bare", "start", "origin.git")
    for author, login, path, remote in PEOPLE:
        git(top, "clone", "origin.git", f"clone-{login}")
        checkout = top / f"clone-{login}"
        laptop = new_laptop(top / "people" / login, author, checkout / "team")
        files = {
            "MEMORY.md": f"- [Deploys {path[:4]}](deploy.md)\n- [Zebrafish](user_zebrafish.md)\n",
            "deploy.md": note(f"Token {TOKEN} in {laptop.home}/x. [[user_zebrafish]] [[only-cy]]"),
            "review.md": note("[[deploy]] ![](a.png) <!-- private -->zebrafish<!-- /private -->"),
            "user_zebrafish.md": note("Zebrafish", type="user"),
            "a.png": PNG,
        }
        laptop.project(path, files | ({"only-cy.md": "Cy's"} if author == "Cy" else {}), remote)
        write(laptop.home / ".claude/agent-memory/helper", {"tips.md": "Tips"})
        laptop.collect(cwd=checkout)
        if author == "Ann":
            repository = laptop.home / path
            write(repository / ".claude/agent-memory/reviewer", {"style.md": "Style"})
            write(repository / ".claude/agent-memory-local/own", {"a.md": "Zebrafish"})
            laptop.collect(repository, cwd=checkout)
        assert git(checkout, "log", "--oneline").count("\n") == 1
        commit(checkout, author=login[:2])
    for _, login, _, _ in PEOPLE:  # each started from the same commit
        git(top / f"clone-{login}", "pull", "--no-rebase", "--no-edit")
        git(top / f"clone-{login}", "push")
    git(top, "clone", "origin.git", "ci")
    command("build", "--strict", "--site-dir", "site", cwd=top / "ci")
    return top / "ci"


@pytest.fixture(scope="module")
def site(clone):
    return Built(clone / "site", "")


def test_one_repository_is_one_project(site):
    assert [project["id"] for project in site.catalog["projects"]] == ["shop", "subagents"]
    assert site.dead_links() == []


def test_memories_of_one_name_survive_and_links_prefer_the_authors_own(site):
    for author, *_ in PEOPLE:
        assert site.entry("review.md", author=author)["links"] == [
            site.entry("deploy.md", author=author)["url"]
        ]
        page = site.memory("review.md", author=author)
        assert author in page.select_one(".am-facts").text
        assert page.select_one(".am-body img")
    assert site.entry("deploy.md", author="Ann")["links"] == [site.entry("only-cy.md")["url"]]
    assert site.memory("deploy.md", author="Ann").select(".am-withheld")


def test_each_index_is_shown(site):
    page = site.page("projects/shop/")
    indexes = [f"{p[0]} · MEMORY.md" for p in PEOPLE]
    assert [h.text for h in page.select(".am-part")] == [*indexes, "Graph"]
    assert site.entry("deploy.md", author="Bob <b>")["title"] == "Deploys work"


def test_a_subagent_is_a_labelled_part(site):
    assert site.entry("style.md")["url"] == "projects/shop/by--ann/agent--reviewer/style/"
    assert "Ann · reviewer subagent" in site.memory("style.md").text


def test_the_overview_says_when_each_author_collected(site):
    rows = site.page("").select(".am-authors li")
    assert [row.div.text for row in rows] == [author for author, *_ in PEOPLE]
    for row in rows:
        day = datetime.fromisoformat(row.time["datetime"]).date()
        assert (datetime.now(UTC).date() - day).days in (0, 1)


def test_nothing_private_is_in_the_repository_or_the_site(clone):
    history = git(clone, "log", "-p", "--format=", "--", "team").lower()
    assert "‹masked›" in history
    words = ["zebrafish", TOKEN, PASSWORD, *(login for _, login, _, _ in PEOPLE)]
    for word in words:
        assert word.lower() not in history
        assert holding(clone / "site", word) == []
    host = socket.gethostname().lower()
    assert len(host) < 8 or host not in history  # a short one may be any word
