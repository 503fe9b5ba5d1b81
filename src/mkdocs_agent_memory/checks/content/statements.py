"""All that one project's memories, their descriptions and their index lines claim about work."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from datetime import date
from itertools import filterfalse
from typing import Literal, NamedTuple

from mkdocs_agent_memory.checks.content import dates
from mkdocs_agent_memory.checks.content.items import is_stage, items
from mkdocs_agent_memory.checks.content.work import Claim, claims
from mkdocs_agent_memory.checks.subject import links_of_kind
from mkdocs_agent_memory.model.cache import Cache
from mkdocs_agent_memory.model.view import Memory, Project

Part = Literal["body", "description", "index line"]


class Statement(NamedTuple):
    claim: Claim
    memory: Memory
    """The one that it tells of, which for an index line is the one that the line links to."""
    file: Memory
    """The one that it stands in."""
    part: Part
    day: date

    @property
    def line(self) -> int:
        """On disk."""
        if self.part == "description":
            return self.file.description_line
        return self.file.body.text.lines[self.claim.line]

    def follows(self, other: "Statement") -> bool:
        """Whether it can be taken for the later word. A summary and its body follow each other."""
        if self.memory is not other.memory:
            return self.day > other.day or (
                self.day == other.day and self.memory.modified >= other.memory.modified
            )
        if self.claim.day and other.claim.day and self.day != other.day:
            return self.day > other.day
        return self.part != other.part or self.claim.line > other.claim.line


def statements(project: Project, cache: Cache) -> Iterator[Statement]:
    """Those of each file in the order of its text."""
    days = {m.key: cache.call(dates.written, m) for m in (*project.memories, *project.indexes)}
    memories = {memory.key: memory for memory in project.memories}
    # A lesson tells of past work as it stood then.
    for memory in (one for one in project.memories if one.type != "feedback"):
        texts: dict[Part, str | None]
        texts = {"description": memory.description, "body": memory.body.text.value}
        for part, text in texts.items():
            for claim in cache.call(claims, text) if text else ():
                day = claim.day or days[memory.key]
                yield Statement(_with_subject(claim, memory), memory, memory, part, day)
    for index in project.indexes:
        listed, lines = entries(index, memories), index.body.text.value.split("\n")
        for claim in cache.call(claims, index.body.text.value):
            if memory_ := listed.get(index.body.text.lines[claim.line]):
                yield Statement(claim, memory_, index, "index line", claim.day or days[memory_.key])
            else:
                if "](" in lines[claim.line]:  # its stages are those of a memory that is not here
                    claim = claim._replace(items=frozenset(filterfalse(is_stage, claim.items)))
                yield Statement(claim, index, index, "body", claim.day or days[index.key])


def _with_subject(claim: Claim, memory: Memory) -> Claim:
    """In a memory whose summary names one issue, a bare "awaiting review" is about that issue."""
    if claim.state == "done" or claim.items or "merge" not in claim.steps:
        return claim
    named = items(f"{memory.title}. {memory.description}")
    return claim._replace(items=named) if len(named) == 1 else claim


def entries(index: Memory, memories: Mapping[str, Memory]) -> dict[int, Memory]:
    """By its line on disk, the memory of each line that links to just one."""
    keys = defaultdict(set)
    for _, target, line in links_of_kind(index, "memory"):
        keys[line].add(target.keys[0])
    alone = {line: found.pop() for line, found in keys.items() if len(found) == 1}
    return {line: memories[key] for line, key in alone.items() if key in memories}
