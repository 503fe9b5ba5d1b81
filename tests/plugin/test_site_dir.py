"""`agent-memory build` deletes only what a build wrote."""

import shutil

import pytest
from support.site import command, configure, holding, note, run, write, write_memory

MINE = {"CNAME": "memory.test", "assets/logo.svg": "<svg/>", "files/a.html": "<p>Mine"}
MINE |= {"projects/roadmap.pdf": "%PDF", "memory/projects/plan.md": "Mine"}


def by_us(folder):
    command("build", cwd=folder)


def by_mkdocs(folder):
    run("mkdocs", "build", cwd=folder)


def without_its_list(folder):
    by_us(folder)
    (folder / "site/.agent-memory-files").unlink()


@pytest.mark.parametrize("mount", ["", "memory"])
@pytest.mark.parametrize("first_build", [by_us, by_mkdocs, without_its_list])
def test_own_files_stay_and_old_pages_go(tmp_path, first_build, mount):
    write_memory(tmp_path, {"a.md": note()})
    write_memory(tmp_path, {"b.md": note("zqjobs", tags="zqjobs")}, "-home-dev-zqjobs")
    configure(tmp_path, mount=mount)
    first_build(tmp_path)
    site = write(tmp_path / "site", MINE)
    (site / "latest").symlink_to("files")
    configure(tmp_path, mount=mount, exclude=["zqjobs"])
    for _ in range(2):
        by_us(tmp_path)
        assert {name: (site / name).read_text() for name in MINE} == MINE
        assert (site / "latest").is_symlink()
        assert holding(site, "zqjobs") == []


@pytest.mark.parametrize("second_build", ["failed", "earlier release"])
def test_pages_that_the_list_lacks_go_too(tmp_path, second_build):
    write_memory(tmp_path, {"a.md": note()})
    configure(tmp_path)
    by_us(tmp_path)
    listed = (tmp_path / "site/.agent-memory-files").read_bytes()
    write_memory(tmp_path, {"pay.md": note("zqpay")})
    if second_build == "failed":
        write(tmp_path, {"hook.py": "def on_post_build(config):\n    raise SystemExit(1)"})
        configure(tmp_path, config={"hooks": ["hook.py"]})
        run("mkdocs", "build", cwd=tmp_path, status=1)
    else:
        by_mkdocs(tmp_path)
        (tmp_path / "site/.agent-memory-files").write_bytes(listed)
    assert holding(tmp_path / "site", "zqpay")
    configure(tmp_path, exclude=["pay.md"])
    by_us(tmp_path)
    assert holding(tmp_path / "site", "zqpay") == []


@pytest.mark.parametrize("mount", ["", "memory"])
def test_a_users_copy_of_a_page_or_of_the_site_stays(tmp_path, mount):
    write_memory(tmp_path, {"a.md": note()})
    configure(tmp_path, mount=mount)
    by_us(tmp_path)
    site = tmp_path / "site"
    shutil.copytree(site, tmp_path / "v1")
    (tmp_path / "v1").rename(site / "v1")
    shutil.copy(site / mount / "index.html", site / "saved.html")
    before = set(site.rglob("*.html"))
    by_us(tmp_path)
    assert set(site.rglob("*.html")) == before


def test_a_file_in_the_way_stops_the_build(tmp_path):
    write_memory(tmp_path, {"a.md": note()})
    configure(tmp_path)
    by_us(tmp_path)
    write(tmp_path, {"site/robots.txt": "Mine", "docs/robots.txt": "New"})
    assert "robots.txt would be replaced" in command("build", cwd=tmp_path, status=2).stderr
    assert (tmp_path / "site/robots.txt").read_text() == "Mine"


def test_a_dirty_build_does_not_claim_what_it_found(tmp_path):
    write_memory(tmp_path, {"a.md": note()})
    configure(tmp_path)
    by_us(tmp_path)
    write(tmp_path / "site", MINE)
    run("mkdocs", "build", "--dirty", cwd=tmp_path)
    by_us(tmp_path)
    assert all((tmp_path / "site" / name).exists() for name in MINE if "memory/" not in name)


def test_a_projects_own_site_folder_is_left_alone(tmp_path):
    write(tmp_path, {"site/app.js": "mine"})
    command("init", ".", cwd=tmp_path)
    by_us(tmp_path), by_mkdocs(tmp_path)
    assert (tmp_path / "memory-site/index.html").exists()
    configure(tmp_path, sources=None)
    assert "--site-dir" in command("build", cwd=tmp_path, status=2).stderr
    assert [path.name for path in (tmp_path / "site").iterdir()] == ["app.js"]


def test_a_dot_folder_gets_the_builds_files_beside_its_own(tmp_path):
    write_memory(tmp_path, {"a.md": note()})
    configure(tmp_path, {"exclude_docs": "!.well-known"})
    write(tmp_path, {"docs/.well-known/built": "Text.", "site/.well-known/mine": "Text."})
    by_us(tmp_path)
    assert {path.name for path in (tmp_path / "site/.well-known").iterdir()} == {"built", "mine"}
