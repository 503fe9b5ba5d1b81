"""The words for types, dates and parts, the same on every page."""

from collections import Counter
from collections.abc import Iterable
from datetime import date

from mkdocs_agent_memory.core.source import MAIN_AGENTS, DateSource
from mkdocs_agent_memory.core.view import Folder, Memory
from mkdocs_agent_memory.links.resolver import TYPES

UNTYPED = "untyped"

DATE_SOURCES: dict[DateSource, str] = {
    "frontmatter": "from frontmatter",
    "git": "from git",
    "shallow": "or earlier, from git (shallow clone)",
    "file": "from the file's time",
}

_AGENTS = {
    "qwen": "Qwen Code",
    "gemini": "Gemini CLI",
    "codex": "Codex",
    "serena": "Serena",
    "cline": "Cline",
}

_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


def day(moment: date) -> str:
    """Not `strftime`, whose month names follow the machine's locale."""
    return f"{moment.day} {_MONTHS[moment.month - 1]} {moment.year}"


def type_of(memory: Memory) -> str:
    return memory.type or UNTYPED


def type_label(kind: str) -> str:
    return kind[:1].upper() + kind[1:]


def type_order(kind: str) -> tuple[int, str]:
    """The usual types first, then others by name, then the untyped."""
    return (TYPES.index(kind) if kind in TYPES else len(TYPES) + (kind == UNTYPED), kind)


def type_counts(memories: Iterable[Memory]) -> list[tuple[str, int]]:
    return sorted(Counter(map(type_of, memories)).items(), key=lambda pair: type_order(pair[0]))


def agent_label(folder: Folder) -> str:
    """Empty for Claude Code and apr."""
    return "" if folder.agent in MAIN_AGENTS else _AGENTS.get(folder.agent, folder.agent)


def folder_label(folder: Folder) -> str:
    """Empty for a project's only, plain folder."""
    subagent = folder.subagent and f"{folder.subagent} subagent"
    return " · ".join(filter(None, (folder.author, agent_label(folder), subagent)))
