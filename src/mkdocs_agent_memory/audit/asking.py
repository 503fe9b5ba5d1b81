"""Take answers: by one key for each question, or by id or name. Each is saved at once."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import click

from mkdocs_agent_memory.audit.answers import (
    APPROVE_VALUE,
    REVOKE,
    Answer,
    Answers,
    read_or_start,
    save,
)
from mkdocs_agent_memory.audit.review import AuditedProject, Review
from mkdocs_agent_memory.audit.screened import read_screened
from mkdocs_agent_memory.audit.summary import counted
from mkdocs_agent_memory.audit.values import DistinctValue
from mkdocs_agent_memory.core.messages import UserError, count, cut_short, printable
from mkdocs_agent_memory.privacy.sensitive import SENSITIVE
from mkdocs_agent_memory.privacy.values import DETAILS, GUESSED, value_key

_TITLES = 5
_TITLE_LENGTH = 74
_OTHER_PLACES = 3
_NEXT_VALUES = 8
"""Shown so that a key which approves many does not approve them all unseen."""

_Ask = Callable[[Sequence[str], Sequence[str]], str]
"""Shows the lines, and returns which of the keys was pressed."""


class _Option(NamedTuple):
    label: str
    answers: Sequence[Answer]


class _Question(NamedTuple):
    id: str
    lines: list[str]
    choices: dict[str, _Option]
    """By key."""


def interview(review: Review, file: Path, ask: _Ask) -> None:
    """Ask questions until all are answered or skipped, or the user quits."""
    skipped: set[str] = set()
    done: list[tuple[str, Sequence[Answer]]] = []
    while question := _next_question(review, read_or_start(file), skipped):
        moves = {"s": "skip", **({"u": "undo"} if done else {}), "q": "quit"}
        yes, no, *many = (_offer(key, choice.label) for key, choice in question.choices.items())
        last = "   ".join([yes, no, *(_offer(key, label) for key, label in moves.items())])
        lines = ["", *question.lines, "", *(f"  {line}" for line in (*many, last))]
        key = ask(lines, [*question.choices, *moves])
        if key == "q":
            return
        if key == "u":
            id_, given = done.pop()
            skipped.discard(id_)
            if given:
                save(file, drop=given)
        elif key == "s":
            skipped.add(question.id)
            done.append((question.id, ()))
        else:
            save(file, add=question.choices[key].answers)
            done.append((question.id, question.choices[key].answers))


def approve(review: Review, ids: Sequence[str], file: Path) -> None:
    """Approve each id, taking back any refusal. Nothing is saved unless every id is known."""
    answers = read_or_start(file)
    add: list[Answer] = []
    drop: list[Answer] = []
    for id_ in ids:
        projects = [one for one in review.projects if one.owned.id == id_]
        values = _value_at(review, id_)
        if not projects and not values:
            raise UserError(
                f"Nothing has the id '{id_}', so nothing was saved. "
                "An id changes with its line: list the pending items again."
            )
        for project in projects:
            drop += project.owned.keys.no(answers)
            add.append(project.owned.publish(project.name))
        for value in values:
            state, found = value.verdict(answers)
            drop += found if state == "masked" else ()
            add.append(value.approve())
    save(file, add, drop)


def revoke(review: Review, names: Sequence[str], file: Path) -> None:
    """Take approvals back by adding a line for each, which a merge cannot undo."""
    answers = read_or_start(file)
    add: list[Answer] = []
    drop: list[Answer] = []
    for number, name in enumerate(names, 1):
        projects = [
            one.owned
            for one in review.projects
            if not one.owned.folders[0].collected
            and name.casefold() in map(str.casefold, (one.owned.id, one.id, one.name))
        ]
        if len({project.id for project in projects}) > 1:
            ids = ", ".join(project.id for project in projects)
            raise UserError(f"Several projects are called '{name}'. Give one of the ids {ids}.")
        lines, approvals = _revocations(review, answers, name)
        if not projects and not lines:  # it may be a secret, so it is not repeated
            raise UserError(
                f"--revoke number {number} is no project of yours, and no id, value, domain or "
                "range, so nothing was saved. To withhold a colleague's project, use `exclude`."
            )
        add += [*lines, *(project.withhold() for project in projects)]
        drop += [*approvals, *(yes for project in projects for yes in project.keys.yes(answers))]
    save(file, add, drop)


def _offer(key: str, label: str) -> str:
    return f"[{click.style(key, bold=True)}] {printable(label)}"


def _next_question(review: Review, answers: Answers, skipped: set[str]) -> _Question | None:
    if projects := [one for one in review.unanswered(answers) if one.owned.id not in skipped]:
        return _about_project(projects)
    if values := [one for one in review.pending(answers) if one.id not in skipped]:
        if values[0].kind in (GUESSED, SENSITIVE):
            return _about_file(values)
        return _about_value(values, review, answers)
    return None


def _about_project(left: Sequence[AuditedProject]) -> _Question:
    project = left[0]
    files = (*project.memories, *project.instructions)
    sizes = [count(len(project.memories), "memory", "memories")]
    if project.instructions:
        sizes.append(count(len(project.instructions), "instruction file"))
    sizes.append(count(sum(len(file.body.text.value.split()) for file in files), "word"))
    shown = project.memories or project.instructions
    step = max(1, len(shown) // _TITLES)
    lines = [
        _heading("Project", len(left)),
        f"  {click.style(printable(project.name), bold=True)}: {', '.join(sizes)}",
        *(f"    {printable(_cut(file.title))}" for file in shown[::step][:_TITLES]),
    ]
    choices = {
        "y": _Option("publish it", [project.owned.publish(project.name)]),
        "n": _Option("withhold it", [project.owned.withhold()]),
    }
    if len(left) > 1:
        all_ = [one.owned.publish(one.name) for one in left]
        names = ", ".join(one.name for one in left)
        choices["a"] = _Option(_cut(f"publish all {len(left):,} that are left: {names}"), all_)
    return _Question(project.owned.id, lines, choices)


def _about_file(left: Sequence[DistinctValue]) -> _Question:
    value = left[0]
    first, number = value.occurrences[0], sum(one.kind == value.kind for one in left)
    title, files = "File that is not UTF-8", [value.places[0].memory.full_name]
    advice = "If that looks garbled, its secrets may be missed. Save it as UTF-8 instead."
    if value.kind == SENSITIVE:
        title, files = "Sensitive passage", list(map(str, value.places))
        why = read_screened().reasons.get(first.value, "An agent has flagged it.")
        advice = f"{why} To publish only the rest, reword it or mark it as private."
    lines = [
        _heading(title, number),
        f"  {printable(_some(files, _OTHER_PLACES))}",
        f"    {printable(first.before)}",
        f"  {printable(advice)}",
    ]
    choices = {
        "y": _Option("publish it", [value.approve()]),
        "n": _Option("hold it", [value.mask()]),
    }
    return _Question(value.id, lines, choices)


def _about_value(left: Sequence[DistinctValue], review: Review, answers: Answers) -> _Question:
    value = left[0]
    of_kind = [one for one in left if one.kind == value.kind]
    first = value.occurrences[0]
    marked = click.style(printable(first.value), bold=True, reverse=True)
    lines = [
        _heading(value.kind[0].upper() + value.kind[1:], len(of_kind)) + f": {marked}",
        f"  {printable(str(value.places[0]))}",
        f"    {printable(first.before.lstrip())}{marked}{printable(first.after.rstrip())}",
    ]
    if others := list(dict.fromkeys(map(str, value.places)))[1:]:
        lines.append(f"  Also in {printable(_some(others, _OTHER_PLACES))}")
    if coming := [one.occurrences[0].value for one in of_kind[1:]]:
        lines.append(click.style(f"  Next: {printable(_some(coming, _NEXT_VALUES))}", dim=True))
    choices = {
        "y": _Option("approve", [value.approve()]),
        "n": _Option("keep masked", [value.mask()]),
    }
    if value.group:
        key = "r" if "/" in value.group else "d"
        choices[key] = _whole_group(value, of_kind, review, answers)
    if len(of_kind) > 1:
        rest = f"all {counted(len(of_kind), value.kind)} that are left"
        choices["a"] = _Option(f"approve {rest}", [one.approve() for one in of_kind])
        choices["m"] = _Option(f"keep {rest} masked", [one.mask() for one in of_kind])
    return _Question(value.id, lines, choices)


def _whole_group(
    value: DistinctValue, left: Sequence[DistinctValue], review: Review, answers: Answers
) -> _Option:
    """Offer to approve a domain or range, and its later values too.

    If another of the group is not approved, a rule would cover it, so offer only those left.
    """
    assert value.group
    members = [one for one in left if one.group == value.group]
    keys = {one.key for one in members}
    others = (one for one in review.values if one.group == value.group and one.key not in keys)
    if any(one.verdict(answers)[0] != "approved" for one in others):
        label = f"approve the {len(members):,} left in {value.group}"
        return _Option(label, [one.approve() for one in members])
    label = f"approve all of {value.group}: {len(members):,} now, and any later"
    return _Option(label, [Answer(value.group_verb, (value.group,))])


def _heading(title: str, left: int) -> str:
    return click.style(title, fg="cyan", bold=True) + f" ({left:,} left)"


def _some(items: Sequence[str], limit: int) -> str:
    more = len(items) - limit
    return ", ".join(items[:limit]) + (f" and {more:,} more" if more > 0 else "")


def _cut(text: str) -> str:
    return cut_short(text, _TITLE_LENGTH)


def _value_at(review: Review, id_: str) -> list[DistinctValue]:
    return [one for one in review.values if any(place.id == id_ for place in one.places)][:1]


def _revocations(review: Review, answers: Answers, name: str) -> tuple[list[Answer], list[Answer]]:
    """Return the lines that take back a value, a domain or a range, and the approvals to delete."""
    keys = {name.lower(), *(value_key(kind, name) for kind in DETAILS)}
    values = _value_at(review, name) or [value for value in review.values if value.key in keys]
    keys |= {value.key for value in values}
    approvals = [answer for verb in REVOKE for answer in answers.find(verb, sorted(keys))]
    lines = [Answer(REVOKE[answer.verb], answer.keys) for answer in approvals]
    for value in values:
        # The hash of a value is written down only if the value has gone out.
        was_out = value.verdict(answers)[0] == "approved"
        lines.append(Answer(REVOKE[APPROVE_VALUE], (value.key,)) if was_out else value.mask())
    return lines, approvals
