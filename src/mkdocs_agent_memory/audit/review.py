"""All that an audit can ask about a build. What is still to be asked follows from the answers."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import NamedTuple

from mkdocs_agent_memory.audit.answers import Answers
from mkdocs_agent_memory.audit.projects import REASONS, ProjectKeys, ProjectState
from mkdocs_agent_memory.audit.values import DistinctValue, distinct_values
from mkdocs_agent_memory.model.occurrence import Occurrence
from mkdocs_agent_memory.model.report import Report
from mkdocs_agent_memory.model.text import Text
from mkdocs_agent_memory.model.view import Memory, View
from mkdocs_agent_memory.privacy.approvals import DETAILS, value_key
from mkdocs_agent_memory.privacy.judging import Judgement
from mkdocs_agent_memory.privacy.occurrences import repeats

UNANSWERED: tuple[ProjectState, ...] = ("pending", "resembles")


class AuditedProject(NamedTuple):
    id: str
    name: str
    keys: ProjectKeys
    memories: tuple[Memory, ...]
    """Those that no rule withholds, as are `instructions`."""
    instructions: tuple[Memory, ...]

    def state(self, answers: Answers) -> ProjectState:
        return self.keys.verdict(answers)[0]


@dataclass(frozen=True, slots=True, eq=False)
class Review:
    """It holds the values, so it is never for an output."""

    projects: Sequence[AuditedProject] = ()
    values: Sequence[DistinctValue] = ()
    """Suspects first, and then each kind of detail, with each domain or range together."""
    secrets: frozenset[str] = frozenset()
    """The keys of the certain secrets. No approval holds for one, wherever else it stands."""

    def __add__(self, other: "Review") -> "Review":
        joined: dict[str, DistinctValue] = {}
        for value in (*self.values, *other.values):
            if known := joined.get(value.key):
                places, all_ = known.places + value.places, known.occurrences + value.occurrences
                value = replace(known, places=places, occurrences=all_)
            joined[value.key] = value
        secrets = self.secrets | other.secrets
        projects = (*self.projects, *other.projects)
        return Review(projects, _ordered(joined.values(), secrets), secrets)

    def unanswered(self, answers: Answers) -> list[AuditedProject]:
        """A project that is both on this machine and in the team folder comes once."""
        states = [(project, project.state(answers)) for project in self.projects]
        own = {p.keys.id for p, state in states if state in UNANSWERED and not p.keys.collected_as}
        covered = own | {project.keys.id for project, state in states if state == "withheld"}
        first: dict[str, AuditedProject] = {}
        for project, state in states:
            if state in UNANSWERED and covered.isdisjoint(project.keys.collected_as):
                first.setdefault(project.id, project)
        return list(first.values())

    def pending(self, answers: Answers) -> list[DistinctValue]:
        """The values without an answer, less their places in withheld projects."""
        shown = {project.id for project in self.projects if project.state(answers) not in REASONS}
        hidden = {project.id for project in self.projects} - shown
        values = (value for value in self.values if value.verdict(answers)[0] == "pending")
        return [value for value in (_outside(hidden, one) for one in values) if value.places]

    def overruled(self, answers: Answers) -> frozenset[str]:
        """The keys of the values that have an approval, and must stay masked all the same."""
        approved = answers.approved()
        kept = (
            value.key
            for value in self.values
            if {value.key, value.group} & approved and value.verdict(answers)[0] == "masked"
        )
        return (self.secrets & approved).union(kept)


def _outside(projects: set[str], value: DistinctValue) -> DistinctValue:
    kept = [
        n for n, place in enumerate(value.places) if place.memory.folder.project not in projects
    ]
    places = tuple(value.places[n] for n in kept)
    return replace(value, places=places, occurrences=tuple(value.occurrences[n] for n in kept))


def make_review(judgement: Judgement, view: View, report: Report, *, is_audited: bool) -> Review:
    """The same from the published view and from the local one. Only an audit needs projects."""
    found = dict(_in_memory(judgement))
    found.update(report.occurrences)
    secrets = frozenset(
        value_key(one.kind, one.value) for one in chain(*found.values()) if one.is_certain
    )
    files = {
        memory: list(_published(found[memory.key], memory, view))
        for memory in (*view.files.values(), *report.instructions)
        if found.get(memory.key) and not memory.withheld
    }
    projects = tuple(_projects(judgement, view, report)) if is_audited else ()
    return Review(projects, _ordered(distinct_values(files), secrets), secrets)


def _in_memory(judgement: Judgement) -> Iterator[tuple[str, tuple[Occurrence, ...]]]:
    """By each file's key, with the repeats that the redactor masks."""
    for _, folders in judgement.by_project():
        files = [file for folder in folders for file in folder.files]
        masked = set(judgement.redactors[folders[0].shown.key].repeats.values)
        every = (one for file in files for one in file.draft.occurrences)
        kinds = {one.value: one.kind for one in every if one.value in masked and not one.is_certain}
        for _, draft, address, _ in files:
            described = repeats(Text.of(draft.description or ""), kinds)
            more = (*(replace(one, line=None) for one in described), *repeats(draft.body, kinds))
            yield address.key, (*draft.occurrences, *more)


def _published(found: Iterable[Occurrence], memory: Memory, view: View) -> Iterator[Occurrence]:
    """Without those on an index's lines about withheld memories."""
    lines = {None, *memory.body.text.lines}
    if not view.published:
        listed = [(entry.line, view.files.get(entry.key)) for entry in memory.entries]
        shown = {line for line, other in listed if other and not other.withheld}
        lines -= {line for line, _ in listed} - shown
    return (one for one in found if one.line in lines)


def _projects(judgement: Judgement, view: View, report: Report) -> Iterator[AuditedProject]:
    """Those that have something to publish, or that an answer withholds."""
    sources = judgement.library.projects
    for source, (safe, folders) in zip(sources, judgement.by_project(), strict=True):
        shown = view.projects.get(safe.id)
        memories = tuple(m for m in (shown.memories if shown else ()) if not m.withheld)
        has_index = shown and any(not index.withheld for index in shown.indexes)
        instructions = tuple(
            file
            for file in report.instructions
            if file.folder.project == safe.id and not file.withheld
        )
        if (
            memories
            or instructions
            or has_index
            or folders[0].rules.project_reason in REASONS.values()
        ):
            name = judgement.cleaner.string(source.name)
            yield AuditedProject(safe.id, name, ProjectKeys(source), memories, instructions)


def _ordered(values: Iterable[DistinctValue], secrets: frozenset[str]) -> list[DistinctValue]:
    asked = [value for value in values if value.key not in secrets]
    sizes = Counter(value.group for value in asked if value.group)

    def position(value: DistinctValue) -> tuple[int, str, int, str]:
        kind = DETAILS.index(value.kind) if value.kind in DETAILS else -1
        return kind, value.kind, -sizes[value.group or ""], value.group or ""

    return sorted(asked, key=position)
