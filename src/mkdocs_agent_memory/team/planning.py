"""Work out the copies that one machine's folder should hold, without touching it."""

import os
import posixpath
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

import yaml
from msgspec.structs import replace

from mkdocs_agent_memory.core.machine import MachineState
from mkdocs_agent_memory.core.source import CollectedMask, CollectedProblem, Original, SourceFolder
from mkdocs_agent_memory.core.view import Memory, Picture
from mkdocs_agent_memory.memory.judging import JudgedFolder
from mkdocs_agent_memory.pipeline import Build
from mkdocs_agent_memory.sources import frontmatter
from mkdocs_agent_memory.sources.manifest import CollectedFolder, checksum, is_inside
from mkdocs_agent_memory.sources.walk import real
from mkdocs_agent_memory.team import naming


@dataclass(slots=True)
class Plan:
    parts: dict[str, CollectedFolder] = field(default_factory=dict)
    contents: dict[str, bytes] = field(default_factory=dict)
    """By path below the machine's folder. A file that is listed but not here stays as it is."""
    notices: list[str] = field(default_factory=list)


def listed(parts: Mapping[str, CollectedFolder]) -> set[str]:
    """Return the files that are `collect`'s own."""
    return {
        f"{name}/{path}"
        for name, part in parts.items()
        for file, facts in part.files.items()
        for path in (file, *facts.images)
    }


def make_plan(
    build: Build,
    state: MachineState,
    now: datetime,
    machine: Path,
    before: Mapping[str, CollectedFolder],
    folders: Collection[SourceFolder],
) -> Plan:
    """Plan the machine's folder. Only a memory folder that this run has read can lose files."""
    plan = Plan()
    names = {part.origin: name for name, part in before.items()}
    taken = set(before)
    read = set()
    memories = defaultdict(list)
    for memory in build.view.files.values():
        memories[memory.folder.key].append(memory)
    for judged in build.judgement.folders:
        origin, unmoved = _origins(state, judged.source)
        name = names.pop(origin, None) or names.pop(unmoved, None)
        if not judged.rules.project_reason:
            earlier = before[name] if name else None
            facts, contents = _make_copies(build, memories[judged.shown.key], judged.source.path)
            if earlier:
                facts |= dict(_unread(build, judged, earlier, facts))
            part = naming.describe(build, judged, earlier, origin, now, facts)
            read.add((part.alias, part.agent, part.subagent))
            if part.files:
                name = name or naming.folder_name(part, taken)
                taken.add(name)
                plan.parts[name] = part
                plan.contents |= {f"{name}/{file}": data for file, data in contents.items()}
    # A source that is itself empty may be a disk that is not mounted.
    emptied = {origin for f in folders if f.path != f.source for origin in _origins(state, f)}
    for origin, name in names.items():
        if origin not in emptied and os.path.isdir(machine / name):
            plan.parts[name] = old = before[name]
            if (old.alias, old.agent, old.subagent) in read:
                plan.notices.append(
                    f"{machine / name} is the same project from a folder that this run did not "
                    "read, so it is not updated. If that folder has moved, delete this copy."
                )
    return plan


def _origins(state: MachineState, folder: SourceFolder) -> tuple[str, str]:
    """Return a folder's origin, and the one that it had if it moved and left a symlink behind."""
    return state.token(real(folder.path)), state.token(folder.path)


def _unread(
    build: Build, judged: JudgedFolder, earlier: CollectedFolder, facts: Mapping[str, Original]
) -> Iterator[tuple[str, Original]]:
    """Yield what was collected before and cannot be read now."""
    skipped = {left.file for left in build.report.skipped if left.folder == judged.shown.key}
    folders = tuple("" if name == "." else name for name in skipped if name[-1] in "./")
    names = {name.rpartition("/")[2] for name in skipped}
    for file, old in earlier.files.items():
        if new := facts.get(file):
            images = [image for image in old.images if image.rpartition("/")[2] in names]
            yield file, replace(new, images=tuple(dict.fromkeys([*new.images, *images])))
        elif (file in skipped or file.startswith(folders)) and _may_stay(judged, file):
            yield file, old


def _may_stay(judged: JudgedFolder, file: str) -> bool:
    """Tell whether the copy of an unreadable file may stay.

    It may not if its name withholds it, or it is now a link, which may lead to something private.
    """
    top = judged.source.path
    is_link = any((top / part).is_symlink() for part in (Path(file), *Path(file).parents[:-1]))
    leads_out = top.is_symlink() and not judged.source.notes
    return not (is_link or leads_out or judged.rules.reason_by_name(file, untyped=False))


def _make_copies(
    build: Build, memories: Iterable[Memory], folder: Path
) -> tuple[dict[str, Original], dict[str, bytes]]:
    """Return the manifest's facts and the contents of a folder's copies, by their paths in it."""
    policy = build.settings.policy
    facts: dict[str, Original] = {}
    contents: dict[str, bytes] = {}
    for memory in memories:
        text, lines = _markdown(memory)
        images = _images(memory, folder, build.view.images)
        used = {build.judgement.cleaner.file(name): data for name, data in images}
        contents[memory.file] = text.encode(errors="replace")
        contents.update(used)
        facts[memory.file] = Original(
            checksum=checksum(text),
            modified=memory.modified,
            date_source=memory.date_source,
            lines=_runs(lines),
            title=memory.title if memory.index_line else None,
            index_line=memory.index_line,
            load=memory.load,
            problems=tuple(CollectedProblem(*one) for one in memory.problems),
            masked=tuple(CollectedMask(line=line, kind=kind) for line, kind in memory.masked),
            passages=memory.passages,
            opted_in=policy.opt_in or bool(policy.include),
            images=tuple(used),
        )
    return facts, contents


class _Dumper(yaml.SafeDumper):
    def represent_text(self, text: str) -> yaml.ScalarNode:
        """Write a string on one line, so that no part can look like a key or the block's end."""
        style = None if text.isprintable() else '"'
        return self.represent_scalar("tag:yaml.org,2002:str", text, style)


_Dumper.add_representer(str, _Dumper.represent_text)


def _markdown(memory: Memory) -> tuple[str, Sequence[int]]:
    """Return the copy's text, and the original's line for each line of its body."""
    own = {"name": memory.address.name, "description": memory.description, "type": memory.type}
    fields = {**{key: value for key, value in own.items() if value}, **memory.extra}
    body = memory.body.text
    text = body.value
    if fields or text.lstrip()[:3] in ("", "---", "```", "~~~"):
        block = yaml.dump(fields, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=2**30)
        text = f"---\n{block if fields else ''}---\n\n{text}"
    return text, body.lines[-len(frontmatter.split(text)[1].lines) :]


def _runs(lines: Sequence[int]) -> str:
    """Write line numbers in runs, such as `8,12-13`."""
    runs: list[range] = []
    for line in lines:
        start = runs.pop().start if runs and runs[-1].stop == line else line
        runs.append(range(start, line + 1))
    return ",".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)


def _images(
    memory: Memory, folder: Path, images: Mapping[str, Picture]
) -> Iterator[tuple[str, bytes]]:
    """Yield the images under the names in the text, which for a symlink are not their own."""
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
