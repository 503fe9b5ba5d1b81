"""The `agent-memory` command. Exit status 0 is success, 1 findings, 2 a wrong call or bad input."""

import io
import sys
from importlib import import_module
from typing import Any

import click

from mkdocs_agent_memory.core.messages import UserError, printable

COMMANDS = {
    "serve": ("site.serve", "Show memory as a site on this machine."),
    "build": ("site.build", "Write the site that can be published."),
    "init": ("init.init", "Write a starter site."),
    "audit": ("audit.audit", "Choose which projects and personal details may go out."),
    "list": ("listing.list_", "List every file, with whether a build publishes it."),
    "show": ("listing.show", "Print one memory."),
    "search": ("search.search", "Find memories by a question or by words."),
    "mcp": ("mcp.mcp", "Offer published memory to an agent, as an MCP server."),
    "recall": ("recall.recall", "Print what an agent should know of the team's memory."),
    "check": ("check.check", "Report what is wrong in memory."),
    "review": ("review.review", "Have your agent review memory, and record its findings."),
    "describe": ("describe.describe", "Have your agent write an abstract of each memory."),
    "mark": ("mark.mark", "Record that a memory holds or is wrong, or dismiss a finding."),
    "changes": ("changes.changes", "List the memories that changed."),
    "snapshot": ("changes.snapshot", "Record memory that is not in git."),
    "collect": ("collect.collect_", "Copy your publishable memory into a team folder."),
    "context": ("context.context", "Print what an agent loads in a folder."),
    "export": ("export.export", "Write what a build would publish, for other tools."),
}
"""For each, where it is in this package, and its line in the help."""


class _Group(click.Group):
    """Imports a command only when it runs, and turns an error into one line."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module, name = COMMANDS[cmd_name][0].split(".")
        command: click.Command = getattr(import_module(f"{__name__}.{module}"), name)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, line) for name, (_, line) in COMMANDS.items()])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (click.UsageError, BrokenPipeError):
            raise
        except (UserError, OSError) as error:
            message = f"Error: {error}"
        except click.ClickException as error:  # MkDocs's own
            message = error.format_message()
        click.echo(printable(message), err=True)
        raise click.exceptions.Exit(2)


@click.group(cls=_Group, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="mkdocs-agent-memory")
def main() -> None:
    """Read, review and publish the memory of coding agents."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
