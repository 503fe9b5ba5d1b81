"""Which files are not published, and why. Whatever is unclear withholds."""

import re
from collections.abc import Iterable, Iterator

from pathspec import GitIgnoreSpec

from mkdocs_agent_memory.links.resolver import TYPES, stem, without_suffix
from mkdocs_agent_memory.model.frontmatter import Value
from mkdocs_agent_memory.model.settings import Policy
from mkdocs_agent_memory.model.source import Note
from mkdocs_agent_memory.privacy.passages import private_passages

LEFT_OUT = "not being included"

_FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_STRAY_FLAG = re.compile(r"(?i)[ \t]*(private|publish|type) *:\s*[\"']?(\w+)[\"']?\s*(?:#.*)?")
_TOP_LINES = 15


def stray_flags(note: Note) -> list[tuple[int, str, str]]:
    """The line, key and value of what looks like a flag in a block that is not at the top."""
    found = []
    for line, text in zip(
        note.body.lines, note.body.value.split("\n", _TOP_LINES)[:_TOP_LINES], strict=False
    ):
        if text.lstrip().startswith(("```", "~~~")):
            break
        if match := _STRAY_FLAG.fullmatch(text):
            key, value = match[1].lower(), match[2].lower()
            # "Publish: weekly" is prose, but a key in lower case is meant for a program.
            if value in TYPES if key == "type" else value in _FLAGS or match[1] == key:
                found.append((line, key, value))
    return found


def has_loose_passage(note: Note) -> bool:
    """Whether a private passage starts in the frontmatter and runs past the value it is in."""
    source = note.frontmatter.source
    if "private" not in source.lower():
        return False
    text = f"{source}\n---\n{note.body.value}"
    values = ["".join(value.split()) for value in _strings(dict(note.frontmatter.data))]
    passages = ("".join(text[a:b].split()) for a, b, _ in private_passages(text) if a < len(source))
    return not all(any(passage in value for value in values) for passage in passages)


def _strings(value: Value) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)


def flag(value: Value) -> bool | None:
    return _FLAGS.get(str(value).strip().lower())


def unclear_flags(note: Note) -> list[str]:
    return [key for key in ("private", "publish") if None in map(flag, note.frontmatter.every(key))]


def globs(patterns: Iterable[str]) -> GitIgnoreSpec:
    """Case is ignored, so that a laptop and CI agree."""
    return GitIgnoreSpec.from_lines(pattern.lower() for pattern in patterns)


class Rules:
    """The policy, applied to the files of one folder."""

    def __init__(
        self, policy: Policy, aliases: frozenset[str], prefix: str, is_local: bool
    ) -> None:
        """`aliases` are the project's names, and `prefix` is the folder's."""
        self._policy = policy
        self._types = {kind.lower() for kind in policy.withhold_types}
        self._include, self._exclude = globs(policy.include), globs(policy.exclude)
        self._is_local = is_local
        self._starts = {f"{alias}/{start}".lower() for alias in aliases for start in ("", prefix)}

    def reason(self, note: Note) -> str | None:
        """Why the file is withheld, or None."""
        types = {kind for value in note.frontmatter.every("type") for kind in _words(value)}
        return (
            self._reason_by_flags(note, types)
            or self.reason_by_name(note.file, untyped=not types)
            or (None if self._is_included(note) else LEFT_OUT)
        )

    def _reason_by_flags(self, note: Note, types: set[str]) -> str | None:
        private = {flag(value) for value in note.frontmatter.every("private")}
        publish = {flag(value) for value in note.frontmatter.every("publish")}
        if True in private:
            return "private: true"
        if False in publish:
            return "publish: false"
        if None in private | publish:
            return "an unclear private or publish value"
        if withheld := types & self._types:
            return f"type: {min(withheld)}"
        for _, key, value in stray_flags(note):
            if value in self._types if key == "type" else flag(value) != (key == "publish"):
                return f"{key}: {value} outside the frontmatter"
        if has_loose_passage(note):
            return "a private passage that starts in the frontmatter"
        return None

    def _is_included(self, note: Note) -> bool:
        if self._policy.opt_in and True in map(flag, note.frontmatter.every("publish")):
            return True
        is_limited = self._policy.opt_in or self._policy.include
        return not is_limited or self.matches(self._include, note.file)

    def reason_by_name(self, file: str, *, untyped: bool = True) -> str | None:
        """What the name alone says, which also holds for an image or a file that is not there."""
        if self._is_local:
            return "agent-memory-local"
        name = stem(file).lower()
        if name == "claude.local":
            return "CLAUDE.local.md"
        if untyped and (kind := name.partition("_")[0]) in self._types:
            return f"an untyped {kind}_ file"
        if self._policy.exclude and self.matches(self._exclude, file):
            return "exclude"
        return None

    def matches(self, spec: GitIgnoreSpec, file: str) -> bool:
        """As in a link, `.md` may be left out. A `!` pattern takes back only what it matches."""
        for start in self._starts:
            path = start + file.lower()
            verdict = spec.check_file(path).include
            if verdict or (verdict is None and spec.match_file(without_suffix(path))):
                return True
        return False


def _words(value: Value) -> Iterator[str]:
    """`type: [user, feedback]` and `type: user, feedback` are both of type user."""
    if isinstance(value, list):
        for item in value:
            yield from _words(item)
    elif value is not None and (text := str(value).strip().lower()):
        yield text
        yield from "".join(c if c.isalnum() or c in "-_" else " " for c in text).split()
