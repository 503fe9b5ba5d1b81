"""Which part of the past may be published. Whatever is in doubt is left out."""

from collections.abc import Iterator
from itertools import takewhile

from mkdocs_agent_memory.history.lives import MAX_EVENTS, Life, Past, is_index
from mkdocs_agent_memory.history.log import Event, Version
from mkdocs_agent_memory.links.resolver import fold, stem
from mkdocs_agent_memory.privacy.view import View


class Gate:
    """Cuts each life down to the events since it was last withheld.

    What is left starts with "added", so it looks like the life of a file that was never withheld.
    """

    def __init__(self, past: Past, view: View, *, with_diffs: bool) -> None:
        self._past = past
        self._with_diffs = with_diffs
        self._parts = {part.key for project in view.projects.values() for part in project.parts}
        self._suspect: set[int] = set()
        """Commits that add a hidden file. What they delete may be that file, rewritten."""
        self._withheld = {
            (version.prefix, fold(name))
            for version, judged in past.current.items()
            if judged.reason
            for name in (stem(version.file), judged.note.frontmatter.text("name"))
            if name
        }
        self._verdicts: dict[Version, bool] = {}

    def events(self) -> dict[Life, list[Event]]:
        lives = self._past.lives
        if self._with_diffs:
            self._past.load(version for life in lives for version in life.versions())
        else:
            recent = (e for life in lives if self._may_show(life) for e in life.events[:MAX_EVENTS])
            self._past.load(version for event in recent for version in (event.new, event.old))
        # Newest deletion first, so that suspicion passes down a chain of rewrites.
        ordered = sorted(lives, key=lambda life: -1 if life.now else life.events[0].commit)
        for life in ordered:
            if life.now:
                self._suspect.update(self._hidden_births(life))
        kept = {}
        for life in ordered:
            kept[life] = list(self._since_withheld(life)) if self._may_show(life) else []
            if not life.now and not kept[life]:
                self._suspect.update(event.commit for event in life.events if not event.old)
        return kept

    def allows(self, version: Version) -> bool:
        if version not in self._verdicts:
            self._verdicts[version] = self._judge(version)
        return self._verdicts[version]

    def _judge(self, version: Version) -> bool:
        if judged := self._past.current.get(version):
            return not judged.reason
        section, note = self._past.sections[version.prefix], self._past.note(version)
        if not note or section.part.key not in self._parts or section.rules.reason(note):
            return False
        names = filter(None, (stem(version.file), note.frontmatter.text("name")))
        return self._withheld.isdisjoint((version.prefix, fold(name)) for name in names)

    def _may_show(self, life: Life) -> bool:
        """An index has no published past: its lines and even its dates speak of withheld files."""
        if any(is_index(version.file) for version in life.versions()):
            return False
        if life.now:
            return not life.now.reason
        # `collect` deletes the copy of a memory that has become private.
        sections = (self._past.sections[version.prefix] for version in life.versions())
        if any(section.part.collected for section in sections):
            return False
        return self._with_diffs and life.events[0].kind == "deleted"

    def _hidden_births(self, life: Life) -> Iterator[int]:
        for event in life.events if self._with_diffs else ():
            is_hidden = bool(life.now and life.now.reason)
            if event.new and not event.old and (is_hidden or not self.allows(event.new)):
                yield event.commit

    def _since_withheld(self, life: Life) -> Iterator[Event]:
        for event in takewhile(self._leaves_nothing_hidden, life.events[:MAX_EVENTS]):
            if event.old and not self.allows(event.old):
                yield event._replace(old=None)
                return
            yield event

    def _leaves_nothing_hidden(self, event: Event) -> bool:
        if event.new:
            return self.allows(event.new)
        assert event.old
        return self._with_diffs and event.commit not in self._suspect and self.allows(event.old)
