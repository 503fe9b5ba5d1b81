"""All that an audit can ask about a build. What is still to be asked follows from the answers."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import NamedTuple

from mkdocs_agent_memory.audit.answers import MASK, Answers
from mkdocs_agent_memory.audit.projects import REASONS, OwnedProject, ProjectState
from mkdocs_agent_memory.audit.values import DistinctValue, distinct_values
from mkdocs_agent_memory.core.cache import Cache
from mkdocs_agent_memory.core.report import Occurrence, Report
from mkdocs_agent_memory.core.text import Text
from mkdocs_agent_memory.core.view import Memory, View
from mkdocs_agent_memory.memory.drafts import Draft
from mkdocs_agent_memory.memory.judging import Judgement
from mkdocs_agent_memory.privacy.values import DETAILS, Repeats, repeated, value_key
from mkdocs_agent_memory.privacy.withholding import HOLDS


class AuditedProject(NamedTuple):
    id: str
    """On the site."""
    name: str
    owned: OwnedProject
    folders: frozenset[str]
    """The keys of its memory folders."""
    memories: tuple[Memory, ...]
    """Those that a yes would publish, as are `instructions`."""
    instructions: tuple[Memory, ...]

    def state(self, answers: Answers) -> ProjectState:
        return self.owned.verdict(answers)[0]


@dataclass(frozen=True, slots=True, eq=False)
class Review:
    """The projects and values to ask about. It holds the values, so it is never for an output."""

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
        """List the projects to ask about. The answer about a checkout is its worktrees' too."""
        pending = [project for project in self.projects if project.state(answers) == "pending"]
        return [one for one in pending if not any(one.owned.follows(p.owned) for p in pending)]

    def pending(self, answers: Answers) -> list[DistinctValue]:
        """List the values without an answer, less their places in refused projects."""
        states = [(p.state(answers) in ("withheld", "unchosen"), p.folders) for p in self.projects]
        hidden = {key for is_refused, keys in states if is_refused for key in keys}
        hidden -= {key for is_refused, keys in states if not is_refused for key in keys}
        values = (value for value in self.values if value.verdict(answers)[0] == "pending")
        return [value for value in (_outside(hidden, one) for one in values) if value.places]

    def overruled(self, answers: Answers) -> frozenset[str]:
        """Return the keys of the values that have an approval, and stay masked all the same."""
        approved = answers.approved()
        kept = (
            value.key
            for value in self.values
            if (value.is_allowed or {value.key, value.group} & approved)
            and value.verdict(answers)[0] == "masked"
        )
        return (self.secrets & approved).union(kept)

    def refused(self, answers: Answers) -> dict[str, str]:
        """Map the key of each value that is kept masked to a place that its answer lists."""
        verdicts = ((value.key, value.verdict(answers)[1]) for value in self.values)
        return {key: found[0].keys[0] for key, found in verdicts if found and found[0].verb == MASK}


def make_review(
    judgement: Judgement,
    view: View,
    report: Report,
    projects: Sequence[OwnedProject],
    refused: Mapping[str, str],
    cache: Cache,
) -> Review:
    """Gather the questions about a view. `refused` is what `Review.refused` gave in the past."""
    found = dict(_in_memory(judgement, cache))
    found.update(report.occurrences)
    every = chain(judgement.found, *found.values())
    secrets = frozenset(value_key(one.kind, one.value) for one in every if one.is_certain)
    files = {
        memory: list(_published(found[memory.key], memory, view))
        for memory in (*view.files.values(), *report.instructions)
        if found.get(memory.key) and _may_go_out(memory)
    }
    values = distinct_values(files, judgement.cleaner.policy, refused)
    audited = tuple(_projects(projects, judgement, view, report)) if projects else ()
    return Review(audited, _ordered(values, secrets), secrets)


def _outside(folders: set[str], value: DistinctValue) -> DistinctValue:
    kept = [n for n, place in enumerate(value.places) if place.memory.folder.key not in folders]
    places = tuple(value.places[n] for n in kept)
    return replace(value, places=places, occurrences=tuple(value.occurrences[n] for n in kept))


def _may_go_out(memory: Memory) -> bool:
    return not memory.withheld or memory.withheld in HOLDS


def _in_memory(judgement: Judgement, cache: Cache) -> Iterator[tuple[str, tuple[Occurrence, ...]]]:
    """Yield each file's key with what was found in it, and the suspects that it repeats."""
    masked = judgement.cleaner.repeats.values
    kinds = {o.value: o.kind for o in judgement.found if o.value in masked and not o.is_certain}
    suspects = cache.call(_Suspects, tuple(kinds.items()))
    for folder in judgement.folders:
        for _, draft, address, _ in folder.files:
            yield address.key, draft.occurrences + cache.call(suspects.repeated_in, draft)


class _Suspects:
    def __init__(self, kinds: Iterable[tuple[str, str]]) -> None:
        self._kinds = dict(kinds)
        self._finder = Repeats(self._kinds)

    def repeated_in(self, draft: Draft) -> tuple[Occurrence, ...]:
        described = repeated(Text.of(draft.description or ""), self._finder, self._kinds)
        in_body = repeated(draft.body, self._finder, self._kinds)
        return (*(replace(one, line=None) for one in described), *in_body)


def _published(found: Iterable[Occurrence], memory: Memory, view: View) -> Iterator[Occurrence]:
    """Leave out the occurrences on an index's lines about withheld memories."""
    lines = {None, *memory.body.text.lines}
    if not view.published:
        listed = [(entry.line, view.files.get(entry.key)) for entry in memory.entries]
        shown = {line for line, other in listed if other and _may_go_out(other)}
        lines -= {line for line, _ in listed} - shown
    return (one for one in found if one.line in lines)


def _projects(
    projects: Sequence[OwnedProject], judgement: Judgement, view: View, report: Report
) -> Iterator[AuditedProject]:
    """Yield the projects that have something to publish, or that an answer withholds."""
    judged = {folder.source.path: folder for folder in judgement.folders}
    files: dict[str, list[Memory]] = defaultdict(list)
    for file in filter(_may_go_out, (*view.files.values(), *report.instructions)):
        files[file.folder.key].append(file)
    instructions = {file.key for file in report.instructions}
    for owned in projects:
        folders = [judged[folder.path] for folder in owned.folders]
        own = [file for folder in folders for file in files[folder.shown.key]]
        if own or folders[0].rules.project_reason == REASONS["withheld"]:
            name, author = judgement.cleaner.string(owned.source.name), folders[0].shown.author
            yield AuditedProject(
                folders[0].project.id,
                f"{name} (by {author})" if author else name,
                owned,
                frozenset(folder.shown.key for folder in folders),
                tuple(file for file in own if not (file.is_index or file.key in instructions)),
                tuple(file for file in own if file.key in instructions),
            )


def _ordered(values: Iterable[DistinctValue], secrets: frozenset[str]) -> list[DistinctValue]:
    asked = [value for value in values if value.key not in secrets]
    sizes = Counter(value.group for value in asked if value.group)

    def position(value: DistinctValue) -> tuple[int, str, int, str]:
        kind = DETAILS.index(value.kind) if value.kind in DETAILS else -1
        return kind, value.kind, -sizes[value.group or ""], value.group or ""

    return sorted(asked, key=position)
