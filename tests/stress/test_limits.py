"""One site with every limit reached, and one with every limit passed: a project for each."""

import json

import pytest
from support.site import build, command, write

from stress.limits import LIMITS

QUICK = {name.replace(" ", "-"): limit for name, limit in LIMITS.items() if name != "file size"}


@pytest.fixture(scope="module")
def sites(tmp_path_factory):
    built = []
    for excess in (0, 1):
        folder = tmp_path_factory.mktemp("limits")
        for name, limit in QUICK.items():
            write(folder / name, limit.files(limit.size + excess))
        site = build(folder, sources=list(QUICK))
        findings = command("check", "--fail-on", "never", "--format", "json", cwd=folder).stdout
        built.append((site, json.loads(findings)["findings"]))
    return built


def said(site, findings, project):
    files = [*site.mount.glob(f"**/{project}/**/*.html")]
    assert files
    own = [finding["message"] for finding in findings if finding["project"] == project]
    return "".join(own) + "".join(file.read_text(encoding="utf-8") for file in files)


@pytest.mark.parametrize("name", QUICK)
def test_a_limit_is_where_the_docs_say(sites, name):
    at, past = (said(*site, name) for site in sites)
    limit = QUICK[name]
    if limit.within:
        assert (limit.within in at, limit.within in past) == (True, False)
    if limit.beyond:
        assert (limit.beyond in at, limit.beyond in past) == (False, True)


def test_a_file_past_5_mb_is_skipped_with_a_reason(tmp_path):
    limit = LIMITS["file size"]
    write(tmp_path / "shop", limit.files(limit.size + 1) | {".claude/memory/b.md": "Text."})
    site = build(tmp_path, sources=["shop"])
    assert site.files() == {"b.md"}
    assert limit.beyond in site.log
