"""The private repository that holds the snapshots. docs/storage.md describes its layout."""

import contextlib
import hashlib
import os
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from mkdocs_agent_memory.core import storage
from mkdocs_agent_memory.core.messages import UserError

BRANCH = "refs/heads/main"
_VERSION = 1
_LOCK_SECONDS = 30


def home() -> Path:
    return storage.state_folder() / "history"


def repository() -> Path:
    return home() / "snapshots.git"


def prefix_of(folder: Path) -> str:
    """Return the path below which the repository keeps a memory folder's files."""
    return hashlib.sha256(os.fsencode(folder)).hexdigest()[:16] + "/"


def exists() -> bool:
    """Tell whether there are snapshots. Raise for a layout that this release does not know."""
    try:
        found = (home() / "version").read_bytes().strip()
    except OSError:
        return False
    if found != b"%d" % _VERSION:
        cause = "are from a newer release" if found.isdigit() else "have a damaged version file"
        raise UserError(
            f"the snapshots in {home()} {cause}. Upgrade mkdocs-agent-memory, or move that folder"
        )
    return os.path.isdir(repository())


def git(*arguments: str, stdin: bytes = b"", at: Path | None = None) -> bytes:
    """Run git with none of the user's config, hooks or variables. Raise OSError if it fails."""
    environment = {k: v for k, v in os.environ.items() if not k.startswith("GIT_")}
    environment |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "LC_ALL": "C"}
    # Before 2.32, git knows no GIT_CONFIG_GLOBAL.
    environment |= dict.fromkeys(("HOME", "XDG_CONFIG_HOME"), str(home()))
    options = ["-c", "gc.autoDetach=false", "-c", "core.fsync=committed"]
    done = subprocess.run(
        ["git", *options, f"--git-dir={at or repository()}", *arguments],
        env=environment,
        input=stdin,
        capture_output=True,
        umask=0o077,
    )
    if done.returncode:
        reason = done.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise OSError(reason or f"git {arguments[0]} failed")
    return done.stdout


@contextlib.contextmanager
def writing() -> Iterator[None]:
    """Be the only writer, and make the repository if there is none."""
    busy = OSError(f"another snapshot has been running for {_LOCK_SECONDS} s")
    with storage.locked(home() / "lock", _LOCK_SECONDS, busy):
        if not exists():
            _create()
        for name in (BRANCH, "HEAD", "packed-refs"):  # what a killed git leaves
            (repository() / f"{name}.lock").unlink(missing_ok=True)
        yield


def _create() -> None:
    """Make the repository. Each part appears by a rename, so none is ever half there."""
    draft = home() / "draft"
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(mode=0o700)
    if not os.path.isdir(repository()):
        git("init", "--quiet", "--bare", "--template=", at=draft / "git")
        git("symbolic-ref", "HEAD", BRANCH, at=draft / "git")
        (draft / "git").rename(repository())
    storage.write_whole(home() / "version", b"%d\n" % _VERSION, draft / "version")
    draft.rmdir()
