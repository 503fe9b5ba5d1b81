"""Find where a file's frontmatter ends and its body starts, also when the block is damaged."""

import re
from collections.abc import Iterator
from dataclasses import replace

from mkdocs_agent_memory.core import merges
from mkdocs_agent_memory.core.messages import UnreadableError
from mkdocs_agent_memory.core.source import FLAGS, Assignment, Frontmatter, Problem, Value
from mkdocs_agent_memory.core.text import Text
from mkdocs_agent_memory.sources.yaml_keys import (
    ITEM,
    KNOWN_KEYS,
    Field,
    Line,
    YamlBlock,
    match_key,
    read_field,
)

MAX_BLOCK_BYTES = 64 * 1024
MAX_PROBLEMS = 20

_OPENING = re.compile(r"\s*+---[ \t]*+(?:#[^\n]*+)?\n")
_WRAPPER = re.compile(r"\s*+(`{3,}+|~{3,}+)[\w \t]*+(?=\n\s*+---)")
_CLOSING = re.compile(r"\n(?:---|\.\.\.)[ \t]*+(?:\n|\Z)")
_BLANK_LINES = re.compile(r"(?:[ \t]*+(?:\n|\Z))*+")
# YAML would drop this as a comment, but it is more likely the body of an unclosed block.
_HEADING = re.compile(r"\n\n#++ [^\n]*+\n(?=\n)(?!\s*+[a-z_]\w*+:)")
_FENCE = re.compile("```|~~~")
_WORD = re.compile(r"\w")
_IDENTIFIER = re.compile(r"[a-z_][\w.-]*")
_SHOWN_KEYS = ("name", "title", "description", "type", "tags")
_DESCRIPTION = re.compile(r"(?im)^[^\S\n]*+description[^\S\n]*+:")
_FLAG = rf"""["']?({"|".join(sorted(FLAGS))})["']?[ \t]*+(?:\n[ \t]*+)?[:=][ \t]*+"""
_FLAG_LINE = re.compile(rf"\n(?:[^\S\n]|[-?\u200b\ufeff]|metadata[:.])*+{_FLAG}(.*)", re.IGNORECASE)
_FLAG_IN_BRACES = re.compile(rf"[{{,][ \t]*+{_FLAG}([^,}}\n]*)", re.IGNORECASE)


def split(text: str) -> tuple[Frontmatter, Text]:
    """Split a file into frontmatter and body. Text that belongs to no key leads the body."""
    fields, body = _split(text)
    if merges.conflicts(text):  # either side may withhold the file, but neither may publish it
        given = (one for side in merges.either_side(text) for one in _split(side)[0].assignments)
        more = [one._replace(text=None) for one in given if not _publishes(one.key, one.value)]
        known = {(one.key, repr(one.value)) for one in fields.assignments}
        more = [one for one in more if (one.key, repr(one.value)) not in known]
        fields = replace(fields, assignments=(*fields.assignments, *more))
    return fields, body


def _split(text: str) -> tuple[Frontmatter, Text]:
    if fence := _WRAPPER.match(text):
        fields, body = _split(_unwrapped(text, fence))
        if fields.data:
            problem = Problem(1, "the frontmatter is inside a code fence; remove the fence")
            return replace(fields, problems=(problem, *fields.problems)), body
    opening = _OPENING.match(text)
    if not opening:
        return Frontmatter(), _body(text, 0, [])
    start = opening.end()
    first_line = text.count("\n", 0, start) + 1
    closing = _CLOSING.search(text, start - 1)
    region = text[start : closing.start() + 1] if closing else text[start:]
    lines = list(enumerate(region.removesuffix("\n").split("\n"), first_line))
    fits = len(region.encode(errors="replace")) <= MAX_BLOCK_BYTES

    block = _read(lines, region) if closing and fits else None
    is_sound = block and not block.strays and not _HEADING.search(region)
    if closing and (is_sound or _is_closed(lines)):
        if not block:
            raise UnreadableError(f"its frontmatter is larger than {MAX_BLOCK_BYTES // 1024} KB")
        if block.fields or not region.strip():
            fields = _assemble(block, region, first_line, len(region))
            return fields, _body(text, closing.end(), block.strays)

    head = _within_limit(lines[: _count_key_lines(lines)])
    block = YamlBlock(head)
    if not block.fields:
        suspected = _suspected_flags(region if closing else "", [])
        return Frontmatter(assignments=tuple(suspected)), _body(text, 0, [])
    block.problems.append(Problem(first_line - 1, "the frontmatter is never closed with `---`"))
    end = start + sum(len(line) + 1 for _, line in head)
    headings = [line for line in head if line[1].startswith("#")]
    fields = _assemble(block, region, first_line, end - start)
    return fields, _body(text, end, block.strays + headings)


def _read(lines: list[Line], region: str) -> YamlBlock:
    """Read both sides of a merge as keys, and let the conflict lead the body as its one problem.

    Only the lines of `_SHOWN_KEYS` go there, since another value may be a secret by its key.
    """
    found = merges.conflicts(region)
    markers = {lines[at] for one in found for at in one}
    block = YamlBlock([line for line in lines if line not in markers])
    if found:
        is_shown = False
        for line in lines[found[0][0] : found[-1][-1] + 1 if found[-1][2:] else None]:
            if (key := match_key(line[1].lstrip())) or line in markers:
                is_shown = bool(key and key[1].lower() in _SHOWN_KEYS)
            if is_shown or line in markers:
                block.strays.append(line)
        block.problems.clear()
    return block


def _unwrapped(text: str, fence: re.Match[str]) -> str:
    """Blank out the fence that a model put around a whole file, or around its frontmatter."""
    rest, closing = text[fence.end() :], fence[1]
    after_block = rest.replace(f"\n---\n{closing}\n", "\n---\n\n", 1)
    rest = after_block if after_block != rest else rest.rstrip().removesuffix(closing)
    return "\n" * fence[0].count("\n") + rest


def _count_key_lines(lines: list[Line]) -> int:
    """Count the lines that are frontmatter, judging without the closing `---`."""
    count = 0
    in_prose = after_blank = takes_items = False
    for index, (_, text) in enumerate(lines):
        content = text.strip()
        if not content:
            after_blank = True
            continue
        if (in_prose and after_blank) or _FENCE.match(text):
            break
        match = match_key(content)
        follows = not in_prose and not after_blank
        is_indented = text[0] in " \t"
        is_known = match is not None and match[1].lower() in KNOWN_KEYS
        if match and not is_indented:
            belongs = is_known or (follows and _IDENTIFIER.fullmatch(match[1]) is not None)
            takes_items = match.end() == len(content) or content[match.end()] in "|>"
        elif is_indented:
            belongs = is_known or (count > 0 and (follows or (takes_items and not in_prose)))
        else:
            belongs = follows and takes_items and ITEM.match(content) is not None
        if belongs:
            count = index + 1
        in_prose, after_blank = not belongs, False
    return count


def _is_closed(lines: list[Line]) -> bool:
    """Tell whether the `---` after these lines closes a block, or is a rule in the body."""
    count = _count_key_lines(lines)
    rest = [text.rstrip() for _, text in lines[count:]]
    last_key = match_key(rest[-1].lstrip()) if rest else None
    if last_key and last_key[1].lower() in KNOWN_KEYS and not any(map(_FENCE.match, rest)):
        return True
    has_prose = any(_WORD.search(text) and text[0] != " " and not match_key(text) for text in rest)
    if not count:
        return not has_prose and any(match_key(text) for text in rest)
    return not has_prose or all(rest)


def _within_limit(lines: list[Line]) -> list[Line]:
    size = 0
    for index, (_, text) in enumerate(lines):
        size += len(text.encode(errors="replace")) + 1
        if size > MAX_BLOCK_BYTES:
            return lines[:index]
    return lines


def _assemble(block: YamlBlock, region: str, first_line: int, length: int) -> Frontmatter:
    """Make the Frontmatter of a block, which is the first `length` characters of the region."""
    top: list[Field] = []
    lifted: list[Field] = []
    data: dict[str, Value] = {}
    top_keys = {field.key.lower() for field in block.fields} - {"metadata"}
    for field in block.fields:
        if field.key.lower() == "metadata" and isinstance(field.value, dict | None):
            lifted += field.inner
            for inner in (one for one in field.inner if one.key.lower() not in top_keys):
                data.setdefault(inner.key, inner.value)
        else:
            top.append(field)
            data.setdefault(field.key, field.value)
    given = [Assignment(field.key.lower(), field.value, field.text) for field in top + lifted]
    given += list(_suspected_flags(region, given))
    problems = sorted(block.problems)
    if len(more := problems[MAX_PROBLEMS:]) > 1:
        problems[MAX_PROBLEMS:] = [Problem(more[0].line, f"{len(more):,} more problems start here")]
    source = region[:length]
    found = _DESCRIPTION.search(source)
    line = first_line + source.count("\n", 0, found.start()) if found else 1
    return Frontmatter(data, tuple(problems), tuple(given), source if "<" in source else "", line)


def _suspected_flags(region: str, given: list[Assignment]) -> Iterator[Assignment]:
    """Find what looks like a flag but was not read so. Privacy must not depend on good syntax."""
    read = {(one.key, text) for one in given for text in (repr(one.value), "None")}
    for pattern in (_FLAG_LINE, _FLAG_IN_BRACES):
        for key, written in dict.fromkeys(pattern.findall(f"\n{region}")):
            key = key.casefold()
            value = read_field(key, written.rstrip(", \t"))[0].value
            # A suspicion may withhold a memory, but never publish one.
            if (key, repr(value)) not in read and not _publishes(key, value):
                yield Assignment(key, value, None)


def _publishes(key: str, value: Value) -> bool:
    return key == "publish" and str(value).lower() in ("true", "yes", "on", "1")


def _body(text: str, start: int, strays: list[Line]) -> Text:
    if blank := _BLANK_LINES.match(text, start):
        start = blank.end()
    body = Text.of(text[start:], text.count("\n", 0, start) + 1)
    kept = sorted({one for one in strays if _WORD.search(one[1]) or merges.MARKER.match(one[1])})
    if not kept:
        return body
    value = "\n".join([*(line.strip() for _, line in kept), "", body.value])
    return Text(value, (*(number for number, _ in kept), kept[-1][0], *body.lines))
