"""What the commands that write to the reviews folder share."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from mkdocs_agent_memory import pipeline
from mkdocs_agent_memory.cli.common import say_err
from mkdocs_agent_memory.core.machine import read_state
from mkdocs_agent_memory.core.messages import UserError, count
from mkdocs_agent_memory.core.settings import Settings
from mkdocs_agent_memory.pipeline import Build
from mkdocs_agent_memory.reviews.keeping import Keeper
from mkdocs_agent_memory.sources import git
from mkdocs_agent_memory.sources.discover import discover
from mkdocs_agent_memory.sources.walk import real


def published_build(settings: Settings) -> Build:
    """Build what would be published. The sample is nobody's to review."""
    return pipeline.run(replace(settings, fallback=()), published=True, stages=["instructions"])


def open_reviews(build: Build, named_sources: Sequence[str]) -> Keeper:
    """Prepare the reviews folder for writing: remove what has lapsed, and name any damage."""
    settings, top = build.settings, real(build.settings.reviews_folder)
    refuse_in_source(settings, top, "The reviews folder")
    # Sources that lie beside the reviews folder are the same for everyone who shares it.
    sources = () if named_sources or not settings.reviews else settings.sources or ()
    site = git.root_of(top) or top.parent
    is_shared = bool(sources) and all(real(one.path).is_relative_to(site) for one in sources)
    say_err(*build.reviews.notices)
    keeper = Keeper(build.judgement, build.published, settings)
    if removed := keeper.tidy(has_all_sources=is_shared and site != real(Path.home())):
        say_err(f"Removed {count(removed, 'record')} that had lapsed.")
    return keeper


def refuse_in_source(settings: Settings, path: Path, label: str) -> None:
    """Raise if writing at a path would change a source."""
    for source in discover(settings).sealed:
        if real(path).is_relative_to(real(source)):
            raise UserError(f"{label} {path} lies in the source {source}. Move it.")


def where_kept(settings: Settings) -> str:
    """Say where records went, and how the team gets them."""
    if settings.reviews:
        return f"Commit {settings.reviews} to share it."
    return "It is kept on this machine. To share it, set `reviews: reviews` in mkdocs.yml."


def user_name() -> str:
    """Name this user: as in the team folder, else as git does. Without either, nobody is named."""
    if (state := read_state()) and state.author:
        return state.author
    return (git.run(Path.cwd(), "config", "user.name") or b"").decode(errors="replace").strip()
