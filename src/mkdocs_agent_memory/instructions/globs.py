"""Tell when a path-scoped rule applies.

Globs become regular expressions that Python and a browser read alike, and that cannot blow up.

Each wildcard but the last takes its first fit and never gives it back. `(?=(x))\1` is how both
dialects spell that.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import count, pairwise
from typing import NamedTuple

from mkdocs_agent_memory.core.messages import UnreadableError
from mkdocs_agent_memory.sources import frontmatter
from mkdocs_agent_memory.sources.instruction_files import InstructionKind

_MAX_LENGTH = 512
_MAX_EXPANSIONS = 64
_MAX_WILDCARDS = 32
_TOKEN = re.compile(r"\\(.)|(\*+)|(\?)|\[([!^]?)(\]?[^\]]*)\]|(.)", re.DOTALL)
_BRACE = re.compile(r"\\.|[{},]", re.DOTALL)
_MEMBER = re.compile(r"(.)(?:-(.))?", re.DOTALL)
_FOLDERS = "(?:[^/]*/)*"
_MAX_GLOBS = 100
_KEYS = {"claude": "paths", "cursor": "globs", "copilot": "applyTo"}


class Scope(NamedTuple):
    globs: tuple[str, ...] = ()
    """Relative to the repository's root."""
    on_request: bool = False
    """Without globs, Cursor and Copilot load a rule only when it is asked for."""
    line: int = 1
    """Where the globs are written."""


@lru_cache(maxsize=4096)
def expressions(glob: str) -> tuple[str, ...]:
    """Translate a glob into expressions for a path with `/` added, or none if over a limit."""
    if len(glob) > _MAX_LENGTH or len(re.findall(r"\*+", glob)) > _MAX_WILDCARDS:
        return ()
    return tuple(map(_translate, _expand(glob)))


def matches(glob: str, paths: Iterable[str]) -> bool:
    """Tell whether any of the paths matches the glob."""
    patterns = [re.compile(expression) for expression in expressions(glob)]
    return any(pattern.fullmatch(f"{path}/") for path in paths for pattern in patterns)


def scope_of(file: str, place: InstructionKind, text: str) -> Scope:
    """Read when a file applies. Raise UnreadableError if its frontmatter is over a limit."""
    if place.family == "instructions":
        return Scope()
    if place.family == "layered":
        name = file.removeprefix(".rules/").removesuffix(".md")
        return Scope((f"**/{_escape(name)}/**",))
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
    written = dict.fromkeys(glob for item in items for glob in _split(item))
    if len(written) > _MAX_GLOBS:
        raise UnreadableError(f"it has more than {_MAX_GLOBS} globs")
    return Scope(
        tuple(_escape(place.folder) + _anchored(glob, place) for glob in written),
        on_request=not written and place.family != "claude",
        line=text.count("\n", 0, line.start()) + 1 if line else 1,
    )


def _split(text: str) -> list[str]:
    """Split a string into globs at the commas outside braces."""
    parts, depth, start = [], 0, 0
    for sign in _BRACE.finditer(text):
        depth = max(0, depth + (sign[0] == "{") - (sign[0] == "}"))
        if sign[0] == "," and not depth:
            parts.append(text[start : sign.start()])
            start = sign.end()
    return [glob for part in (*parts, text[start:]) if (glob := part.strip().strip("\"'"))]


def _escape(name: str) -> str:
    return re.sub(r"[\\*?\[\]{},]", r"\\\g<0>", name)


def _expand(glob: str) -> list[str]:
    done, pending = [], [glob]
    while pending:
        one = pending.pop()
        if cuts := _first_group(one):
            choices = (one[start + 1 : end] for start, end in pairwise(cuts))
            pending += [one[: cuts[0]] + choice + one[cuts[-1] + 1 :] for choice in choices]
        else:
            done.append(one)
        if len(done) + len(pending) > _MAX_EXPANSIONS:
            return []
    return list(dict.fromkeys(reversed(done)))


def _first_group(glob: str) -> list[int]:
    """Find the braces and commas of the first `{a,b}`. Other braces are text."""
    groups: list[list[int]] = []
    found: list[int] = []
    for sign in _BRACE.finditer(glob):
        if sign[0] == "{":
            groups.append([sign.start()])
        elif groups and sign[0] in ",}":
            groups[-1].append(sign.start())
            if sign[0] == "}" and len(group := groups.pop()) > 2:
                found = min(found or group, group)
    return found


def _translate(glob: str) -> str:
    names = [name for name in glob.split("/") if name not in ("", ".")]
    names += ["**"] if glob.endswith("/") else []
    names += ["*"] if names[-1:] == ["**"] else []
    runs: list[list[str]] = [[]]
    for name in names:
        if name == "**":
            runs.append([])
        else:
            runs[-1].append(name)
    groups = count(1)
    result = "".join(_name(name, groups) for name in runs[0])
    for position, run in enumerate(runs[1:], 2):
        number = next(groups) if position < len(runs) else 0
        fixed = "".join(_name(name, groups) for name in run)
        result += f"(?=({_FOLDERS}?{fixed}))(?:\\{number})" if number else _FOLDERS + fixed
    return result


def _name(name: str, groups: Iterator[int]) -> str:
    runs = [""]
    for token in _TOKEN.finditer(name):
        escaped, stars, any_one, negated, members, plain = token.groups()
        if stars:
            runs.append("")
        elif any_one:
            runs[-1] += "[^/]"
        elif members is not None:
            runs[-1] += _class(members, is_negated=bool(negated))
        else:
            runs[-1] += _literal(escaped or plain)
    middle = "".join(f"(?=([^/]*?{run}))(?:\\{next(groups)})" for run in runs[1:-1])
    return runs[0] + middle + (f"[^/]*{runs[-1]}" if len(runs) > 1 else "") + "/"


def _class(members: str, *, is_negated: bool) -> str:
    ranges = "".join(
        f"{_literal(low)}-{_literal(high or low)}"
        for low, high in _MEMBER.findall(members)
        if low <= (high or low)
    )
    return f"(?!/)[{'^' * is_negated}{ranges or '/'}]"


def _literal(character: str) -> str:
    is_plain = character.isalnum() or not character.isascii()
    return character if is_plain else f"\\x{ord(character):02x}"


def _anchored(glob: str, place: InstructionKind) -> str:
    """Let a bare `*.ts` match in any folder for Cursor. To the others it means the root."""
    is_anywhere = place.family == "cursor" and "/" not in glob and glob != "**"
    return f"**/{glob}" if is_anywhere else glob
