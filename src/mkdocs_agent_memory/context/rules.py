"""When a path-scoped rule applies."""

import re
from typing import NamedTuple

from mkdocs_agent_memory.context import globs
from mkdocs_agent_memory.model.errors import UnreadableError
from mkdocs_agent_memory.sources import frontmatter
from mkdocs_agent_memory.sources.instruction_files import InstructionKind

MAX_GLOBS = 100

_KEYS = {"claude": "paths", "cursor": "globs", "copilot": "applyTo"}


class Scope(NamedTuple):
    globs: tuple[str, ...] = ()
    """Relative to the repository's root."""
    on_request: bool = False
    """Without globs, Cursor and Copilot load a rule only when it is asked for."""
    line: int = 1
    """Where the globs are written."""


def scope_of(file: str, place: InstructionKind, text: str) -> Scope:
    """Raises UnreadableError where the frontmatter is over a limit."""
    if place.family == "instructions":
        return Scope()
    if place.family == "layered":
        name = file.removeprefix(".rules/").removesuffix(".md")
        return Scope((f"**/{globs.escape(name)}/**",))
    text = text.lstrip("\ufeff").replace("\r\n", "\n")
    fields, key = frontmatter.split(text)[0], _KEYS[place.family]
    if place.family == "cursor" and (fields.text("alwaysApply") or "").lower() == "true":
        return Scope()
    line = re.search(rf"^[ \t]*+{key}:(.*)", text, re.MULTILINE | re.IGNORECASE)
    value = next(iter(fields.every(key)), None)
    if isinstance(value, list):
        items = [str(item) for item in value if item is not None]
    elif isinstance(value, dict):  # `{a,b}` is a mapping to YAML
        items = [line[1]] if line else []
    else:
        items = [fields.text(key) or ""]
    items = [re.sub(r"\s#.*", "", item) for item in items]  # a YAML comment
    written = dict.fromkeys(glob for item in items for glob in globs.split(item))
    if len(written) > MAX_GLOBS:
        raise UnreadableError(f"it has more than {MAX_GLOBS} globs")
    return Scope(
        tuple(globs.escape(place.folder) + _anchored(glob, place) for glob in written),
        on_request=not written and place.family != "claude",
        line=text.count("\n", 0, line.start()) + 1 if line else 1,
    )


def _anchored(glob: str, place: InstructionKind) -> str:
    """To Cursor, `*.ts` means any folder. To the others it means the root."""
    is_anywhere = place.family == "cursor" and "/" not in glob and glob != "**"
    return f"**/{glob}" if is_anywhere else glob
