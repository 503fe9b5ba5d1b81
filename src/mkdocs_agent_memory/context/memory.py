"""The auto-memory that an agent on this machine loads for a folder."""

import os
from pathlib import Path

from mkdocs_agent_memory.context.claude import index_layer
from mkdocs_agent_memory.context.layers import Layer
from mkdocs_agent_memory.model.errors import UnreadableError
from mkdocs_agent_memory.sources import frontmatter
from mkdocs_agent_memory.sources.files import read_bytes, read_text
from mkdocs_agent_memory.sources.places import apr_memory, claude_memory, main_checkout
from mkdocs_agent_memory.sources.walk import real


def claude_index(root: Path, warnings: dict[str, str]) -> list[Layer]:
    path = claude_memory(str(root)) / "MEMORY.md"
    if not os.path.lexists(path):
        return []
    try:
        body = frontmatter.split(read_text(path, allow_empty=True))[1]
        return [index_layer(body, path.stat().st_size)]
    except (UnreadableError, OSError) as error:
        warnings[str(path)] = str(error)
        return []


def apr_files(directory: Path, root: Path, warnings: dict[str, str]) -> list[Layer]:
    """The memory files that apr has for the folder itself, else for its project."""
    owners = (directory, real(directory), root, main_checkout(root))
    folders = (apr_memory(str(owner)) for owner in owners)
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
