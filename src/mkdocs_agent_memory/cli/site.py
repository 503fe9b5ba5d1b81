"""`agent-memory serve` and `agent-memory build`."""

from collections.abc import Sequence
from pathlib import Path

import click

from mkdocs_agent_memory.cli import flags
from mkdocs_agent_memory.cli.common import setup_for
from mkdocs_agent_memory.plugin import running


@click.command()
@flags.sources
@click.option("-a", "--dev-addr", metavar="IP:PORT", help="Default: 127.0.0.1:8000.")
@click.option("--published", is_flag=True, help="Show exactly what a build would publish.")
@click.option("-o", "--open", "browse", is_flag=True, help="Open the site in a browser.")
def serve(sources: Sequence[str], dev_addr: str | None, published: bool, browse: bool) -> None:
    """Show memory as a site on this machine, and follow its changes."""
    running.serve(setup_for(sources), sources, dev_addr, published=published, browse=browse)


@click.command()
@flags.sources
@click.option("-d", "--site-dir", type=click.Path(path_type=Path), help="Default: ./site.")
@click.option("-s", "--strict", is_flag=True, help="Fail on a warning from MkDocs.")
def build(sources: Sequence[str], site_dir: Path | None, strict: bool) -> None:
    """Write the site that can be published."""
    running.build(setup_for(sources, publishes=True), sources, site_dir, strict=strict)
