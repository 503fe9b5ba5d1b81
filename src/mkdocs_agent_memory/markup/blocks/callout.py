"""`**Why:**` and `**How to apply:**` at the start of a line."""

import re

from markdown_it import rules_block
from markdown_it.rules_block import StateBlock

_LABEL = re.compile(r"\*\*(why|how to apply)(?:([:：])\*\*|\*\*([:：]))", re.IGNORECASE | re.ASCII)


def callout(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    match = _LABEL.match(state.src, state.bMarks[start] + state.tShift[start])
    if not match or state.is_code_block(start):
        return False
    if silent:
        return True
    opening = state.push("callout_open", "div", 1)
    opening.info, opening.map = match[1][:3].lower(), [start, start + 1]
    rules_block.paragraph(state, start, end, False)
    inline = state.tokens[-2]
    inline.content = inline.content[len(match[0]) :].lstrip(" \t\n")
    state.tokens[-3].meta["label"] = match[1] + (match[2] or match[3])

    announces_more = not inline.content or inline.content.endswith((":", "："))
    line = state.skipEmptyLines(state.line) if announces_more else state.line
    if line < end and not state.isEmpty(line) and state.sCount[line] >= state.blkIndent:
        for rule in (rules_block.fence, rules_block.list_block):
            if not rules_block.hr(state, line, end, True) and rule(state, line, end, False):
                break
    state.push("callout_close", "div", -1)
    return True
