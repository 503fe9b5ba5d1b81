"""Have an agent write an abstract of each memory, in words that a newcomer would use."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import date
from itertools import groupby

import msgspec

from mkdocs_agent_memory.agent.job import (
    DATA,
    Job,
    Part,
    packed,
    pieces,
    quoted,
    section,
    unescaped,
)
from mkdocs_agent_memory.core.view import Memory
from mkdocs_agent_memory.pipeline import Build
from mkdocs_agent_memory.reviews.current import topics_so_far
from mkdocs_agent_memory.reviews.keeping import Keeper
from mkdocs_agent_memory.reviews.published import name_of
from mkdocs_agent_memory.reviews.records import MAX_QUESTIONS, MAX_TOPICS, Abstract
from mkdocs_agent_memory.sources.dates import now

_MAX_FILES = 40
"""In one call, whose answer grows with each."""
_MAX_TITLES = 400

_OPENING = """\
Coding agents have saved the notes below for themselves, in their own shorthand. Write an abstract \
of each note for a person who has just joined the team and knows none of the project's own terms. \
The abstracts become a handbook, and they are what a search finds.

Answer with this JSON alone, with one entry for every file:

{{"abstracts": [{{"file": "…", "summary": "…", "questions": ["…"], "topic": "…", \
"expires": null}}]}}

- `file` is named as after "file:" below.
- `summary` is one plain sentence of at most 200 characters that says what the note teaches. State \
the rule or the fact itself, and not that the note is about it. Use everyday words, and say what a \
code name stands for. Take no fact from another note, and write no Markdown.
- `questions` are eight short questions that the note answers, as people would ask them who have \
never seen it: from their problem or their goal, in everyday words. Search matches words, and \
finds the note's own names and technical terms anyway. So leave those out, say what each thing is \
or does, and use other words for it in every question, as different people would: "settings", \
"config" and "preferences", or "stop", "prevent" and "block". Ask four about the note's main \
point, and four about its other points. If the note is in another language, add two more in that \
language. End the list with one entry that is no question: twenty other everyday words, with \
spaces between them, that people might use for the note's things, actions and symptoms, and that \
neither the note nor your questions have.
- `topic` is a heading of the project's handbook, of one to three words. A project has 5 to \
{most} topics in all, or fewer if it has under 15 notes. Where it has topics already, take one of \
those, spelt the same, unless none fits.
- `expires` is the ISO date after which the note as a whole no longer holds, such as the end of a \
freeze, a deadline or a trial, if it names one. For nearly all notes it is null. The day on which \
something happened is no such date.

Write all else in the language whose code is "{language}", whatever the note's own language is.

{data}
"""


class Described(msgspec.Struct):
    file: str
    summary: str
    questions: list[str] | None = None
    topic: str | None = None
    expires: str | None = None


class Describe(Job[Described]):
    key = "abstracts"
    item = Described
    limit = 200_000

    def __init__(self, build: Build, wanted: Iterable[Memory], language: str) -> None:
        super().__init__(build, wanted)
        self._language = language
        self._topics: dict[str, dict[str, str]] = {project: {} for project in build.view.projects}
        """Each project's topics so far, by their spelling in lower case."""
        for project, topic, its_language in topics_so_far(build.reviews, build.published):
            if its_language == language:
                self._topics[project].setdefault(topic.casefold(), topic)

    def split(self, project: str, limit: float) -> Iterator[Part]:
        """Send the first piece of each memory, which is all of any but a very long one."""
        files = self.wanted[project]
        step = _MAX_FILES if limit <= self.limit else len(files)
        for at in range(0, len(files), step):
            starts = (pieces(file)[0] for file in files[at : at + step])
            yield from packed(([piece._replace(last=1)] for piece in starts), limit)

    def blocks(self, parts: Sequence[Part]) -> Iterator[str]:
        language = quoted(self._language).removeprefix("> ").strip()
        yield _OPENING.format(most=MAX_TOPICS, language=language, data=DATA)
        for project, own in groupby(parts, lambda part: part.project):
            shown = [piece for part in own for piece in part.pieces]
            yield from self._outline(project, {piece.file for piece in shown})
            yield from map(section, shown)

    def keep(
        self, items: Sequence[Described], read: Collection[Memory], keeper: Keeper, agent: str
    ) -> None:
        left = {file for file in read if file.key in self.build.view.links}
        for item in items:
            if (file := self.file(item.file)) and file in left and item.summary.strip():
                left.remove(file)
                keeper.add(self._abstract(item, file, agent), file)
                self.recorded += 1
            else:
                self.dropped += 1

    def _abstract(self, item: Described, file: Memory, agent: str) -> Abstract:
        topic = self.build.published.safe_words(unescaped(item.topic or ""), "topic", file)
        if topic:
            topic = self._topics[file.folder.project].setdefault(topic.casefold(), topic)
        questions = tuple(unescaped(one) for one in item.questions or () if one.strip())
        return Abstract(
            file=name_of(file),
            text=self.build.published.fingerprint(file),
            summary=unescaped(item.summary),
            questions=questions[:MAX_QUESTIONS],
            topic=topic,
            expires=_day(item.expires),
            language=self._language,
            agent=agent,
            when=now(),
        )

    def _outline(self, project: str, shown: set[Memory]) -> Iterator[str]:
        """Give a project's topics so far or, to plan the first ones, its other notes' titles."""
        others = [
            one.title for one in self.build.view.projects[project].memories if one not in shown
        ]
        if topics := list(self._topics[project].values()):
            is_full = len(topics) >= MAX_TOPICS
            heading = f"The topics of the next files' project{'. Add no other' * is_full}"
            yield f"## {heading}\n" + quoted("\n".join(topics))
        elif others:
            heading = "Other notes of the next files' project, which its topics have to cover too"
            yield f"## {heading}\n" + quoted("\n".join(others[:_MAX_TITLES]))


def _day(text: str | None) -> date | None:
    try:
        return date.fromisoformat((text or "")[:10])
    except ValueError:
        return None
