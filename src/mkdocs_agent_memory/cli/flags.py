"""The arguments and options that several commands take."""

import functools
import re
from collections.abc import Callable, Sequence
from datetime import UTC, datetime, timedelta
from typing import Any

import click

from mkdocs_agent_memory.sources.dates import parse_date

Command = Callable[..., None]

_HOURS = {"h": 1, "d": 24, "w": 7 * 24}

source = click.option(
    "--source",
    "sources",
    multiple=True,
    metavar="FOLDER",
    help="Where memory is. Default: the sources of mkdocs.yml, else this user's agent homes.",
)
site = click.option(
    "--site",
    metavar="FOLDER_OR_URL",
    help="A built site, instead of sources. AGENT_MEMORY_HEADER may hold a header for its login.",
)
project = click.option("--project", metavar="NAME", help="Only this project: its id, name or slug.")
base = click.option(
    "--base", metavar="REF", help="Only what differs from where this branch left that git ref."
)


def sources(command: Command) -> Command:
    """Give a command `sources`, from its arguments and from `--source`."""

    @click.argument("folders", nargs=-1, metavar="[SOURCE]...")
    @source
    @functools.wraps(command)
    def joined(folders: Sequence[str], sources: Sequence[str], **options: Any) -> None:
        command(sources=(*folders, *sources), **options)

    return joined


def output_format(*more: str, help: str | None = None) -> Callable[[Command], Command]:
    """Make `--format`, with `text`, `json` and any further formats."""
    choices = click.Choice(["text", "json", *more])
    return click.option("--format", "output_format", type=choices, default="text", help=help)


def since(default: str | None = None) -> Callable[[Command], Command]:
    return click.option(
        "--since",
        default=default,
        show_default=True,
        callback=_moment,
        metavar="WHEN",
        help="An age (12h, 7d, 2w) or an ISO date.",
    )


def _moment(
    _context: click.Context, _option: click.Parameter, value: str | None
) -> datetime | None:
    if value is None:
        return None
    if age := re.fullmatch(r"([0-9]{1,5})([hdw])", value.strip().lower()):
        now = datetime.now(UTC).replace(microsecond=0)
        return now - timedelta(hours=int(age[1]) * _HOURS[age[2]])
    if moment := parse_date(value):
        return moment
    raise click.BadParameter("give an age such as 12h, 7d or 2w, or a date such as 2026-03-01.")
