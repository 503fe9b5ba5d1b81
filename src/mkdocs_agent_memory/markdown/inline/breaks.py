"""Keep the breaks around a line such as `Port: 2222`, while hard-wrapped prose flows."""

import re

from markdown_it import rules_inline

from mkdocs_agent_memory.markdown.inline.state import CJK, InlineState

_WORD = r"""(?: `[^`\n]{1,60}+` | \[\[?[^\[\]\n]{1,60}+\](?:\]|\([^()\s]{1,200}+\))
              | [^\s:：,;*`\[]{1,30}+(?<![.!?]) )"""
_LABEL = re.compile(
    rf"""[ \t]*+ (?:[^\x00-\x7f\w]{{1,3}}+[ ]?)?                    # an emoji
    (?: (?P<sure> \*\*[^*\n]{{1,60}}+(?<=[:：])\*\* | \*\*[A-Z][^*\n]{{1,60}}+\*\*[ \xa0]?: )
      | (?:export[ ])? [^\W\d]\w*+=(?!=)
      | \*\*[^*\n]{{1,60}}+\*\* (?:[ ]\([^()\n]{{1,40}}\))? [ \xa0]?[:：]
      | [*_]? (?=[-/.@$~]{{0,2}}[\w`\[]) (?:[A-Z][a-z]{{1,5}}\.[ ](?=[a-z]))?  # Max. idle
        {_WORD}(?:[ ]{_WORD}){{0,3}}+ \*?
        (?: [ \xa0\u202f]*+:[*_]?(?!\S) | ： | (?<=[^\x00-\x7f]): )
    )""",
    re.VERBOSE,
)
_ENDS_CLAUSE = re.compile(r"[.!?:)。！？：）][*_\"”]*\Z")
_ALL_BOLD = re.compile(r"\*\*[^*]++\*\*")
_DANGLES = re.compile(r" (?:an?|the|one|of|in|on|at|to|by|for|from|into|with|and|or|is|that)\Z")
_WRAPPED = range(40, 121)
"""The columns of a line that was broken only to fit, with the word that did not."""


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
    label, label_above = _LABEL.match(line), _LABEL.match(above)
    if not label and not label_above:
        return False
    wide = len(CJK.findall(above))
    width = len(above) + wide + 1 + (1 if CJK.match(line) else len(line.partition(" ")[0]))
    if not label:
        return line[:1].isupper() and width < _WRAPPED.start and not above.endswith(",")
    is_prose = (wide or above.count(" ") > 2) and not _ALL_BOLD.fullmatch(above)
    is_wrapped = is_prose and width in _WRAPPED and not _ENDS_CLAUSE.search(above[-8:])
    label_below = _LABEL.match(below)
    if is_wrapped and not label_below and _DANGLES.search(above) and line.count(" ") > 2:
        return False
    if label[0].endswith("=") and above.endswith(","):
        return False
    if label["sure"]:
        return True
    is_listed = bool(label_above or label_below)
    name = label[0].lstrip("*_")
    if name[0].islower() or name[0] in "`[-/.@$~":  # as a sentence may go on, up to its colon
        return is_listed and (not is_wrapped or " " not in name.removeprefix("export "))
    return is_listed or not is_wrapped
