"""`removed-identifier`, and what `stale-path` leaves alone."""

import pytest
from support.checks import findings
from support.site import commit, git, note, write, write_memory

from mkdocs_agent_memory.core.settings import Source
from mkdocs_agent_memory.sources.slugs import claude_slug

GONE = ("config.ini", "deploy/app.ini", "local/keys.json", "src/sync.py", "legacy.py")
CITES = {
    "cites.md": "Text.\nCall `load_basket()`, then `BasketStore.save_basket`.",
    "kept.md": "`moved_helper`, `RETRY_LIMIT`, `never_there` and `checkout` are fine.",
    "knows.md": "`load_basket` was removed.\n\nNobody misses `load_basket`.",
    "arrow.md": "`load_basket` → `fetch_basket`",
    "archived.md": note("Call `load_basket()` in `src/sync.py`.", status="archived"),
    "bare-config.md": "Edit `config.ini` first.",
    "server.md": "On the server, edit `deploy/app.ini`.",
    "ignored.md": "Keys are in `local/keys.json`.",
    "story.md": "`src/sync.py` held the job. A rebase wiped it.\n\nSee the log of `src/sync.py`.",
    "titled.md": note("It began in `src/sync.py`.", description="How the job came to be deleted"),
    "listed.md": "**Removed:**\n\n- `legacy.py`\n- `src/sync.py`, `load_basket`",
    "struck.md": "~~Call `load_basket` in `src/sync.py`.~~",
    "why.md": "Keep jobs small.\n\n**Why:** `src/sync.py` grew, and so did `load_basket`.",
    "stale.md": "The job is `src/sync.py`.\nSee `legacy.py`, and `deploy/app.ini`.",
}


@pytest.fixture
def repository(home):
    code = "def load_basket(): checkout\ndef save_basket(): ...\ndef moved_helper(): RETRY_LIMIT\n"
    root = write(home / "shop", {"src/a.py": code, **{name: f"# {name}\n" for name in GONE}})
    commit(root)
    git(root, "rm", *GONE)
    files = {
        "src/a.py": "pass\n",
        "src/b.py": "def moved_helper(): ...\n",
        "app.yml": "RETRY_LIMIT: 3\n",
        "CHANGES.md": "load_basket\n",
        ".gitignore": "local/\n",
    }
    commit(write(root, files), date="2026-04-05T10:00:00Z")
    return root


def test_removed_identifiers(tmp_path, repository):
    write_memory(tmp_path, CITES, claude_slug(str(repository)))
    (found,) = findings(tmp_path, "removed-identifier")
    head = git(repository, "rev-parse", "HEAD").strip()
    assert (found.place.file, found.line, found.commit) == ("cites.md", 2, head)
    assert found.message == (
        f"Commit {head[:7]} of 2026-04-05 took `load_basket` out of the code. "
        "Also gone: `save_basket`."
    )
    assert findings(tmp_path, "removed-identifier", published=True) == []


def test_a_name_that_is_nowhere_now(repository):
    write(repository, {".claude/memory/a.md": "Call `save_basket`."})
    assert len(findings(repository, "removed-identifier", sources=(Source(repository),))) == 1
    write(repository, {"src/b.py": "save_basket = 1\n"})
    assert findings(repository, "removed-identifier", sources=(Source(repository),)) == []


def test_only_paths_that_are_cited_as_present_are_stale(tmp_path, repository):
    write_memory(tmp_path, CITES, claude_slug(str(repository)))
    assert [(f.place.file, f.line, f.message) for f in findings(tmp_path, "stale-path")] == [
        ("stale.md", 1, "`src/sync.py` was deleted."),
        ("stale.md", 2, "`deploy/app.ini` was deleted."),
        ("stale.md", 2, "`legacy.py` was deleted."),
    ]


@pytest.mark.parametrize(
    ("code", "is_own"),
    [
        ("class CartTotal:", True),
        ("export const CartTotal = 1", True),
        ("    private static int CartTotal(Cart cart)", True),
        ("func (c *Cart) CartTotal() int {", True),
        ("  CartTotal(cart) {", True),
        ("  CartTotal?: number", True),
        ("self.CartTotal = 1", True),
        ("os.environ['CartTotal']", True),
        ("money.CartTotal(cart)", False),
        ("view.CartTotal = false", False),
        ("from money import CartTotal", False),
        ("import { CartTotal } from 'money'", False),
        ("total = new CartTotal()", False),
        ("except CartTotal as error:", False),
    ],
)
def test_a_name_that_the_code_only_used_is_a_librarys(tmp_path, code, is_own):
    commit(write(tmp_path, {"a.py": f"{code}\n", ".claude/memory/a.md": "Use `CartTotal`."}))
    commit(write(tmp_path, {"a.py": "pass\n"}))
    assert len(findings(tmp_path, "removed-identifier", sources=(Source(tmp_path),))) == is_own


def test_a_published_finding_does_not_say_what_became_of_a_private_file(home):
    text = "See `.claude/memory/old.md`, `app/CLAUDE.local.md` and `~/shop/src/a.py`."
    gone = {"app/CLAUDE.local.md": "Mine.", "src/a.py": "pass"}
    private = {".claude/memory/old.md": note(private="true")}
    commit(root := write(home / "shop", {".claude/memory/a.md": text, **private, **gone}))
    git(root, "mv", *private, ".claude/memory/zqnew.md")
    git(root, "rm", *gone)
    commit(root)
    local, shown = (
        [one.message for one in findings(root, "stale-path", published=p, sources=(Source(root),))]
        for p in (False, True)
    )
    assert len(local) == 3 and shown == ["`~/shop/src/a.py` was deleted."]
