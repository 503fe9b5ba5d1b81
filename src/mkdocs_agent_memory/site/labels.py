"""The words and flags for types, dates, folders and findings, the same on every page."""

from collections import Counter
from collections.abc import Iterable
from datetime import date

from markupsafe import Markup, escape

from mkdocs_agent_memory.core.source import MAIN_AGENTS, DateSource
from mkdocs_agent_memory.core.urls import segment, slugify
from mkdocs_agent_memory.core.view import Folder, Memory
from mkdocs_agent_memory.links.resolver import TYPES
from mkdocs_agent_memory.reviews.current import Raised
from mkdocs_agent_memory.reviews.records import Verdict

_UNTYPED = "untyped"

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
    """Format a date without `strftime`, whose month names follow the machine's locale."""
    return f"{moment.day} {_MONTHS[moment.month - 1]} {moment.year}"


def type_of(memory: Memory) -> str:
    return memory.type or _UNTYPED


def row_type(memory: Memory) -> str:
    return "index" if memory.is_index else type_of(memory)


def type_label(kind: str) -> str:
    return kind[:1].upper() + kind[1:]


def type_order(kind: str) -> tuple[int, str]:
    """Return a key that sorts the usual types first, then others by name, then the untyped."""
    return (TYPES.index(kind) if kind in TYPES else len(TYPES) + (kind == _UNTYPED), kind)


def type_counts(memories: Iterable[Memory]) -> list[tuple[str, int]]:
    return sorted(Counter(map(type_of, memories)).items(), key=lambda pair: type_order(pair[0]))


def person(author: str | None) -> str:
    """Return an author's name as it stands after `by--`, which is the same for each spelling."""
    return (slugify(author) or segment(author)) if author else ""


def agent_label(folder: Folder) -> str:
    """Name the folder's agent, or return an empty string for Claude Code and apr."""
    return "" if folder.agent in MAIN_AGENTS else _AGENTS.get(folder.agent, folder.agent)


def folder_label(folder: Folder) -> str:
    """Name a folder's author, agent and subagent. A project's only, plain folder has none."""
    subagent = folder.subagent and f"{folder.subagent} subagent"
    return " · ".join(filter(None, (folder.author, agent_label(folder), subagent)))


def index_label(index: Memory) -> str:
    return " · ".join(filter(None, (folder_label(index.folder), index.file)))


def verdict_line(verdict: Verdict) -> str:
    """Say what a person concluded, as in "Marked wrong by Ann on 4 Mar 2026: The port changed."."""
    who = f" by {verdict.by}" if verdict.by else ""
    said = f"{'Confirmed' if verdict.is_ok else 'Marked wrong'}{who} on {day(verdict.when)}"
    return f"{said}: {verdict.note}" if verdict.note else said


def finding_line(raised: Raised) -> str:
    """Say what an agent found, with who and when."""
    record = raised.record
    return f"{record.rule} ({raised.by}, {day(record.when)}): {record.why}".rstrip(": ")


def withheld_flag(words: str = "not published") -> str:
    return f'<span class="am-flag am-flag--withheld">{words}</span>'


def worded(message: str) -> Markup:
    """Render a message as HTML, with what is between backticks as code."""
    pieces = enumerate(map(escape, message.split("`")))
    return Markup("".join(f'<code dir="auto">{p}</code>' if n % 2 else p for n, p in pieces))
