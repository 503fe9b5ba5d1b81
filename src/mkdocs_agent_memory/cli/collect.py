"""`agent-memory collect`."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import click

from mkdocs_agent_memory.cli.common import format_option, say, say_json, takes_sources
from mkdocs_agent_memory.model.report import Omitted, summary
from mkdocs_agent_memory.model.wording import count
from mkdocs_agent_memory.plugin.running import find_setup
from mkdocs_agent_memory.sources import git
from mkdocs_agent_memory.team.choosing import own_settings
from mkdocs_agent_memory.team.collect import Outcome, collect


@click.command("collect")
@click.argument("team", metavar="TEAM_DIR", type=click.Path(file_okay=False, path_type=Path))
@takes_sources
@click.option("--author", required=True, metavar="NAME", help="Your name, as the site shows it.")
@click.option(
    "--project",
    "projects",
    multiple=True,
    metavar="NAME",
    help="Collect only this project, from now on. Repeat it for several.",
)
@click.option("--all-projects", is_flag=True, help="Forget the choice of projects.")
@click.option("--dry-run", is_flag=True, help="Say what would change, and write nothing.")
@format_option
def collect_(
    team: Path,
    sources: Sequence[str],
    author: str,
    projects: Sequence[str],
    all_projects: bool,
    dry_run: bool,
    output_format: str,
) -> None:
    """Copy your publishable memory, masked, into your own folder of TEAM_DIR.

    It neither commits nor pushes.
    """
    if projects and all_projects:
        raise click.UsageError("Give --project or --all-projects, not both.")
    top = team.absolute()
    setup = find_setup(sources, top, git.root_of(top) or top.parent)
    settings = setup.settings() if sources else own_settings(setup.settings(), team)
    choice = projects if projects or all_projects else None
    config_file = None if setup.is_starter else setup.config_file
    author = " ".join(author.split())
    outcome = collect(settings, team, author, choice, dry_run=dry_run, config_file=config_file)
    if output_format == "json":
        say_json(
            dry_run=dry_run,
            folder=outcome.folder,
            **outcome.changes._asdict(),
            withheld_files=_records(outcome.report.withheld),
            skipped_files=_records(outcome.report.skipped),
        )
    else:
        _print(outcome, team, dry_run=dry_run)
    rules = "the default rules" if setup.is_starter else f"the rules of {setup.config_file}"
    for line in (*outcome.report.notices, f"Withheld and masked by {rules}."):
        say(line, err=True)


def _records(files: Sequence[Omitted]) -> list[dict[str, str]]:
    return [{"project": left.project, "file": left.file, "reason": left.reason} for left in files]


def _print(outcome: Outcome, team: Path, *, dry_run: bool) -> None:
    added, changed, removed, kept = outcome.changes
    for verb, files in (("add", added), ("change", changed), ("remove", removed)):
        for file in files:
            say(f"{verb:6}  {file}")
    for part, number in Counter(file.partition("/")[0] for file in kept).items():
        say(f"{'keep':6}  {part}/  ({count(number, 'file')} that this run could not read)")
    for left in outcome.report.skipped:
        say(f"{'skip':6}  {left.folder}{left.file}  ({left.reason})")
    published, withheld = summary(outcome.view, outcome.report)
    say(published.replace("Published", "Would collect" if dry_run else "Collected", 1))
    say(withheld)
    totals = f"{len(added):,} added, {len(changed):,} changed, {len(removed):,} removed"
    say(f"{team / outcome.folder}: {totals}{' (dry run: nothing written)' if dry_run else ''}.")


COMMANDS = (collect_,)
