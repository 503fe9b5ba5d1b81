"""Decide which files are not published, and say why. Whatever is unclear withholds."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from pathspec import GitIgnoreSpec

from mkdocs_agent_memory.core.merges import conflicts
from mkdocs_agent_memory.core.report import Report
from mkdocs_agent_memory.core.settings import Policy
from mkdocs_agent_memory.core.source import FLAGS, OTHER_TOOLS_FLAGS, Note, Problem, Value, strings
from mkdocs_agent_memory.links.resolver import TYPES, stem, without_suffix
from mkdocs_agent_memory.privacy.passages import about_the_user, private_passages, unclosed_line
from mkdocs_agent_memory.privacy.sensitive import SENSITIVE, flagged_passages
from mkdocs_agent_memory.privacy.values import GUESSED, is_approved
from mkdocs_agent_memory.sources.slugs import claude_slug
from mkdocs_agent_memory.sources.walk import original_of

LEFT_OUT = "not being included"
UNCHOSEN = "a project that is not chosen"
NOT_UTF8 = "a guessed encoding"
FLAGGED = "a sensitive passage"
HOLDS = (UNCHOSEN, NOT_UTF8, FLAGGED)
"""The reasons that last only until a person approves."""

_PRIVATE = frozenset({"private", "personal", "confidential"})
"""As a tag, a folder, or a key that is true, each of these withholds."""
_LABEL_KEYS = (
    *("tags", "tag", "labels", "category", "categories", "scope", "visibility"),
    *("privacy", "classification", "sensitivity", "access"),
)
_SECRET = frozenset({"secret", "sensitive"})
"""These withhold only as a type or as a key that is true. As a tag, they are a topic."""
_ABOUT_USER = re.compile(
    r"personal|me|about[\W_]?(?:me|(?:the[\W_])?user)|user[\W_](?:profile|info|preferences?)"
)
"""Other words for the type `user`."""
_INVISIBLE = re.compile("[\u200b-\u200f\u2060\ufeff]")

_TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_STRAY_FLAG = re.compile(
    rf"""(?i)\s*({"|".join(sorted(FLAGS))})\s*[:=：]\s*["'“„‘]?(\w+)["'“”’]?\s*(?:#.*)?"""
)
_TOP_LINES = 15
_FENCES = ("```", "~~~")


class Rules:
    """The policy, applied to the files of one folder."""

    def __init__(
        self,
        policy: Policy,
        aliases: frozenset[str],
        prefix: str,
        is_local: bool,
        possible_names: frozenset[str] = frozenset(),
        project_reason: str | None = None,
    ) -> None:
        """Prepare the patterns. `aliases` are the project's names, and `prefix` is the folder's."""
        self._policy = policy
        self._types = {kind.lower() for kind in policy.withhold_types}
        self._include, self._exclude = globs(policy.include), globs(policy.exclude)
        self._is_local = is_local
        self.project_reason = project_reason
        """Why the whole folder is withheld, whatever the policy says."""
        self._starts = {
            _comparable(f"{alias}/{start}") for alias in aliases for start in ("", prefix)
        }
        self._possible_starts = {f"{n}/{start}" for n in possible_names for start in ("", prefix)}
        self._exclude_by_slug = globs(map(_as_in_slug, policy.exclude))

    def reason(self, note: Note) -> str | None:
        """Say why the file is withheld, or return None."""
        return self.lasting_reason(note) or self.hold(note)

    def hold(self, note: Note) -> str | None:
        """Say what a person must approve before the file goes out, if anything."""
        is_doubtful = note.guess and not is_approved(self._policy, GUESSED, note.guess.checksum)
        if reason := self.project_reason or (is_doubtful and NOT_UTF8):
            return reason
        flagged = flagged_passages(note, self._policy)
        is_held = any(not is_approved(self._policy, SENSITIVE, one.key) for one in flagged)
        return FLAGGED if is_held else None

    def lasting_reason(self, note: Note) -> str | None:
        """Say why the file is withheld even from a project that is published."""
        types = {kind for value in note.frontmatter.every("type") for kind in _type_words(value)}
        return (
            self._reason_by_flags(note, types)
            or _private_label(note)
            or (_has_loose_passage(note) and "a private passage that starts in the frontmatter")
            or self._reason_by_name(note.file, untyped=not types)
            or (None if self._is_included(note) else LEFT_OUT)
        )

    def _reason_by_flags(self, note: Note, types: set[str]) -> str | None:
        private = {_truth(value) for value in note.frontmatter.every("private")}
        publish = {_truth(value) for value in note.frontmatter.every("publish")}
        if True in private:
            return "private: true"
        if False in publish:
            return "publish: false"
        if None in private | publish:
            return "an unclear private or publish value"
        if withheld := set(filter(self._withholds_type, types)) | (types & _SECRET):
            return f"type: {min(withheld)}"
        for key, value in OTHER_TOOLS_FLAGS.items():
            if any(_keeps_off(key, given) for given in note.frontmatter.every(key)):
                return f"{key}: {value}"
        for _, key, value in _stray_flags(note):
            is_safe = key in ("private", "publish") and _truth(value) == (key == "publish")
            if self._withholds_type(value) if key == "type" else not is_safe:
                return f"{key}: {value} outside the frontmatter"
        return None

    def _withholds_type(self, kind: str) -> bool:
        if _ABOUT_USER.fullmatch(kind):
            return not self._types.isdisjoint((kind, "user"))
        return kind in self._types or kind in _PRIVATE

    def _is_included(self, note: Note) -> bool:
        if self._policy.opt_in and True in map(_truth, note.frontmatter.every("publish")):
            return True
        is_limited = self._policy.opt_in or self._policy.include
        return not is_limited or self.matches(self._include, note.file)

    def reason_by_name(self, file: str, *, untyped: bool = True) -> str | None:
        """Say why the name alone withholds, which also holds for an image or a missing file."""
        return self._reason_by_name(file, untyped=untyped) or self.project_reason

    def _reason_by_name(self, file: str, *, untyped: bool) -> str | None:
        if self._is_local:
            return "agent-memory-local"
        original = original_of(file)
        if original and (reason := self._reason_by_name(original, untyped=untyped)):
            return reason
        name = stem(file).lower()
        if name == "claude.local":
            return "CLAUDE.local.md"
        if untyped and (kind := min(filter(self._withholds_type, _types_in(file)), default=None)):
            return f"an untyped {kind}_ file"
        folders = {folder.strip("_") for folder in file.lower().split("/")[:-1]}
        if word := min(_PRIVATE & {*folders, name.rpartition(".")[2]}, default=None):
            return f"`{word}` in its path"
        if "user" in self._types and _ABOUT_USER.fullmatch(name) and not name.startswith("user"):
            return "a name that says that it is about the user"
        if self._policy.exclude and (
            self.matches(self._exclude, file)
            or _matches(self._exclude_by_slug, self._possible_starts, file)
        ):
            return "exclude"
        return None

    def matches(self, spec: GitIgnoreSpec, file: str) -> bool:
        return _matches(spec, self._starts, file)


def globs(patterns: Iterable[str]) -> GitIgnoreSpec:
    """Compile patterns that ignore case and how accents are stored, so a laptop and CI agree."""
    return GitIgnoreSpec.from_lines(map(_comparable, patterns))


def file_notices(note: Note, name: str, is_hidden: bool, has_passages: bool) -> Iterator[str]:
    """Report an unclosed passage, and a hidden file's doubtful flags, which no check sees."""
    if has_passages and (line := unclosed_line(note.body)):
        yield (
            f"{name}:{line}: this private passage is never closed, "
            "so the rest of the file is withheld."
        )
    for problem in flag_problems(note) if is_hidden else ():
        yield f"{name}:{problem.line}: frontmatter: {problem.message}"


def section_notices(note: Note, name: str, policy: Policy) -> Iterator[str]:
    """Name each section that is withheld for its heading alone."""
    for section in about_the_user(note) if policy.withholds_user else ():
        line = note.body.lines[note.body.value.count("\n", 0, section.start)]
        yield f"{name}:{line}: this section is withheld, as its heading is about the user."


def flag_problems(note: Note) -> Iterator[Problem]:
    for key in ("private", "publish"):
        if None in map(_truth, note.frontmatter.every(key)):
            yield Problem(1, f"`{key}` is neither true nor false, so the file is withheld")
    for line, key, _ in [] if _merge_lines(note) else _stray_flags(note):
        yield Problem(line, f"`{key}` stands outside the frontmatter")


def unused_patterns(policy: Policy, names: Sequence[tuple[Rules, str]]) -> Report:
    """Report each pattern that matches none of `names`: every judged file, with its rules."""
    notices = []
    for pattern in (*policy.include, *policy.exclude):
        spec = globs([pattern.removeprefix("!")])
        if not any(rules.matches(spec, name) for rules, name in names):
            notices.append(f"The pattern '{pattern}' matches no file.")
    return Report(notices=tuple(notices))


def _stray_flags(note: Note) -> list[tuple[int, str, str]]:
    """Find the line, key and value of what looks like a flag in a block that is not at the top."""
    found = []
    for line, text in _top_lines(note):
        if match := _STRAY_FLAG.fullmatch(text):
            key, value = match[1].lower(), match[2].lower()
            # "Publish: weekly" is prose, but a key in lower case is meant for a program.
            if key in OTHER_TOOLS_FLAGS:
                is_flag = match[1] == key and _keeps_off(key, value)
            else:
                is_type = value in TYPES or value in _PRIVATE
                is_flag = is_type if key == "type" else value in _TRUTH or match[1] == key
            if is_flag:
                found.append((line, key, value))
    return found


def _merge_lines(note: Note) -> int:
    """Count the lines of a merge at the top of the body, which may hold frontmatter."""
    found = conflicts(note.body.value)
    return found[-1][-1] if found and found[0][0] < _TOP_LINES else 0


def _top_lines(note: Note) -> Iterator[tuple[int, str]]:
    """Yield the body's first lines up to a code fence, unless the frontmatter may be in that."""
    count = _TOP_LINES + _merge_lines(note)
    lines = note.body.value.split("\n", count)
    may_wrap = not note.frontmatter.data
    for number, text in enumerate(lines[:count]):
        if text.lstrip().startswith(_FENCES):
            holds_block = "".join(lines[number + 1 : number + 2]).strip() == "---"
            ends_file = note.body.value.rstrip().endswith(_FENCES)
            if not (may_wrap and (not number or (holds_block and ends_file))):
                return
            may_wrap = False
        yield note.body.lines[number], _INVISIBLE.sub("", text)


def _private_label(note: Note) -> str | None:
    """Name the tag or key that calls a file private, if there is one."""
    for key in _LABEL_KEYS:
        labels = [word for value in note.frontmatter.every(key) for word in _labels(value)]
        if key == "tags":  # Obsidian also parts them by spaces
            labels += (note.frontmatter.text(key) or "").lower().split()
        if label := min(_PRIVATE.intersection(labels), default=None):
            return f"{key}: {label}"
    for key in sorted(_PRIVATE | _SECRET):
        if True in map(_truth, note.frontmatter.every(key)):
            return f"{key}: true"
    for line in (line for _, line in _top_lines(note) if "#" in line):
        text = re.sub(r"(?i)^\W*tags?\W*?:[*\s]*", "", line)
        is_tags = text.startswith("#") and all(word[0] == "#" and word[1:] for word in text.split())
        if is_tags and text[1] != "#" and (label := min(_PRIVATE & set(_labels(text)), default="")):
            return f"the tag #{label}"
    return None


def _labels(value: Value) -> Iterator[str]:
    """Split a list of tags. Obsidian's `#private/health` is a tag below `private`."""
    for text in strings(value):
        for label in re.split(r"[,;\[\]]|(?:^|\s)#", text.lower()):
            yield label.partition("/")[0].strip().strip("\"'“”")


def _has_loose_passage(note: Note) -> bool:
    """Tell whether a private passage starts in the frontmatter and runs past its value."""
    source = note.frontmatter.source
    if "private" not in source.lower():
        return False
    text = f"{source}\n---\n{note.body.value}"
    values = ["".join(value.split()) for value in strings(dict(note.frontmatter.data))]
    passages = ("".join(text[a:b].split()) for a, b, _ in private_passages(text) if a < len(source))
    return not all(any(passage in value for value in values) for passage in passages)


def _truth(value: Value) -> bool | None:
    return _TRUTH.get(str(value).strip().lower())


def _keeps_off(key: str, value: Value) -> bool:
    """Tell whether another tool's key withholds. It must be clear: `published` may be a date."""
    said = str(value if _truth(value) is None else _truth(value)).strip().lower()
    return said == OTHER_TOOLS_FLAGS[key]


def _comparable(path: str) -> str:
    return unicodedata.normalize("NFC", path).lower()


def _matches(spec: GitIgnoreSpec, starts: Iterable[str], file: str) -> bool:
    """Tell whether the patterns match a file below any of `starts`.

    As in a link, `.md` may be left out. A `!` pattern takes back only what it matches.
    """
    for start in starts:
        path = start + _comparable(file)
        verdict = spec.check_file(path).include
        if verdict or (verdict is None and spec.match_file(without_suffix(path))):
            return True
    return False


def _as_in_slug(pattern: str) -> str:
    """Spell the pattern's project as a slug does. The result no longer matches a bare file."""
    sign, project, rest = re.split(r"^(!?)/?([^/]*)", _comparable(pattern))[1:]
    if sign and not rest:  # it may take a file back
        return pattern
    spelt = re.sub(r"\[[^\]]+\]|[*?]|(.)", lambda m: claude_slug(m[1]) if m[1] else m[0], project)
    return f"{sign}/{spelt}{rest}"


def _types_in(file: str) -> set[str]:
    """Return the types that a path suggests: `user_role.md`, `user-role.md` or `user/role.md`."""
    *folders, name = without_suffix(file).lower().split("/")
    named = {*folders, name.partition("_")[0], re.split(r"[\W_]", name)[0]}
    # Letta keeps what it knows of the user in `system/human.md`, or below `system/human/`.
    return named | {"user"} if "human" in (name, *folders) else named


def _type_words(value: Value) -> Iterator[str]:
    """Split a type into words: `[user, feedback]` and `user, feedback` are both of type user."""
    if isinstance(value, list):
        for item in value:
            yield from _type_words(item)
    elif value is not None and (text := str(value).strip().lower()):
        yield text
        yield from "".join(c if c.isalnum() or c in "-_" else " " for c in text).split()
