"""Run `collect`, so that a kill at any point leaves each file whole."""

import errno
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import nullcontext, suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from mkdocs_agent_memory import pipeline
from mkdocs_agent_memory.audit.projects import Choice
from mkdocs_agent_memory.core import storage
from mkdocs_agent_memory.core.machine import MachineState, locked, read_state, state_file
from mkdocs_agent_memory.core.messages import UnreadableError, UserError
from mkdocs_agent_memory.core.settings import Settings
from mkdocs_agent_memory.core.source import Library
from mkdocs_agent_memory.sources import manifest
from mkdocs_agent_memory.sources.discover import Discovery, check_sources, discover, refuse_overlap
from mkdocs_agent_memory.sources.files import read_text
from mkdocs_agent_memory.sources.walk import is_image, is_markdown, real
from mkdocs_agent_memory.team.choosing import choose, team_choice, with_team_names
from mkdocs_agent_memory.team.naming import author_folder
from mkdocs_agent_memory.team.planning import listed, make_plan

_UNFINISHED = ".collect-unfinished"
"""Where a file is prepared. One name is enough, since runs take turns."""
_MAX_AUTHOR = 80


class Changes(NamedTuple):
    """Paths below the machine's folder."""

    added: list[str]
    changed: list[str]
    removed: list[str]
    kept: list[str]
    """Collected earlier, from what this run could not read."""


class Outcome(NamedTuple):
    folder: str
    """The machine's folder, below the team folder."""
    changes: Changes
    build: pipeline.Build
    notices: list[str]


def collect(
    settings: Settings,
    team: Path,
    author: str,
    projects: tuple[str, ...] | None,
    *,
    dry_run: bool,
    warn: Callable[[str], None],
    config_file: Path | None,
) -> Outcome:
    """Collect once. `projects` is None for the choice so far, and empty for all that there are."""
    if not author or len(author) > _MAX_AUTHOR or not author.isprintable():
        raise UserError(f"The author must be a name of 1 to {_MAX_AUTHOR} printable characters.")
    discovery = _own_folders(replace(settings, fallback=()), team)
    with nullcontext() if dry_run else locked():
        state, now, top = read_state() or MachineState(), datetime.now(UTC), real(team)
        folder = f"{author_folder(author)}/machine-{state.token()[:8]}"
        machine = top / folder
        earlier = _read_manifest(top, machine)
        before = earlier.parts if earlier else {}
        key = earlier.choice if earlier else state.token(top, folder)
        _keep_rules(state, key, config_file)
        discovery = with_team_names(discovery, top, state)

        def chosen(library: Library) -> Choice:
            if projects:
                state.choices[key] = choose(library, projects, state.choices.get(key, ()))
            elif projects is not None:
                state.choices.pop(key, None)
            only = state.choices.get(key)
            return team_choice(settings, only, before.values(), everything=projects == ())

        build = pipeline.run(
            settings, published=True, stages=(), discovery=discovery, choose=chosen
        )
        plan = make_plan(build, state, now, machine, before, discovery.folders)
        old, new = listed(before), listed(plan.parts)
        _refuse_links(top, {machine / file for file in old | new})
        _refuse_foreign(machine, old, plan.contents)
        changes = _compare(machine, old, new, plan.contents)
        # A run that found nothing must not make stale memory look fresh.
        day = earlier.collected if earlier and not plan.contents else now.date()
        for file in _edited(machine, before, [*changes.changed, *changes.removed]):
            warn(
                f"{machine / file} was edited in the team folder, and collect "
                f"{'would replace' if dry_run else 'now replaces'} that edit. To correct a "
                "colleague's memory, use `agent-memory mark NAME wrong --note TEXT`."
            )
        notices = [*build.report.notices, *plan.notices, *_surprises(build, top, machine)]
        if not dry_run:
            build.remember(top)
            state.author = author
            origins = {state.token(real(one.path)): str(one.path) for one in discovery.folders}
            sent = {part.origin for part in plan.parts.values()}
            state.originals |= {origin: origins[origin] for origin in sent & origins.keys()}
            _save(state_file(), state.to_json(), state_file().parent)
            if earlier or plan.parts:
                record = manifest.Manifest(manifest.VERSION, author, day, key, plan.parts)
                _apply(machine, record, changes, plan.contents)
        return Outcome(folder, changes, build, notices)


def _edited(
    machine: Path, before: Mapping[str, manifest.CollectedFolder], files: list[str]
) -> Iterator[str]:
    """Yield those of the copies whose text is no longer what `collect` wrote."""
    for file in files:
        part, _, name = file.partition("/")
        with suppress(UnreadableError):
            original = before[part].files.get(name)
            if original and manifest.checksum(read_text(machine / file)) != original.checksum:
                yield file


def _keep_rules(state: MachineState, key: str, config_file: Path | None) -> None:
    """Remember the config, so that a run from elsewhere cannot collect what its rules withhold."""
    if config_file:
        state.rules[key] = str(config_file)
    elif os.path.exists(usual := state.rules.get(key, "")):
        raise UserError(f"The last run used the rules of {usual}. Run collect from its folder.")


def _surprises(build: pipeline.Build, top: Path, machine: Path) -> Iterator[str]:
    if not build.judgement.library.projects:
        yield f"No memory was found in {', '.join(build.view.looked)}."
    if not top.exists():
        yield f"{top} is a new folder. Check that it is the one that the team's site reads."
    for other in sorted(top.glob(f"*/{machine.name}")):
        if other != machine:
            yield (
                f"{other} is from this machine too, under another author, and is no longer kept "
                "up to date. If it was yours, delete it."
            )


def _own_folders(settings: Settings, team: Path) -> Discovery:
    check_sources(settings)
    discovery = discover(settings)
    refuse_overlap(team, discovery, "The team folder")
    if other := next((folder for folder in discovery.folders if folder.collected), None):
        raise UserError(
            f"The source {other.source} is a team folder, which holds other people's memory. "
            "Name your own memory as SOURCE."
        )
    return discovery


def _read_manifest(top: Path, machine: Path) -> manifest.Manifest | None:
    _refuse_links(top, {machine / manifest.NAME})
    try:
        return manifest.read(machine) if os.path.lexists(machine / manifest.NAME) else None
    except UnreadableError as error:
        raise UserError(f"Cannot collect into {machine}: {error}.") from None


def _refuse_foreign(machine: Path, old: set[str], contents: dict[str, bytes]) -> None:
    ours = {file.casefold() for file in old}  # on a case-blind disk, a new name may be an old file
    for file, data in contents.items():
        path = machine / file
        if file.casefold() not in ours and os.path.lexists(path) and not _holds(path, data):
            raise UserError(
                f"{path} would be replaced, but collect did not write it. Move it away."
            )


def _compare(machine: Path, old: set[str], new: set[str], contents: dict[str, bytes]) -> Changes:
    changed = [f for f in old & contents.keys() if not _holds(machine / f, contents[f])]
    return Changes(
        added=sorted(contents.keys() - old),
        changed=sorted(changed),
        removed=sorted(file for file in old - new if os.path.lexists(machine / file)),
        kept=sorted(new - contents.keys()),
    )


def _apply(
    machine: Path, record: manifest.Manifest, changes: Changes, contents: dict[str, bytes]
) -> None:
    """Change the files in an order that keeps each in the manifest, so that none is orphaned."""
    (machine / _UNFINISHED).unlink(missing_ok=True)
    for file in changes.removed:
        storage.remove(machine / file, machine)
    _save(machine / manifest.NAME, manifest.to_json(record), machine)
    for file in sorted([*changes.added, *changes.changed], key=is_markdown):
        _write(machine / file, contents[file], machine)


def _save(path: Path, text: str, top: Path) -> None:
    data = text.encode(errors="replace")
    if not _holds(path, data):
        _write(path, data, top, durable=True)


def _refuse_links(top: Path, paths: set[Path]) -> None:
    """Raise if a symlink, which git may check out, would lead a write or a deletion elsewhere."""
    for folder in sorted({at for path in paths for at in path.parents if top in at.parents}):
        if folder.is_symlink():
            raise UserError(f"{folder} is a symlink, which `collect` does not follow. Remove it.")


def _holds(path: Path, data: bytes) -> bool:
    """Tell whether a file has this content, though git may have given it other line ends."""
    if path.is_symlink() or not os.path.isfile(path):
        return False
    found = path.read_bytes()
    return data == (found if is_image(path.name) else found.replace(b"\r\n", b"\n"))


def _write(path: Path, data: bytes, top: Path, *, durable: bool = False) -> None:
    """Write a file whole, preparing it outside the team's repository, or in `top` across disks."""
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        storage.write_whole(path, data, storage.state_folder() / _UNFINISHED, durable=durable)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        storage.write_whole(path, data, top / _UNFINISHED, durable=durable)
