"""Know a project again from hashes of its names, wherever its checkout has gone."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Literal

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


class ProjectKeys:
    def __init__(self, project: SourceProject) -> None:
        infos = [folder.info for folder in project.folders]
        self._project = project
        self.id = make_id("id", project.id)
        """Of its id on the site. This is also the id of its question."""
        self.identities = _keys("identity", (one for info in infos for one in info.identities))
        """Of its paths and remotes, which no other project has."""
        self.collected_as = _keys("id", (info.slug for info in infos if info.since))
        """In a team folder, of the ids that it has on its authors' machines."""
        self._names = _keys("name", map(slugify, project.aliases))

    def verdict(self, answers: Answers) -> tuple[ProjectState, list[Answer]]:
        """Its state, and the answers that give it. Of two as exact, the refusal wins."""
        tests: tuple[tuple[ProjectState, str, Iterable[str]], ...] = (
            ("withheld", WITHHOLD, self.identities),
            ("published", PUBLISH, self.identities),
            ("resembles", WITHHOLD, self._likenesses() if answers.has_refusal else ()),
            ("published", PUBLISH, (self.id, *self.collected_as)),
        )
        for state, verb, keys in tests:
            if found := answers.find(verb, keys):
                return state, found
        return "pending", []

    def publish(self, name: str) -> Answer:
        return Answer(PUBLISH, (self.id, *self.identities), name)

    def withhold(self, others: Iterable["ProjectKeys"]) -> Answer:
        """Without the shapes of memories that were copied between projects."""
        common = {shape for one in others if one.id != self.id for shape in one.shapes}
        shapes = [shape for shape in self.shapes if shape not in common][:_STORED_SHAPES]
        return Answer(WITHHOLD, (self.id, *self.identities, *self._names, *shapes))

    def _likenesses(self) -> Iterator[str]:
        yield from self._names
        yield from _keys("name", map(slugify, self._project.possible_names))
        yield from self.shapes

    @cached_property
    def shapes(self) -> list[str]:
        """Of the lengths of each memory's first words, which outlast every name. Oldest first."""
        notes = (note for folder in self._project.folders for note in folder.notes)
        shapes = []
        for note in sorted(notes, key=lambda note: note.modified):
            words = _WORD.findall(f"{note.file} {note.body.value[:_SHAPE_CHARACTERS]}")
            if len(words) >= _SHAPE_WORDS and not note.is_index:
                shapes.append(make_id("shape", *map(len, words)))
        return shapes


def _keys(kind: str, names: Iterable[str]) -> tuple[str, ...]:
    return tuple(make_id(kind, name) for name in sorted(set(names)) if name)


def withheld_projects(library: Library, answers: Answers | None) -> dict[str, str]:
    """The reason for each project that the answers withhold, by its id."""
    if not (answers and answers.has_refusal):
        return {}
    states = {one.id: ProjectKeys(one).verdict(answers)[0] for one in library.projects}
    return {id_: REASONS[state] for id_, state in states.items() if state in REASONS}
