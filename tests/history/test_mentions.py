"""`#123`, commit hashes and paths lead into the repository, and nothing else does."""

import pytest
from support.site import build, commit, git, note, write

URL = "https://github.com/acme/shop/"
LINKED = {
    "Fixed in #42.": ["issues/42"],
    "PRs #3, #4 and #5; issue #6": ["issues/3", "issues/4", "issues/5", "issues/6"],
    "#123 was reverted (#57)": ["issues/123", "issues/57"],
    "the cache regression #140": ["issues/140"],
    "`src/app.py:3-9` and src/app.py.": ["blob/HEAD/src/app.py#L3-L9", "blob/HEAD/src/app.py"],
    "`./setup.cfg` `src/`": ["blob/HEAD/setup.cfg", "blob/HEAD/src"],
}
TEXT = [
    "step #1, rule #12 and (#2), order #4711",
    "the library fixed it in #11637",
    "colours #123456, #333, #12ab34 and `#123`",
    "other/project#120, page.html#120 and #120.5",
    "no commits: 1234abc `deadbee1`",
    "`src/gone.py` lib/app.py `README.md` `.claude/memory/user_me.md`",
]


@pytest.fixture(scope="module")
def shown(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mentions")
    repo = folder / "shop"
    write(repo, dict.fromkeys(["src/app.py", "setup.cfg", "README.md", "src/README.md"], "x"))
    commit(repo)
    for number in range(120, 151):
        git(repo, "commit", "--allow-empty", "-m", f"Cache prices (#{number})")
    git(repo, "remote", "add", "origin", "git@github.com:acme/shop.git")
    head = (repo / ".git" / (repo / ".git/HEAD").read_text().split()[1]).read_text().strip()
    body = "\n\n".join([*LINKED, *TEXT, f"Commit {head[:12]} or `{head}`"])
    write(repo, {".claude/memory/a.md": note(body), "CLAUDE.md": "See PR #9."})
    write(repo, {".claude/memory/user_me.md": note(type="user")})
    commit(repo)
    built = build(folder, sources=["shop"])
    links = [
        [a["href"].removeprefix(URL) for a in paragraph("a")]
        for paragraph in built.memory("a.md").select(".am-body p")
    ]
    return built, links, head


def test_what_the_repository_bears_out_is_linked(shown):
    built, links, head = shown
    assert links[: len(LINKED)] == list(LINKED.values())
    assert links[-1] == [f"commit/{head}"] * 2
    assert built.holding(f'"{URL}issues/9"')


def test_the_rest_stays_text(shown):
    assert shown[1][len(LINKED) : -1] == [[]] * len(TEXT)
