"""The comments that start and end a private passage."""

import re

from mkdocs_agent_memory.markup.inline.state import InlineState

_PRIVATE = re.compile(r"<!--\s*+(/?)private\s*+-->", re.IGNORECASE)


def private_mark(state: InlineState) -> bool:
    match = _PRIVATE.match(state.src, state.pos)
    if not match:
        return False
    token = state.push("private", "", 0)
    token.content, token.info = match[0], "end" if match[1] else "start"
    state.pos = match.end()
    return True
