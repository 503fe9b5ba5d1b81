"""When a memory last changed: by its frontmatter, else by git, else by the file's time."""

import os
import re
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from pathlib import Path

from mkdocs_agent_memory.core.messages import UserError
from mkdocs_agent_memory.core.source import DateSource, Frontmatter
from mkdocs_agent_memory.sources import git

Dated = tuple[datetime, DateSource]


_KEYS = re.compile(r"(?:last|date)?[-_ ]?(?:modified|updated)(?:[-_ ]?(?:at|on|date))?|lastmod")


def now() -> datetime:
    """Return the present time to the second, or that of `SOURCE_DATE_EPOCH`."""
    try:
        return datetime.fromtimestamp(int(os.environ.get("SOURCE_DATE_EPOCH") or time.time()), UTC)
    except (ValueError, OverflowError, OSError):
        raise UserError("SOURCE_DATE_EPOCH must be a whole number of seconds since 1970.") from None


def stated_date(frontmatter: Frontmatter) -> datetime | None:
    """Read the date from `modified`, else from another tool's key for it, such as `updated`."""
    others = (one.key for one in frontmatter.assignments if _KEYS.fullmatch(one.key))
    dates = (parse_date(frontmatter.text(key)) for key in ("modified", *others))
    return next(filter(None, dates), None)


def parse_date(text: str | None) -> datetime | None:
    """Read an ISO date or time. One without a zone is UTC, so that every machine agrees."""
    try:
        moment = datetime.fromisoformat((text or "").strip())
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return None


def from_timestamp(seconds: float) -> datetime:
    try:
        return datetime.fromtimestamp(int(seconds), UTC)
    except (ValueError, OverflowError, OSError):
        return datetime.fromtimestamp(0, UTC)


def git_dates(folders: Iterable[Path]) -> dict[Path, Dated]:
    """Find the last commit of each unchanged file, in one pass for each repository."""
    by_root = defaultdict(list)
    for folder in folders:
        if root := git.root_of(folder):
            by_root[root].append(folder)
    return {
        root / file: dated
        for root, inside in by_root.items()
        for file, dated in _last_commits(root, os.path.commonpath(inside))
    }


def _last_commits(root: Path, scope: str) -> Iterator[tuple[str, Dated]]:
    log = git.run(root, "log", "-z", "--name-only", "--no-renames", "--format=/%at %P", "--", scope)
    status = git.run(root, "status", "-z", "--porcelain", "--no-renames", "-uall", "--", scope)
    if not log or status is None:
        return
    shallow = git.run(root, "rev-parse", "--is-shallow-repository") == b"true\n"
    seen = {entry[3:] for entry in status.split(b"\0")}
    dated: Dated | None = None
    for field in log.split(b"\0"):
        field = field.lstrip(b"\n")
        if commit := re.fullmatch(rb"/(-?\d*) (.*)", field):  # no path starts with a slash
            source: DateSource = "shallow" if shallow and not commit[2] else "git"
            dated = (from_timestamp(int(commit[1] or 0)), source)
        elif field and dated and field not in seen:
            seen.add(field)
            yield os.fsdecode(field), dated
