"""Remove the traces of withheld files from the text of published ones."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Literal
from unicodedata import normalize

from mkdocs_agent_memory import markdown
from mkdocs_agent_memory.core.document import Document, Link
from mkdocs_agent_memory.core.text import MASKED, WITHHELD, Edit, Text
from mkdocs_agent_memory.core.view import Address, Prose, Target
from mkdocs_agent_memory.links.entries import (
    MENTION,
    is_a_listing,
    is_dangling,
    is_named_as_index,
    lists_memories,
    starts_entry,
)
from mkdocs_agent_memory.links.resolver import Resolver, fold, stem, without_suffix
from mkdocs_agent_memory.privacy.index_lines import drop_entries
from mkdocs_agent_memory.privacy.withholding import Rules
from mkdocs_agent_memory.sources.instruction_files import LOCAL

_WIKI = re.compile(r"!?\[\[([^\[\]|#\n\\]+)(?:[|#\\][^\[\]\n]*)?\]\]")
_FILE_NAME = re.compile(r"(?<![\w.-])[\w.-]+\.md\b", re.IGNORECASE)
_IN_PROJECT = re.compile(r"(?<![\w./-])[\w.-]{1,250}/[\w./-]{1,250}\.md\b", re.IGNORECASE)
_ENDING = re.compile(r"\.[mM][dD]|[/\\]memory\b")
_MEMORY_PATH = re.compile(
    r"(?<![\w.~-])(?P<project>[\w.~-]{1,250}+)[/\\]{1,2}memory\b"
    r"(?:[/\\]{1,2}(?P<file>[\w./\\%-]{1,250}\.md)\b)?"
)
_SLUG = re.compile(r"~?-|\w--")
_LINK_START = re.compile(r"\[[^\[\]\n]*\]\([^()\s]*$|<a\s[^<>]*$")
_LINK_END = re.compile(r"[^<>\n]{0,200}>[^<>]{0,300}</a>|[^()\n]{0,200}\)")
_IDENTIFIER = re.compile(
    r"(?<![\w-])[^\W_]+(?:[-_][^\W_]+)+"
    r"|(?:(?<=[-*+] )|(?<=[-*+] \*\*))[^\W_]+(?=(?:\*\*)?(?::| [-–—] ))"  # one word, as a title
)
_BARE_ENTRY = re.compile(r"(?m)^[ \t]*+[-*+|] [*`]*+([\w-]++[*`]*+(?::| [-–—] | *\|))")
_MAX_PATH = 520
_NOWHERE = Address("", "", "", None, "")

Role = Literal["index", "memory", "instructions", "description"]
"""What a text is."""


class Hidden:
    """The withheld files of all projects, and the names of the projects that show nothing."""

    def __init__(self, files: Sequence[Address] = (), projects: Iterable[str] = ()) -> None:
        self.keys = frozenset(address.key for address in files)
        self.projects = frozenset(map(fold, projects))
        self._by_name = Resolver(
            (one._replace(project="") for one in files if stem(one.file) != "MEMORY"), ()
        )

    def has_name(self, name: str) -> bool:
        """Tell whether one of the files, in any project, has this name or title."""
        last = name.rpartition("/")[2]
        return any(self._by_name.named(one, _NOWHERE).keys for one in {name, last} if one.strip())


class Traces:
    """Knows the hidden files that the files of one folder may mention."""

    def __init__(
        self,
        resolver: Resolver,
        hidden: Hidden,
        nearby: Iterable[Address],
        rules: Rules | None,
    ) -> None:
        """Index the names of `nearby`: the project's files, with those of this folder last.

        `rules` is None in the local view, which hides nothing.
        """
        self._resolver = resolver
        self._hidden, self._elsewhere = hidden.keys, hidden
        self._rules = rules
        by_stem, by_name, as_written = {}, {}, {}
        for address in nearby:
            written, is_hidden = stem(address.file), address.key in hidden.keys
            for form in ("NFC", "NFD"):
                name = as_written[normalize(form, written)] = normalize(form, written.casefold())
                by_stem[name] = is_hidden
            for name in (*address.aliases, address.name or ""):
                by_name[fold(name)] = is_hidden
        shown = {name for name, is_hidden in by_stem.items() if not is_hidden}
        self._stems = by_stem.keys() - shown - {"memory"}
        names = {name for name, is_hidden in by_name.items() if is_hidden}
        self._folded = (names | set(map(fold, self._stems))) - set(map(fold, shown)) - {""}
        # To a pattern that ignores case, `ß` is still not the `ss` that it folds to.
        spellings = self._stems | {one for one, name in as_written.items() if name in self._stems}
        odd = [name for name in spellings if not _FILE_NAME.fullmatch(f"{name}.md")]
        self._odd_file_name = re.compile(rf"(?i)(?:{'|'.join(map(re.escape, odd))})\.md\b")

    def without_wiki_links(self, text: Text, origin: Address) -> Text:
        """Replace each wiki link to a withheld file, also in code.

        Call this before `prose`, which it saves a second parse.
        """
        return text.edit(self._wiki(text.value, origin))

    def prose(
        self,
        text: Text,
        origin: Address,
        parse: Callable[[str], Document],
        is_withheld: Callable[[str], bool],
        *,
        role: Role,
    ) -> tuple[Prose, Prose]:
        """Return the text as first parsed, and the text without any trace.

        `is_withheld` tells whether a link's target is a withheld file that is not memory.
        """
        first = current = self.parsed(text, origin, parse)
        is_memory = bool(self._rules) and role == "memory"
        has_entries = is_memory and (lists_memories(first) or is_named_as_index(origin.file))
        is_index = role == "index" or (has_entries and is_a_listing(first, origin.file))
        while True:
            edits = [
                Edit(link.start, link.end, "" if link.kind == "definition" else WITHHELD)
                for link, target in current.links()
                if self._hides(link, target) or (not target.keys and is_withheld(link.target))
            ]
            edits += self._file_names(current.text.value, origin)
            if self._rules and (is_index or has_entries):
                edits += _entries_without_file(current, role, is_index=is_index)
            text = current.text.edit(edits)
            if role != "description":
                text = text.edit(self._identifiers(text.value, only_entries=not is_index))
                text = drop_entries(text, is_index=is_index)
            if text.value == current.text.value:
                return first, current
            current = self.parsed(text, origin, parse)

    def is_hidden(self, key: str) -> bool:
        return key in self._hidden

    def dangling(self, index: Prose) -> tuple[int, ...]:
        """List the lines with a link to nothing, which the published view drops."""
        dead = (pair for pair in index.links() if self._rules and pair[1].kind == "missing")
        return tuple(index.text.lines[link.line] for link, to in dead if not self._hides(link, to))

    def left_out(self, local: Prose, origin: Address, role: Role) -> list[int]:
        """List the lines that a build drops from a text, but for withheld files' own entries."""
        text, is_index = local.text, role == "index" or is_a_listing(local, origin.file)

        def parse(value: str) -> Document:
            return local.document if value == text.value else markdown.parse_again(value)

        edited = self.without_wiki_links(text, origin)
        built = self.prose(edited, origin, parse, lambda _: False, role=role)[1].text
        if built.value == text.value:
            return []
        first = self.parsed(text, origin, parse)
        own = (
            Edit(link.start, link.end, WITHHELD)
            for link, target in first.links()
            if not self._hidden.isdisjoint(target.keys) and starts_entry(text.value, link.start)
        )
        expected = drop_entries(text.edit(own), is_index=is_index)
        lost = _filled_lines(expected).keys() - _filled_lines(built).keys()
        lines = _filled_lines(text)
        starts = {n for n in lost if n - 1 not in lost and not lines[n].startswith("#")}
        return sorted(starts | {n for n in lost if MENTION.search(lines[n])})

    def string(self, value: str, origin: Address) -> str:
        """Remove the traces from text that is not Markdown, such as a title."""
        if not self._rules or not ("[[" in value or _ENDING.search(value)):
            return value
        text = Text.of(value)
        return text.edit(self._wiki(value, origin) + self._file_names(value, origin)).value

    def field(self, value: str, origin: Address) -> str:
        """Remove the traces from a frontmatter value, even a bare name as in `related: [role]`."""
        if self._folded and self._is_name(value, origin):
            return WITHHELD
        if self._folded and "," in value:
            items = (
                f" {WITHHELD}" if self._is_name(item, origin) else item for item in value.split(",")
            )
            value = ",".join(items).strip()
        return self.string(value, origin)

    def _is_name(self, value: str, origin: Address) -> bool:
        is_path = "/" in value and fold(stem(value)) in self._folded
        keys = self._resolver.named(value.strip(), origin).keys if is_path else ()
        return fold(value) in self._folded or not self._hidden.isdisjoint(keys)

    def _hides(self, link: Link, target: Target) -> bool:
        if target.keys or not self._rules:
            return not self._hidden.isdisjoint(target.keys)
        path = link.target.replace("\\", "/")
        if stem(path).casefold() in self._stems and path != without_suffix(path):
            return True
        is_local = path.lower().rpartition("/")[2] == LOCAL.lower()
        if is_local and link.kind in ("markdown", "definition"):
            return True
        if target.kind != "missing":
            return False
        if link.kind in ("wiki", "embed") and self._elsewhere.has_name(path):
            return True
        if self._stems and MASKED in path:
            return True  # before it was masked, it may have led to one of them
        # A committed folder often lacks the private files that its index still lists.
        return bool(self._rules.reason_by_name(f"{without_suffix(path)}.md"))

    def parsed(self, text: Text, origin: Address, parse: Callable[[str], Document]) -> Prose:
        document = parse(text.value)
        targets = tuple(self._resolver.resolve(link, origin) for link in document.links)
        return Prose(text, document, targets)

    def _wiki(self, text: str, origin: Address) -> list[Edit]:
        if not self._hidden or "[[" not in text:
            return []
        return [
            Edit(*match.span(), WITHHELD)
            for match in _WIKI.finditer(text)
            if self._is_hidden_name(match[1], origin)
        ]

    def _is_hidden_name(self, name: str, origin: Address) -> bool:
        """Tell whether `[[name]]` leads to a withheld file, or to nothing but has its name."""
        keys = self._resolver.named(name, origin).keys
        return not self._hidden.isdisjoint(keys) if keys else self._elsewhere.has_name(name)

    def _file_names(self, text: str, origin: Address) -> list[Edit]:
        if not self._rules or not (spans := _around_endings(text)):
            return []

        def matches(pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
            return (match for span in spans for match in pattern.finditer(text, *span))

        found = [m for m in matches(_FILE_NAME) if m[0][:-3].casefold() in self._stems]
        found += [m for m in matches(self._odd_file_name) if len(m[0]) > len(".md")]
        found += [
            match
            for match in matches(_IN_PROJECT)
            if not self._hidden.isdisjoint(self._resolver.named(match[0], origin).keys)
        ]
        found += [m for m in matches(_MEMORY_PATH) if self._is_hidden_path(m, origin)]
        return [_with_its_label(text, match) for match in found]

    def _is_hidden_path(self, path: re.Match[str], origin: Address) -> bool:
        """Tell whether the path of a memory folder, or of a file in one, names what is withheld."""
        project, file = path["project"], (path["file"] or "").replace("\\", "/")
        before = path.string[max(0, path.start() - 12) : path.start()].rstrip("/\\")
        is_slug = _SLUG.match(project) or (project == "~" and before.endswith("projects"))
        if not (is_slug or before.endswith("..")):
            return False
        if keys := file and self._resolver.named(f"{project}/{file}", origin).keys:
            return not self._hidden.isdisjoint(keys)
        # A slug may be of a project that was not even read, so only a published file keeps it.
        return bool(is_slug and file) or fold(project) in self._elsewhere.projects

    def _identifiers(self, text: str, *, only_entries: bool) -> list[Edit]:
        """Find the withheld files that an index names bare, as in `- user_role: hook`."""
        if not self._folded:
            return []
        spans = (
            [m.span(1) for m in _BARE_ENTRY.finditer(text)] if only_entries else [(0, len(text))]
        )
        return [
            Edit(*match.span(), WITHHELD)
            for span in spans
            for match in _IDENTIFIER.finditer(text, *span)
            if fold(match[0]) in self._folded and not _in_link(text, match)
        ]


def _filled_lines(text: Text) -> dict[int, str]:
    numbered = zip(text.lines, text.value.split("\n"), strict=True)
    return {number: line for number, line in numbered if line.strip()}


def _around_endings(text: str) -> list[tuple[int, int]]:
    """Find the stretches in which a file's name can stand. Searching only these is far quicker."""
    spans: list[tuple[int, int]] = []
    for ending in _ENDING.finditer(text):
        earliest = max(0, ending.start() - _MAX_PATH)
        start = max(earliest, text.rfind("\n", earliest, ending.start()))
        if spans and start < spans[-1][1]:
            start = spans.pop()[0]
        spans.append((start, ending.end() + 1))
    return spans


def _entries_without_file(prose: Prose, role: Role, *, is_index: bool) -> Iterator[Edit]:
    """Withhold the links of entries whose file is gone.

    The file may have been withheld, and its entry says as much as it did then.
    """
    gone = []
    for link, target in prose.links():
        may_be_unwritten = role == "memory" and link.kind == "wiki"
        if is_dangling(prose.text.value, link, target, is_index=is_index and not may_be_unwritten):
            gone.append(link)
    # Without its definition, `[label][ref]` would stay behind as text.
    undefined = {link.target for link in gone if link.kind == "definition"}
    starts = {link.start for link in gone}
    for link in prose.document.links:
        if link.start in starts or link.target in undefined:
            yield Edit(link.start, link.end, "" if link.kind == "definition" else WITHHELD)


def _with_its_label(text: str, name: re.Match[str]) -> Edit:
    """Remove the name, with the label of a link around it that the parser took for text."""
    start, end = name.span()
    before = _LINK_START.search(text, max(0, start - 300), start)
    if before and (after := _LINK_END.match(text, end)):
        start, end = before.start(), after.end()
    return Edit(start, end, WITHHELD)


def _in_link(text: str, match: re.Match[str]) -> bool:
    """Tell whether the match's line has a link, whose target then decides."""
    around = text[max(0, match.start() - 500) : match.start()].rpartition("\n")[2]
    around += text[match.start() : match.end() + 500].partition("\n")[0]
    return "](" in around or "[[" in around
