"""The auto-memory that an agent on this machine loads for a folder."""

import os
from pathlib import Path

from mkdocs_agent_memory.context.layers import Layer
from mkdocs_agent_memory.context.models import index_layer
from mkdocs_agent_memory.model.errors import UnreadableError
from mkdocs_agent_memory.sources import frontmatter, git, homes
from mkdocs_agent_memory.sources.files import read_bytes, read_text
from mkdocs_agent_memory.sources.slugs import MAX_SLUG, apr_slug, claude_slug
from mkdocs_agent_memory.sources.walk import children, real


def claude_index(root: Path, warnings: dict[str, str]) -> list[Layer]:
    path = (homes.claude_moved_memory() or _claude_folder(_main_checkout(root))) / "MEMORY.md"
    if not os.path.lexists(path):
        return []
    try:
        body = frontmatter.split(read_text(path, allow_empty=True))[1]
        return [index_layer(body, path.stat().st_size)]
    except (UnreadableError, OSError) as error:
        warnings[str(path)] = str(error)
        return []


def apr_files(directory: Path, root: Path, warnings: dict[str, str]) -> list[Layer]:
    """Those of the folder itself, else of its project."""
    owners = (directory, real(directory), root, _main_checkout(root))
    folders = (homes.apr_root() / apr_slug(str(owner)) / "memory" for owner in owners)
    folder = next(filter(os.path.isdir, folders), None)
    try:
        paths = [path for path in folder.iterdir() if path.name.endswith(".md")] if folder else []
    except OSError as error:
        warnings[str(folder)] = f"it cannot be listed: {error.strerror}"
        return []
    layers = []
    for path in sorted(paths, key=os.fsencode):
        try:
            data = read_bytes(path)
            layers.append(Layer(path.name, "memory", len(data), len(data), data.decode()))
        except UnreadableError as error:
            warnings[str(path)] = str(error)
        except UnicodeDecodeError:
            warnings[str(path)] = "it is not UTF-8"
    return layers


def _claude_folder(project: Path) -> Path:
    slug, projects = claude_slug(str(project)), homes.claude_root()
    if len(slug) > MAX_SLUG:
        cut = (one for one in children(projects) if one.name.startswith(f"{slug[:MAX_SLUG]}-"))
        return next(cut, projects / slug) / "memory"
    return projects / slug / "memory"


def _main_checkout(folder: Path) -> Path:
    top = git.root_of(folder) or folder
    if not os.path.isfile(top / ".git"):
        return top
    common = git.run(top, "rev-parse", "--git-common-dir") or b""
    shared = real(top / os.fsdecode(common.rstrip(b"\n")))
    return shared.parent if shared.name == ".git" else top  # a submodule is its own project
