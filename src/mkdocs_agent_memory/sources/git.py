"""Ask git about a repository without changing it, and find where a browser finds it."""

import os
import re
import subprocess
from collections.abc import Hashable
from pathlib import Path
from urllib.parse import quote

_REMOTE = re.compile(
    r"(?:[a-z][a-z0-9+.-]*://(?:.*@)?(?P<host>[^/:@]+)(?::\d*)?/"
    r"|(?:.*@)?(?P<scp>[^/:@\\]{2,}):(?!//))"
    r"/?(?P<path>[^?#]+?)(?:\.git)?/*(?:[?#].*)?",
    re.IGNORECASE,
)
_INHERITED = ("GIT_CONFIG_", "GIT_EXEC_PATH", "GIT_TEST_ASSUME_DIFFERENT_OWNER")
_SETTINGS = (
    "color.diff=false",
    "color.status=false",
    "core.fsmonitor=false",
    "core.quotePath=false",
    f"diff.orderFile={os.devnull}",
    "diff.relative=false",
    "diff.renameLimit=1000",
    "diff.renames=true",
    "i18n.logOutputEncoding=UTF-8",
    "log.follow=false",
    "log.mailmap=true",
    "log.showRoot=true",
    "log.showSignature=false",
    "mailmap.blob=",
    f"mailmap.file={os.devnull}",
)
"""What shapes git's output. The rest of the user's config has to stay: it says which repositories
are trusted, which files are ignored, and how line ends and filters make a checkout."""


def run(folder: Path, *arguments: str, stdin: bytes = b"") -> bytes | None:
    """Run git and return what it prints, or None if it is missing or fails."""
    done = _start(folder, arguments, stdin)
    return done.stdout if done and not done.returncode else None


def is_unsafe(root: Path) -> bool:
    """Tell whether git refuses the repository because another user owns it."""
    done = _start(root, ("rev-parse",), b"")
    return done is not None and b"safe.directory" in done.stderr


def _start(
    folder: Path, arguments: tuple[str, ...], stdin: bytes
) -> subprocess.CompletedProcess[bytes] | None:
    # A hook's GIT_DIR, for one, would point at another repository.
    environment = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("GIT_") or name.startswith(_INHERITED)
    }
    environment |= {"GIT_LITERAL_PATHSPECS": "1"}
    environment |= {"GIT_OPTIONAL_LOCKS": "0"}  # `status` would rewrite the index
    environment |= {"GIT_NO_LAZY_FETCH": "1"}  # a partial clone would ask its remote
    options = [word for setting in _SETTINGS for word in ("-c", setting)]
    try:
        return subprocess.run(
            ["git", *options, "-C", str(folder), *arguments],
            env=environment,
            input=stdin,
            capture_output=True,
        )
    except OSError:
        return None


def root_of(path: Path) -> Path | None:
    """Find the work tree that holds a path, without starting git."""
    return next((at for at in (path, *path.parents) if os.path.exists(at / ".git")), None)


def remote(root: Path) -> str | None:
    """Return `host/owner/name` of `origin`, else of the first remote."""
    if not os.path.exists(root / ".git"):
        return None
    output = run(root, "config", "--local", "--get-regexp", r"^remote\..*\.url$") or b""
    urls = dict(line.partition(" ")[::2] for line in output.decode(errors="replace").splitlines())
    return plain_remote(urls.get("remote.origin.url") or next(iter(urls.values()), ""))


def remote_as_of(root: Path, _state: Hashable) -> str | None:
    """Do as `remote`, for a cache, which keeps the result only while `_state` stays the same."""
    return remote(root)


def remotes(root: Path) -> list[str]:
    """List every remote, `origin` first: as it is written, and as `insteadOf` resolves it."""
    written = run(root, "config", "--local", "--get-regexp", r"^remote\..*\.url$") or b""
    lines = (written + (run(root, "remote", "-v") or b"")).decode(errors="replace").splitlines()
    lines.sort(key=lambda line: not line.startswith(("remote.origin.url ", "origin\t")))
    urls = (re.sub(r"^\S+\s| \((?:fetch|push)\).*", "", line) for line in lines)
    return list(dict.fromkeys(filter(None, map(plain_remote, urls))))


def plain_remote(url: str) -> str | None:
    """Reduce a remote's URL to `host/owner/name`. A local path gives None."""
    match = _REMOTE.fullmatch(url.strip())
    return f"{(match['host'] or match['scp']).lower()}/{match['path']}" if match else None


_FORGES = ("github.", "gitlab.")
"""Hosts whose URLs are `/blob/HEAD/<path>`, `/commit/<hash>` and `/issues/<number>`."""


def web_url(remote: str | None) -> str | None:
    return f"https://{quote(remote)}" if remote and remote.startswith(_FORGES) else None
