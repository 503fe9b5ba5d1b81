"""The folders that have lost their last file. No project has them, but their past is news."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from mkdocs_agent_memory.history.repository import Repository, open_repository, prefix_in
from mkdocs_agent_memory.model.cache import Cache
from mkdocs_agent_memory.model.settings import Settings
from mkdocs_agent_memory.model.source import SourceFolder
from mkdocs_agent_memory.privacy.judging import Judgement, judge
from mkdocs_agent_memory.sources import git, slugs
from mkdocs_agent_memory.sources.grouping import group
from mkdocs_agent_memory.sources.walk import real


def judge_emptied(judgement: Judgement, settings: Settings, cache: Cache) -> Judgement:
    """A judgement of those folders alone, for the local view.

    Nothing says that such a project was ever published, so no published history has it.
    """
    library = judgement.library
    living = [folder for project in library.projects for folder in project.folders]
    emptied = [*library.emptied, *_removed_from_git(living, cache)]
    paths = {folder.path for folder in emptied}
    projects = []
    for project in group([*living, *emptied], settings.pins)[0] if emptied else ():
        if own := tuple(folder for folder in project.folders if folder.path in paths):
            projects.append(replace(project, folders=own))
    library = replace(library, projects=tuple(projects))
    return judge(library, judgement.cleaner.policy, False, {}, cache)


def _removed_from_git(living: list[SourceFolder], cache: Cache) -> Iterator[SourceFolder]:
    """The emptied folders of a projects root, which only git's log still knows of."""
    roots = {one.source: one for one in living if one.path.parent.parent == one.source}
    for source, sibling in roots.items():
        top = git.root_of(real(source)) if slugs.is_slug(sibling.path.parent.name) else None
        repository = top and open_repository(top, [prefix_in(top, real(source))])
        for slug in cache.call(_slugs_ever, repository) if repository else ():
            if not os.path.lexists(path := Path(source, slug, "memory")):
                info = slugs.info(path.parent)
                yield SourceFolder(path, source, info, sibling.agent, sibling.author)


def _slugs_ever(repository: Repository) -> list[str]:
    added = repository.git(
        *("log", "-z", "--name-only", "--no-renames", "--diff-filter=A", "--format="),
        *(repository.head, "--", *repository.scope()),
    )
    place = rf"(?:^|\0)\n?{re.escape(repository.prefixes[0])}([^/\0]+)/memory/"
    return sorted(set(re.findall(place, os.fsdecode(added or b""))))
