"""`agent-memory list`."""

from collections.abc import Sequence

import click

from mkdocs_agent_memory.cli.common import format_option, say, say_json, settings_for, takes_sources
from mkdocs_agent_memory.privacy.assembly import make_view
from mkdocs_agent_memory.privacy.report import count, summary
from mkdocs_agent_memory.privacy.view import Memory
from mkdocs_agent_memory.sources.library import load_library


@click.command("list")
@takes_sources
@format_option
def list_(sources: Sequence[str], output_format: str) -> None:
    """List every file, with whether a build publishes it, and what it masks."""
    settings = settings_for(sources)
    view, report = make_view(load_library(settings), settings.policy, published=False)
    if output_format == "json":
        say_json(
            memories=[_record(memory) for memory in view.memories()],
            indexes=[_record(index) for index in view.files.values() if index.is_index],
            skipped_files=[
                {"project": left.project, "file": left.file, "reason": left.reason}
                for left in report.skipped
            ],
        )
        return
    for memory in view.files.values():
        status = "withheld" if memory.withheld else "published"
        remarks = "; ".join(_remarks(memory))
        say(f"{status:9}  {memory.part.key}{memory.file}{f'  ({remarks})' if remarks else ''}")
    for left in report.skipped:
        say(f"{'skipped':9}  {left.part}{left.file}  ({left.reason})")
    for line in (*report.notices, *summary(view, report)):
        say(line, err=True)


def _remarks(memory: Memory) -> list[str]:
    remarks = [memory.withheld] if memory.withheld else []
    if memory.passages:
        remarks.append(count(memory.passages, "private passage"))
    for line, kind in memory.masked:
        remarks.append(f"masked: {kind}{f' on line {line}' if line else ''}")
    return remarks


def _record(memory: Memory) -> dict[str, object]:
    return {
        "project": memory.part.project,
        "file": memory.file,
        "name": memory.name,
        "title": memory.title,
        "description": memory.description,
        "type": memory.type,
        "author": memory.part.author,
        "subagent": memory.part.subagent,
        "modified": memory.modified.isoformat(),
        "withheld": memory.withheld,
        "private_passages": memory.passages,
        "masked": len(memory.masked),
    }


COMMANDS = (list_,)
