"""Arrange a project's memories as a handbook: standing rules, topics, and what is over."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mkdocs_agent_memory.core.merges import MARKER
from mkdocs_agent_memory.core.messages import cut_short
from mkdocs_agent_memory.core.view import Memory, Project
from mkdocs_agent_memory.links.resolver import fold
from mkdocs_agent_memory.reviews.records import MAX_TOPICS
from mkdocs_agent_memory.site import labels
from mkdocs_agent_memory.site.html import prose
from mkdocs_agent_memory.site.site import Site

OVER = "Finished and superseded"

_OTHER = "Other"
_MAX_LINE = 280
_MAX_HEADING = 60
_SAME = {"duplicate", "repeated-lesson"}
_OPPOSED = {"conflict", "superseded"}


class Outline(NamedTuple):
    topics: dict[str, list[Memory]]
    """The memories that still hold, by the title of their topic."""
    over: list[Memory]
    named: list[str]
    """The topics that an agent or an index has named, and that are not mere types."""
    has_abstracts: bool


def outline(site: Site, project: Project) -> Outline:
    """Sort memories by their abstracts' topics, else by the index's headings, else by type."""
    current = [memory for memory in project.memories if not site.reviews.why_over(memory)]
    abstracts = {m: one for m in project.memories if (one := site.reviews.abstract(m))}
    given = {m: abstracts[m].topic for m in current if m in abstracts and abstracts[m].topic}
    largest = [topic for topic, _ in Counter(given.values()).most_common()]
    kept = largest if len(largest) <= MAX_TOPICS else largest[: MAX_TOPICS - 1]
    headings = _headings(project)
    topics: dict[str, list[Memory]] = {title: [] for title in (*kept, *headings.values())}
    named = list(topics)
    types = sorted({labels.type_of(memory) for memory in current}, key=labels.type_order)
    topics |= {title: [] for title in (*map(labels.type_label, types), _OTHER)}
    for memory in current:
        title = headings.get(memory.key) or labels.type_label(labels.type_of(memory))
        if memory in given:
            title = given[memory] if given[memory] in kept else _OTHER
        topics[title].append(memory)
    filled = {title: memories for title, memories in topics.items() if memories}
    over = [memory for memory in project.memories if site.reviews.why_over(memory)]
    return Outline(filled, over, [title for title in named if title in filled], bool(abstracts))


def line_of(site: Site, memory: Memory) -> str:
    """State a memory in a line: its abstract's summary, its description, or how it begins."""
    if abstract := site.reviews.abstract(memory):
        return abstract.summary
    if not (line := prose.summary_text(site, memory)):
        headings = {heading.text for heading in memory.body.document.headings}
        blocks = "".join(prose.plain_pieces(site, memory.body))[: 8 * _MAX_LINE].split("\n")
        said = (one for one in blocks if one not in headings and not MARKER.match(one))
        line = next(filter(str.strip, said), "")
    return cut_short(" ".join(line.split()), _MAX_LINE)


def lessons(site: Site, memories: Iterable[Memory]) -> list[list[Memory]]:
    """Group the memories in which different people have learned the same. Most stay alone."""
    groups: dict[Memory, list[Memory]] = {}
    by_summary: dict[str, Memory] = {}
    for memory in memories:
        author, twins = labels.person(memory.folder.author), list(_twins(site, memory))
        if abstract := site.reviews.abstract(memory):
            twins.append(by_summary.setdefault(fold(abstract.summary), memory))
        near = (groups[twin] for twin in twins if twin in groups)
        others = (group for group in near if author and author not in _authors(group))
        groups[memory] = next(others, [])
        groups[memory].append(memory)
    return [group for memory, group in groups.items() if group[0] is memory]


def standing_rules(site: Site, project: Project) -> list[list[Memory]]:
    """List the `feedback` lessons that still hold: those that most people vouch for come first."""

    def weight(lesson: list[Memory]) -> tuple[int, int]:
        names = (*(memory.folder.author for memory in lesson), *confirmers(site, lesson))
        # No author (None) and a verdict that nobody has signed ("") each count as one person.
        people = {name and labels.person(name) for name in names}
        return len(people), sum(len(site.view.backlinks[memory.key]) for memory in lesson)

    current = (one for one in project.memories if not site.reviews.why_over(one))
    return sorted(lessons(site, filter(is_rule, current)), key=weight, reverse=True)


def is_rule(memory: Memory) -> bool:
    return (memory.type or memory.file.rpartition("/")[2]).startswith("feedback")


def confirmers(site: Site, lesson: Iterable[Memory]) -> set[str]:
    """Name those who have marked one of a lesson's memories as ok, each in one spelling."""
    verdicts = (one for memory in lesson for one in site.reviews.verdicts.get(memory.key, ()))
    return set({labels.person(one.by): one.by for one in verdicts if one.is_ok}.values())


def _authors(lesson: Iterable[Memory]) -> set[str]:
    return {labels.person(memory.folder.author) for memory in lesson}


def _twins(site: Site, memory: Memory) -> Iterator[Memory]:
    """Yield the memories that a finding says repeat this one, and none says contradict it."""
    if not memory.folder.author:
        return
    rules: dict[str, set[str]] = defaultdict(set)
    for finding, _ in site.findings.by_file.get(memory.key, ()):
        for key in (finding.place.key, *finding.others, *(e.place.key for e in finding.evidence)):
            rules[key or ""].add(finding.rule)
    for key, found in rules.items():
        if found & _SAME and not found & _OPPOSED and key in site.view.files:
            yield site.view.files[key]


def _headings(project: Project) -> dict[str, str]:
    """Find the heading of the index under which each memory is listed, by the memory's key."""
    found: dict[str, str] = {}
    for index in (*project.indexes, *(memory for memory in project.memories if memory.is_hub)):
        text, document = index.body.text, index.body.document
        headings = document.headings[bool(document.leading_h1) :]
        starts = [(text.lines[one.line], one.text) for one in headings if one.level]
        for entry in sorted(index.entries, key=lambda entry: not entry.is_own):
            above = (title for line, title in reversed(starts) if line <= entry.line)
            if title := next(above, index.title if index.is_hub else ""):
                found.setdefault(entry.key, cut_short(title, _MAX_HEADING))
    return found
