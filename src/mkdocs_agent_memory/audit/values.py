"""The distinct suspects and personal details that a build would publish, each with its places."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from mkdocs_agent_memory.audit.answers import (
    APPROVE_DOMAIN,
    APPROVE_RANGE,
    APPROVE_VALUE,
    MASK,
    REVOKE,
    Answer,
    Answers,
    make_id,
)
from mkdocs_agent_memory.core.report import Occurrence
from mkdocs_agent_memory.core.settings import Policy
from mkdocs_agent_memory.core.text import MASKED
from mkdocs_agent_memory.core.view import Memory
from mkdocs_agent_memory.masking import EMAIL
from mkdocs_agent_memory.privacy.values import DETAILS, group_of, option_for, value_key
from mkdocs_agent_memory.sources.notes import frontmatter_lines

ValueState = Literal["approved", "masked", "pending"]


class ValuePlace(NamedTuple):
    id: str
    """From the file and the words around the value, and in no way from the value."""
    memory: Memory
    """A memory, an index or an instruction file."""
    line: int

    def __str__(self) -> str:
        return f"{self.memory.folder.key}{self.memory.file}:{self.line}"


@dataclass(frozen=True, slots=True, eq=False)
class DistinctValue:
    kind: str
    key: str = field(repr=False)
    """A hash of the value, so it may be written down only to approve it."""
    group: str | None = field(repr=False)
    """Its domain or private range."""
    places: tuple[ValuePlace, ...]
    occurrences: tuple[Occurrence, ...]
    """One for each place."""
    is_allowed: bool = False
    """Whether an option publishes its whole kind."""
    refused_at: str = ""
    """The id of a place where it stood when this machine saw it refused."""

    @property
    def id(self) -> str:
        return self.places[0].id

    @property
    def group_verb(self) -> str:
        return APPROVE_DOMAIN if self.kind == EMAIL else APPROVE_RANGE

    def verdict(self, answers: Answers) -> tuple[ValueState, list[Answer]]:
        """Return its state and the answers that give it. Masked in one place, it is so in all."""
        masks = answers.find(MASK, (self.refused_at, *(place.id for place in self.places)))
        if masks := masks + answers.find(REVOKE[APPROVE_VALUE], [self.key]):
            return "masked", masks
        approvals = answers.find(APPROVE_VALUE, [self.key])
        if not answers.find(REVOKE[self.group_verb], [self.group or ""]):
            approvals += answers.find(self.group_verb, [self.group or ""])
        return "approved" if approvals or self.is_allowed else "pending", approvals

    def approve(self) -> Answer:
        return Answer(APPROVE_VALUE, (self.key,), self.kind)

    def mask(self) -> Answer:
        return Answer(MASK, tuple(place.id for place in self.places), self.kind)


def distinct_values(
    files: Mapping[Memory, Iterable[Occurrence]], policy: Policy, refused: Mapping[str, str]
) -> list[DistinctValue]:
    """Group the occurrences by value, in the order of their first places."""
    found: dict[str, list[tuple[ValuePlace, Occurrence]]] = {}
    for place, one in _places(files):
        found.setdefault(value_key(one.kind, one.value), []).append((place, one))
    values = []
    for key, pairs in found.items():
        places, occurrences = zip(*pairs, strict=True)
        kind, value = occurrences[0].kind, occurrences[0].value
        group, is_allowed = group_of(kind, value), option_for(policy, kind) is False
        values.append(
            DistinctValue(kind, key, group, places, occurrences, is_allowed, refused.get(key, ""))
        )
    return values


def _places(
    files: Mapping[Memory, Iterable[Occurrence]],
) -> Iterator[tuple[ValuePlace, Occurrence]]:
    seen: Counter[tuple[object, ...]] = Counter()
    for memory, all_in_file in files.items():
        occurrences = [one for one in all_in_file if not one.is_certain]
        # The same whether a value in the name is masked or not.
        name = memory.file.replace(MASKED, "")
        for one in occurrences:
            name = name.replace(one.value, "")
        head = (
            "\n".join(frontmatter_lines(memory))
            if any(one.line is None for one in occurrences)
            else ""
        )
        for one in occurrences:
            # Not a suspect's own kind, which may change with the scanner.
            kind = one.kind if one.kind in DETAILS else "suspect"
            facts = (memory.folder.key, name, kind, one.line is None, one.context)
            seen[facts] += 1
            line = one.line or head.count("\n", 0, max(0, head.find(one.value))) + 1
            yield ValuePlace(make_id("place", *facts, seen[facts]), memory, line), one
