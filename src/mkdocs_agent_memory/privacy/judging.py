"""Give every file an address, and decide whether it is withheld."""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from mkdocs_agent_memory.model import memo
from mkdocs_agent_memory.model.frontmatter import Problem
from mkdocs_agent_memory.model.paths import file_path
from mkdocs_agent_memory.model.settings import Policy
from mkdocs_agent_memory.model.source import Library, Note, Shelf, SourceProject
from mkdocs_agent_memory.model.view import Address, Folder, Masked
from mkdocs_agent_memory.privacy.cleaning import Cleaner
from mkdocs_agent_memory.privacy.fields import Fields, clean_fields
from mkdocs_agent_memory.privacy.passages import may_hide, unclosed_line
from mkdocs_agent_memory.privacy.report import Omitted, Report
from mkdocs_agent_memory.privacy.withholding import Rules, globs, stray_flags, unclear_flags


class Judged(NamedTuple):
    note: Note
    address: Address
    fields: Fields
    reason: str | None
    """Why it is withheld."""


class Section(NamedTuple):
    """One folder on its way through the screen."""

    project: SourceProject
    shelf: Shelf
    folder: Folder
    rules: Rules
    files: list[Judged]
    unread: list[Address]


class Judging:
    def __init__(self, library: Library, policy: Policy, *, published: bool) -> None:
        self.library = library
        self.published = published
        self.cleaner = Cleaner(policy, published=published)
        self.report = Report(notices=[self.cleaner.string(hint) for hint in library.hints])
        self.sections = [
            self._section(policy, project, shelf)
            for project in map(self._with_safe_urls, library.projects)
            for shelf in project.shelves
        ]
        self._spread_reasons()
        self._fill_report(policy)

    def judged(self, rules: Rules, part: Folder, note: Note) -> Judged:
        def judge() -> Judged:
            fields = clean_fields(note.frontmatter, self.cleaner)
            in_name = [Masked(None, hit.kind) for hit in self.cleaner.scanner.find(note.file)]
            fields = fields._replace(masked=(*in_name, *fields.masked))
            address = self._address(part, note.file)._replace(name=fields.name, type=fields.type)
            return Judged(note, address, fields, rules.reason(note))

        return memo.recall((Judged, note, part, self.cleaner.token, rules.token), judge)

    def _with_safe_urls(self, project: SourceProject) -> SourceProject:
        shelves = tuple(
            replace(shelf, prefix=self.cleaner.url(shelf.prefix, shelf.folder.subagent or ""))
            for shelf in project.shelves
        )
        id_ = self.cleaner.url(project.id, *sorted(project.aliases))
        return replace(project, id=id_, shelves=shelves)

    def _section(self, policy: Policy, project: SourceProject, shelf: Shelf) -> Section:
        folder, clean = shelf.folder, self.cleaner.string
        part = Folder(
            key=f"{project.id}/{shelf.prefix}",
            project=project.id,
            author=folder.author,
            subagent=folder.subagent and clean(folder.subagent),
            agent=folder.agent,
            collected=folder.collected,
        )
        rules = Rules(policy, project, shelf)
        files = []
        taken: Counter[str] = Counter()
        for note in shelf.notes:
            judged = self.judged(rules, part, note)
            key = judged.address.key
            taken[key] += 1
            if taken[key] > 1:  # two names that differ only in what is masked
                judged = judged._replace(address=judged.address._replace(key=f"{key}-{taken[key]}"))
            files.append(judged)
        unread = [self._address(part, skipped.file) for skipped in shelf.skipped]
        return Section(project, shelf, part, rules, files, unread)

    def _address(self, part: Folder, file: str) -> Address:
        file = self.cleaner.file(file)
        return Address(part.key + file_path(file), part.project, part.key, part.author, file)

    def _spread_reasons(self) -> None:
        """Withhold what would give a withheld file away: its other names, and its lone index."""
        reasons = {j.note.path: j.reason for s in self.sections for j in s.files if j.reason}
        for section in self.sections:
            files = section.files
            files[:] = [j._replace(reason=j.reason or reasons.get(j.note.path)) for j in files]
            if {bool(j.reason) for j in files if not j.note.is_index} == {True}:
                files[:] = [
                    j._replace(reason=j.reason or "listing only withheld files") for j in files
                ]

    def _fill_report(self, policy: Policy) -> None:
        for left in self.library.skipped_sources:
            self.report.skipped.append(Omitted("", "", self.cleaner.file(left.file), left.reason))
        for section in self.sections:
            project, key = section.folder.project, section.folder.key
            for address, skipped in zip(section.unread, section.shelf.skipped, strict=True):
                self.report.skipped.append(Omitted(project, key, address.file, skipped.reason))
            for note, address, _, reason in section.files:
                if may_hide(note.body.value) and (line := unclosed_line(note.body)):
                    self.report.notices.append(
                        f"{key}{address.file}:{line}: this private passage is never closed, "
                        "so the rest of the file is withheld."
                    )
                if not reason:
                    continue
                self.report.withheld.append(Omitted(project, key, address.file, reason))
                if self.published:
                    self.report.notices += [
                        f"{key}{address.file}:{problem.line}: frontmatter: {problem.message}"
                        for problem in flag_problems(note)
                    ]
        for pattern in (*policy.include, *policy.exclude):
            spec = globs([pattern.removeprefix("!")])
            if not any(s.rules.matches(spec, j.note.file) for s in self.sections for j in s.files):
                self.report.notices.append(f"The pattern '{pattern}' matches no file.")


def flag_problems(note: Note) -> list[Problem]:
    return [
        *(
            Problem(1, f"`{key}` is neither true nor false, so the file is withheld")
            for key in unclear_flags(note)
        ),
        *(
            Problem(line, f"`{key}` stands outside the frontmatter")
            for line, key, _ in stray_flags(note)
        ),
    ]
