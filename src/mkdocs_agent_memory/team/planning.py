"""Work out what one machine's folder should hold, without touching it."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from mkdocs_agent_memory.machine import MachineState
from mkdocs_agent_memory.model.source import Original, SourceFolder
from mkdocs_agent_memory.model.view import Memory
from mkdocs_agent_memory.pipeline import Build
from mkdocs_agent_memory.privacy.judging import JudgedFolder
from mkdocs_agent_memory.sources.manifest import CollectedFolder
from mkdocs_agent_memory.sources.walk import real
from mkdocs_agent_memory.team import naming
from mkdocs_agent_memory.team.copies import make_copies


@dataclass(slots=True)
class Plan:
    parts: dict[str, CollectedFolder] = field(default_factory=dict)
    contents: dict[str, bytes] = field(default_factory=dict)
    """By path below the machine's folder. A file that is listed but not here stays as it is."""
    notices: list[str] = field(default_factory=list)


def listed(parts: Mapping[str, CollectedFolder]) -> set[str]:
    """The files that are `collect`'s own."""
    return {
        f"{name}/{path}"
        for name, part in parts.items()
        for file, facts in part.files.items()
        for path in (file, *facts.images)
    }


@dataclass(frozen=True, slots=True)
class Planner:
    build: Build
    state: MachineState
    now: datetime

    def plan(
        self,
        machine: Path,
        before: Mapping[str, CollectedFolder],
        folders: Collection[SourceFolder],
    ) -> Plan:
        """Only a folder that this run has read can lose files."""
        plan = Plan()
        names = {part.origin: name for name, part in before.items()}
        taken = set(before)
        read = set()
        memories = defaultdict(list)
        for memory in self.build.view.files.values():
            memories[memory.folder.key].append(memory)
        for judged in self.build.judgement.folders:
            origin, unmoved = self._origins(judged.source)
            name = names.pop(origin, None) or names.pop(unmoved, None)
            if not judged.rules.project_reason:
                earlier = before[name] if name else None
                part, contents = self._copy(judged, memories[judged.shown.key], earlier, origin)
                read.add((part.alias, part.agent, part.subagent))
                if part.files:
                    name = name or naming.folder_name(part, taken)
                    taken.add(name)
                    plan.parts[name] = part
                    plan.contents |= {f"{name}/{file}": data for file, data in contents.items()}
        # A source that is itself empty may be a disk that is not mounted.
        emptied = {origin for f in folders if f.path != f.source for origin in self._origins(f)}
        for origin, name in names.items():
            if origin not in emptied and os.path.isdir(machine / name):
                plan.parts[name] = old = before[name]
                if (old.alias, old.agent, old.subagent) in read:
                    plan.notices.append(
                        f"{machine / name} is the same project from a folder that this run did not "
                        "read, so it is not updated. If that folder has moved, delete this copy."
                    )
        return plan

    def _origins(self, folder: SourceFolder) -> tuple[str, str]:
        """Its origin, and the one that it had if it has moved and left a symlink behind."""
        return self.state.token(real(folder.path)), self.state.token(folder.path)

    def _copy(
        self,
        judged: JudgedFolder,
        memories: list[Memory],
        earlier: CollectedFolder | None,
        origin: str,
    ) -> tuple[CollectedFolder, dict[str, bytes]]:
        policy, pins = self.build.settings.policy, self.build.settings.pins
        opted_in = policy.opt_in or bool(policy.include)
        facts, contents = make_copies(
            memories, judged.source.path, self.build.view.images, opted_in=opted_in
        )
        if earlier:
            facts |= dict(self._unread(judged, earlier, facts))
        part = naming.describe(
            judged, earlier, pins, self.build.judgement.cleaner, origin, self.now
        )
        return replace(part, files=facts), contents

    def _unread(
        self, judged: JudgedFolder, earlier: CollectedFolder, facts: Mapping[str, Original]
    ) -> Iterator[tuple[str, Original]]:
        """What was collected before and cannot be read now."""
        skipped = {
            left.file for left in self.build.report.skipped if left.folder == judged.shown.key
        }
        folders = tuple("" if name == "." else name for name in skipped if name[-1] in "./")
        names = {name.rpartition("/")[2] for name in skipped}
        for file, old in earlier.files.items():
            if new := facts.get(file):
                images = [image for image in old.images if image.rpartition("/")[2] in names]
                yield file, replace(new, images=tuple(dict.fromkeys([*new.images, *images])))
            elif (file in skipped or file.startswith(folders)) and _may_stay(judged, file):
                yield file, old


def _may_stay(judged: JudgedFolder, file: str) -> bool:
    """Not if its name withholds it, or it is now a link, which may lead to something private."""
    top = judged.source.path
    is_link = any((top / part).is_symlink() for part in (Path(file), *Path(file).parents[:-1]))
    leads_out = top.is_symlink() and not judged.source.notes
    return not (is_link or leads_out or judged.rules.reason_by_name(file, untyped=False))
