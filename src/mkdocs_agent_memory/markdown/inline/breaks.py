"""Keep the breaks around a line such as `Port: 2222`, while hard-wrapped prose flows."""

import re

from markdown_it import rules_inline

from mkdocs_agent_memory.markdown.inline.state import InlineState

_WORD = r"[^\s:：,;*`\[]{1,30}+(?<![.!?])"
_LABEL = re.compile(
    rf"""[ \t]*+ (?:[^\x00-\x7f\w]{{1,3}}+[ ]?)?                    # an emoji
    (?: (?P<sure> \*\*[^*\n]{{1,60}}+(?<=[:：])\*\* | [A-Z][A-Z\d_]++= )
      | \*\*[^*\n]{{1,60}}+\*\* (?:[ ]\([^()\n]{{1,40}}\))? [:：]
      | [*_]? (?: `[^`\n]{{1,60}}+` | (?=\w){_WORD}(?:[ ]{_WORD}){{0,3}}+ ) \*?
        (?: :[*_]?(?!\S) | ： )
    )""",
    re.VERBOSE,
)
_ENDS_CLAUSE = re.compile(r"[.!?:)。！？：）][*_\"”]*\Z")
_WRAPPED = range(40, 121)
"""The length of a line that was broken only to fit, with the word that did not."""


def line_break(state: InlineState) -> bool:
    text, end = state.src, state.pos
    rules_inline.newline(state, False)
    above = text[text.rfind("\n", 0, end) + 1 : end]
    line = _line_at(text, state.pos)
    if _is_meant(above, line, _line_at(text, state.pos + len(line) + 1)):
        state.tokens[-1].type = "hardbreak"
    return True


def _line_at(text: str, start: int) -> str:
    end = text.find("\n", start)
    return text[start:end] if end >= 0 else text[start:]


def _is_meant(above: str, line: str, below: str) -> bool:
    """Tell whether `line` is one of its own, and not the rest of the one above."""
    label, width = _LABEL.match(line), len(above) + 1 + len(line.partition(" ")[0])
    if not label:
        is_new = line[:1].isupper() and width < _WRAPPED.start and not above.endswith(",")
        return is_new and bool(_LABEL.match(above))
    ends_clause = bool(_ENDS_CLAUSE.search(above[-8:]))
    is_wrapped = width in _WRAPPED and not ends_clause
    is_listed = bool(_LABEL.match(above) or _LABEL.match(below))
    if label["sure"]:
        return True
    name = label[0].lstrip("*_")
    if name[0].islower() or name[0] == "`":  # as a sentence may go on, up to its colon
        return is_listed and (not is_wrapped or " " not in name)
    return is_listed or not is_wrapped
