"""Work out each project's instruction files, and what each agent loads of them and of memory."""

import os
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from mkdocs_agent_memory.core.cache import Cache
from mkdocs_agent_memory.core.messages import count
from mkdocs_agent_memory.core.report import Omitted, Report
from mkdocs_agent_memory.core.settings import Settings
from mkdocs_agent_memory.core.source import MAIN_AGENTS, Note, SourceFolder
from mkdocs_agent_memory.core.view import Memory
from mkdocs_agent_memory.instructions import claude, codex
from mkdocs_agent_memory.instructions.checkout import OUTSIDE, UNREADABLE, Checkout
from mkdocs_agent_memory.instructions.compiling import compile_instructions, safe_names
from mkdocs_agent_memory.instructions.contexts import (
    LABELS,
    Contexts,
    Instruction,
    ProjectContext,
    ShownStep,
)
from mkdocs_agent_memory.instructions.layers import Layer, Step
from mkdocs_agent_memory.instructions.tree import File
from mkdocs_agent_memory.memory.judging import JudgedFolder, Judgement
from mkdocs_agent_memory.privacy.cleaning import Cleaner
from mkdocs_agent_memory.privacy.withholding import LEFT_OUT, Rules
from mkdocs_agent_memory.sources import git
from mkdocs_agent_memory.sources.dates import from_timestamp
from mkdocs_agent_memory.sources.instruction_files import (
    AGENT_FOLDERS,
    folders_to,
    list_impostors,
    place_of,
)
from mkdocs_agent_memory.sources.places import apr_memory, apr_root, claude_memory, claude_root
from mkdocs_agent_memory.sources.walk import real

_WATCHED_FOLDERS = 32
"""`serve` watches this many of a source's shallowest folders for a first instruction file."""


def read_contexts(
    judgement: Judgement,
    files: Mapping[str, Memory],
    settings: Settings,
    cache: Cache,
    *,
    as_build: bool,
) -> Contexts:
    """Work out the context of each project that has a rendered file, or instructions to show."""
    reads_inferred = settings.inferred_repositories or not (judgement.published or as_build)
    reasons = {file.note.path: file.reason for one in judgement.folders for file in one.files}
    with_memory = {memory.folder.project for memory in files.values()}
    projects, report = {}, Report()
    stamps: dict[Path, Hashable] = {}
    private: set[Path] = set()
    names: list[tuple[Rules, str]] = []
    for project, folders in judgement.by_project():
        context = ProjectContext(None, {}, {}, None)
        roots = _repositories(folders, reads_inferred)
        if (given := sum(not one.source.info.inferred for one in roots.values())) > 1:
            said = f"Project '{project.id}' has {given} repositories."
            report += Report(notices=(f"{said} Instructions are read from the first.",))
        if roots:
            root, owner = next(iter(roots.items()))
            tree = Checkout(owner, judgement.redactors[owner.shown.key], root, reasons, cache)
            context = _read_checkout(tree, files, is_dated=project.id not in with_memory)
            is_built = settings.inferred_repositories or tree.is_given
            report += _report(tree, context.instructions, is_built)
            private |= _private(tree, context.instructions) if is_built else set()
            stamps |= tree.stamps
            names += ((tree.rules, name) for name in tree.asked)
        plans = {
            a: (*context.plans.get(a, ()), *_memory_steps(files, folders, a, cache)) for a in LABELS
        }
        if project.id in with_memory or context.instructions:
            projects[project.id] = replace(context, plans=plans)
    return Contexts(projects, frozenset(private), report, stamps, tuple(names))


def _repositories(folders: Sequence[JudgedFolder], with_inferred: bool) -> dict[Path, JudgedFolder]:
    """Return a project's repositories, best first, each with its memory folder."""

    def rank(folder: JudgedFolder) -> tuple[bool, ...]:
        shown = folder.shown
        return folder.source.info.inferred, bool(shown.subagent), shown.agent != "claude"

    found: dict[Path, JudgedFolder] = {}
    for folder in sorted(folders, key=rank):
        info = folder.source.info
        if info.repository and (with_inferred or not info.inferred):
            found.setdefault(info.repository, folder)
    return found


def _read_checkout(
    tree: Checkout, memories: Mapping[str, Memory], *, is_dated: bool
) -> ProjectContext:
    steps, files = _steps_and_files(tree)
    names = safe_names(tree.redactor.cleaner, [file.name for file in files])
    instructions, pages = compile_instructions(tree, files, names)
    routes = {name: instructions[safe].route for name, safe in pages.items()}
    routes |= _memory_routes(tree, names.keys() - pages.keys(), memories)

    def shown(step: Step) -> ShownStep:
        name, safe = step.layer.file, _safe_step(step, names, tree.redactor.cleaner)
        return ShownStep(safe, routes.get(name), bool(tree.reason(name)))

    return ProjectContext(
        tree.root,
        instructions,
        {agent: tuple(map(shown, plan)) for agent, plan in steps.items()},
        _last_change(tree) if is_dated and instructions else None,
        is_git_root=tree.git_root == tree.root,
        is_in_git=bool(tree.git_root),
        top_only=tree.top_only and tree.published,
    )


def _steps_and_files(tree: Checkout) -> tuple[Mapping[str, Sequence[Step]], list[File]]:
    """Return what each agent loads, and every file that is an instruction file or is loaded."""
    places = {file: place for file in tree.files if (place := place_of(file))}
    folders = sorted({"", *(f for place in places.values() for f in folders_to(place.folder))})
    _watch(tree, [*folders, *(folder for file in places for folder in folders_to(file))])
    for name in list_impostors(tree.root, tree.files, top_only=tree.top_only):
        tree.read(name)  # which reports it
    steps = {
        "claude": claude.steps(tree, folders),
        "codex": codex.codex(tree, folders, has_root=bool(tree.git_root)),
        "layered": codex.layered(tree, folders),
    }
    layered = [step.layer.file for plan in steps.values() for step in plan]
    files = [file for name in dict.fromkeys([*places, *layered]) if (file := tree.read(name))]
    if not tree.published:
        tops = [step.layer.file for step in steps["claude"] if not step.layer.imported_by]
        tree.withhold_stranded(tops, [file.name for file in files if file.name not in places])
    return steps, files


def _memory_routes(
    tree: Checkout, names: set[str], memories: Mapping[str, Memory]
) -> dict[str, str]:
    """Find the pages of the named files that are memories."""
    paths = {real(tree.root / name): name for name in sorted(names)}
    shown = (m for m in memories.values() if m.path in paths and not m.is_index) if paths else ()
    return {paths[memory.path]: f"projects/{memory.key}" for memory in shown}


def _safe_step(step: Step, names: Mapping[str, str], cleaner: Cleaner) -> Step:
    """Drop a step's text, and mask its names."""
    importer = step.layer.imported_by
    layer = replace(
        step.layer, file=names[step.layer.file], imported_by=importer and names[importer], text=""
    )
    globs = tuple(map(cleaner.string, step.globs))
    folder, base = cleaner.file(step.folder), cleaner.file(step.base)
    return replace(step, layer=layer, folder=folder, globs=globs, base=base)


def _private(tree: Checkout, instructions: Mapping[str, Instruction]) -> set[Path]:
    """Find the files that MkDocs must not publish as they are, should they lie in `docs_dir`."""
    cleaned = (one.content for one in instructions.values())
    asked = (tree.notes[name] for name in tree.asked if name in tree.notes)
    return {
        *(file.path for file in cleaned if file.masked or file.passages),
        # Being ignored by git or not included says nothing of a page that its site publishes.
        *(note.path for note in asked if tree.rules.reason(note) not in (None, LEFT_OUT)),
    }


def _watch(tree: Checkout, folders: list[str]) -> None:
    if tree.is_given:
        held = {file[: file.rfind("/") + 1] for file in tree.files}
        every = {folder for one in held for folder in folders_to(one)}
        folders += sorted(every, key=lambda folder: (folder.count("/"), folder))[:_WATCHED_FOLDERS]
    paths = [*folders, *AGENT_FOLDERS, ".cursor/rules", ".github/instructions"]
    for name in dict.fromkeys([*paths, *(f"{folder}.gitignore" for folder in folders)]):
        if os.path.exists(tree.root / name):
            tree.follow(tree.root / name)


def _report(tree: Checkout, instructions: Mapping[str, Instruction], is_built: bool) -> Report:
    project, cleaner = tree.redactor.folder.project, tree.redactor.cleaner
    withheld, skipped, notices = [], [], []
    for name, reason in tree.reasons.items():
        is_own = not Path(name).is_absolute() and real(tree.root / name) not in tree.memories
        is_wanted = name in tree.asked or reason == OUTSIDE
        if reason and reason != UNREADABLE and is_own and is_wanted:
            withheld.append(Omitted(project, f"{project}/", cleaner.file(name), reason))
    for name, warning in tree.warnings.items():
        reason = cleaner.string(warning)
        if tree.reasons.get(name) == UNREADABLE and name in tree.asked:
            skipped.append(Omitted(project, f"{project}/", cleaner.file(name), reason, tree.root))
        elif not Path(name).is_absolute():
            notices.append(f"{project}/{cleaner.file(name)}: {reason}.")
    files = tuple(one.content for one in instructions.values())
    notices += (
        f"{project}/{f.file}: masked {count(len(f.masked), 'secret')}." for f in files if f.masked
    )
    built, found = (files, tuple(tree.occurrences.items())) if is_built else ((), ())
    return Report(tuple(withheld), tuple(skipped), tuple(notices), built, found)


def _last_change(tree: Checkout) -> datetime:
    names = [name for name in tree.notes if not (tree.published and tree.reason(name))]
    committed = git.run(tree.root, "log", "-1", "--format=%at", "--", *names[:500]) or b""
    if committed.strip().isdigit():  # git prints a blank line for a date that it cannot read
        return from_timestamp(int(committed))
    times = [0.0]
    for name in names:
        with suppress(OSError):  # deleted since it was read
            times.append((tree.root / name).stat().st_mtime)
    return from_timestamp(max(times))


def _memory_steps(
    files: Mapping[str, Memory], folders: Sequence[JudgedFolder], agent: str, cache: Cache
) -> Iterator[ShownStep]:
    """Yield the memory that an agent loads by itself, which is never a folder in a repository."""
    own = [folder for folder in folders if _is_loaded_by(agent, folder.source)]
    folder = min(own, key=lambda one: one.shown.agent != agent, default=None)
    if not folder:
        return
    for note, _, address, _ in sorted(folder.files, key=lambda f: os.fsencode(f.note.file)):
        is_loaded = note.file == "MEMORY.md" if agent == "claude" else note.file.endswith(".md")
        if not is_loaded or "/" in note.file or not (memory := files.get(address.key)):
            continue
        try:
            size = note.path.stat().st_size
        except OSError:  # deleted since it was read
            continue
        if agent == "claude":
            layer = cache.call(_index_layer, note, size)
        else:
            layer = Layer(memory.file, "memory", size, size)
        route = f"projects/{address.project}/" if note.is_index else f"projects/{memory.key}"
        yield ShownStep(Step(layer), route, bool(memory.withheld))


def _index_layer(index: Note, size: int) -> Layer:
    return replace(claude.index_layer(index.body, size), text="")


def _is_loaded_by(agent: str, folder: SourceFolder) -> bool:
    """Tell whether this is the agent's own folder, which may be a symlink to another agent's."""
    info = folder.info
    if not info.inferred or folder.subagent or not {agent, folder.agent} <= set(MAIN_AGENTS):
        return False
    if agent == ("apr" if folder.path.is_relative_to(apr_root()) else folder.agent):
        return True
    if not info.repository:
        own = (apr_root() if agent == "apr" else claude_root()) / info.slug / "memory"
    else:
        own = (apr_memory if agent == "apr" else claude_memory)(str(info.repository))
    return real(own) == real(folder.path)
