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

MAX_LENGTH = 512
MAX_EXPANSIONS = 64
MAX_WILDCARDS = 32

_TOKEN = re.compile(r"\\(.)|(\*+)|(\?)|\[([!^]?)(\]?[^\]]*)\]|(.)", re.DOTALL)
_BRACE = re.compile(r"\\.|[{},]", re.DOTALL)
_MEMBER = re.compile(r"(.)(?:-(.))?", re.DOTALL)
_FOLDERS = "(?:[^/]*/)*"


def split(text: str) -> list[str]:
    """The globs in a string, split at the commas outside braces."""
    parts, depth, start = [], 0, 0
    for sign in _BRACE.finditer(text):
        depth = max(0, depth + (sign[0] == "{") - (sign[0] == "}"))
        if sign[0] == "," and not depth:
            parts.append(text[start : sign.start()])
            start = sign.end()
    return [glob for part in (*parts, text[start:]) if (glob := part.strip().strip("\"'"))]


def escape(name: str) -> str:
    return re.sub(r"[\\*?\[\]{},]", r"\\\g<0>", name)


@lru_cache(maxsize=4096)
def expressions(glob: str) -> tuple[str, ...]:
    """Regular expressions for a path with `/` added. A glob that is over a limit has none."""
    if len(glob) > MAX_LENGTH or len(re.findall(r"\*+", glob)) > MAX_WILDCARDS:
        return ()
    return tuple(map(_translate, _expand(glob)))


def matches(glob: str, paths: Iterable[str]) -> bool:
    """Whether any of the paths matches."""
    patterns = [re.compile(expression) for expression in expressions(glob)]
    return any(pattern.fullmatch(f"{path}/") for path in paths for pattern in patterns)


def _expand(glob: str) -> list[str]:
    done, pending = [], [glob]
    while pending:
        one = pending.pop()
        if cuts := _first_group(one):
            choices = (one[start + 1 : end] for start, end in pairwise(cuts))
            pending += [one[: cuts[0]] + choice + one[cuts[-1] + 1 :] for choice in choices]
        else:
            done.append(one)
        if len(done) + len(pending) > MAX_EXPANSIONS:
            return []
    return list(dict.fromkeys(reversed(done)))


def _first_group(glob: str) -> list[int]:
    """The places of the braces and commas of a `{a,b}`. Other braces are text."""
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
        return Scope((f"**/{escape(name)}/**",))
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
    written = dict.fromkeys(glob for item in items for glob in split(item))
    if len(written) > MAX_GLOBS:
        raise UnreadableError(f"it has more than {MAX_GLOBS} globs")
    return Scope(
        tuple(escape(place.folder) + _anchored(glob, place) for glob in written),
        on_request=not written and place.family != "claude",
        line=text.count("\n", 0, line.start()) + 1 if line else 1,
    )


def _anchored(glob: str, place: InstructionKind) -> str:
    """To Cursor, `*.ts` means any folder. To the others it means the root."""
    is_anywhere = place.family == "cursor" and "/" not in glob and glob != "**"
    return f"**/{glob}" if is_anywhere else glob
