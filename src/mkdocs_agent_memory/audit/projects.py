"""Know a project again from hashes of its names, wherever its checkout has gone."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from mkdocs_agent_memory.audit.answers import PUBLISH, WITHHOLD, Answer, Answers, make_id
from mkdocs_agent_memory.model.paths import slugify
from mkdocs_agent_memory.model.source import Library, SourceProject

REASONS = {"withheld": "the audit", "resembles": "resembling a project that the audit withholds"}
_WORD = re.compile(r"[^\W_]+")
_SHAPE_CHARACTERS = 300
_SHAPE_WORDS = 8
"""Fewer would be the same in unrelated files."""
_STORED_SHAPES = 4

ProjectState = Literal["published", "withheld", "resembles", "pending"]
"""`resembles` may be a withheld project in a new place, so it is withheld until it is answered."""


class ProjectKeys(NamedTuple):
    id: str
    """Of its id on the site. This is also the id of its question."""
    identities: tuple[str, ...]
    """Of its paths and remotes, which no other project has."""
    collected_as: tuple[str, ...]
    """In a team folder, of the ids that it has on its authors' machines."""
    names: tuple[str, ...]
    possible_names: tuple[str, ...]
    shapes: tuple[str, ...]
    """Of the lengths of the first words of its memories, which outlast every name."""

    def verdict(self, answers: Answers) -> tuple[ProjectState, list[Answer]]:
        """Its state, and the answers that give it. Of two as exact, the refusal wins."""
        tests: tuple[tuple[ProjectState, str, Sequence[str]], ...] = (
            ("withheld", WITHHOLD, self.identities),
            ("published", PUBLISH, self.identities),
            ("resembles", WITHHOLD, (*self.names, *self.possible_names, *self.shapes)),
            ("published", PUBLISH, (self.id, *self.collected_as)),
        )
        for state, verb, keys in tests:
            if found := answers.find(verb, keys):
                return state, found
        return "pending", []

    def publish(self, name: str) -> Answer:
        return Answer(PUBLISH, (self.id, *self.identities), name)

    def withhold(self, others: Sequence["ProjectKeys"]) -> Answer:
        """Without the shapes of memories that were copied between projects."""
        uses = Counter(shape for one in {self, *others} for shape in one.shapes)
        shapes = [shape for shape in self.shapes if uses[shape] == 1][:_STORED_SHAPES]
        return Answer(WITHHOLD, (self.id, *self.identities, *self.names, *shapes))


def project_keys(project: SourceProject) -> ProjectKeys:
    infos = [folder.info for folder in project.folders]

    def keys(kind: str, names: Iterator[str]) -> tuple[str, ...]:
        return tuple(make_id(kind, name) for name in sorted(set(names)) if name)

    return ProjectKeys(
        id=make_id("id", project.id),
        identities=keys("identity", (one for info in infos for one in info.identities)),
        collected_as=keys("id", (info.slug for info in infos if info.since)),
        names=keys("name", map(slugify, project.aliases)),
        possible_names=keys("name", map(slugify, project.possible_names)),
        shapes=tuple(dict.fromkeys(_shapes(project))),
    )


def _shapes(project: SourceProject) -> Iterator[str]:
    """The oldest first, since they are the least likely to change."""
    notes = [note for folder in project.folders for note in folder.notes if not note.is_index]
    for note in sorted(notes, key=lambda note: note.modified):
        words = _WORD.findall(f"{note.file} {note.body.value[:_SHAPE_CHARACTERS]}")
        if len(words) >= _SHAPE_WORDS:
            yield make_id("shape", *map(len, words))


def withheld_projects(library: Library, answers: Answers | None) -> dict[str, str]:
    """The reason for each project that the answers withhold, by its id."""
    if not (answers and answers.keys(WITHHOLD)):
        return {}
    states = {one.id: project_keys(one).verdict(answers)[0] for one in library.projects}
    return {id_: REASONS[state] for id_, state in states.items() if state in REASONS}
