"""From settings to all that an output needs. The plugin and every command call `run`."""

from collections.abc import Callable, Collection, Hashable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

from mkdocs_agent_memory import workers
from mkdocs_agent_memory.audit.answers import Answers, read_answers
from mkdocs_agent_memory.audit.projects import withheld_projects
from mkdocs_agent_memory.audit.review import Review, make_review
from mkdocs_agent_memory.audit.summary import reminders
from mkdocs_agent_memory.checks import Health, run_checks
from mkdocs_agent_memory.context.contexts import Contexts
from mkdocs_agent_memory.context.reading import read_contexts
from mkdocs_agent_memory.history import History, read_history, record
from mkdocs_agent_memory.history.mentions import Mentions, read_mentions
from mkdocs_agent_memory.model.cache import NO_CACHE, Cache
from mkdocs_agent_memory.model.report import Report
from mkdocs_agent_memory.model.settings import Settings
from mkdocs_agent_memory.model.source import Library
from mkdocs_agent_memory.model.view import View
from mkdocs_agent_memory.privacy.assembly import assemble
from mkdocs_agent_memory.privacy.judging import Judgement, judge
from mkdocs_agent_memory.privacy.notices import unused_patterns
from mkdocs_agent_memory.privacy.rendering import render_all
from mkdocs_agent_memory.sources.discover import Discovery, check_sources, discover
from mkdocs_agent_memory.sources.library import read_library

Stage = Literal["instructions", "history", "checks"]
"""One that a command can do without. Its result is then empty."""
ALL_STAGES: tuple[Stage, ...] = ("instructions", "history", "checks")


class Build(NamedTuple):
    settings: Settings
    view: View
    contexts: Contexts
    history: History
    mentions: Mentions
    checking: workers.Task[Health]
    """It may still run on another core. `health` waits for it."""
    report: Report
    """It names withheld files, so it is for the terminal alone."""
    judgement: Judgement
    """It holds the text on disk, so it is never for an output."""
    review: Review
    """It holds the suspects, so it is never for an output either."""
    answers: Answers | None
    """None without an audit."""

    @property
    def health(self) -> Health:
        return self.checking.result()

    @property
    def stamps(self) -> dict[Path, Hashable]:
        """What `serve` watches besides the memory, as it was when it was read."""
        return {**self.contexts.stamps, **self.history.stamps}


def run(
    settings: Settings,
    *,
    published: bool,
    stages: Collection[Stage] = ALL_STAGES,
    cache: Cache = NO_CACHE,
    discovery: Discovery | None = None,
    snapshot: bool = False,
    as_build: bool = False,
    hide_projects: Callable[[Library], Collection[str]] = lambda _: (),
    answers: Answers | None = None,
) -> Build:
    """Read the sources, and give the published view or the local one.

    A caller that writes passes the `discovery` against which it has checked its output folder.
    With `snapshot`, memory outside git is recorded first. With `as_build`, a local view reads only
    the repositories that a build would. `hide_projects` gives the ids of projects to withhold.
    `answers` stand in for those of the audit file.
    """
    if answers is None and settings.audit:
        answers = read_answers(settings.audit)
    library = read(settings, cache, discovery)
    recorded = record(library, settings, cache) if snapshot else Report()
    withheld = withheld_projects(library, answers)
    withheld |= dict.fromkeys(hide_projects(library), "a project that is not chosen")

    policy = replace(settings.policy, approved=answers.approved() if answers else None)
    while True:
        judgement = judge(library, policy, published, withheld, cache)
        rendered = render_all(judgement, cache)
        contexts = Contexts()
        if "instructions" in stages:
            contexts = read_contexts(judgement, rendered.files, settings, cache, as_build=as_build)
        report = judgement.report + rendered.report + contexts.report + recorded
        report += unused_patterns(policy, [*judgement.names(), *contexts.names])
        view = assemble(judgement, rendered, contexts.dates(), len(report.skipped), cache)
        review = make_review(judgement, view, report, is_audited=bool(answers))
        # Two people may have answered differently for one value. That shows only now, and is rare.
        if policy.overruled or not (answers and (overruled := review.overruled(answers))):
            break
        policy = replace(policy, overruled=overruled)
    report += Report(reminders=reminders(review, answers))

    checking = workers.Task(Health, in_worker=False)
    if "checks" in stages:
        check = partial(run_checks, judgement, view, contexts, report, settings, cache)
        checking = workers.Task(check, in_worker=workers.pays(view.files) and not cache.keeps)
    history = History()
    mentions: Mentions = {}
    if "history" in stages:
        history = read_history(judgement, view, settings, cache)
        texts = (x.content for one in contexts.projects.values() for x in one.instructions.values())
        mentions = read_mentions(judgement, view, texts, cache)
    report += history.report
    return Build(
        settings, view, contexts, history, mentions, checking, report, judgement, review, answers
    )


def read(
    settings: Settings, cache: Cache = NO_CACHE, discovery: Discovery | None = None
) -> Library:
    """The first stage, which is all that a snapshot needs."""
    if discovery is None:
        check_sources(settings)
        discovery = discover(settings)
    return read_library(discovery, settings, cache)
