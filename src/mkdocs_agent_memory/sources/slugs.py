"""The folder names that agents derive from a project's path, and the way back."""

import json
import os
import re
from collections.abc import Iterator
from functools import cache
from glob import glob
from pathlib import Path

from mkdocs_agent_memory.core.source import ProjectInfo
from mkdocs_agent_memory.core.urls import slugify
from mkdocs_agent_memory.sources.walk import folder_names, original_of

MAX_SLUG = 200
"""Claude Code cuts a longer slug here and adds a hash."""
_TRANSCRIPT_BYTES = 64 * 1024
_MAX_TRANSCRIPTS = 5

_CONTAINER = r"(?:code|src|dev|git|github|repos?|projects?|work|workspace|documents|desktop)"
REST_OF_USER = rf"(?:(?:-[^\W_]+){{0,2}}?(?=-(?i:{_CONTAINER})-.))?"
"""A slug does not say where a user name such as `jane.doe` ends, but a usual folder does."""
_HOME = re.compile(
    r"^-(?:var-)?root(?:-|$)"
    rf"|^(?:.*?-)??(?:home|users)-[^-]*{REST_OF_USER}(?:-|$)",
    re.IGNORECASE,
)
_CLOUD_ACCOUNT = re.compile(r"^Library-CloudStorage-GoogleDrive-.*?-(?:My-Drive|Shared-drives)")
_IS_PATH = re.compile(r"-|[A-Za-z]--")


@cache
def claude_slug(path: str) -> str:
    """Make the slug, before any cut. The agent counts UTF-16 units, so an emoji is two dashes."""
    return re.sub(r"[^A-Za-z0-9]", lambda match: "--" if match[0] > "\uffff" else "-", path)


def apr_slug(path: str) -> str:
    return "-" + re.sub(r"[/\\]", "-", path.lstrip("/\\"))


def is_slug(name: str) -> bool:
    return _IS_PATH.match(name) is not None


def encodes_to(path: str, slug: str) -> bool:
    full = claude_slug(path)
    if len(full) > MAX_SLUG and slug.startswith(full[:MAX_SLUG] + "-"):
        return True
    return slug in (full, apr_slug(path))


def without_home(slug: str) -> str:
    """Take the user's home folder off a slug: `code-shop` for `-home-dev-code-shop`."""
    if not is_slug(slug):
        return slug
    match = _HOME.match(slug)
    end = match.end() if match else 0
    # Where the pattern would leave a piece of this user's own name, hiding it comes first.
    home = Path.home()
    own = claude_slug(str(home)) + "-"
    is_sure = home.parent.name.lower() in ("home", "users") if match else len(home.parts) > 1
    if is_sure and f"{slug}-".startswith(own):
        end = max(end, len(own))
    short = _CLOUD_ACCOUNT.sub("", slug[end:]).strip("-")
    return short or ("home" if end and not slug[end:] else "")


def info(project: Path) -> ProjectInfo:
    """Work out what a `<slug>` folder under a projects root says about its project."""
    slug = project.name
    short = without_home(slug)
    name = short
    real = None
    other_names: tuple[str, ...] = ()
    if is_slug(slug):
        name = re.sub(rf"^(?:{_CONTAINER}-)+(?=\w)", "", short, flags=re.IGNORECASE)
        other_names = (name,)
        real = _on_disk(slug) or _from_transcripts(project)
        if real and short != "home":
            name = re.split(r"[/\\]", real.rstrip("/\\"))[-1]
    return ProjectInfo(
        slug=slug,
        id=slugify(short) or "project",
        name=name or "Project",
        identities=(claude_slug(slug) if is_slug(slug) else str(project),),
        rank=1,
        repository=Path(real) if real and os.path.isdir(real) else None,
        other_names=other_names,
        possible_names=() if real or not is_slug(slug) else _possible_names(slug),
    )


def _possible_names(slug: str) -> tuple[str, ...]:
    """List what the checkout may have been called, since any dash may have been a slash.

    That is the slug's end. Tools put a worktree's checkout anywhere in its path.
    """
    words = (original_of(slug) or slug).split("-")
    ends = range(1, len(words) + 1) if "worktrees" in words else [len(words)]
    names = {"-".join(words[start:end]) for end in ends for start in range(1, end)}
    names |= {slug[dash.end() :] for dash in re.finditer("-", slug)}
    return tuple(sorted(names - {""}))


def _on_disk(slug: str) -> str | None:
    """Find the one folder that encodes to the slug. Of two, neither can be trusted."""
    root = "/" if slug.startswith("-") else f"{slug[0]}:\\"
    found = list(_descend(root, slug)) if Path(root).is_absolute() else []
    return found[0] if len(found) == 1 else None


def _descend(folder: str, slug: str) -> Iterator[str]:
    wanted = claude_slug(slug)
    for name in folder_names(folder):
        path = os.path.join(folder, name)  # noqa: PTH118 (a Path for each takes most of the time)
        if encodes_to(path, slug):
            yield path
        elif wanted.startswith(claude_slug(path) + "-"):
            yield from _descend(path, slug)


def _from_transcripts(project: Path) -> str | None:
    """Read the first `cwd` of a transcript. Nothing else in one is used."""
    # `Path.glob` raises if the folder has just gone.
    for name in sorted(glob("*.jsonl", root_dir=project))[:_MAX_TRANSCRIPTS]:  # noqa: PTH207
        if not os.path.isfile(transcript := project / name):
            continue
        try:
            with transcript.open("rb") as file:
                match = re.search(rb'"cwd"\s*:\s*("(?:[^"\\]|\\.)*")', file.read(_TRANSCRIPT_BYTES))
            cwd: str = json.loads(match[1]) if match else ""
        except (OSError, ValueError):
            continue
        if cwd and encodes_to(cwd, project.name):
            return cwd
    return None
