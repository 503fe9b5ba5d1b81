"""`agent-memory export`."""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import click

from mkdocs_agent_memory import pipeline
from mkdocs_agent_memory.checks.run import reading_lines
from mkdocs_agent_memory.cli import flags
from mkdocs_agent_memory.cli.common import say_err, say_json, setup_for
from mkdocs_agent_memory.core.report import summary
from mkdocs_agent_memory.core.view import View
from mkdocs_agent_memory.export.folder import write_folder
from mkdocs_agent_memory.export.tree import CONFIG, docs_tree, mkdocs_config
from mkdocs_agent_memory.memory.judging import JudgedFolder
from mkdocs_agent_memory.pipeline import Build
from mkdocs_agent_memory.privacy.withholding import globs
from mkdocs_agent_memory.site.site import Site
from mkdocs_agent_memory.sources.discover import check_sources, discover, refuse_overlap
from mkdocs_agent_memory.team.choosing import refuse_unread_team

_KEY_PREFIX = "dev_note:auto-memory-"


@click.command()
@flags.sources
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["notes", "markdown"]),
    required=True,
    help="JSON on standard output, or a docs tree in --out.",
)
@click.option("--out", type=click.Path(path_type=Path), metavar="DIR", help="For markdown.")
def export(sources: Sequence[str], output_format: str, out: Path | None) -> None:
    """Write what a build would publish, for other tools."""
    if output_format == "markdown" and out is None:
        raise click.UsageError("--format markdown needs --out DIR.")
    if output_format == "notes" and out is not None:
        raise click.UsageError("--format notes writes to standard output, and takes no --out.")
    # Sample memory would reach the other tool without the banner that says so.
    setup = setup_for(sources, publishes=True)
    settings = replace(setup.settings(), fallback=())
    refuse_unread_team(settings, setup.config_file)
    check_sources(settings)
    discovery = discover(settings)
    if out:
        refuse_overlap(out, discovery, "--out")
    stages: list[pipeline.Stage] = ["instructions"] if out else []
    build = pipeline.run(settings, published=True, stages=stages, discovery=discovery)
    build.remember(setup.config_file)
    if out:
        write_folder(out, [*docs_tree(Site(build)), mkdocs_config(out)])
    else:
        say_json(notes=list(_notes(build.view)), skipped_files=list(_skipped_files(build)))
    say_err(*reading_lines(build.report), *summary(build.view, build.report))
    if out:
        say_err(f"To render it: mkdocs build -f {shlex.quote(str(out / CONFIG))}")


def _notes(view: View) -> Iterator[dict[str, object]]:
    for memory in view.memories():
        yield {
            "key": _KEY_PREFIX + memory.key,
            "title": memory.title,
            "description": memory.description,
            # A store cannot index an empty text.
            "text": memory.body.text.value.strip("\n") or memory.description or memory.title,
            "tags": list(dict.fromkeys(filter(None, ("auto-memory", memory.type, *memory.tags)))),
            "type": memory.type,
            "project": memory.folder.project,
            "file": memory.file,
            "author": memory.folder.author,
            "modified": memory.modified.isoformat(),
            "date_source": memory.date_source,
            "status": memory.status,
            "superseded_by": (newer := view.successor(memory)) and newer.file,
        }


def _skipped_files(build: Build) -> Iterator[dict[str, str]]:
    """Yield the skipped files, but for those whose name or project would not be published."""
    policy, view = build.settings.policy, build.view
    included = globs(policy.include)
    hidden_projects = {left.project for left in build.report.withheld} - view.projects.keys()

    def is_withheld(one: JudgedFolder, file: str) -> bool:
        is_left_out = (policy.include or policy.opt_in) and not one.rules.matches(included, file)
        return bool(is_left_out or one.rules.reason_by_name(file))

    judged = {one.shown.key: one for one in build.judgement.folders}
    # The rules go by the name on disk, which the report has only in its masked form.
    on_disk = {
        (key, address.file): skipped.file
        for key, one in judged.items()
        for address, skipped in zip(one.unread, one.source.skipped, strict=True)
    }
    for project, folder, file, reason, _ in dict.fromkeys(build.report.skipped):
        name = on_disk.get((folder, file), file)
        if not project or not (project in hidden_projects or is_withheld(judged[folder], name)):
            yield {"project": project, "file": file, "reason": reason}
