"""Compile a repository's instruction files, whose links mean files of the repository."""

import os
import posixpath
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from mkdocs_agent_memory.core.document import Link
from mkdocs_agent_memory.core.text import WITHHELD, Edit
from mkdocs_agent_memory.core.urls import digest, file_path
from mkdocs_agent_memory.core.view import Memory
from mkdocs_agent_memory.instructions import globs
from mkdocs_agent_memory.instructions.checkout import Checkout, is_prose
from mkdocs_agent_memory.instructions.contexts import Instruction
from mkdocs_agent_memory.instructions.globs import Scope
from mkdocs_agent_memory.instructions.tree import File, find_imports
from mkdocs_agent_memory.links.resolver import FILE
from mkdocs_agent_memory.memory.compiling import compile_file
from mkdocs_agent_memory.memory.drafts import Draft
from mkdocs_agent_memory.memory.judging import judge_file
from mkdocs_agent_memory.privacy.cleaning import Cleaner
from mkdocs_agent_memory.privacy.withholding import LEFT_OUT
from mkdocs_agent_memory.sources.instruction_files import place_of
from mkdocs_agent_memory.sources.walk import real

_SEGMENT = "repo--files"


def safe_names(cleaner: Cleaner, names: Sequence[str]) -> dict[str, str]:
    """Mask each name, and number those that would then be the same."""
    safe: dict[str, str] = {}
    taken: set[str] = set()
    for name in names:
        masked = cleaner.file(name)
        safe[name] = f"{masked} ({digest(str(len(taken)))})" if masked in taken else masked
        taken.add(safe[name])
    return safe


def instruction_key(project: str, name: str) -> str:
    """Return the path of an instruction file's page below `projects/`."""
    return f"{project}/{_SEGMENT}/{file_path(name)}"


def compile_instructions(
    tree: Checkout, files: list[File], names: Mapping[str, str]
) -> tuple[dict[str, Instruction], dict[str, str]]:
    """Compile the files that get a page, by masked name, and map each real name to that name."""
    files = sorted((f for f in files if f.name in tree.notes), key=lambda f: _order(f.name))
    same = _same_files(tree, files)
    pages = {one.name: names[group[0].name] for group in same for one in group}
    instructions = {
        pages[file.name]: _compile(tree, file, pages, tuple(names[one.name] for one in others))
        for file, *others in same
    }
    return instructions, pages


def _order(name: str) -> tuple[int, str, str]:
    """Sort instructions from the root down, then rules, then what is only imported."""
    place = place_of(name)
    return (
        (place.family != "instructions", place.folder, name.lstrip(".")) if place else (2, "", name)
    )


def _same_files(tree: Checkout, files: list[File]) -> list[list[File]]:
    """Group the names that one file has in one role, its own name before a symlink's."""
    groups: dict[Hashable, list[File]] = {}
    for file in files:
        place = place_of(file.name)
        role = (place and place.family, tree.reason(file.name))
        groups.setdefault((real(tree.root / file.name), role), []).append(file)
    return [
        sorted(group, key=lambda file: real(tree.root / file.name) != tree.root / file.name)
        for group in groups.values()
    ]


def _compile(
    tree: Checkout, file: File, pages: Mapping[str, str], aliases: tuple[str, ...]
) -> Instruction:
    """Compile a file for its page. `pages` has the safe name of each file that gets one."""
    name, redactor, cleaner = pages[file.name], tree.redactor, tree.redactor.cleaner
    judged = judge_file(tree.notes[file.name], tree.rules, redactor, tree.cache)
    # In the cleaned text, so that no edit of ours can break the marker of a private passage.
    if tree.published and (edits := list(_traces(tree, file.name, judged.draft))):
        judged = judged._replace(
            draft=replace(judged.draft, body=judged.draft.body.edit(edits), document=None)
        )
    memory = tree.cache.call(compile_file, judged, redactor)
    key = instruction_key(redactor.folder.project, name)
    address = memory.address._replace(key=key, file=name)
    memory = replace(memory, address=address, title=name, withheld=tree.reason(file.name))
    tree.occurrences[key] = judged.draft.occurrences
    memory, links = _linked(memory, file.name, pages)
    place = place_of(file.name)
    scope = (tree.scope(file, place) or Scope(on_request=True)) if place else Scope()
    idle = [glob for glob in scope.globs if not globs.matches(glob, tree.files)]
    imported = tree.imported.get(file.name, ())
    return Instruction(
        content=memory,
        place=place and place._replace(folder=cleaner.file(place.folder)),
        scope=scope._replace(globs=tuple(map(cleaner.string, scope.globs))),
        size=file.size,
        idle_globs=tuple(map(cleaner.string, idle)),
        imports=tuple(dict.fromkeys(pages[one] for one in imported if one in pages)),
        links=links,
        aliases=aliases,
    )


def _traces(tree: Checkout, name: str, draft: Draft) -> Iterator[Edit]:
    """Yield edits that remove the imports and links which name a file that is not published."""
    for found in tree.cache.call(find_imports, draft.body.value):
        target = tree.target(name, found.path)
        # A module alias such as `@/lib/money` only looks like an import.
        is_file = found.path.startswith("~") or is_prose(target)
        if (Path(target).is_absolute() and is_file) or _is_hidden(tree, target):
            yield Edit(found.start, found.end, WITHHELD)
    for link in draft.document.links if draft.document else ():
        # People also write an instruction file's path from the root.
        paths = [_path(name, link), *filter(place_of, [_path("", link)])]
        if link.kind in ("markdown", "definition") and any(_is_hidden(tree, p) for p in paths):
            yield Edit(link.start, link.end, "" if link.kind == "definition" else WITHHELD)


def _is_hidden(tree: Checkout, name: str) -> bool:
    if not os.path.isfile(tree.root / name) or name.startswith("../"):
        return False
    # A link to source code stays, though `include` names no such file.
    return tree.reason(name) not in (None, *(() if name in tree.notes else [LEFT_OUT]))


def _path(origin: str, link: Link) -> str:
    """Return the path that a link names. As on a forge, a leading `/` means the root."""
    joined = posixpath.join(posixpath.dirname(origin), link.target) if link.target else origin
    return posixpath.normpath(joined).lstrip("/")


def _linked(memory: Memory, name: str, pages: Mapping[str, str]) -> tuple[Memory, dict[int, str]]:
    """Point each path at a file of the repository, never at a memory of a like name."""
    found, links, targets = {}, [], []
    for position, (link, target) in enumerate(memory.body.links()):
        if link.kind in ("markdown", "image") or not link.target:
            path = _path(name, link)
            if path in pages and link.kind != "image":
                found[position] = pages[path]
            if position in found or target.kind != "memory" or "memory/" not in path:
                is_elsewhere = link.target.startswith("~") or ":" in link.target
                path = link.target if is_elsewhere else _path(memory.file, link)
                link, target = link._replace(target=path), FILE
        links.append(link)
        targets.append(target)
    document = memory.body.document._replace(links=tuple(links))
    body = memory.body._replace(document=document, targets=tuple(targets))
    # A description is shown as plain text, and a link to its own page is not in the view.
    summary = memory.summary and memory.summary._replace(
        targets=tuple(target if link.target else FILE for link, target in memory.summary.links())
    )
    return replace(memory, body=body, summary=summary), found
