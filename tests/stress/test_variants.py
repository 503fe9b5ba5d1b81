"""However a file was saved, wherever it lies and whatever the locale, it gives the same page."""

import codecs
import os
import shutil
import subprocess
import sys
from unittest import mock

import pytest
from support.site import approve_all, build, command, commit, configure, note, write, write_memory

from stress.served import contents, differences

WHEN = "2026-03-04T23:30:00Z"
FILES = {
    "MEMORY.md": note("# Index\n\n- [Café rules](INFO.md) — “why” it’s so", modified=WHEN),
    "INFO.md": note(
        "La base de données a déjà été déplacée, et la tâche est arrêtée. "
        "Déjà vu, 5 €.\n\n**Why:** see [[INFO]].\n\n- one\n- two\n\na | b\n-|-\n1 | 2",
        name="Café rules",
        description="It’s naïve",
        type="feedback",
        modified=WHEN,
    ),
}
SAVED = {
    "plain": str.encode,
    "mark": lambda text: text.encode("utf-8-sig"),
    "two-marks": lambda text: codecs.BOM_UTF8 + text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "unmarked-le": lambda text: text.encode("utf-16-le"),
    "unmarked-be": lambda text: text.encode("utf-16-be"),
    "windows": lambda text: text.encode("cp1252"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "mixed-ends": lambda text: text.replace("\n", "\r\n", 3).encode(),
    "no-last-end": lambda text: text.rstrip().encode(),
    "blank-lines": lambda text: f"\n\n{text}\n\n".encode(),
    "trailing-space": lambda text: text.replace("\n", " \n").encode(),
    "dos-end": lambda text: f"{text}\x1a".encode(),
}


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved")
    for kind, save in SAVED.items():
        write_memory(
            folder, {name: save(text) for name, text in FILES.items()}, f"-home-dev-{kind}"
        )
    configure(write(folder, {"audit.txt": ""}), audit="audit.txt")
    approve_all(folder)  # the files whose encoding was guessed too
    return build(folder, audit="audit.txt")


@pytest.mark.parametrize("kind", [*SAVED][1:])
def test_however_a_file_was_saved(saved, kind):
    def shown(project):
        entry = saved.entry("INFO.md", project=project)
        pages = (saved.page(entry["url"]), saved.page(f"memory/projects/{project}/"))
        texts = [str(page.select_one(".am-body")) for page in pages]
        assert "Déjà vu, 5 €." in texts[0]
        assert "“why”" in texts[1]
        facts = [entry[key] for key in ("title", "description", "type", "modified")]
        return facts, [text.replace(f"/{project}/", "/") for text in texts]

    assert shown(kind) == shown("plain")


C_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


def site_of(folder, sources="projects", site_dir="site", variables=()):
    write_memory(folder, FILES)
    (folder / "projects").rename(folder / sources)
    commit(folder, author="Zoë")
    configure(folder, sources=[sources])
    with mock.patch.dict(os.environ, variables):
        command("build", "--site-dir", site_dir, cwd=folder)
    return contents(folder / site_dir)


@pytest.fixture(scope="module")
def usual(tmp_path_factory):
    return site_of(tmp_path_factory.mktemp("usual"))


def test_odd_folder_names(usual, tmp_path):
    odd = "my é 日本 #1 100% %41 [a] {b} 'c' $d"
    site = site_of(tmp_path / odd, f"-from {odd}", f"to {odd}")
    assert differences(site, usual) == []


@pytest.mark.parametrize(
    "variables",
    [
        C_LOCALE,
        {"LC_ALL": "tr_TR.UTF-8", "TZ": "<+14>-14"},
        {"LC_ALL": "tr_TR.ISO-8859-9", "TZ": "<-11>11"},
    ],
    ids=lambda variables: variables["LC_ALL"],
)
def test_other_locales_and_time_zones(usual, tmp_path, home, monkeypatch, variables):
    language, _, charset = variables["LC_ALL"].partition(".")
    if charset:
        line = ["localedef", "-i", language, "-f", charset, home / variables["LC_ALL"]]
        if not shutil.which("localedef") or subprocess.run(line, capture_output=True).returncode:
            pytest.skip("needs localedef and its Turkish source")
        monkeypatch.setenv("LOCPATH", str(home))
    assert differences(site_of(tmp_path, variables=variables), usual) == []


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, file names are always Unicode")
def test_a_locale_that_garbles_a_name_does_not_defeat_exclude(tmp_path):
    index = "- [Quokka](déjà.md)\n- [A](a.md)"
    write_memory(tmp_path, {"MEMORY.md": index, "déjà.md": "Quokka", "a.md": "A", "é.md": "B"})
    with mock.patch.dict(os.environ, C_LOCALE):
        site = build(tmp_path, exclude=["*/déjà.md"])
    assert not site.holding("Quokka")
    assert "PYTHONUTF8=1" in site.log
