"""What the commands share: how they find their settings and projects, and how they print."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

import click

from mkdocs_agent_memory.core.messages import UserError, printable
from mkdocs_agent_memory.core.settings import Settings
from mkdocs_agent_memory.links.resolver import fold
from mkdocs_agent_memory.plugin.config_file import Setup, find_setup


def setup_for(
    sources: Sequence[str], *, first: Sequence[Path] = (), publishes: bool = False
) -> Setup:
    """Find the config, and say which it is. A command that `publishes` also says if none."""
    setup = find_setup(sources, first)
    if not setup.is_starter:
        say_err(f"Using the rules of {setup.config_file}.")
    elif publishes:
        say_err("Using the default rules: no mkdocs.yml here or above names the plugin.")
    return setup


def settings_for(sources: Sequence[str]) -> Settings:
    return setup_for(sources).settings()


def say(*lines: str) -> None:
    for line in lines:
        click.echo(printable(line))


def say_err(*lines: str) -> None:
    for line in lines:
        click.echo(printable(line), err=True)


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
