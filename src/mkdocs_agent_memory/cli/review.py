"""`agent-memory review`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime

import click

from mkdocs_agent_memory import branch, pipeline
from mkdocs_agent_memory.agent.review import Review, files_of
from mkdocs_agent_memory.cli import agents, flags
from mkdocs_agent_memory.cli.common import choose_projects, say, say_err, say_json, settings_for
from mkdocs_agent_memory.cli.keeping import open_reviews, user_name, where_kept
from mkdocs_agent_memory.core.messages import count
from mkdocs_agent_memory.core.view import Memory
from mkdocs_agent_memory.pipeline import Build


@click.command()
@flags.sources
@agents.takes_agent
@flags.since()
@flags.base
@click.option("--all", "everything", is_flag=True, help="Also what has been reviewed.")
@flags.project
@click.option("--withheld", is_flag=True, help="Print withheld memory too. Nothing is recorded.")
@flags.output_format()
def review(
    sources: Sequence[str],
    way: agents.Way,
    since: datetime | None,
    base: str | None,
    everything: bool,
    project: str | None,
    withheld: bool,
    output_format: str,
) -> None:
    """Have your own agent review new and changed memory, and record its findings.

    As in `agent-memory review --agent claude`. Without an agent, it prints the prompt.
    """
    if withheld and way.records:
        raise click.UsageError(
            "--withheld only prints the prompt, since nothing of it may be kept."
        )
    settings = replace(settings_for(sources), fallback=())
    build = pipeline.run(settings, published=not withheld, stages=["instructions", "history"])
    projects = choose_projects(build.judgement.aliases(), project)
    files = [
        file for id_ in build.view.projects if id_ in projects for file in files_of(build, id_)
    ]
    if base is not None:
        with branch.at_start(build, base, "instructions") as before:
            files = list(branch.changed_files(before, build, files))
    if not everything:
        files = [file for file in files if _is_due(build, file, since)]
    say_err(*build.report.notices, *build.report.reminders, *_advice(build, files))
    job = Review(build, files, user_name())
    if way.records:
        agents.run(job, way, open_reviews(build, sources))
    if output_format == "json" and way.records:
        say_json(recorded=job.recorded, known=job.known, dropped=job.dropped)
    elif output_format == "json":
        say_json(items=list(_items(job, files)))
    elif job.is_idle:
        say("There is no memory to review.")
    elif way.records:
        _report(job)
    else:
        agents.print_prompt(job, "review")


def _is_due(build: Build, file: Memory, since: datetime | None) -> bool:
    """Tell whether neither an agent nor a person has passed this text, and it is recent enough."""
    is_seen = ("review", build.published.text_id(file)) in build.reviews.seen
    if is_seen or build.reviews.is_confirmed(file):
        return False
    if not since:
        return True
    changes = build.history.by_key.get(file.key, ())  # they know of edits that `modified` does not
    return max([file.modified, *(change.when for change in changes)]) >= since


def _advice(build: Build, files: Sequence[Memory]) -> Iterator[str]:
    projects = (build.view.projects[id_] for id_ in {file.folder.project for file in files})
    sent = {file.folder.project for file in build.report.instructions}
    if not build.settings.inferred_repositories and any(
        project.repository and project.id not in sent for project in projects
    ):
        yield (
            "To compare memory with a repository's CLAUDE.md and rules too, name the repository as "
            "a source, or set `inferred_repositories: true`."
        )


def _report(job: Review) -> None:
    known = f" {job.known:,} known already." if job.known else ""
    say(f"Recorded {count(job.recorded, 'finding')}.{known}")
    if job.dropped:
        say(f"Dropped {job.dropped:,} whose rule, files or quotes could not be verified.")
        say("To ask again about the same texts, give --all.")
    say(f"`agent-memory check` lists the findings. {where_kept(job.build.settings)}")


def _items(job: Review, files: Sequence[Memory]) -> Iterator[dict[str, object]]:
    """Describe each memory that is due, with the texts that are nearest to it."""
    memories = (file for file in files if file.key in job.build.view.links)
    for memory in sorted(memories, key=lambda memory: memory.modified, reverse=True):
        compare = [
            {"file": place.file, "line": line, "in_repository": place.root is not None}
            for place, line, _ in job.related.of(memory)
        ]
        yield {"project": memory.folder.project, "file": memory.file, "compare": compare}
