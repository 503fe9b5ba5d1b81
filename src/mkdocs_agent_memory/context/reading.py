"""Work out each project's instructions and contexts for a view."""

import os
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from itertools import groupby
from pathlib import Path

from mkdocs_agent_memory.context import models
from mkdocs_agent_memory.context.checkout import OUTSIDE, UNREADABLE, Checkout
from mkdocs_agent_memory.context.contexts import (
    LABELS,
    Contexts,
    Instruction,
    ProjectContext,
    ShownStep,
)
from mkdocs_agent_memory.context.layers import Layer, Step
from mkdocs_agent_memory.context.screening import safe_names, screen_file
from mkdocs_agent_memory.model.settings import Settings
from mkdocs_agent_memory.model.view import View
from mkdocs_agent_memory.model.wording import count
from mkdocs_agent_memory.privacy.judging import Section
from mkdocs_agent_memory.privacy.report import Omitted
from mkdocs_agent_memory.privacy.screen import Screen
from mkdocs_agent_memory.privacy.withholding import LEFT_OUT, globs
from mkdocs_agent_memory.sources import git
from mkdocs_agent_memory.sources.dates import from_timestamp
from mkdocs_agent_memory.sources.instruction_files import AGENT_FOLDERS, folders_to, place_of
from mkdocs_agent_memory.sources.instruction_trail import TRAIL
from mkdocs_agent_memory.sources.walk import real

WATCHED_FOLDERS = 32
"""Of a source, `serve` watches this many of the shallowest for a first instruction file."""

_MODELS = {"claude": models.claude, "codex": models.codex, "layered": models.layered}


def read_contexts(
    screen: Screen, view: View, settings: Settings, *, as_build: bool = False
) -> Contexts:
    """A project that the view lacks is here too, if it has instructions to show.

    With `as_build`, a local view too reads only the repositories that a build would.
    """
    reads_inferred = settings.inferred_repositories or not (screen.published or as_build)
    judged = [one for section in screen.sections for one in section.files]
    memories = {one.note.path: one.reason for one in judged}
    projects = {}
    marks: dict[Path, Hashable] = {}
    private: set[Path] = set()
    for id_, group in groupby(screen.sections, lambda section: section.project.id):
        sections = list(group)
        instructions: dict[str, Instruction] = {}
        plans: dict[str, list[ShownStep]] = {agent: [] for agent in LABELS}
        tree = _checkout(screen, sections, memories, reads_inferred)
        if tree:
            instructions = _read(screen, view, tree, plans)
            _report(screen, tree)
            screen.report.notices += [
                f"{id_}/{file}: masked {count(len(one.content.masked), 'secret')}."
                for file, one in instructions.items()
                if one.content.masked
            ]
            marks |= tree.marks
            if settings.inferred_repositories or not tree.section.shelf.folder.info.inferred:
                screen.report.instructions += (one.content for one in instructions.values())
                private |= _private(tree, instructions)
        for agent in ("claude", "apr"):
            plans[agent] += _memory(view, sections, agent)
        if id_ in view.projects or instructions:
            changed = _last_change(tree) if tree and id_ not in view.projects else None
            steps = {agent: tuple(plan) for agent, plan in plans.items()}
            projects[id_] = ProjectContext(
                tree.root if tree else None, instructions, steps, changed
            )
    TRAIL.renew(marks)
    return Contexts(projects, frozenset(private))


def _checkout(
    screen: Screen, sections: list[Section], memories: Mapping[Path, str | None], inferred: bool
) -> Checkout | None:
    given: dict[Path, Section] = {}
    others: dict[Path, Section] = {}
    for section in sorted(
        sections, key=lambda s: (bool(s.folder.subagent), s.folder.agent != "claude")
    ):
        info = section.shelf.folder.info
        if info.repository and (inferred or not info.inferred):
            (others if info.inferred else given).setdefault(info.repository, section)
    found = given or others
    if len(given) > 1:
        screen.report.notices.append(
            f"Project '{sections[0].folder.project}' has {len(given)} repositories. "
            "Instructions are read from the first."
        )
    return next(
        (Checkout(screen, section, root, memories) for root, section in found.items()), None
    )


def _read(
    screen: Screen, view: View, tree: Checkout, plans: dict[str, list[ShownStep]]
) -> dict[str, Instruction]:
    """Fills `plans` too."""
    places = {file: place for file in tree.files if (place := place_of(file))}
    folders = sorted({"", *(f for place in places.values() for f in folders_to(place.folder))})
    _watch(tree, [*folders, *(folder for file in places for folder in folders_to(file))])
    steps = {agent: model(tree, folders) for agent, model in _MODELS.items()}
    layered = [step.layer.file for plan in steps.values() for step in plan]
    files = [file for name in dict.fromkeys([*places, *layered]) if (file := tree.read(name))]
    if not tree.published:
        tops = [step.layer.file for step in steps["claude"] if not step.layer.imported_by]
        tree.withhold_stranded(tops, [file.name for file in files if file.name not in places])
    names = safe_names(screen, [file.name for file in files])
    reasons = {file.name: tree.reason(file.name) for file in files}
    files = sorted((f for f in files if f.name in tree.notes), key=lambda f: _order(f.name))
    pages = {file.name: names[file.name] for file in files}
    instructions = {pages[file.name]: screen_file(screen, tree, file, pages) for file in files}

    routes = {name: instructions[safe].route for name, safe in pages.items()}
    if others := {real(tree.root / name): name for name in reasons if name not in pages}:
        shown = (m for m in view.files.values() if m.path in others and not m.is_index)
        routes |= {others[memory.path]: f"projects/{memory.key}" for memory in shown}
    for agent, plan in steps.items():
        for step in plan:
            name, importer = step.layer.file, step.layer.imported_by
            safe = replace(
                step,
                layer=replace(
                    step.layer, file=names[name], imported_by=importer and names[importer], text=""
                ),
                folder=screen.cleaner.file(step.folder),
                globs=tuple(map(screen.cleaner.string, step.globs)),
            )
            plans[agent].append(ShownStep(safe, routes.get(name), bool(reasons[name])))
    return instructions


def _private(tree: Checkout, instructions: Mapping[str, Instruction]) -> set[Path]:
    """Being ignored by git or not included says nothing of a page that its site publishes."""
    cleaned = (one.content for one in instructions.values())
    asked = (tree.notes[name] for name in tree.asked if name in tree.notes)
    return {
        *(file.path for file in cleaned if file.masked or file.passages),
        *(note.path for note in asked if tree.section.rules.reason(note) not in (None, LEFT_OUT)),
    }


def _order(name: str) -> tuple[int, str, str]:
    """Instructions from the root down, then rules, then what is only imported."""
    place = place_of(name)
    return (
        (place.family != "instructions", place.folder, name.lstrip(".")) if place else (2, "", name)
    )


def _watch(tree: Checkout, folders: list[str]) -> None:
    if not tree.section.shelf.folder.info.inferred:
        held = {file[: file.rfind("/") + 1] for file in tree.files}
        every = {folder for one in held for folder in folders_to(one)}
        folders += sorted(every, key=lambda folder: (folder.count("/"), folder))[:WATCHED_FOLDERS]
    paths = [*folders, *AGENT_FOLDERS, ".cursor/rules", ".github/instructions"]
    for name in dict.fromkeys([*paths, *(f"{folder}.gitignore" for folder in folders)]):
        if os.path.exists(tree.root / name):
            tree.follow(tree.root / name)


def _memory(view: View, sections: Sequence[Section], agent: str) -> Iterator[ShownStep]:
    """From the project's own folder. No agent loads one that is kept in a repository unasked."""
    own = [
        section
        for section in sections
        if section.shelf.folder.info.inferred
        and section.folder.agent in ("claude", "apr")
        and not section.folder.subagent
    ]
    section = min(own, key=lambda one: one.folder.agent != agent, default=None)
    files = sorted(section.files if section else (), key=lambda one: os.fsencode(one.note.file))
    for note, address, _, _ in files:
        is_loaded = note.file == "MEMORY.md" if agent == "claude" else note.file.endswith(".md")
        if not is_loaded or "/" in note.file or not (memory := view.files.get(address.key)):
            continue
        try:
            size = note.path.stat().st_size
        except OSError:  # deleted since it was read
            continue
        if agent == "claude":
            layer = replace(models.index_layer(note.body, size), text="")
        else:
            layer = Layer(memory.file, "memory", size, size)
        route = f"projects/{address.project}/" if note.is_index else f"projects/{memory.key}"
        yield ShownStep(Step(layer), route, bool(memory.withheld))


def _report(screen: Screen, tree: Checkout) -> None:
    project, report, clean = tree.section.folder.project, screen.report, screen.cleaner.file
    part = f"{project}/"
    for name, reason in tree.reasons.items():
        is_own = not Path(name).is_absolute() and real(tree.root / name) not in tree.memories
        is_wanted = name in tree.asked or reason == OUTSIDE
        if reason and reason != UNREADABLE and is_own and is_wanted:
            report.withheld.append(Omitted(project, part, clean(name), reason))
    for name, warning in tree.warnings.items():
        reason = screen.cleaner.string(warning)
        if tree.reasons.get(name) == UNREADABLE and name in tree.asked:
            report.skipped.append(Omitted(project, part, clean(name), reason))
        elif not Path(name).is_absolute():
            report.notices.append(f"{part}{clean(name)}: {reason}.")
    policy = screen.cleaner.policy
    for pattern in (*policy.include, *policy.exclude):
        spec, notice = (
            globs([pattern.removeprefix("!")]),
            f"The pattern '{pattern}' matches no file.",
        )
        if notice in report.notices and any(
            tree.section.rules.matches(spec, n) for n in tree.asked
        ):
            report.notices.remove(notice)


def _last_change(tree: Checkout) -> datetime:
    names = [name for name in tree.notes if not (tree.published and tree.reason(name))]
    if committed := git.run(tree.root, "log", "-1", "--format=%at", "--", *names[:500]):
        return from_timestamp(int(committed))
    paths = filter(os.path.exists, (tree.root / name for name in names))
    return from_timestamp(max((path.stat().st_mtime for path in paths), default=0))
