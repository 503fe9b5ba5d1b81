"""Which of a site's memory each agent loads."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from mkdocs_agent_memory.context import claude
from mkdocs_agent_memory.context.contexts import ShownStep
from mkdocs_agent_memory.context.layers import Layer, Step
from mkdocs_agent_memory.model.source import MAIN_AGENTS, SourceFolder
from mkdocs_agent_memory.model.view import Memory
from mkdocs_agent_memory.privacy.judging import JudgedFolder
from mkdocs_agent_memory.sources.homes import apr_root, claude_root
from mkdocs_agent_memory.sources.places import apr_memory, claude_memory
from mkdocs_agent_memory.sources.walk import real


def memory_steps(
    files: Mapping[str, Memory], folders: Sequence[JudgedFolder], agent: str
) -> Iterator[ShownStep]:
    """The memory that an agent loads by itself, which is never a folder in a repository."""
    own = [folder for folder in folders if _is_loaded_by(agent, folder.source)]
    folder = min(own, key=lambda one: one.shown.agent != agent, default=None)
    for note, _, address, _ in sorted(
        folder.files if folder else (), key=lambda f: os.fsencode(f.note.file)
    ):
        is_loaded = note.file == "MEMORY.md" if agent == "claude" else note.file.endswith(".md")
        if not is_loaded or "/" in note.file or not (memory := files.get(address.key)):
            continue
        try:
            size = note.path.stat().st_size
        except OSError:  # deleted since it was read
            continue
        if agent == "claude":
            layer = replace(claude.index_layer(note.body, size), text="")
        else:
            layer = Layer(memory.file, "memory", size, size)
        route = f"projects/{address.project}/" if note.is_index else f"projects/{memory.key}"
        yield ShownStep(Step(layer), route, bool(memory.withheld))


def _is_loaded_by(agent: str, folder: SourceFolder) -> bool:
    """Each agent has its own folder, which may be a symlink to the other's."""
    info = folder.info
    if not info.inferred or folder.subagent or not {agent, folder.agent} <= set(MAIN_AGENTS):
        return False
    if agent == ("apr" if folder.path.is_relative_to(apr_root()) else folder.agent):
        return True
    if not info.repository:
        own = (apr_root() if agent == "apr" else claude_root()) / info.slug / "memory"
    else:
        own = (apr_memory if agent == "apr" else claude_memory)(str(info.repository))
    return real(own) == real(folder.path)
