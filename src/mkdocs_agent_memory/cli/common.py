"""What the commands share: how they take sources, and how they print."""

import functools
import json
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from mkdocs_agent_memory.core.messages import UserError, printable
from mkdocs_agent_memory.core.settings import Settings
from mkdocs_agent_memory.links.resolver import fold
from mkdocs_agent_memory.memory.judging import Judgement
from mkdocs_agent_memory.plugin.config_file import Setup, find_setup

_Command = Callable[..., None]

source_option = click.option(
    "--source",
    "more_sources",
    multiple=True,
    metavar="FOLDER",
    help="Where memory is. Default: the sources of mkdocs.yml, else this user's agent homes.",
)


def format_option_with(*more: str, help: str | None = None) -> Callable[[_Command], _Command]:
    """Make `--format`, with `text`, `json` and any further formats."""
    choices = click.Choice(["text", "json", *more])
    return click.option("--format", "output_format", type=choices, default="text", help=help)


format_option = format_option_with()

base_option = click.option(
    "--base", metavar="REF", help="Only what differs from where this branch left that git ref."
)


def takes_sources(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command `sources`, from its arguments and from `--source`."""

    @click.argument("sources", nargs=-1, metavar="[SOURCE]...")
    @source_option
    @functools.wraps(command)
    def joined(sources: Sequence[str], more_sources: Sequence[str], **options: Any) -> None:
        command(sources=(*sources, *more_sources), **options)

    return joined


def setup_for(
    sources: Sequence[str], *, first: Sequence[Path] = (), publishes: bool = False
) -> Setup:
    """Find the config, and say which it is. A command that `publishes` also says if none."""
    setup = find_setup(sources, first)
    if not setup.is_starter:
        say(f"Using the rules of {setup.config_file}.", err=True)
    elif publishes:
        say("Using the default rules: no mkdocs.yml here or above names the plugin.", err=True)
    return setup


def settings_for(sources: Sequence[str]) -> Settings:
    return setup_for(sources).settings()


def shown_path(judgement: Judgement, path: Path) -> Path:
    """Mask the secrets in a path, and make it relative if it is below the working directory."""
    here = Path.cwd()
    path = path.relative_to(here) if path.is_relative_to(here) else path
    return Path(judgement.cleaner.file(path.as_posix()))


def say(line: str = "", *, err: bool = False) -> None:
    click.echo(printable(line), err=err)


def say_json(**fields: object) -> None:
    click.echo(json.dumps({"version": 1, **fields}, indent=2))


def choose_projects(aliases: Mapping[str, frozenset[str]], wanted: str | None) -> set[str]:
    """Return the ids of the projects that `--project` names, or of all."""
    if not wanted:
        return set(aliases)
    if wanted in aliases:
        return {wanted}
    if found := {id_ for id_, names in aliases.items() if fold(wanted) in map(fold, names)}:
        return found
    raise UserError(f"No project is called '{wanted}'. Found: {', '.join(aliases) or 'none'}.")
