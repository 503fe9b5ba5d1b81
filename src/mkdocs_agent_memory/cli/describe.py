"""`agent-memory describe`."""

from collections.abc import Sequence

import click

from mkdocs_agent_memory.agent.describe import Describe
from mkdocs_agent_memory.cli import agents, flags
from mkdocs_agent_memory.cli.common import choose_projects, say, say_err, setup_for
from mkdocs_agent_memory.cli.keeping import open_reviews, published_build, where_kept
from mkdocs_agent_memory.core.messages import count


@click.command()
@flags.sources
@agents.takes_agent
@flags.project
def describe(sources: Sequence[str], way: agents.Way, project: str | None) -> None:
    """Have your own agent write a summary, questions and a topic for each published memory.

    As in `agent-memory describe --agent claude`. Without an agent, it prints the prompt.
    """
    setup = setup_for(sources)
    build, language = published_build(setup.settings()), setup.language()
    projects = choose_projects(build.judgement.aliases(), project)
    wanted = [
        memory
        for memory in build.view.memories()
        if memory.folder.project in projects
        and getattr(build.reviews.abstract(memory), "language", None) != language
    ]
    say_err(*build.report.reminders)
    job = Describe(build, wanted, language)
    if way.records:
        agents.run(job, way, open_reviews(build, sources))
    if job.is_idle:
        say("There is no published memory without an abstract.")
    elif not way.records:
        agents.print_prompt(job, "describe")
    else:
        say(f"Recorded {count(job.recorded, 'abstract')}. {where_kept(build.settings)}")
        if job.dropped:
            say(f"Dropped {job.dropped:,} that were malformed, or of a file that was not sent.")
        if (left := len(wanted) - job.recorded) > 0:
            number = count(left, "memory has", "memories have")
            say(f"{number} none yet. Run this again for those.")
