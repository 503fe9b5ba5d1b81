"""`agent-memory init`."""

import shlex
from pathlib import Path

import click

from mkdocs_agent_memory.cli.common import say
from mkdocs_agent_memory.plugin.running import starter_site

_FILES = ("mkdocs.yml", "docs/about.md")


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
def init(folder: Path) -> None:
    """Write a starter site into DIR. A file that is already there stays as it is."""
    for name in _FILES:
        target = folder / name
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with target.open("xb") as file:
                file.write((starter_site() / name).read_bytes())
            say(f"Wrote {target}")
        except FileExistsError:
            say(f"Kept {target}, which is already there")
    say(f"Next: cd {shlex.quote(str(folder))} && agent-memory serve")
