"""`agent-memory recall`."""

import json
import os
import shlex
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import click

from mkdocs_agent_memory.cli.common import say, source_option
from mkdocs_agent_memory.cli.search import site_option
from mkdocs_agent_memory.core.machine import MachineState, read_state
from mkdocs_agent_memory.core.messages import UserError
from mkdocs_agent_memory.plugin.config_file import Setup, find_setup
from mkdocs_agent_memory.search.built_site import BuiltSite
from mkdocs_agent_memory.team import claude_plugin
from mkdocs_agent_memory.team.choosing import team_folder, team_site
from mkdocs_agent_memory.team.recall import from_site, from_sources, recall_text, remote_at

_MAX_INPUT = 1_000_000


@click.command()
@click.argument("folder", required=False, metavar="[DIR]")
@source_option
@site_option
@click.option("--hook", is_flag=True, help="Take DIR from a hook's input, and never fail.")
def recall(folder: str | None, more_sources: Sequence[str], site: str | None, hook: bool) -> None:
    """Print what an agent that starts in DIR should know of the team's memory.

    That is the corrections to your own memories, and your teammates' standing rules.
    """
    if not hook:
        click.echo(_text(folder or ".", more_sources, site), nl=False)
        return
    try:
        given = _hook_input()
        text = _text(folder or given.get("cwd") or ".", more_sources, site)
        if text and "timestamp" in given:  # Gemini CLI, which takes only JSON
            output = {"hookEventName": given.get("hook_event_name"), "additionalContext": text}
            text = json.dumps({"hookSpecificOutput": output})
        click.echo(text, nl=False)
    except Exception as error:  # a session has to start, whatever is wrong here
        say(f"agent-memory recall: {error}", err=True)


def _hook_input() -> dict[str, str]:
    with suppress(ValueError, RecursionError, AttributeError):
        given = {} if sys.stdin.isatty() else json.loads(sys.stdin.buffer.read(_MAX_INPUT))
        return {key: value for key, value in given.items() if isinstance(value, str)}
    return {}


def _text(folder: str, sources: Sequence[str], site: str | None) -> str:
    if sources and site is not None:
        raise click.UsageError("Give --source or --site, not both.")
    if not os.path.isdir(folder):
        raise UserError(f"{folder} is not a folder.")
    if not (remote := remote_at(Path(folder))):
        return ""
    state = read_state()
    if site is not None:
        known, where, update = from_site(BuiltSite(site), remote), f"--site {shlex.quote(site)}", ""
    else:
        setup = _setup(sources, state)
        settings = setup.settings()
        known, update = (
            from_sources(settings, remote),
            claude_plugin.how_to_update(setup.config_file.parent),
        )
        where = " ".join(f"--source {shlex.quote(str(one.path))}" for one in settings.sources or ())
    if not known:
        return ""
    return recall_text(known, state, f'agent-memory search "QUESTION" {where}', update)


def _setup(sources: Sequence[str], state: MachineState | None) -> Setup:
    """Find the team's config: by the sources, else here, else where this machine last collected."""
    setup = find_setup(sources, first=team_site(sources))
    if sources or team_folder(setup.settings()):
        return setup
    for file in reversed(list(state.rules.values())) if state else ():
        if os.path.isfile(file):
            return find_setup((), first=[Path(file).parent])
    raise UserError("No team folder is known here. Give --source TEAM_DIR, or --site.")
