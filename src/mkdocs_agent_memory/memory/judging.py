"""Apply the privacy rules to all files, and give each folder its redactor."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, groupby
from pathlib import Path
from typing import NamedTuple

from mkdocs_agent_memory.core import workers
from mkdocs_agent_memory.core.cache import Cache
from mkdocs_agent_memory.core.report import Occurrence, Omitted, Report
from mkdocs_agent_memory.core.settings import Policy
from mkdocs_agent_memory.core.source import Gone, Library, Note, SourceFolder, SourceProject
from mkdocs_agent_memory.core.urls import file_path
from mkdocs_agent_memory.core.view import Address, Entry, Folder
from mkdocs_agent_memory.links.resolver import Resolver
from mkdocs_agent_memory.memory import titles
from mkdocs_agent_memory.memory.attachments import Attachment, Attachments, Finder
from mkdocs_agent_memory.memory.drafts import Draft, make_draft
from mkdocs_agent_memory.privacy.cleaning import Cleaner
from mkdocs_agent_memory.privacy.traces import Hidden, Traces
from mkdocs_agent_memory.privacy.withholding import Rules, file_notices, section_notices
from mkdocs_agent_memory.sources.projects import is_local
from mkdocs_agent_memory.sources.walk import COPY


@dataclass(frozen=True, eq=False)
class Redactor:
    """For the files of one folder. Under `serve` it stays the same object until a field changes."""

    folder: Folder
    cleaner: Cleaner
    traces: Traces
    """What links lead to, and which of it is withheld."""
    attachments: Attachments
    collected_entries: tuple[Entry, ...]
    """In a team folder, the entries that the index had before `collect` dropped lines from it."""

    def attachment(self, note: Note, target: str) -> Attachment:
        """Return what a link of the file leads to on disk, which may be nothing."""
        return self._by_link.get((note.path, target)) or Attachment()

    @cached_property
    def _by_link(self) -> Mapping[tuple[Path, str], Attachment]:
        return dict(self.attachments)


class JudgedFile(NamedTuple):
    note: Note
    draft: Draft
    address: Address
    reason: str | None
    """Why it is withheld."""


@dataclass(frozen=True, slots=True, eq=False)
class JudgedFolder:
    project: SourceProject
    source: SourceFolder
    shown: Folder
    """The folder as an output may show it."""
    rules: Rules
    files: tuple[JudgedFile, ...]
    unread: tuple[Address, ...]
    """One for each of `source.skipped`."""


@dataclass(frozen=True, slots=True, eq=False)
class Judgement:
    library: Library
    cleaner: Cleaner
    folders: tuple[JudgedFolder, ...]
    redactors: Mapping[str, Redactor]
    """By their folder's key."""
    built: Mapping[str, Traces]
    """By folder too, what a build hides. The local view's redactors hide nothing."""
    found: tuple[Occurrence, ...]
    """Every secret, suspect and detail, in withheld text too."""
    report: Report

    @property
    def published(self) -> bool:
        return self.cleaner.published

    def by_project(self) -> Iterator[tuple[SourceProject, list[JudgedFolder]]]:
        return _by_project(self.folders)

    def aliases(self) -> dict[str, frozenset[str]]:
        return {project.id: project.aliases for project, _ in self.by_project()}

    def remote(self, folders: Iterable[JudgedFolder]) -> str | None:
        """Return the remote of a project's folders, unless it holds a secret."""
        infos = sorted((folder.source.info for folder in folders), key=lambda info: info.inferred)
        remote = next((info.remote for info in infos if info.remote), None)
        return remote if remote and self.cleaner.string(remote) == remote else None

    def names(self) -> Iterator[tuple[Rules, str]]:
        """Yield the name of each file and image, with the rules that it is judged by."""
        for folder in self.folders:
            names = (*(file.note.file for file in folder.files), *folder.source.images)
            yield from ((folder.rules, name) for name in names)


def judge(
    library: Library,
    policy: Policy,
    published: bool,
    withheld_folders: Mapping[Path, str],
    cache: Cache,
    instructions: Iterable[Note] = (),
) -> Judgement:
    """Judge all files first, since what is left of one depends on which others are hidden.

    `withheld_folders` has the reason for each. Of `instructions`, only the secrets are wanted.
    """
    cleaner = cache.call(Cleaner, policy, published=published)
    places = [
        (
            project,
            source,
            cache.call(
                Rules,
                policy,
                project.aliases | project.checkout_names,
                source.prefix,
                is_local(source),
                project.possible_names,
                withheld_folders.get(source.path),
            ),
        )
        for project in (_with_safe_urls(one, cleaner, cache) for one in library.projects)
        for source in project.folders
    ]
    ruled = {note: rules for _, source, rules in places for note in source.notes}
    sources = [source for _, source, _ in places]
    # A hold comes last, so that nobody is asked about what would stay at home anyway.
    reasons = _spread({n: cache.call(r.lasting_reason, n) for n, r in ruled.items()}, sources)
    reasons = _spread(
        {n: why or cache.call(ruled[n].hold, n) for n, why in reasons.items()}, sources
    )
    jobs = [(note, cleaner, not (published and reason)) for note, reason in reasons.items()]
    jobs += [(note, cleaner, False) for note in instructions]
    made = cache.map(make_draft, jobs, workers.run_all)
    drafts = dict(zip(reasons, made, strict=False))
    secrets = frozenset(s for d in made for s in (*d.secrets, *(one.value for one in d.unshown)))
    cleaner = cache.call(Cleaner, policy, secrets, published=published)
    folders = tuple(_judged(*place, reasons, drafts, cleaner, cache) for place in places)
    built = _traces(folders, library.gone, cache)
    redactors = {one.folder.key: one for one in _redactors(folders, built, cleaner, cache)}
    found = tuple(one for draft in made for one in (*draft.occurrences, *draft.unshown))
    report = _report(library, folders, cleaner)
    return Judgement(library, cleaner, folders, redactors, built, found, report)


def judge_file(note: Note, rules: Rules, redactor: Redactor, cache: Cache) -> JudgedFile:
    """Judge a file that is in no memory folder today: an old version, or an instruction file."""
    draft = cache.call(make_draft, note, redactor.cleaner, True)
    address = _address(redactor.folder, redactor.cleaner, note.file, draft)
    return JudgedFile(note, draft, address, cache.call(rules.reason, note))


def _by_project(
    folders: Iterable[JudgedFolder],
) -> Iterator[tuple[SourceProject, list[JudgedFolder]]]:
    for _, group in groupby(folders, lambda folder: folder.project.id):
        members = list(group)
        yield members[0].project, members


def _with_safe_urls(project: SourceProject, cleaner: Cleaner, cache: Cache) -> SourceProject:
    folders = tuple(
        replace(folder, prefix=cache.call(cleaner.url, folder.prefix, folder.subagent or ""))
        for folder in project.folders
    )
    id_ = cache.call(cleaner.url, project.id, *sorted(project.aliases))
    return replace(project, id=id_, folders=folders)


def _spread(
    own: Mapping[Note, str | None], folders: Iterable[SourceFolder]
) -> dict[Note, str | None]:
    """Also withhold what would give a withheld file away: its other names, and its lone index."""
    by_path: dict[Path, str] = {note.path: reason for note, reason in own.items() if reason}
    reasons = {note: reason or by_path.get(note.path) for note, reason in own.items()}
    for folder in folders:
        for index in (note for note in folder.notes if note.is_index and not reasons[note]):
            top = index.file[: index.file.rfind("/") + 1]
            below = (reasons[n] for n in folder.notes if n.file.startswith(top) and not n.is_index)
            if next(below, None) and all(below):
                reasons[index] = "listing only withheld files"
    return reasons


def _judged(
    project: SourceProject,
    source: SourceFolder,
    rules: Rules,
    reasons: Mapping[Note, str | None],
    drafts: Mapping[Note, Draft],
    cleaner: Cleaner,
    cache: Cache,
) -> JudgedFolder:
    shown = Folder(
        key=f"{project.id}/{source.prefix}",
        project=project.id,
        author=source.author,
        subagent=source.subagent and cleaner.string(source.subagent),
        agent=source.agent,
        collected=source.collected,
        origin=source.origin,
    )
    files = []
    taken: Counter[str] = Counter()
    for note in source.notes:
        draft = drafts[note]
        address = cache.call(_address, shown, cleaner, note.file, draft)
        taken[address.key] += 1
        if taken[address.key] > 1:  # two names that differ only in what is masked
            address = address._replace(key=f"{address.key}-{taken[address.key]}")
        files.append(JudgedFile(note, draft, address, reasons[note]))
    unread = tuple(_address(shown, cleaner, skipped.file) for skipped in source.skipped)
    return JudgedFolder(project, source, shown, rules, _numbered(files), unread)


def _numbered(files: Sequence[JudgedFile]) -> tuple[JudgedFile, ...]:
    """Number the names that are masked alike. A withheld file comes last, so it takes none away."""
    names: set[str] = set()
    renamed = {}
    for file in sorted(files, key=lambda file: bool(file.reason)):
        name, number = file.address.file, 1
        while name in names:
            number += 1
            name = f"{file.address.file[:-3]}-{number}.md"
            renamed[file.note] = file._replace(address=file.address._replace(numbered=name))
        names.add(name)
    return tuple(renamed.get(file.note, file) for file in files)


def _address(folder: Folder, cleaner: Cleaner, file: str, draft: Draft | None = None) -> Address:
    file = cleaner.file(file)
    address = Address(folder.key + file_path(file), folder.project, folder.key, folder.author, file)
    if not draft:
        return address
    kind = draft.type and draft.type.lower()
    return address._replace(name=draft.name, type=kind, aliases=titles.aliases(draft.extra))


def _traces(
    folders: Sequence[JudgedFolder], gone: Sequence[Gone], cache: Cache
) -> dict[str, Traces]:
    """Work out, for each folder, what a build hides of the files that its text may mention."""
    present = {one: [*(file.address for file in one.files), *one.unread] for one in folders}
    missing: dict[Path, list[Address]] = defaultdict(list)
    for path, file, names in gone:
        missing[path].append(Address(f"gone: {path / file}", "", "", None, file, aliases=names))
    withheld = [*chain(*missing.values())]
    for folder in folders:
        files = {file.note: file.address for file in folder.files if file.reason}
        called = titles.all_names(folder.source, list(files))
        withheld += (*folder.unread, *(files[n]._replace(aliases=called[n]) for n in files))
    shown = {one.project.id for one in folders if not all(file.reason for file in one.files)}
    projects = [project for project, _ in _by_project(folders) if project.id not in shown]
    hidden = cache.call(Hidden, tuple(withheld), frozenset(a for p in projects for a in p.aliases))
    resolver = _resolver(folders, chain(*present.values()), cache)
    traces = {}
    for _, members in _by_project(folders):
        earlier = [address for one in members for address in missing.get(one.source.path, ())]
        for folder in members:
            nearby = (
                *earlier,
                *(address for one in (*members, folder) for address in present[one]),
            )
            traces[folder.shown.key] = cache.call(Traces, resolver, hidden, nearby, folder.rules)
    return traces


def _resolver(folders: Sequence[JudgedFolder], files: Iterable[Address], cache: Cache) -> Resolver:
    aliases = tuple((project.id, project.aliases) for project, _ in _by_project(folders))
    return cache.call(Resolver, tuple(files), aliases)


def _redactors(
    folders: Sequence[JudgedFolder], built: Mapping[str, Traces], cleaner: Cleaner, cache: Cache
) -> Iterator[Redactor]:
    local = None
    if not cleaner.published:
        resolver = _resolver(folders, (f.address for one in folders for f in one.files), cache)
        local = cache.call(Traces, resolver, cache.call(Hidden), (), None)
    for folder in folders:
        finder = Finder(folder.project, folder.source, folder.rules, cleaner)
        found = tuple(a for file in folder.files for a in finder.attachments(*file[:2]))
        entries = tuple(_collected_entries(folder, cleaner))
        traces = local or built[folder.shown.key]
        yield cache.call(Redactor, folder.shown, cleaner, traces, found, entries)


def _collected_entries(folder: JudgedFolder, cleaner: Cleaner) -> Iterator[Entry]:
    files = {file.note.file: file for file in folder.files} if folder.source.originals else {}
    for name, original in folder.source.originals.items():
        if original.index_line and (file := files.get(name)):
            title = cleaner.string(original.title or "") if file.note.original else ""
            yield Entry(file.address.key, original.index_line, cleaner.repeats.string(title))


def _report(library: Library, folders: Sequence[JudgedFolder], cleaner: Cleaner) -> Report:
    withheld = []
    skipped = [Omitted("", "", cleaner.file(s.file), s.reason) for s in library.skipped_sources]
    notices = list(map(cleaner.string, library.hints))
    for folder in folders:
        project, key = folder.project.id, folder.shown.key
        for address, unread in zip(folder.unread, folder.source.skipped, strict=True):
            skipped.append(Omitted(project, key, address.file, unread.reason))
        for note, draft, address, reason in folder.files:
            is_hidden = bool(reason) and cleaner.published
            notices += file_notices(note, key + address.file, is_hidden, bool(draft.passages))
            if reason:
                withheld.append(Omitted(project, key, address.file, reason))
            elif draft.passages:
                notices += section_notices(note, key + address.file, cleaner.policy)
    ignored = tuple(
        Omitted(folder.project.id, folder.shown.key, cleaner.file(one.file), one.reason)
        for folder in folders
        for one in folder.source.ignored
    )
    notices += (f"Did not read {x.folder}{x.file}: {COPY}." for x in ignored if x.reason == COPY)
    return Report(tuple(withheld), tuple(skipped), tuple(notices), ignored=ignored)
