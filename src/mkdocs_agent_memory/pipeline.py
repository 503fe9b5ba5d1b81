"""From settings to all that an output needs. The plugin and every command call `run`."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

from mkdocs_agent_memory.audit.answers import Answers, read_answers
from mkdocs_agent_memory.audit.projects import Choice, owned_projects, withheld_folders
from mkdocs_agent_memory.audit.review import Review, make_review
from mkdocs_agent_memory.audit.summary import reminders
from mkdocs_agent_memory.checks import Health, run_checks
from mkdocs_agent_memory.checks.rule import Subject
from mkdocs_agent_memory.checks.run import validate
from mkdocs_agent_memory.core import workers
from mkdocs_agent_memory.core.cache import NO_CACHE, Cache
from mkdocs_agent_memory.core.machine import passage_salt
from mkdocs_agent_memory.core.report import Report
from mkdocs_agent_memory.core.settings import Settings
from mkdocs_agent_memory.core.source import Library, Note
from mkdocs_agent_memory.core.view import View
from mkdocs_agent_memory.history import History, read_history, record
from mkdocs_agent_memory.history.host import Mentions, read_mentions
from mkdocs_agent_memory.instructions.contexts import Contexts
from mkdocs_agent_memory.instructions.reading import read_contexts
from mkdocs_agent_memory.memory.assembly import assemble
from mkdocs_agent_memory.memory.compiling import compile_all
from mkdocs_agent_memory.memory.judging import Judgement, judge
from mkdocs_agent_memory.memory.remembered import read_remembered, remember
from mkdocs_agent_memory.privacy.sensitive import SENSITIVE
from mkdocs_agent_memory.privacy.values import GUESSED
from mkdocs_agent_memory.privacy.withholding import unused_patterns
from mkdocs_agent_memory.reviews.current import Reviews, read_reviews
from mkdocs_agent_memory.reviews.published import Published
from mkdocs_agent_memory.search.similar import Similar, body_words, find_similar
from mkdocs_agent_memory.sources.discover import Discovery, check_sources, discover
from mkdocs_agent_memory.sources.library import read_library
from mkdocs_agent_memory.sources.notes import instruction_notes

Stage = Literal["instructions", "history", "checks"]
"""One that a command can do without. Its result is then empty."""
_ALL_STAGES: tuple[Stage, ...] = ("instructions", "history", "checks")


class Past(NamedTuple):
    """What git says of the view."""

    history: History
    mentions: Mentions


class Build(NamedTuple):
    settings: Settings
    view: View
    contexts: Contexts
    snapshot: workers.Task[Report]
    past: workers.Task[Past]
    words: workers.Task[dict[str, str]]
    similar: workers.Task[Similar]
    checking: workers.Task[Health]
    publishing: workers.Task[Published]
    reviewing: workers.Task[Reviews]
    """These seven are worked out when they are first wanted, or meanwhile on another core."""
    report: Report
    """It names withheld files, so it is for the terminal alone."""
    judgement: Judgement
    """It holds the text on disk, so it is never for an output."""
    review: Review
    """It holds the suspects, so it is never for an output either."""
    answers: Answers

    @property
    def health(self) -> Health:
        return self.checking.result()

    @property
    def reviews(self) -> Reviews:
        return self.reviewing.result()

    @property
    def published(self) -> Published:
        return self.publishing.result()

    @property
    def history(self) -> History:
        return self.past.result().history

    def remember(self, site: Path) -> None:
        """Note on this machine what was withheld from a site or a team folder."""
        remember(self.judgement, self.review.refused(self.answers), site)


def run(
    settings: Settings,
    *,
    published: bool,
    stages: Collection[Stage] = _ALL_STAGES,
    cache: Cache = NO_CACHE,
    discovery: Discovery | None = None,
    snapshot: bool = False,
    as_build: bool = False,
    choose: Callable[[Library], Choice | None] = lambda _: None,
    auditing: Answers | None = None,
) -> Build:
    """Read the sources, and give the published view or the local one.

    A caller that writes passes the `discovery` against which it has checked its output folder. With
    `snapshot`, memory outside git is recorded before its history is read. With `as_build`, a local
    view reads only the repositories that a build would. A command that sends memory off this
    machine gives a `Choice` through `choose`. The audit passes its answers as `auditing`, and gets
    a view in which nothing is held back.
    """
    answers = auditing or (read_answers(settings.audit) if settings.audit else Answers())
    remembered = read_remembered()
    library = remembered.applied_to(read(settings, cache, discovery))
    choice = choose(library)
    projects = owned_projects(library, settings, choice)
    withheld = withheld_folders(projects, answers, for_audit=bool(auditing))
    approved = answers.approved().union([GUESSED, SENSITIVE] if auditing else [])
    policy = replace(settings.policy, approved=approved, overruled=answers.revoked())
    if held := answers.held():
        policy = replace(policy, sensitive=held, salt=passage_salt())
    instructions = _instructions(library, settings, cache)
    while True:
        judgement = judge(library, policy, published, withheld, cache, instructions)
        compiled = compile_all(judgement, cache)
        contexts = Contexts()
        if "instructions" in stages:
            contexts = read_contexts(judgement, compiled.files, settings, cache, as_build=as_build)
        report = judgement.report + compiled.report + contexts.report
        report += unused_patterns(policy, [*judgement.names(), *contexts.names])
        view = assemble(judgement, compiled, contexts.dates(), len(report.skipped), cache)
        review = make_review(judgement, view, report, projects, remembered.values, cache)
        # Two people may have answered differently for one value. That shows only now, and is rare.
        if auditing or (overruled := review.overruled(answers)) <= policy.overruled:
            break
        policy = replace(policy, overruled=policy.overruled | overruled)
    advice = choice.advice if choice else None
    report += Report(reminders=tuple(reminders(review, answers, report, advice)))
    words = workers.Task(partial(body_words, view, cache))
    similar = workers.Task(lambda: find_similar(view, words.result(), cache))
    files = workers.Task(partial(Published, judgement, view, report.instructions, cache))
    reviews = workers.Task(lambda: read_reviews(judgement, view, files.result(), settings, cache))
    checking = workers.Task(Health)
    if "checks" in stages:
        validate(settings.checking)
        subject = Subject(judgement, view, contexts, report, settings, similar, reviews, cache)
        checking = workers.Task(partial(run_checks, subject))

    recording = record(library, settings, cache) if snapshot else workers.Task(Report)

    def look_back() -> Past:
        if "history" not in stages:
            return Past(History(), {})
        recorded = recording.result()
        history = read_history(judgement, view, settings, cache)
        texts = (x.content for one in contexts.projects.values() for x in one.instructions.values())
        mentions = read_mentions(judgement, view, texts, cache)
        return Past(replace(history, report=recorded + history.report), mentions)

    past = workers.Task(look_back)
    return Build(
        settings,
        view,
        contexts,
        recording,
        past,
        words,
        similar,
        checking,
        files,
        reviews,
        report,
        judgement,
        review,
        answers,
    )


def read(
    settings: Settings, cache: Cache = NO_CACHE, discovery: Discovery | None = None
) -> Library:
    """Find and read the sources. This first stage is all that a snapshot needs."""
    if discovery is None:
        check_sources(settings)
        discovery = discover(settings)
    return read_library(discovery, settings, cache)


def _instructions(library: Library, settings: Settings, cache: Cache) -> list[Note]:
    """Read the instruction files that a build would, since memory may repeat their secrets."""
    infos = (folder.info for project in library.projects for folder in project.folders)
    roots = {
        root
        for info in infos
        if (root := info.repository)
        and (not info.inferred or (settings.inferred_repositories and (root / ".git").exists()))
    }
    return [note for root in sorted(roots) for note in instruction_notes(root, cache)]
