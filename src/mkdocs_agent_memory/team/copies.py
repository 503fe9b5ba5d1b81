"""A published memory as a Markdown file, with the facts that the file cannot hold."""

import os
import posixpath
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import yaml

from mkdocs_agent_memory.model.source import Original
from mkdocs_agent_memory.model.view import Memory, Picture
from mkdocs_agent_memory.sources import frontmatter
from mkdocs_agent_memory.sources.manifest import checksum, is_inside
from mkdocs_agent_memory.sources.walk import real


class Copies(NamedTuple):
    """Of one memory folder, by their paths in it."""

    facts: dict[str, Original]
    contents: dict[str, bytes]


def make_copies(
    memories: Iterable[Memory], folder: Path, images: Mapping[str, Picture], *, opted_in: bool
) -> Copies:
    copies = Copies({}, {})
    for memory in memories:
        file, number = memory.file, 1
        while file in copies.facts:  # two names that differ only in what is masked
            number += 1
            file = f"{memory.file[:-3]}-{number}.md"
        text, lines = _markdown(memory)
        used = dict(_images(memory, folder, images))
        copies.contents[file] = text.encode(errors="replace")
        copies.contents.update(used)
        copies.facts[file] = Original(
            checksum=checksum(text),
            modified=memory.modified,
            date_source=memory.date_source,
            lines=_runs(lines),
            title=memory.title if memory.index_line else None,
            index_line=memory.index_line,
            load=memory.load,
            problems=memory.problems,
            masked=memory.masked,
            passages=memory.passages,
            opted_in=opted_in,
            images=tuple(used),
        )
    return copies


class _Dumper(yaml.SafeDumper):
    def represent_text(self, text: str) -> yaml.ScalarNode:
        """On one line, so that no part of a value can look like a key or the block's end."""
        style = None if text.isprintable() else '"'
        return self.represent_scalar("tag:yaml.org,2002:str", text, style)


_Dumper.add_representer(str, _Dumper.represent_text)


def _markdown(memory: Memory) -> tuple[str, Sequence[int]]:
    """The text, and the original's line for each line of the body that a reader finds in it."""
    own = {"name": memory.address.name, "description": memory.description, "type": memory.type}
    fields = {**{key: value for key, value in own.items() if value}, **memory.extra}
    body = memory.body.text
    text = body.value
    if fields or text.lstrip()[:3] in ("", "---", "```", "~~~"):
        block = yaml.dump(fields, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=2**30)
        text = f"---\n{block if fields else ''}---\n\n{text}"
    return text, body.lines[-len(frontmatter.split(text)[1].lines) :]


def _runs(lines: Sequence[int]) -> tuple[range, ...]:
    runs: list[range] = []
    for line in lines:
        start = runs.pop().start if runs and runs[-1].stop == line else line
        runs.append(range(start, line + 1))
    return tuple(runs)


def _images(
    memory: Memory, folder: Path, images: Mapping[str, Picture]
) -> Iterator[tuple[str, bytes]]:
    """Under the names that the text gives them, which for a symlink are not their own."""
    for link, target in memory.body.links():
        if target.kind != "image":
            continue
        path, data = images[target.keys[0]]
        beside = posixpath.join(posixpath.dirname(memory.file), link.target)
        own = path.relative_to(real(folder)).as_posix()
        for name in map(posixpath.normpath, (beside, link.target, own)):
            if is_inside(name) and os.path.exists(folder / name) and real(folder / name) == path:
                yield name, data
                break
