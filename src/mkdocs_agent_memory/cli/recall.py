"""`agent-memory recall`."""

import json
import os
import shlex
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import click

from mkdocs_agent_memory.cli import flags
from mkdocs_agent_memory.cli.common import say_err
from mkdocs_agent_memory.core.machine import MachineState, read_state
from mkdocs_agent_memory.core.messages import UserError
from mkdocs_agent_memory.plugin import garbage
from mkdocs_agent_memory.plugin.config_file import Setup, find_setup
from mkdocs_agent_memory.search.built_site import BuiltSite
from mkdocs_agent_memory.sources.discover import check_sources
from mkdocs_agent_memory.team import claude_plugin
from mkdocs_agent_memory.team.choosing import team_folder
from mkdocs_agent_memory.team.recall import from_site, from_sources, recall_text, remotes_at

_MAX_INPUT = 1_000_000


class _NeverFailsAsHook(click.Command):
    """With `--hook`, exits with 0 even after a wrong call, since a session has to start."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not any(arg.partition("=")[0] == "--hook" for arg in args):
            return super().parse_args(ctx, args)
        try:
            super().parse_args(ctx, args)
            self.invoke(ctx)
        except click.exceptions.Exit:  # after --help
            pass
        except Exception as error:
            say_err(f"agent-memory recall: {error}")
        raise click.exceptions.Exit(0)


@click.command(cls=_NeverFailsAsHook)
@click.argument("folder", required=False, metavar="[DIR]")
@flags.source
@flags.site
@click.option("--hook", is_flag=True, help="Take DIR from a hook's input, and never fail.")
def recall(folder: str | None, sources: Sequence[str], site: str | None, hook: bool) -> None:
    """Print what an agent that starts in DIR should know of the team's memory.

    That is the corrections to your own memories, and your teammates' standing rules.
    """
    given = _hook_input() if hook else {}
    garbage.pause()
    try:
        text = _text(folder or given.get("cwd") or ".", sources, site)
    finally:
        garbage.resume()
    if text and "timestamp" in given:  # Gemini CLI, which takes only JSON
        output = {"hookEventName": given.get("hook_event_name"), "additionalContext": text}
        text = json.dumps({"hookSpecificOutput": output})
    click.echo(text, nl=False)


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
    if not (remotes := remotes_at(Path(folder))):
        return ""
    state, search = read_state() or MachineState(), 'agent-memory search "QUESTION"'
    if site is not None:
        known = list(from_site(BuiltSite(site), remotes))
        return recall_text(known, state, f"{search} --site {shlex.quote(site)}", "")
    setup = _setup(sources, state)
    settings, top = setup.settings(), setup.config_file.parent
    check_sources(settings)
    if not (team := team_folder(settings)):
        raise UserError(
            "No source is a team folder. Give --source the folder that `collect` fills, "
            "such as `team` in the team's clone."
        )
    paths = [one.path for one in settings.sources or ()]
    search += "".join(f" --source {shlex.quote(str(path))}" for path in paths)
    if not (setup.is_starter or team.is_relative_to(top)):  # the source does not lead to its rules
        search = f"(cd {shlex.quote(str(top))} && {search})"
    known = from_sources(settings, remotes, say_err)
    return recall_text(known, state, search, claude_plugin.how_to_update(top))


def _setup(sources: Sequence[str], state: MachineState) -> Setup:
    """Find the team's config: by the sources, else here, else where this machine last collected."""
    setup = find_setup(sources)
    if sources or team_folder(setup.settings()):
        return setup
    for file in reversed(state.rules.values()):
        if os.path.isfile(file):
            return find_setup((), first=[Path(file).parent])
    raise UserError("No team folder is known here. Give --source TEAM_DIR, or --site.")
