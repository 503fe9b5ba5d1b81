import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.site import build, commit, few_builds, git, note, write, write_memory

TARGETS = {
    "redis_ttl.md": note(),
    "feedback_small_prs.md": note(),
    "deploy-steps.md": note("## Roll back\n\nUndo."),
    "python-3.13-upgrade.md": note(),
    "auth (legacy).md": note(),
    "x.md": note(),
    "ci.md": note(),
    "team/x.md": note("[up](../ci.md)"),
    "by-name.md": note(name="only-a-name"),
    "exact-one.md": note(),
    "exact_one.md": note(),
    "tool.x.md": note(),
}
RESOLVED = {
    "[[Redis-TTL]]": ("redis_ttl.md", "Redis ttl"),
    "[[small-prs]]": ("feedback_small_prs.md", "Small prs"),
    "[[deploy-steps]](an aside)": ("deploy-steps.md", "Deploy steps(an aside)"),
    "[[python-3.13-upgrade]]": ("python-3.13-upgrade.md", "Python 3.13 upgrade"),
    "[[auth (legacy)]]": ("auth (legacy).md", "Auth (legacy)"),
    "[[x.md]]": ("x.md", "X"),
    "[[team/x]]": ("team/x.md", "X"),
    "[[other-project/y]]": ("y.md", "Y"),
    "[[only-a-name]]": ("by-name.md", "Only a name"),
    "[[exact_one]]": ("exact_one.md", "Exact one"),
    "[[ci|build/test]]": ("ci.md", "build/test"),
    "| a |\n| - |\n| [[ci\\|build/test]] |": ("ci.md", "a build/test"),
    "[TTL](./Redis-TTL.md)": ("redis_ttl.md", "TTL"),
    "[why](../../-home-dev-other-project/memory/y.md)": ("y.md", "why"),
    "[[deploy-steps#Roll back]]": ("deploy-steps.md", "Deploy steps › Roll back"),
    "[[deploy-steps#Gone]]": ("deploy-steps.md", "Deploy steps › Gone"),
}
LITERAL = ["```\n[[tool.x]]\n```", "`[[ -f .env ]]`", "[[1,2],[3,4]]", "`[[ci]]`", "`ci.md`"]
FILES = ["[x](src/app.py#L9)", "[x](C:\\a\\b.md)", "[x](docs/guide.md)", "[x](/etc/hosts)"]
CASES = [*RESOLVED, *LITERAL, *FILES, "[[Exact One]]", "[[not-yet]]", "## Limits\n[[#Limits]]"]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("links")
    cases = {f"case{number}.md": note(text) for number, text in enumerate(CASES)}
    write_memory(folder, {**TARGETS, **cases, "described.md": note(description="See [[ci]] now")})
    write_memory(folder, {"y.md": note()}, "-home-dev-other-project")
    return build(folder)


def case(site, text):
    file = f"case{CASES.index(text)}.md"
    return site.entry(file), site.memory(file).select_one(".am-body")


@pytest.mark.parametrize("text", RESOLVED)
def test_resolves(site, text):
    (entry, body), (file, words) = case(site, text), RESOLVED[text]
    target = site.entry(file)
    (link,) = body.select("a.am-link")
    assert link["href"].partition("#")[0].endswith(target["url"])
    assert " ".join(body.text.split()) == words
    assert entry["links"] == [target["url"]]
    assert entry["url"] in target["backlinks"]


def test_a_heading_link_has_the_headings_id(site):
    assert case(site, "[[deploy-steps#Roll back]]")[1].a["href"].endswith("#roll-back")
    link = case(site, CASES[-1])[1].a
    assert (link.text, link["href"].partition("#")[2]) == ("Limits", "limits")


@pytest.mark.parametrize("text", LITERAL)
def test_stays_literal(site, text):
    entry, body = case(site, text)
    assert entry["links"] == body.select("a, .am-missing") == []
    assert body.text.strip() == text.strip("`\n")


@pytest.mark.parametrize("text", FILES)
def test_a_link_to_another_file_is_code(site, text):
    body = case(site, text)[1]
    assert body.select("a, .am-missing") == []
    assert body.code.text == text[4:-1]


def test_equal_candidates_are_reported_not_guessed(site):
    entry, body = case(site, "[[Exact One]]")
    assert entry["links"] == body.select("a") == []
    assert any("ambiguous" in line and entry["file"] in line for line in site.log.splitlines())


def test_an_unwritten_link_is_shown_as_such(site):
    assert case(site, "[[not-yet]]")[1].select_one(".am-missing").text == "not-yet"


def test_a_description_links_on_the_page_and_is_plain_elsewhere(site):
    page = site.memory("described.md")
    assert page.select_one(".am-summary a.am-link").text == "Ci"
    assert page.select_one("meta[name=description]")["content"] == "See Ci now"
    assert "See Ci now" in site.page("memory/projects/shop/").text


def test_no_link_is_dead(site):
    assert site.dead_links() == []


def test_a_file_link_leads_into_a_known_repository(tmp_path):
    repository = write(tmp_path / "shop", {".claude/memory/a.md": note("[x](src/app.py#L9)")})
    commit(repository)
    git(repository, "remote", "add", "origin", "git@github.com:acme/shop.git")
    link = build(tmp_path, sources=["shop"]).memory("a.md").select_one(".am-body a")
    assert link["href"] == "https://github.com/acme/shop/blob/HEAD/src/app.py#L9"


names = st.sampled_from(
    ["a", "A", "a b", "index", "sub/a", "sub/MEMORY", "MEMORY", "设", "user_x", "a%20b", "none"]
)
links = st.builds(
    str.format,
    st.sampled_from(["[[{}{}]]", "![[{}{}]]", "[x](<{}.md{}>)", "![x](<../{}.md{}>)", "`{}.md`{}"]),
    names,
    st.sampled_from(["", "#Top", "#top-1", "#nowhere", "#设"]),
)
texts = st.lists(links | st.sampled_from(["# Top", "## Top", "## 设", "# A"]), min_size=1)


@few_builds
@given(
    projects=st.lists(st.dictionaries(names, texts, min_size=4), min_size=4, max_size=4),
    directories=st.booleans(),
    mount=st.sampled_from(["", "eng/memory"]),
)
def test_every_generated_link_has_a_target(tmp_path_factory, projects, directories, mount):
    folder = tmp_path_factory.mktemp("generated")
    for number, files in enumerate(projects):
        made = {f"{name}.md": note("\n\n".join(lines)) for name, lines in files.items()}
        write_memory(folder, made, f"-home-dev-p{number}")
    site = build(folder, config={"use_directory_urls": directories}, mount=mount)
    assert site.dead_links() == []
