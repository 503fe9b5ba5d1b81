"""What a rule is, what it looks at, and what it yields."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, TypeVar, TypeVarTuple

from mkdocs_agent_memory.checks.passages import shortened
from mkdocs_agent_memory.core.cache import Cache
from mkdocs_agent_memory.core.document import Link
from mkdocs_agent_memory.core.report import Evidence, Place, Report, Said, Severity
from mkdocs_agent_memory.core.settings import Settings
from mkdocs_agent_memory.core.view import Memory, Target, View
from mkdocs_agent_memory.core.workers import Task
from mkdocs_agent_memory.instructions.contexts import Contexts, Instruction
from mkdocs_agent_memory.links.resolver import fold, is_reference, stem
from mkdocs_agent_memory.memory.judging import Judgement
from mkdocs_agent_memory.privacy.withholding import globs
from mkdocs_agent_memory.reviews.current import Reviews
from mkdocs_agent_memory.search.similar import Similar
from mkdocs_agent_memory.sources.walk import is_image

T = TypeVar("T")
Args = TypeVarTuple("Args")


@dataclass(eq=False)
class Subject:
    """All that the rules look at.

    `judgement` and `report` know withheld files, so a message must take its words from the rest.
    """

    judgement: Judgement
    view: View
    contexts: Contexts
    report: Report
    settings: Settings
    similar: Task[Similar]
    reviewing: Task[Reviews]
    cache: Cache

    def __post_init__(self) -> None:
        self.folders = {folder.shown.key: folder for folder in self.judgement.folders}
        silence = self.settings.checking.silence
        self._silence = {name: globs(paths) for name, paths in silence.items()}
        self._derived: dict[object, Any] = {}

    def derived(self, make: Callable[["Subject", *Args], T], *args: *Args) -> T:
        """Return `make(subject, *args)`, worked out once however many rules need it."""
        if (key := (make, args)) not in self._derived:
            self._derived[key] = make(self, *args)
        result: T = self._derived[key]
        return result

    @property
    def reviews(self) -> Reviews:
        return self.reviewing.result()

    @property
    def sees_machine(self) -> bool:
        """Tell whether findings may speak of the folders that slugs lead to."""
        return not self.view.published or self.settings.inferred_repositories

    def distinct_memories(self) -> Iterable[Memory]:
        """Return one memory for each file on disk. A symlink is the same file, not a copy."""
        return {memory.path: memory for memory in self.view.memories()}.values()

    def instructions(self) -> Iterator[Instruction]:
        for context in self.contexts.projects.values():
            yield from context.instructions.values()

    def every_file(self) -> list[Memory]:
        """List each memory, index and instruction file."""
        return [*self.view.files.values(), *(one.content for one in self.instructions())]

    def place(self, where: Memory | Place) -> Place:
        """Return the place of a memory, an index or an instruction file."""
        if isinstance(where, Place):
            return where
        return self._instruction_places.get(where.key) or place_of(where)

    def quote(self, text: str) -> str:
        """Put a text in backticks, masked again: decoding a link may have uncovered a secret."""
        text = " ".join(self.judgement.cleaner.string(text).replace("`", "'").split())
        return f"`{shortened(text)}`"

    def name(self, memory: Memory, *, seen_from: Memory) -> str:
        """Name a memory by its file, and by its folder as far as that differs from the other's."""
        own, folder = seen_from.folder, memory.folder
        words = [self.quote(memory.file)]
        if folder.author and folder.author != own.author:
            words.append(f"by {self.quote(folder.author)}")
        if folder.subagent and folder.subagent != own.subagent:
            words.append(f"of the subagent {self.quote(folder.subagent)}")
        if folder.project != own.project:
            words.append(f"in {self.quote(self.view.projects[folder.project].name)}")
        elif folder.key != own.key and len(words) == 1:
            words.append("in another folder of this project")
        return " ".join(words)

    def is_silenced(self, rule: str, where: Memory | Place) -> bool:
        if (spec := self._silence.get(rule)) is None:
            return False
        place = self.place(where)
        if folder := self.folders.get(place.folder):
            return folder.rules.matches(spec, place.file)
        names = self._aliases.get(place.project, [place.project])
        return any(spec.match_file(f"{name}/{place.file}".lower()) for name in names)

    def links(self, memory: Memory, kind: str) -> Sequence[tuple[Link, Target, int]]:
        """List the links that a reader sees and whose target is of that kind, with their lines."""
        return self._links.get((memory.key, kind), ())

    def dead_links(self, memory: Memory) -> Iterator[tuple[Link, int]]:
        """Yield each link to a missing file, with its line. A skipped file is not missing."""
        for link, _, line in self.links(memory, "missing"):
            if not is_image(link.target) and not self.is_skipped(memory, link):
                yield link, line

    def is_skipped(self, memory: Memory, link: Link) -> bool:
        """Tell whether a link names a file of the memory's project that could not be read."""
        return (memory.folder.project, fold(stem(link.target))) in self._skipped

    @cached_property
    def _links(self) -> dict[tuple[str, str], list[tuple[Link, Target, int]]]:
        found: dict[tuple[str, str], list[tuple[Link, Target, int]]] = defaultdict(list)
        for key, memory in self.view.files.items():
            for prose in memory.prose():
                for link, target in prose.links():
                    if is_reference(link, in_index=memory.is_index):
                        in_body = prose is memory.body
                        line = prose.text.lines[link.line] if in_body else memory.description_line
                        found[key, target.kind].append((link, target, line))
        return found

    @cached_property
    def _instruction_places(self) -> dict[str, Place]:
        projects = (instruction_places(self.contexts, id_) for id_ in self.contexts.projects)
        return {one.content.key: place for project in projects for one, place in project}

    @cached_property
    def _skipped(self) -> set[tuple[str, str]]:
        return {(a.project, fold(stem(a.file))) for s in self.judgement.folders for a in s.unread}

    @cached_property
    def _aliases(self) -> dict[str, frozenset[str]]:
        return self.judgement.aliases()


class Fault(NamedTuple):
    """A finding, without the parts that are the same for all findings of its rule."""

    where: Memory | Place
    line: int
    message: str
    """Whatever it takes from a file goes through `Subject.quote`."""
    others: tuple[str, ...] = ()
    severity: Severity | None = None
    fix: str | None = None
    """Our own words alone, since the prompt gives it to an agent as an instruction."""
    evidence: tuple[Evidence, ...] = ()
    commit: str | None = None
    said: Said | None = None


_Check = Callable[[Subject], Iterable[Fault]]


class Rule(NamedTuple):
    name: str
    severity: Severity
    title: str
    reason: str
    fix: str
    check: _Check | None = None
    """Yields the most pressing first. A fault that takes reading to find has none."""
    names_hidden_files: bool = False
    """If so, a published site never gets its findings."""


def instruction_places(contexts: Contexts, project: str) -> Iterator[tuple[Instruction, Place]]:
    if context := contexts.projects.get(project):
        for one in context.instructions.values():
            yield one, Place(project, f"{project}/", one.file, one.content.key, context.root)


def place_of(memory: Memory) -> Place:
    return Place(memory.folder.project, memory.folder.key, memory.file, memory.key)


def rule(
    name: str,
    severity: Severity,
    *,
    title: str,
    reason: str,
    fix: str,
    names_hidden_files: bool = False,
) -> Callable[[_Check], Rule]:
    return lambda check: Rule(name, severity, title, reason, fix, check, names_hidden_files)
