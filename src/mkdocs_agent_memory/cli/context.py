"""`agent-memory context`."""

import sys
from collections.abc import Sequence
from dataclasses import asdict

import click

from mkdocs_agent_memory.cli import flags
from mkdocs_agent_memory.cli.common import say, say_err, say_json
from mkdocs_agent_memory.instructions.loading import AGENTS, load_context


@click.command()
@click.argument("directory", metavar="[DIR]", default=".")
@click.option("--agent", type=click.Choice(AGENTS), default="claude", show_default=True)
@click.option("--root", metavar="ROOT", help="The project's root. Default: the git root, else DIR.")
@click.option(
    "--touched", multiple=True, metavar="PATH", help="A file being worked on, relative to the root."
)
@flags.output_format()
def context(
    directory: str, agent: str, root: str | None, touched: Sequence[str], output_format: str
) -> None:
    """Print what an agent loads in DIR, as it is on disk: nothing is masked or withheld."""
    loaded = load_context(agent, directory, root, touched)
    if output_format == "json":
        layers = [asdict(layer) for layer in loaded.layers]
        say_json(agent=agent, layers=layers, warnings=loaded.warnings)
    elif sys.stdout.isatty():
        say(*loaded.text.splitlines())
    else:  # byte for byte, for another program
        sys.stdout.buffer.write(loaded.text.encode(errors="surrogateescape"))
        sys.stdout.buffer.flush()
    for warning in loaded.warnings:
        say_err(f"Warning: {warning}.")
