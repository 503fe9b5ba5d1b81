"""Approve and revoke by id or by name, without a question."""

from collections.abc import Sequence
from pathlib import Path

from mkdocs_agent_memory.audit.answers import APPROVE_VALUE, REVOKE, Answer, Answers
from mkdocs_agent_memory.audit.review import Review
from mkdocs_agent_memory.audit.saving import read_or_start, save
from mkdocs_agent_memory.audit.values import DistinctValue
from mkdocs_agent_memory.model.errors import UserError
from mkdocs_agent_memory.privacy.approvals import DETAILS, value_key


def approve(review: Review, ids: Sequence[str], file: Path) -> None:
    """Approve each id, taking back any refusal. Nothing is saved unless every id is known."""
    answers = read_or_start(file)
    add: list[Answer] = []
    drop: list[Answer] = []
    for id_ in ids:
        projects = [one for one in review.projects if one.owned.id == id_]
        values = _at(review, id_)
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


def _at(review: Review, id_: str) -> list[DistinctValue]:
    return [one for one in review.values if any(place.id == id_ for place in one.places)][:1]


def _revocations(review: Review, answers: Answers, name: str) -> tuple[list[Answer], list[Answer]]:
    """Return the lines that take back a value, a domain or a range, and the approvals to delete."""
    keys = {name.lower(), *(value_key(kind, name) for kind in DETAILS)}
    values = _at(review, name) or [value for value in review.values if value.key in keys]
    keys |= {value.key for value in values}
    approvals = [answer for verb in REVOKE for answer in answers.find(verb, sorted(keys))]
    lines = [Answer(REVOKE[answer.verb], answer.keys) for answer in approvals]
    for value in values:
        # The hash of a value is written down only if the value has gone out.
        was_out = value.verdict(answers)[0] == "approved"
        lines.append(Answer(REVOKE[APPROVE_VALUE], (value.key,)) if was_out else value.mask())
    return lines, approvals
