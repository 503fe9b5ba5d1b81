"""Read code spans and bare file names, which are links when they name a memory."""

import re

from markdown_it.rules_inline import backtick

from mkdocs_agent_memory.core.document import CodeSpan
from mkdocs_agent_memory.markdown.inline.state import InlineState
from mkdocs_agent_memory.markdown.source import Reference

_NAMES_MEMORY = re.compile(r"""(?!.*://)[^\s*?<>|"{}=]*[^\s*?<>|"{}=/\\]\.(?i:md)|mem:[^\s*<>]+""")
_LETTER = r"[^\W\u2e80-\U0003ffff]"  # Chinese and Japanese put no space before a name
_FILE_STEM = re.compile(rf"(?<![./~\\:@-])(?<!{_LETTER}){_LETTER}(?:{_LETTER}|[./-])*+\Z")
_ENDING = re.compile(rf"\.md(?!{_LETTER}|[./-]{_LETTER})")
_PREFIX = re.compile(r"(?<![A-Za-z0-9_:/.$-])mem\Z")
_BARE_NAME = re.compile(r":[^\W\d_](?:[\w./-]*[^\W_])?")


def bare_name(state: InlineState) -> bool:
    """Read Serena's `mem:name` without backticks. `mem` has already been read as plain text."""
    name = _BARE_NAME.match(state.src, state.pos)
    if not name or not _PREFIX.search(state.pending[-4:]):
        return False
    state.pending = state.pending[:-3]
    text, span = f"mem{name[0]}", state.span(state.pos - 3, name.end())
    state.push_link(Reference("code", text, "", False, *span), text)
    state.pos = name.end()
    return True


def bare_file(state: InlineState) -> bool:
    """Read a file's name without backticks, as in an index. Its stem is in the pending text."""
    name = _FILE_STEM.search(state.src, max(0, state.pos - 250), state.pos)
    if not name or not state.pending.endswith(name[0]) or not _ENDING.match(state.src, state.pos):
        return False
    state.pending = state.pending[: -len(name[0])]
    state.pos += len(".md")
    text = f"{name[0]}.md"
    state.push_link(Reference("code", text, "", False, *state.span(name.start(), state.pos)), text)
    return True


def code_span(state: InlineState) -> bool:
    start, count = state.pos, len(state.tokens)
    backtick(state, False)
    if len(state.tokens) == count:  # backticks without a partner
        return True
    token = state.tokens[-1]
    if state.block.meta.get("in_table"):
        token.content = token.content.replace("\\|", "|")
    text = token.content
    start, end = state.span(start, state.pos)
    state.source.code.append(CodeSpan(text, state.source.line_at(start)))
    token.info = state.source.code_dir  # its attributes
    if _NAMES_MEMORY.fullmatch(text):
        reference = Reference("code", text, "", True, start, end)
        state.push_link(reference, text, [state.tokens.pop()])
    return True
