"""A file whose encoding was guessed shows locally, and goes out only once it is approved."""

import pytest
from support.site import build, configure, write
from support.terminal import answer

FIRST, SECOND = (f"{tree}{year}" for tree, year in (("maple", 2031), ("birch", 2032)))
"""Too plain to be found without their labels."""
STRAY = f"Пароль: {FIRST}\n\n密码：{SECOND}\n\nzqstray caf".encode() + b"\xe9\n"


@pytest.mark.parametrize("name", ["projects/-home-dev-shop/memory/stray.md", "shop/CLAUDE.md"])
def test_it_is_held_and_the_log_names_the_cause(site, name):
    site.write({"a.md": "Text."})
    write(site.folder, {"shop/AGENTS.md": "Text.", name: STRAY})
    built = build(site.folder, sources=["projects", "shop"])
    assert built.holding("zqstray") == built.holding(FIRST) == []
    assert f"{name.split('/')[-1]}. Save each as UTF-8" in built.log
    assert "zqstray" in site.run("show", name).stdout


def test_an_approval_lasts_as_long_as_the_text_and_shows_no_password(site):
    site.write({"stray.md": STRAY, "b.md": f"Once {FIRST}."})
    configure(site.folder, audit="audit.txt", include=["shop"])
    question, *_ = answer("y", site.folder)
    assert "shop/stray.md" in question and "Read as " in question and FIRST not in question
    out = site.published()
    assert "zqstray" in out and FIRST not in out and SECOND not in out
    assert FIRST not in site.run("show", "stray").stdout
    site.write({"stray.md": STRAY + b"More."})
    assert "zqstray" not in site.published()
    site.write({"stray.md": STRAY.decode(errors="replace")})
    assert "zqstray" in site.published()
