"""A wrong set-up gives one line with the fix, and leaves `site_dir` alone."""

import pytest
from support.site import SAMPLE, SHOP, build, configure, note, run, write, write_memory


def refused(folder, *arguments):
    done = run("mkdocs", "build", *arguments, cwd=folder, status=1)
    (line,) = done.stderr.strip().splitlines()
    return line


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"sources": ["projects", "gone"]}, "gone does not exist. Correct the path"),
        ({"sources": ["mkdocs.yml"]}, "is not a folder"),
        ({"fallback": "gone"}, "gone does not exist"),
        ({"sources": "projects"}, "Expected a list of folders"),
        ({"sources": [{"path": "projects", "autor": "A"}]}, "Did you mean 'author'?"),
        ({"exlude": ["a"]}, "Did you mean 'exclude'?"),
        ({"exclude": "a"}, "Expected a list of strings"),
        ({"mask": {"patterns": ["("]}}, "Item 1 is no valid pattern"),
        ({"mask": {"email": True}}, "Did you mean 'emails'?"),
        ({"mount": "../up"}, "Expected a URL path"),
        ({"projects": {"shop": {"url": "My/Shop"}}}, "such as my-shop"),
        ({"audit": "site/old.html"}, "holds the audit file"),
        ({"reviews": "site/reviews"}, "holds the reviews folder"),
        ({"mount": ""}, "index.md is where a memory page goes"),
    ],
)
def test_wrong_options(tmp_path, options, words):
    write_memory(tmp_path, {"a.md": note()})
    write(tmp_path, {"site/old.html": "kept", "docs/index.md": "# Home"})
    configure(tmp_path, **options)
    assert words in refused(tmp_path)
    assert (tmp_path / "site/old.html").exists()


@pytest.mark.parametrize(
    "site_dir",
    ["projects", f"projects/{SHOP}", f"projects/{SHOP}/memory/out", "projects/x", "link"],
)
def test_a_site_dir_that_overlaps_memory(tmp_path, site_dir):
    memory = write_memory(tmp_path, {"a.md": note()})
    (tmp_path / "link").symlink_to(memory)
    configure(tmp_path)
    assert "Choose another folder" in refused(tmp_path, "-d", site_dir)
    assert [path.name for path in memory.iterdir()] == ["a.md"]


def test_with_no_memory_the_site_says_where_it_looked(tmp_path):
    text = build(tmp_path, sources=None).page("memory/").select_one(".am-empty").text
    assert "~/.claude/projects" in text
    assert "apr/projects" in text


def test_the_fallback_shows_only_while_there_is_no_memory(tmp_path, home):
    site = build(tmp_path, sources=None, fallback=str(SAMPLE))
    assert site.memory("checkout-flow.md").select(".am-notice--sample")
    write_memory(home / ".claude", {"me.md": note(type="user")})
    assert build(tmp_path, sources=None, fallback=str(SAMPLE)).files() == set()
