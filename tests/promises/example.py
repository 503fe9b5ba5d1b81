"""The invented memory behind the files in `stored/`, and how those files are put in place."""

import hashlib
import json
import subprocess
from pathlib import Path

from support.site import commit, git, note, write

STORED = Path(__file__).parent / "stored"
SHOP = "projects/-home-dev-shop/memory"
BLOG = "projects/-home-dev-blog/memory"
DAY = "2026-03-04T10:00:00Z"

MEMORY = {
    f"{SHOP}/MEMORY.md": "# Shop\n\n- [How we deploy](deploy.md) - weekly\n- [Cache](cache.md)\n",
    f"{SHOP}/deploy.md": note(
        "## Steps\n\nShip on Tuesdays, then flush the [[cache]].\n\n<private>Ask Bo.</private>\n\n"
        "See [[nowhere]].",
        name="deploy",
        description="Weekly, from main",
        type="project",
        modified=DAY,
    ),
    f"{SHOP}/cache.md": note("Cached for 300 seconds.", type="reference", modified=DAY),
    f"{SHOP}/ops/Größe.md": "# Größe\r\n\r\nWindows line ends, `code` and no frontmatter.  \r\n",
    f"{SHOP}/me.md": note("Likes tea.", type="user", modified=DAY),
    f"{BLOG}/drafts.md": note("Drafts stay at home.", type="feedback", modified=DAY),
}
EARLIER = {
    f"{SHOP}/cache.md": note("Cached for 600 seconds.", type="reference", modified=DAY),
    f"{SHOP}/gone.md": note("The old queue is drained by hand.", modified=DAY),
}
"""What the first snapshot had, and the second has not."""


def local_values(folder, machine):
    """The stored values that come from where `folder` is, worked out as version 1 does."""

    def digest(text):
        return hashlib.sha256(text.encode()).hexdigest()[:16]

    return {
        "@folder@": str(folder),
        "@shop-in-snapshots@": digest(str(folder / SHOP)),
        "@blog-in-snapshots@": digest(str(folder / BLOG)),
        "@shop-origin@": digest(json.dumps([machine, str(folder / SHOP)])),
    }


def restore(folder, state):
    """Put the memory and all that was stored of it into `folder` and the state folder."""
    stored = {path.stem: json.loads(path.read_bytes()) for path in STORED.glob("*.json")}
    machine = json.loads(stored["state"]["collect.json"])["machine"]

    def placed(text):
        for name, value in local_values(folder, machine).items():
            text = text.replace(name, value)
        return text

    write(folder, MEMORY)
    for name, target in (("team", folder / "team"), ("export", folder / "out"), ("state", state)):
        write(target, {file: placed(text) for file, text in stored[name].items()})
    stream = write(folder, {"stream": placed("".join(stored["snapshots"]))}) / "stream"
    repository = state / "history/snapshots.git"
    git(folder, "init", "--bare", repository)
    with stream.open("rb") as commits:
        subprocess.run(
            ["git", "-C", repository, "fast-import", "--quiet"], stdin=commits, check=True
        )


def surface(python, folder):
    """The public surface of the version that `python` has."""
    repository = {
        "AGENTS.md": "Run the tests.\n",
        ".claude/rules/api.md": note("Keep it stable.", paths="[api/**]"),
        ".claude/memory/isbn.md": note(),
        ".claude/agent-memory/reviewer/style.md": note(),
    }
    commit(write(folder / "repository", repository))
    write(folder, MEMORY)
    script = Path(__file__).with_name("surface.py")
    return subprocess.check_output([python, script], cwd=folder, encoding="utf-8")
