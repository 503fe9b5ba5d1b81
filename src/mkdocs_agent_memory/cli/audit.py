"""`agent-memory audit`."""

import os
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NoReturn

import click

from mkdocs_agent_memory import pipeline
from mkdocs_agent_memory.agent.screen import Screen
from mkdocs_agent_memory.audit.answers import Answers, read_or_start
from mkdocs_agent_memory.audit.asking import approve, interview, revoke
from mkdocs_agent_memory.audit.review import Review
from mkdocs_agent_memory.audit.summary import left
from mkdocs_agent_memory.checks.run import reading_lines
from mkdocs_agent_memory.cli import agents, flags
from mkdocs_agent_memory.cli.common import say, say_err, say_json, setup_for
from mkdocs_agent_memory.cli.keeping import open_reviews, published_build, refuse_in_source
from mkdocs_agent_memory.core.machine import start_state
from mkdocs_agent_memory.core.messages import UserError, count
from mkdocs_agent_memory.core.settings import Settings
from mkdocs_agent_memory.memory.remembered import remember_audit
from mkdocs_agent_memory.plugin.config_file import Setup
from mkdocs_agent_memory.reviews.keeping import Keeper
from mkdocs_agent_memory.team.choosing import own_build, team_folder

_OFFER = (
    "No rule finds pay, health or other private matters in running text. To have your own agent "
    "look for them, run `agent-memory audit --agent claude`."
)
_STOPS = ("\x03", "\x04")
"""Ctrl-C and Ctrl-D, as a terminal in raw mode sends them."""


@click.command()
@flags.sources
@agents.takes_agent
@click.option(
    "--approve",
    "ids",
    multiple=True,
    metavar="ID",
    help="Publish this project or value, and ask nothing. Repeat it for several.",
)
@click.option(
    "--revoke",
    "revoked",
    multiple=True,
    metavar="WHAT",
    help="Take back an approval: give an id, a project's name, a value, a domain or a range.",
)
@flags.output_format("prompt", help="`prompt` prints what --answer takes the answer to.")
def audit(
    sources: Sequence[str],
    way: agents.Way,
    ids: Sequence[str],
    revoked: Sequence[str],
    output_format: str,
) -> None:
    """Review the projects, suspected secrets and personal details before you publish.

    It asks on a terminal. Elsewhere it lists what is pending, without the values. The exit status
    is 1 while anything is pending. With --agent, your own agent first reads what would go out, and
    each passage that it flags as sensitive holds its file back until you answer.
    """
    setup = setup_for(sources)
    settings = replace(setup.settings(), fallback=())
    file = settings.audit or _explain_option(setup)
    before = read_or_start(file)
    if not file.exists():
        say_err(f"{file} is not there yet. The first answer makes it.")
    on_terminal = sys.stdin.isatty() and sys.stdout.isatty()
    asks = on_terminal and output_format == "text" and not (ids or revoked)
    if asks or ids or revoked or way.records:
        refuse_in_source(settings, file, "The audit file")
        start_state()  # an answer about this user's own folders holds for this machine alone
    builds = _builds(settings, before, with_own=not sources)
    _say_what_was_read(builds)
    if output_format == "prompt":
        return _print_prompt(builds, file)
    if way.records:
        if asks:  # first, so that nothing is sent of a project that is to stay at home
            projects = [one for build in builds for one in build.review.projects]
            interview(Review(projects), file, _ask)
        answers = read_or_start(file)
        _screen([build._replace(answers=answers) for build in builds], way, file)
        builds = _builds(settings, read_or_start(file), with_own=not sources)
    review = sum((build.review for build in builds), Review())
    _answer(review, file, ids, revoked, asks=asks)
    answers = read_or_start(file)
    if answers.all != before.all:
        remember_audit(builds[0].judgement.library, review.refused(answers))
        _tidy_reviews(settings, sources)
        say_err(f"Saved. Commit {file}, and the .gitattributes beside it.")
    if output_format == "json":
        say_json(pending=list(_records(review, answers)))
    else:
        say(*_outcome(review, answers, lists=not asks, on_terminal=on_terminal))
    if not way.records:
        say_err(_OFFER)
    raise click.exceptions.Exit(1 if left(review, answers) else 0)


def _answer(
    review: Review, file: Path, ids: Sequence[str], revoked: Sequence[str], *, asks: bool
) -> None:
    if ids:
        approve(review, ids, file)
    if revoked:
        revoke(review, revoked, file)
    if asks and (todo := left(review, read_or_start(file))):
        say(f"To review: {todo}.")
        say("One key answers. Each answer is saved at once, so you can stop at any time.")
        interview(review, file, _ask)


def _tidy_reviews(settings: Settings, sources: Sequence[str]) -> None:
    """Delete the records about what the answers now hold back, as they may quote it."""
    if settings.reviews and settings.reviews.is_dir():
        open_reviews(published_build(settings), sources)


def _print_prompt(builds: Sequence[pipeline.Build], file: Path) -> None:
    if jobs := [job for job in (Screen(build, file) for build in builds) if job.wanted]:
        agents.print_prompt(jobs[0], "audit")
    else:
        say("All that would go out has been screened.")


def _screen(builds: Sequence[pipeline.Build], way: agents.Way, file: Path) -> None:
    """Screen each build. An answer is to one prompt, which is of the first build that had work."""
    for build in builds:  # one by one, as a team's copy of what was just read needs no call
        refuse_in_source(build.settings, build.settings.reviews_folder, "The reviews folder")
        job = Screen(build, file, builds[-1])
        if way.answer is not None and not job.wanted and build is not builds[-1]:
            continue
        agents.run(job, way, Keeper(build.judgement, build.published, build.settings))
        if not job.is_idle:
            dropped = f" Dropped {job.dropped:,} whose quotes could not be verified."
            flagged = count(job.recorded, "passage")
            say_err(f"The agent flagged {flagged}.{dropped if job.dropped else ''}")
        if job.unverified:
            say_err(f"Read these files yourself: {', '.join(sorted(job.unverified))}.")
        if way.answer is not None:
            return


def _explain_option(setup: Setup) -> NoReturn:
    if setup.is_starter:
        raise UserError(
            "The answers need a site to keep them in. Run `agent-memory init DIR`, and then the "
            "audit in DIR; or add `audit: audit.txt` under `agent-memory:` in your mkdocs.yml."
        )
    raise UserError(
        f"Add `audit: audit.txt` under `agent-memory:` in {setup.config_file}, "
        "and run this again. That file will keep your answers."
    )


def _builds(settings: Settings, answers: Answers, *, with_own: bool) -> list[pipeline.Build]:
    """Build what the audit asks about. In a team's clone, this machine's memory comes first."""
    builds = [pipeline.run(settings, published=True, stages=["instructions"], auditing=answers)]
    if with_own and (team := team_folder(settings)):
        builds.insert(0, own_build(settings, team, answers))
    return builds


def _say_what_was_read(builds: Sequence[pipeline.Build]) -> None:
    for build in builds:
        say_err(*reading_lines(replace(build.report, notices=())))
    if not any(build.judgement.library.projects for build in builds):
        say_err(f"No memory was found in {', '.join(builds[0].view.looked)}.")


def _ask(lines: Sequence[str], keys: Sequence[str]) -> str:
    """Show a question and wait for a key. Earlier keys are dropped, so none answers unseen."""
    with click.termui.raw_terminal() as terminal:
        click.echo("\r\n".join([*lines, "  > "]), nl=False)
        key = ""
        while key not in keys:
            # Windows has no descriptor. An arrow key arrives as several bytes, and matches no key.
            typed = click.getchar() if terminal < 0 else os.read(terminal, 32).decode("latin-1")
            key = "q" if not typed or typed in _STOPS else typed.strip().lower()
    click.echo(key)
    return key


def _records(review: Review, answers: Answers) -> Iterator[dict[str, object]]:
    for value in review.pending(answers):
        places = dict.fromkeys((m.folder.project, m.file, line) for _, m, line in value.places)
        yield _record(value.id, value.kind, *places)
    for project in review.unanswered(answers):
        yield _record(project.owned.id, "project", (project.id, None, None))


def _record(id_: str, kind: str, *places: tuple[str, str | None, int | None]) -> dict[str, object]:
    listed = [{"project": project, "file": file, "line": line} for project, file, line in places]
    return {"id": id_, "kind": kind, "places": listed}


def _outcome(review: Review, answers: Answers, *, lists: bool, on_terminal: bool) -> Iterator[str]:
    """Say what is pending. Withheld projects are named only on a terminal, never in a log."""
    for project in review.unanswered(answers) if lists else ():
        yield f"{project.owned.id}  {'project':17}  {project.name}"
    for value in review.pending(answers) if lists else ():
        yield f"{value.id}  {value.kind:17}  {', '.join(dict.fromkeys(map(str, value.places)))}"
    withheld = {one.owned.id: one.name for one in review.projects if one.owned.keys.no(answers)}
    for id_, name in withheld.items() if on_terminal else ():
        yield f"Withheld: {name}. To publish it after all: agent-memory audit --approve {id_}"
    if todo := left(review, answers):
        yield f"Pending: {todo}. Run `agent-memory audit` on a terminal to answer."
    else:
        yield "Nothing is pending. `agent-memory serve --published` shows what goes out."
        yield "`agent-memory audit --revoke NAME` takes back a project or a value."
