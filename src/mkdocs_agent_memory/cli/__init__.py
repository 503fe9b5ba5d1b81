"""The `agent-memory` command. Exit status 0 is success, 1 findings, 2 a wrong call or bad input."""

import io
import sys
from typing import Any

import click

from mkdocs_agent_memory.cli import (
    audit,
    changes,
    check,
    collect,
    context,
    export,
    init,
    listing,
    mcp,
    review,
    search,
    site,
)
from mkdocs_agent_memory.model.errors import UserError
from mkdocs_agent_memory.model.wording import printable

COMMANDS = (
    site.serve,
    site.build,
    init.init,
    audit.audit,
    *listing.COMMANDS,
    *search.COMMANDS,
    *mcp.COMMANDS,
    *check.COMMANDS,
    review.review,
    *changes.COMMANDS,
    *collect.COMMANDS,
    *context.COMMANDS,
    *export.COMMANDS,
)


class _Group(click.Group):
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


@click.group(
    cls=_Group, commands=COMMANDS, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(package_name="mkdocs-agent-memory")
def main() -> None:
    """Read, review and publish the memory of coding agents."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
