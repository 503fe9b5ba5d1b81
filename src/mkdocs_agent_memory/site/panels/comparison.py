"""Show two near-copies side by side: the lines that differ, marked, among their neighbours."""

from collections import defaultdict
from collections.abc import Sequence

from markupsafe import Markup, escape

from mkdocs_agent_memory.checks.difference import Difference, changes
from mkdocs_agent_memory.core.report import Finding
from mkdocs_agent_memory.core.view import Memory
from mkdocs_agent_memory.site.panels.findings import is_pair
from mkdocs_agent_memory.site.site import Site

_MAX_LINES = 8
_REACH = 160
"""Characters kept on each side of a mark."""
_MAX_MARKS = 12
"""In one line."""

_Mark = tuple[int, int, bool]


def compare(site: Site, finding: Finding) -> list[tuple[Memory, Markup]]:
    """Pair each of the two memories with its excerpt. Other rules' findings give nothing."""
    if not is_pair(finding) or not finding.place.key:
        return []
    pair = site.view.files[finding.place.key], site.view.files[finding.others[0]]
    # A finding is listed among all, and again in its project.
    excerpts = site.derived(_excerpts, *(memory.body.text.value for memory in pair))
    return list(zip(pair, excerpts, strict=True))


def _excerpts(site: Site, *texts: str) -> list[Markup]:
    found = changes(*texts)
    lines = [text.split("\n") for text in texts]
    marks = [_marks(found, side) for side in (0, 1)]
    excerpts = []
    for side in (0, 1):
        # Where only the other text has words, this one shows its line of the same number.
        focus = list(marks[side] or marks[1 - side]) or [0, 2]
        excerpts.append(_excerpt(lines[side], marks[side], focus))
    return excerpts


def _marks(found: Sequence[Difference], side: int) -> dict[int, list[_Mark]]:
    """Group one side's marks by line, those with a clash first."""
    marks: dict[int, list[_Mark]] = defaultdict(list)
    for change in sorted(found, key=lambda change: not change.clash):
        for line, start, end in change.sides[side]:
            marks[line].append((start, end, change.clash))
    return dict(marks)


def _excerpt(lines: list[str], marks: dict[int, list[_Mark]], focus: list[int]) -> Markup:
    around = (min(n + step, len(lines) - 1) for step in (0, 1, -1) for n in focus)
    wanted = [n for n in dict.fromkeys(around) if n >= 0 and lines[n].strip()][:_MAX_LINES]
    pieces, after = [], 0
    for number in [*sorted(wanted), len(lines)]:
        if any(map(str.strip, lines[after:number])):
            pieces.append("…")
        if number < len(lines):
            pieces.append(_marked(lines[number], marks.get(number, [])))
        after = number + 1
    return Markup("\n".join(pieces))


def _marked(line: str, marks: list[_Mark]) -> str:
    pieces, position = [], 0
    for start, end, is_clash in sorted(marks[:_MAX_MARKS]):
        tag = '<mark class="am-clash">' if is_clash else "<mark>"
        before = _shortened(line[position:start], _REACH if position else 0, _REACH)
        pieces.append(f"{before}{tag}{_shortened(line[start:end], _REACH, _REACH)}</mark>")
        position = end
    return "".join(pieces) + _shortened(line[position:], _REACH if marks else 2 * _REACH, 0)


def _shortened(text: str, head: int, tail: int) -> str:
    if len(text) > head + tail + 1:
        text = f"{text[:head]}…{text[len(text) - tail :]}"
    return str(escape(text))
