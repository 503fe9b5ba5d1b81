"""Every word that starts with `zq` is planted where old text could leak."""

import re
from xml.etree import ElementTree

import pytest
from support.secrets import Secrets
from support.site import build, commit, git, note, write, write_memory

ATOM = "{http://www.w3.org/2005/Atom}"
TOKEN = "ghp_" + "zq7Kp2Lm9Xw4" * 3


def filler(word):
    return "\n".join(f"{word} {number} {word} holds {word}." for number in range(12))


LINKS = """Before. [[zqnow|zqlabel]] [zqlabeltwo](zq_first_name.md) [[zq-never]] `[[zq-never]]`
[zqlabelthree](reborn.md) [zqlabelfour][ref] zq_first_name and zq_gone_private.md ![](zqimage.png)

```
[zqlabelfive](zq_gone_private.md)
[Manual](https://example.com/zq_first_name) and zq_unrecorded.md
```

[ref]: zq_gone_private.md
"""
FIRST = {
    "MEMORY.md": "- [zqindexed](zqnow.md): zqhook\n- [Plain](plain.md) zqoldhook\n",
    "plain.md": note(f"# Oldtitle\n\nWait oldword seconds. {TOKEN}", name="oldname"),
    "zqnow.md": note("zqpublicthen"),
    "zq_first_name.md": note(f"zqrenamed\n{filler('moving')}"),
    "zq_rewritten.md": note("zqrewritten"),
    "zq_gone_private.md": note("zqoncepublic"),
    "reborn.md": note("zqbeforeprivate"),
    "passage.md": note("Open.\n\nzqmarkedlater and more"),
    "scrubbed.md": note("Fine.\n\nzqmarkedthenremoved here"),
    "comment.md": note("Clear.\n\nzqcommented out"),
    "split.md": note("Stays.\n\nzqmoved to a private memory"),
    "links.md": note(LINKS),
    "deleted.md": note("Deletedword.", description="Deletedsummary"),
    "formerly.md": note(filler("kept")),
    "zqimage.png": b"\x89PNG\r\n\x1a\nzqpixels",
    "wide.md": note("zqutfsixteen", private="true").encode("utf-16"),
}
SECOND = {
    "MEMORY.md": "- [Plain](plain.md)\n",
    "plain.md": note("Wait newword seconds. <script>x</script> \x08 é", name="plain"),
    "zq_gone_private.md": note("zqprivatewhendeleted", private="true"),
    "reborn.md": note("zqwhileprivate", type="user"),
    "scrubbed.md": note("Fine.\n\n<!-- private -->zqreworded<!-- /private -->"),
    "zq_new_name.md": note("Something else entirely.", private="true"),
    "wide.md": note("Narrow."),
}
THIRD = {
    "zqnow.md": note("Changed.", private="true"),
    "zq_second_name.md": note(filler("moving"), publish="false"),
    "reborn.md": note("Born again."),
    "passage.md": note("Open.\n\n<!-- private -->\nzqmarkedlater and more\n<!-- /private -->"),
    "scrubbed.md": note("Fine."),
    "comment.md": note("Clear.\n\n<!-- zqcommented out -->"),
    "split.md": note("Stays."),
    "zqtarget.md": note("zqmoved to a private memory", private="true"),
    "links.md": note("After."),
    "renamed.md": note(filler("kept")),
}


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    folder = tmp_path_factory.mktemp("past")
    memory = write_memory(folder, FIRST)
    hidden = write_memory(folder, {"a.md": "zqother", "b.md": note(private="true")}, "-zqproject")
    commit(folder, date="2026-03-01T10:00:00Z", author="Ann zqmail@example.com")
    write(memory, SECOND)
    (memory / "zq_rewritten.md").unlink()
    git(folder, "add", "-A")
    git(folder, "commit", "-m", "zqmessage", date="2026-03-02T10:00:00Z", author="Bo")
    for name in ("zq_gone_private.md", "deleted.md"):
        (memory / name).unlink()
    (hidden / "a.md").unlink()
    commit(folder, date="2026-03-03T10:00:00Z")
    write(memory, THIRD)
    for name in ("zq_first_name.md", "formerly.md"):
        (memory / name).unlink()
    commit(folder, date="2026-03-04T10:00:00Z")
    return folder


@pytest.fixture(scope="module", params=[False, True], ids=["dates", "diffs"])
def site(request, repository, tmp_path_factory):
    built = build(
        tmp_path_factory.mktemp("site"),
        sources=[str(repository / "projects")],
        history={"publish_diffs": request.param},
    )
    return built, request.param


def test_nothing_hidden_shows_through_the_past(site):
    built, _ = site
    planted = repr([FIRST, SECOND, THIRD]).replace("\\n", " ")
    words = {*re.findall(r"zq[a-z_-]{3,}", planted), "zqutfsixteen", TOKEN, "dev@example"}
    words |= {"zqmail", "zqmessage", "zqproject", "zqother"}
    assert len(words) > 30
    assert [word for word in sorted(words) if built.holding(word)] == []


def test_old_text_is_published_only_on_request(site):
    built, with_diffs = site
    for word in ("oldword", "Oldtitle", "oldname", "Deletedword", "Deletedsummary", "formerly.md"):
        assert bool(built.holding(word)) == with_diffs, word
    history = built.memory("plain.md").select_one(".am-history")
    assert "Changed 2 Mar 2026 by Bo" in history.text
    assert "Added 1 Mar 2026 by Ann" in history.text
    assert not history.select("script")
    for kept in ("Before.", "[Manual](https://example.com/"):
        assert (kept in built.memory("links.md").text) == with_diffs


def test_a_memory_that_was_withheld_looks_new(site):
    entries = site[0].memory("reborn.md").select(".am-history li")
    assert [entry.text.strip() for entry in entries] == ["Added 4 Mar 2026 by Ann"]


def test_the_local_view_has_it_all_but_credentials(repository, history):
    texts = repr([change.texts for change in history(repository / "projects").changes])
    assert "zqwhileprivate" in texts
    assert "zqprivatewhendeleted" in texts
    assert TOKEN not in texts


def test_the_feed_is_atom_and_its_links_work(site):
    built, _ = site
    feed = ElementTree.parse(built.mount / "changes/feed.xml").getroot()
    entries = feed.findall(f"{ATOM}entry")
    assert feed.findtext(f"{ATOM}updated") == "2026-03-04T10:00:00+00:00"
    assert len({entry.findtext(f"{ATOM}id") for entry in entries}) == len(entries) > 10
    for entry in entries:
        assert entry.findtext(f"{ATOM}title")
        assert (built.mount / "changes" / entry.find(f"{ATOM}link").get("href")).is_dir()
    assert built.dead_links() == []


def test_the_feed_keeps_its_ids_and_its_bytes(tmp_path):
    def feed():
        built = build(tmp_path, config={"site_url": "https://example.com/docs"})
        return (built.mount / "changes/feed.xml").read_text()

    memory = write_memory(tmp_path, {"a.md": note(filler("text"), name="Prefer Vec<Row>")})
    commit(tmp_path)
    first = feed()
    assert first == feed()
    assert 'href="https://example.com/docs/memory/projects/shop/a/"' in first
    assert "Added: Prefer Vec&lt;Row&gt;" in first
    (memory / "a.md").rename(memory / "b.md")
    commit(tmp_path, date="2026-04-01T10:00:00Z")
    assert set(re.findall("<id>.*", first)) < set(re.findall("<id>.*", feed()))


def test_a_secret_that_one_version_labels_is_masked_in_the_others(tmp_path):
    weak = Secrets().weak()
    for text in (f"Use {weak} there.", f"password: {weak}", f"No more {weak}.", "Rotated."):
        write_memory(tmp_path, {"a.md": note(text)})
        commit(tmp_path)
    built = build(tmp_path, history={"publish_diffs": True})
    assert built.holding("there.") and not built.holding(weak)
