"""Work out which stored records still hold, and give them in the form that outputs may show."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from itertools import chain, islice, permutations
from pathlib import Path
from typing import NamedTuple, get_args

from msgspec.structs import replace

from mkdocs_agent_memory.core.cache import Cache
from mkdocs_agent_memory.core.settings import Settings
from mkdocs_agent_memory.core.text import WITHHELD
from mkdocs_agent_memory.core.view import Memory, View
from mkdocs_agent_memory.memory.judging import Judgement
from mkdocs_agent_memory.privacy.withholding import globs
from mkdocs_agent_memory.reviews import folder
from mkdocs_agent_memory.reviews.published import Published, Spot, name_of
from mkdocs_agent_memory.reviews.records import (
    Abstract,
    AgentFinding,
    AgentRule,
    Dismissal,
    Quote,
    Record,
    Seen,
    Verdict,
    named_files,
)
from mkdocs_agent_memory.sources.dates import now
from mkdocs_agent_memory.sources.walk import children

_TO_FIND_OWNER = 10
"""Records of a folder. `recall` builds one project, and must not read all those of the others."""
_SAMPLE = ".reviews"
"""The records of sample memory lie in it, apart from the user's own."""
_DOUBTS = {"superseded": "may be superseded", "closed-work": "may be finished"}


class Held(NamedTuple):
    """A record that still holds, with its words masked by today's rules."""

    record: AgentFinding | Dismissal | Verdict | Abstract
    files: tuple[Memory, ...]
    spots: tuple[Spot, ...] = ()
    """Where its quotes stand."""


class Raised(NamedTuple):
    """An agent's finding that still holds."""

    id: str
    record: AgentFinding
    spots: tuple[Spot, ...]
    is_shown: bool = True
    """False once it is dismissed, or where the options turn its rule off."""

    @property
    def by(self) -> str:
        """Name the agent, and whoever ran it."""
        return self.record.agent + (f", run by {self.record.by}" if self.record.by else "")


@dataclass(eq=False)
class Reviews:
    findings: list[Raised] = field(default_factory=list)
    verdicts: dict[str, list[Verdict]] = field(default_factory=lambda: defaultdict(list))
    """By a file's key, oldest first."""
    abstracts: dict[str, Abstract] = field(default_factory=dict)
    described: list[tuple[str, Abstract]] = field(default_factory=list, repr=False)
    """Each abstract that has a topic, lapsed or not, with its project. They are not masked yet."""
    seen: set[tuple[str, str]] = field(default_factory=set)
    """Each task, with the id of a text that an agent has read for it."""
    notices: list[str] = field(default_factory=list)
    """They name the damaged files, for the terminal."""

    def verdict(self, file: Memory) -> Verdict | None:
        """Return the latest verdict on a file's present text."""
        return next(reversed(self.verdicts.get(file.key, ())), None)

    def is_confirmed(self, file: Memory) -> bool:
        return verdict.is_ok if (verdict := self.verdict(file)) else False

    def is_wrong(self, file: Memory) -> bool:
        return not verdict.is_ok if (verdict := self.verdict(file)) else False

    def abstract(self, file: Memory) -> Abstract | None:
        return self.abstracts.get(file.key)

    def expired_on(self, file: Memory) -> date | None:
        """Return the last day on which a memory held, by its abstract, if that day has passed."""
        day = abstract.expires if (abstract := self.abstract(file)) else None
        return day if day and day < now().date() else None

    def why_over(self, file: Memory) -> str | None:
        """Say in a word why a memory no longer guides anyone, or return None if it does.

        An agent's finding counts only if it quotes the opening, which states what the memory is
        about. If a later passage is over, the rest may still hold.
        """
        if file.status:
            return file.status
        if self.is_wrong(file):
            return "marked wrong"
        if self.expired_on(file):
            return "expired"
        rules = (one.record.rule for one in self.against(file) if one.spots[0].is_in_opening)
        return next(filter(None, map(_DOUBTS.get, rules)), None)

    def doubt(self, file: Memory) -> str | None:
        """Say in a few words that an agent has found a passage of a memory to be over."""
        rules = (one.record.rule for one in self.against(file))
        return next(filter(None, map(_DOUBTS.get, rules)), None)

    def against(self, file: Memory) -> list[Raised]:
        """List the findings that say that this file is at fault, the most misleading first."""
        return self._by_file.get(file.key, [])

    @cached_property
    def _by_file(self) -> dict[str, list[Raised]]:
        found = defaultdict(list)
        faults = (one for one in self.shown_findings() if one.record.rule != "promote")
        for one in sorted(faults, key=lambda one: get_args(AgentRule).index(one.record.rule)):
            found[one.spots[0].file.key].append(one)
        return found

    def shown_findings(self) -> Iterator[Raised]:
        return (one for one in self.findings if one.is_shown)


def read_reviews(
    judgement: Judgement, view: View, published: Published, settings: Settings, cache: Cache
) -> Reviews:
    reviews, held = Reviews(), list[Held]()
    for project, place in _places(view, published, settings, cache):
        for path, record in folder.read(place, cache):
            if isinstance(record, str):
                reviews.notices.append(_passed_over(path, record, judgement))
            elif isinstance(record, Seen):
                reviews.seen.update((record.task, text) for text in record.texts)
            else:
                held += filter(None, [holding(record, project, published)])
                if isinstance(record, Abstract) and record.topic:
                    reviews.described.append((project, record))
    held.sort(key=lambda one: (one.record.when, str(one.record)))
    for record, (file, *_), _ in held:
        if isinstance(record, Verdict):
            reviews.verdicts[file.key].append(record)
        elif isinstance(record, Abstract):
            reviews.abstracts[file.key] = record
    reviews.findings.extend(_raised(held, _Options(judgement, settings)))
    return reviews


def holding(record: Record, project: str, published: Published) -> Held | None:
    """Check a record against the published files. Return None if it has lapsed.

    A file that was renamed is found by its text, and the record is given its new name.
    """
    if isinstance(record, Seen):
        return None
    if isinstance(record, Verdict | Abstract):
        if not (file := published.with_text(project, record.file, record.text)):
            return None
        record = published.safe(replace(record, file=name_of(file)), file)
        is_void = isinstance(record, Abstract) and WITHHELD in (record.summary, record.topic)
        return None if is_void else Held(record, (file,))
    spots = tuple(filter(None, (_spot(quote, project, published) for quote in record.quotes)))
    found = tuple(spot.file for spot in spots)
    # To keep a memory for the record is one way to mend a fault, and leaves the quote standing.
    is_mended = any(file.status for file in found[: 1 if record.rule == "superseded" else 2])
    is_merged = len(set(found)) < len(set(named_files(record)))
    if len(set(spots)) < len(record.quotes) or is_mended or is_merged:
        return None
    pairs = list(zip(found, record.quotes, strict=True))
    record = replace(record, quotes=tuple(replace(q, file=name_of(file)) for file, q in pairs))
    if any(file.passages > quote.passages for file, quote in pairs):
        words = {"why", "edit", "note"}.intersection(record.__struct_fields__)
        record = replace(record, **dict.fromkeys(words, WITHHELD))
    return Held(published.safe(record, found[0]), found, spots)


def owner_of(
    place: Path, published: Published, cache: Cache, most: int | None = None
) -> str | None:
    """Find the project whose records are in a folder that is not named after it.

    A fork or a renamed repository has another remote, and so another name for its folder. At
    `most` so many of its files are read.
    """
    read = islice(folder.read(place, cache), most)
    records = (record for _, record in read if not isinstance(record, str))
    owners = Counter(
        project
        for record in records
        for project in published.by_project
        if any(published.named(f"{project}/{name}") for name in named_files(record))
        and holding(record, project, published)
    )
    return max(owners, key=owners.__getitem__, default=None)


def is_same_fault(one: Held | Raised, other: Held | Raised, *, by_line: bool = False) -> bool:
    """Tell whether two records of one rule quote the same passages, or else the same lines."""

    def meet(a: Spot, b: Spot) -> bool:
        if by_line:
            return a.file is b.file and bool(set(a.lines) & set(b.lines))
        return a.file is b.file and a.start < b.end and b.start < a.end

    return (
        getattr(one.record, "rule") == getattr(other.record, "rule")  # noqa: B009
        and len(one.spots) == len(other.spots)
        and any(all(map(meet, one.spots, order)) for order in permutations(other.spots))
    )


def finding_id(record: AgentFinding, project: str) -> str:
    """Make the id by which people name a finding, from its rule and its quotes alone."""
    quotes = sorted((quote.file, quote.text) for quote in record.quotes)
    return hashlib.sha256(ascii((project, record.rule, quotes)).encode()).hexdigest()[:10]


def _places(
    view: View, published: Published, settings: Settings, cache: Cache
) -> Iterator[tuple[str, Path]]:
    """Yield each folder of records, with the id of its project."""
    tops = [settings.reviews_folder]
    if view.is_fallback:
        tops = [source.path / _SAMPLE for source in settings.fallback]
    projects = view.projects.values()
    ids = {name: one.id for one in projects for name in folder.folder_names(one.id, one.remote)}
    for place in chain(*map(children, tops)):
        project = ids.get(place.name)
        if not project and settings.reviews:
            project = owner_of(place, published, cache, _TO_FIND_OWNER)
        if project:
            yield project, place


def _spot(quote: Quote, project: str, published: Published) -> Spot | None:
    if (file := published.named(f"{project}/{quote.file}")) and (
        spot := published.find(file, quote.text)
    ):
        return spot
    file = published.with_text(project, quote.file, quote.file_text)
    return published.find(file, quote.text) if file else None


def topics_so_far(reviews: Reviews, published: Published) -> Iterator[tuple[str, str, str]]:
    """Yield each abstract's project, topic and language, even where its text has changed since."""
    for project, record in reviews.described:
        if file := published.named(f"{project}/{record.file}"):
            only_topic = replace(record, summary="", questions=())
            if (topic := published.safe(only_topic, file).topic) != WITHHELD:
                yield project, topic, record.language


def _raised(held: Sequence[Held], options: "_Options") -> Iterator[Raised]:
    """Yield each finding once, though two people's agents may have reported it."""
    earlier: dict[frozenset[Memory], list[Held]] = defaultdict(list)
    dismissed: dict[frozenset[Memory], list[Held]] = defaultdict(list)
    for one in held:
        if isinstance(one.record, Dismissal):
            dismissed[frozenset(one.files)].append(one)
    for one in held:
        record, files = one.record, frozenset(one.files)
        if not isinstance(record, AgentFinding):
            continue
        if not any(is_same_fault(one, other) for other in earlier[files]):
            earlier[files].append(one)
            is_dismissed = any(is_same_fault(one, no, by_line=True) for no in dismissed[files])
            is_off = any(options.turn_off(record.rule, file) for file in files)
            id_ = finding_id(record, one.files[0].folder.project)
            yield Raised(id_, record, one.spots, not (is_dismissed or is_off))


class _Options:
    """`checks.disable` and `checks.silence`, which hold wherever a finding would be shown."""

    def __init__(self, judgement: Judgement, settings: Settings) -> None:
        self._rules = {one.shown.key: one.rules for one in judgement.folders}
        self._disabled = settings.checking.disable
        self._silence = {rule: globs(paths) for rule, paths in settings.checking.silence.items()}

    def turn_off(self, rule: str, file: Memory) -> bool:
        spec = self._silence.get(rule)
        is_silenced = spec is not None and self._rules[file.folder.key].matches(spec, file.file)
        return is_silenced or rule in self._disabled


def _passed_over(path: Path, reason: str, judgement: Judgement) -> str:
    return f"Passed over {judgement.cleaner.file(path.as_posix())}: {reason}."
