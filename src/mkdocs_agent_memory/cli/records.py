"""How `list` and `show` describe one file."""

from mkdocs_agent_memory.model.view import Memory, View
from mkdocs_agent_memory.model.wording import count


def place(memory: Memory) -> str:
    """The file's project and path, which are unique and which `show` accepts."""
    return memory.folder.key + memory.file


def status(memory: Memory) -> str:
    return "withheld" if memory.withheld else "published"


def standing(memory: Memory, view: View) -> str:
    """Such as "superseded by shop/new.md". Empty for a memory that still holds."""
    newer = view.successor(memory)
    if newer and memory.status != "superseded":
        return f"{memory.status}, superseded by {place(newer)}"
    return f"superseded by {place(newer)}" if newer else memory.status or ""


def remarks(memory: Memory) -> str:
    """What a build does to the file, in parentheses after two spaces. Empty for nothing."""
    found = [memory.withheld] if memory.withheld else []
    if memory.passages:
        found.append(count(memory.passages, "private passage"))
    for line, kind in memory.masked:
        found.append(f"masked: {kind}{f' on line {line}' if line else ''}")
    return f"  ({'; '.join(found)})" if found else ""


def record(memory: Memory, view: View) -> dict[str, object]:
    return {
        "project": memory.folder.project,
        "file": memory.file,
        "name": memory.name,
        "title": memory.title,
        "description": memory.description,
        "type": memory.type,
        "author": memory.folder.author,
        "subagent": memory.folder.subagent,
        "modified": memory.modified.isoformat(),
        "status": memory.status,
        "superseded_by": (newer := view.successor(memory)) and newer.file,
        "withheld": memory.withheld,
        "private_passages": memory.passages,
        "masked": len(memory.masked),
    }
