"""How `review`, `describe` and `audit` reach the user's agent, and report on its calls."""

import functools
import math
import sys
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import click

from mkdocs_agent_memory.agent import runner
from mkdocs_agent_memory.agent.job import Job
from mkdocs_agent_memory.cli import flags
from mkdocs_agent_memory.cli.common import say_err
from mkdocs_agent_memory.core import storage
from mkdocs_agent_memory.core.messages import UnreadableError, UserError, count
from mkdocs_agent_memory.core.view import Memory
from mkdocs_agent_memory.plugin.serving import stop_as_on_ctrl_c
from mkdocs_agent_memory.reviews.keeping import Keeper
from mkdocs_agent_memory.sources.files import MAX_BYTES, decode, read_text

_BYTES_PER_TOKEN = 3.5
_WITHHELD = "withheld"
"""Stands for the texts of a prompt that had withheld memory."""


class Way(NamedTuple):
    """How the answer comes. With neither field, the prompt is printed."""

    agent: runner.Agent | None
    answer: str | None
    """A file's name, or `-`."""

    @property
    def records(self) -> bool:
        return bool(self.agent) or self.answer is not None


def takes_agent(command: flags.Command) -> flags.Command:
    """Give a command `way`, from `--agent`, `--command` and `--answer`."""

    @click.option(
        "--agent",
        type=click.Choice(list(runner.PRESETS)),
        help="Run this agent, with its tools off.",
    )
    @click.option(
        "--command", "line", metavar="CMD", help="Run this: the prompt goes in, JSON comes out."
    )
    @click.option("--answer", metavar="FILE", help="Take the answer to the printed prompt, or `-`.")
    @functools.wraps(command)
    def joined(agent: str | None, line: str | None, answer: str | None, **options: Any) -> None:
        if sum(one is not None for one in (agent, line, answer)) > 1:
            raise click.UsageError("Give only one of --agent, --command and --answer.")
        own = None if line is None else runner.from_command(line)
        command(way=Way(runner.PRESETS[agent] if agent else own, answer), **options)

    return joined


def print_prompt(job: Job[Any], name: str) -> None:
    """Print all of a job as one prompt, and note which texts that held."""
    parts = job.parts(math.inf)
    prompt = job.prompt(parts)
    click.echo(prompt)
    say_err(f"The prompt has {_size([prompt])}.")
    if len(parts) > 1 or len(job.parts(job.limit)) > 1:
        say_err("A model does better with less at a time: give --project, or use --agent.")
    if job.build.view.published:
        say_err(f"To record the answer, run `agent-memory {name} --answer FILE`.")
    texts = (job.text_id(file) for part in parts for file in part.done)
    noted = "\n".join(texts) if job.build.view.published else _WITHHELD
    with suppress(OSError):
        storage.private_state_folder()
        _printed(job).write_text(noted, "ascii")


def run(job: Job[Any], way: Way, keeper: Keeper) -> None:
    """Get a job's answers, and record each as it comes."""
    try:
        if way.agent:
            _call(job, way.agent, keeper)
        else:
            job.take(_read(way.answer or ""), _as_printed(job), keeper, runner.ANY_AGENT)
            with suppress(OSError):
                _printed(job).unlink()
    except UserError as error:  # what an agent says of its login may hold a key
        raise UserError(job.build.judgement.cleaner.string(str(error))) from None


def _call(job: Job[Any], agent: runner.Agent, keeper: Keeper) -> None:
    if not (parts := job.parts(job.limit)):
        return
    files = count(sum(map(len, job.wanted.values())), "file")
    size = _size([job.prompt([part]) for part in parts])
    say_err(f"Sending {files} to {agent.name} in {count(len(parts), 'call')}: {size}.")
    stop_as_on_ctrl_c()
    kept = ""
    for number, part in enumerate(parts, 1):
        say_err(f"Call {number} of {len(parts)}: {part.project} …")
        try:
            answer = runner.ask(agent, job.prompt([part]), job.schema())
            job.take(answer, part.done, keeper, agent.name)
        except UserError as error:
            raise UserError(f"{error}{kept}") from None
        except KeyboardInterrupt:
            say_err(f"Stopped.{kept}")
            raise click.exceptions.Exit(130) from None
        kept = f" What {count(number, 'call')} gave is kept: run this again to go on."


def _as_printed(job: Job[Any]) -> list[Memory]:
    """List the files that the printed prompt held, less those that have changed since."""
    if not _printed(job).exists():
        return list(chain(*job.wanted.values()))
    texts = set(_printed(job).read_text("ascii", "replace").split())
    if _WITHHELD in texts:
        raise UserError(
            "The last prompt had withheld memory, so its answer is not recorded. Print one without "
            "--withheld, and give the answer to that."
        )
    files = chain(*job.build.published.by_project.values())
    return [file for file in files if job.text_id(file) in texts]


def _printed(job: Job[Any]) -> Path:
    return storage.state_folder() / f"printed-{job.key}.txt"


def _read(name: str) -> str:
    try:
        if name != "-":
            return read_text(Path(name))
        if len(data := sys.stdin.buffer.read(MAX_BYTES + 1)) > MAX_BYTES:
            raise UnreadableError(f"it is larger than {MAX_BYTES // 1024**2} MB")
        return decode(data, allow_empty=False).text
    except UnreadableError as error:
        raise UserError(f"The answer {name} cannot be read: {error}.") from None


def _size(prompts: Sequence[str]) -> str:
    size = sum(len(prompt.encode(errors="replace")) for prompt in prompts)
    tokens = round(size / _BYTES_PER_TOKEN, -2)
    return f"{math.ceil(size / 1000):,} KB, or about {tokens:,.0f} tokens"
