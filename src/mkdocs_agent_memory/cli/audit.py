"""`agent-memory audit`."""

import os
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import click

from mkdocs_agent_memory import pipeline
from mkdocs_agent_memory.audit.answers import WITHHOLD, Answer, Answers
from mkdocs_agent_memory.audit.dialogue import interview
from mkdocs_agent_memory.audit.review import Review
from mkdocs_agent_memory.audit.saving import read_or_start, save
from mkdocs_agent_memory.audit.summary import by_kind
from mkdocs_agent_memory.checks.log import reading_lines
from mkdocs_agent_memory.cli.common import format_option, say, say_json, setup_for, takes_sources
from mkdocs_agent_memory.model.errors import UserError
from mkdocs_agent_memory.model.settings import Settings
from mkdocs_agent_memory.model.wording import count
from mkdocs_agent_memory.plugin.config_file import Setup
from mkdocs_agent_memory.team.clone import own_build, team_folder

_STOPS = ("\x03", "\x04")
"""Ctrl-C and Ctrl-D, as a terminal in raw mode sends them."""


@click.command()
@takes_sources
@click.option(
    "--approve",
    "ids",
    multiple=True,
    metavar="ID",
    help="Publish this project or value, and ask nothing. Repeat it for several.",
)
@format_option
def audit(sources: Sequence[str], ids: Sequence[str], output_format: str) -> None:
    """Review the projects, suspected secrets and personal details before you publish.

    It asks on a terminal. Elsewhere it lists what is pending, without the values. The exit status
    is 1 while anything is pending.
    """
    setup = setup_for(sources)
    settings = replace(setup.settings(), fallback=())
    file = settings.audit or _explain_option(setup)
    before = read_or_start(file)
    if not file.exists():
        say(f"{file} is not there yet. The first answer makes it.", err=True)
    review = _review(settings, before, with_own=not sources)
    on_terminal = sys.stdin.isatty() and sys.stdout.isatty()
    asks = on_terminal and output_format == "text" and not ids
    if ids:
        _approve(review, ids, file)
    elif asks and (left := _left(review, before)):
        say(f"To review: {left}.")
        say("One key answers. Each answer is saved at once, so you can stop at any time.")
        interview(review, file, _ask)
    answers = read_or_start(file)
    if answers.all != before.all:
        say(f"Saved. Commit {file}, and the .gitattributes beside it.", err=True)
    if output_format == "json":
        say_json(pending=list(_records(review, answers)))
    else:
        for line in _outcome(review, answers, lists=not asks, on_terminal=on_terminal):
            say(line)
    if _left(review, answers):
        raise click.exceptions.Exit(1)


def _explain_option(setup: Setup) -> Path:
    if setup.is_starter:
        raise UserError(
            "The answers need a site to keep them in. Run `agent-memory init DIR`, and then the "
            "audit in DIR; or add `audit: audit.txt` under `agent-memory:` in your mkdocs.yml."
        )
    raise UserError(
        f"Add `audit: audit.txt` under `agent-memory:` in {setup.config_file}, "
        "and run this again. That file will keep your answers."
    )


def _review(settings: Settings, answers: Answers, *, with_own: bool) -> Review:
    """Of the withheld projects too, since an answer may take a refusal back."""
    answers = Answers(answer for answer in answers.all if answer.verb != WITHHOLD)
    builds = [pipeline.run(settings, published=True, stages=["instructions"], answers=answers)]
    if with_own and (team := team_folder(settings)):
        builds.insert(0, own_build(settings, team, answers))
    for build in builds:
        for line in reading_lines(replace(build.report, notices=())):
            say(line, err=True)
    if not any(build.judgement.library.projects for build in builds):
        say(f"No memory was found in {', '.join(builds[0].view.looked)}.", err=True)
    return sum((build.review for build in builds), Review())


def _approve(review: Review, ids: Sequence[str], file: Path) -> None:
    """Nothing is saved unless every id is known. An earlier refusal is taken back."""
    answers = read_or_start(file)
    add: dict[Answer, None] = {}
    drop: list[Answer] = []
    for id_ in ids:
        projects = [one for one in review.projects if one.keys.id == id_]
        values = [one for one in review.values if any(place.id == id_ for place in one.places)]
        if not projects and not values:
            raise UserError(
                f"Nothing has the id '{id_}', so nothing was saved. "
                "An id changes with its line: list the pending items again."
            )
        for project in projects:
            drop += answers.find(WITHHOLD, project.keys.identities)
            add[project.keys.publish(project.name)] = None
        for value in values[:1]:
            state, found = value.verdict(answers)
            drop += found if state == "masked" else ()
            add[value.approve()] = None
    save(file, add, drop)


def _ask(lines: Sequence[str], keys: Sequence[str]) -> str:
    """Keys that were pressed before the question was shown are dropped, so none answers unseen."""
    with click.termui.raw_terminal() as terminal:
        click.echo("\r\n".join([*lines, "  > "]), nl=False)
        key = ""
        while key not in keys:
            # Windows has no descriptor. An arrow key arrives as several bytes, and matches no key.
            typed = click.getchar() if terminal < 0 else os.read(terminal, 32).decode("latin-1")
            key = "q" if not typed or typed in _STOPS else typed.strip().lower()
    click.echo(key)
    return key


def _left(review: Review, answers: Answers) -> str:
    """Such as "2 projects, 1 IP address". Empty if nothing is pending."""
    projects = len(review.unanswered(answers))
    parts = (count(projects, "project") if projects else "", by_kind(review.pending(answers)))
    return ", ".join(filter(None, parts))


def _records(review: Review, answers: Answers) -> Iterator[dict[str, object]]:
    for value in review.pending(answers):
        places = dict.fromkeys((m.folder.project, m.file, line) for _, m, line in value.places)
        yield _record(value.id, value.kind, *places)
    for project in review.unanswered(answers):
        yield _record(project.keys.id, "project", (project.id, None, None))


def _record(id_: str, kind: str, *places: tuple[str, str | None, int | None]) -> dict[str, object]:
    listed = [{"project": project, "file": file, "line": line} for project, file, line in places]
    return {"id": id_, "kind": kind, "places": listed}


def _outcome(review: Review, answers: Answers, *, lists: bool, on_terminal: bool) -> Iterator[str]:
    """The names of withheld projects are for a terminal, and not for a log."""
    for project in review.unanswered(answers) if lists else ():
        yield f"{project.keys.id}  {'project':17}  {project.name}"
    for value in review.pending(answers) if lists else ():
        yield f"{value.id}  {value.kind:17}  {', '.join(dict.fromkeys(map(str, value.places)))}"
    withheld = {
        one.keys.id: one.name for one in review.projects if one.state(answers) == "withheld"
    }
    for id_, name in withheld.items() if on_terminal else ():
        yield f"Withheld: {name}. To publish it after all: agent-memory audit --approve {id_}"
    if left := _left(review, answers):
        yield f"Pending: {left}. Run `agent-memory audit` on a terminal to answer."
    else:
        yield "Nothing is pending. `agent-memory serve --published` shows what goes out."
