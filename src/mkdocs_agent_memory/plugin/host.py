"""Live with the site that the plugin is part of."""

import ipaddress
import json
import os
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import BasePlugin
from mkdocs.structure.files import File, Files
from mkdocs.utils import clean_directory

from mkdocs_agent_memory.core.messages import UserError
from mkdocs_agent_memory.site.site import ASSETS, Site
from mkdocs_agent_memory.sources.discover import Discovery
from mkdocs_agent_memory.sources.instruction_files import NAMES
from mkdocs_agent_memory.sources.walk import real

SEARCH_PLUGINS = ("search", "material/search")


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def search_plugins(config: MkDocsConfig) -> "list[BasePlugin[Any]]":
    plugins = (config.plugins.get(name) for name in SEARCH_PLUGINS)
    return [plugin for plugin in plugins if plugin and plugin.config.get("enabled", True)]


def use_local_fonts(config: MkDocsConfig) -> None:
    """Stop the theme from loading its default fonts and highlighter from other hosts."""
    theme = config.theme
    if theme.get("font") == {"text": "Roboto", "code": "Roboto Mono"}:
        theme["font"] = False
    if theme.get("highlightjs"):
        theme["highlightjs"] = False


def _raw_folders(config: MkDocsConfig, discovery: Discovery) -> set[Path]:
    """List what MkDocs must not copy, should it lie under `docs_dir`."""
    docs = real(Path(config.docs_dir))
    read = map(real, filter(None, (*discovery.looked, discovery.reviews)))
    return {*map(real, discovery.sealed), *(path for path in read if docs in path.parents)}


def drop_raw_memory(
    files: Files, config: MkDocsConfig, discovery: Discovery, private: Collection[Path]
) -> list[str]:
    """Take raw memory out of MkDocs's files, and return the pages dropped for being `private`."""
    folders = _raw_folders(config, discovery)
    repositories = {real(f.source) for f in discovery.folders if not f.info.inferred}
    audit = discovery.audit and real(discovery.audit)
    dropped = []
    for file in list(files):
        if file.src_dir == config.docs_dir and file.abs_src_path:
            path = real(Path(file.abs_src_path))
            is_instruction = path.name in NAMES and not repositories.isdisjoint(path.parents)
            if is_instruction or path == audit or not folders.isdisjoint(path.parents):
                files.remove(file)
            elif path in private:
                files.remove(file)
                dropped.append(file.src_uri)
    return dropped


def refuse_taken_mount(config: MkDocsConfig, mount: str, discovery: Discovery) -> None:
    """Refuse a page of the site's own at the mount, before MkDocs empties `site_dir`."""
    folders = _raw_folders(config, discovery)
    for name in (f"{mount}/index.md", f"{mount}/README.md", f"{mount}.md"):
        path = Path(config.docs_dir, name.lstrip("/"))
        if os.path.isfile(path) and folders.isdisjoint(real(path).parents):
            raise _clash(name.lstrip("/"))


def add_files(files: Files, ours: Iterable[File]) -> None:
    taken = {file.dest_uri: file for file in files if file.inclusion.is_in_serve()}
    for file in ours:
        if other := taken.get(file.dest_uri) or files.src_uris.get(file.src_uri):
            raise _clash(other.src_uri)
        files.append(file)


def take_out(files: Files, ours: Iterable[File]) -> list[File]:
    """Remove our files, and return those that no other plugin had removed or replaced."""
    found = [file for file in ours if files.src_uris.get(file.src_uri) is file]
    for file in found:
        files.remove(file)
    return found


def add_home_page(files: Files, site: Site, config: MkDocsConfig) -> None:
    """Give a site that has no home page one that leads to the overview."""
    if not any(file.dest_uri == "index.html" and file.inclusion.is_included() for file in files):
        files.append(File.generated(config, "index.html", content=site.render("redirect.html", "")))


def _clash(name: str) -> UserError:
    return UserError(f"The page {name} is where a memory page goes. Move it, or change `mount`.")


def remove_old_output(config: MkDocsConfig, mount: str) -> None:
    """Remove our earlier pages, which a dirty build would keep although they are withheld now."""
    site_dir = Path(config.site_dir)
    earlier = (found.parents[1] for found in site_dir.rglob(ASSETS))  # the mount may have moved
    for folder in [site_dir / mount, *earlier]:
        clean_directory(str(folder))


def prune_search_index(config: MkDocsConfig, is_current: dict[str, bool]) -> None:
    """Under `serve --dirty`, Material's search keeps the entries of all earlier builds.

    `is_current` has every URL that has been ours.
    """
    path = Path(config.site_dir, "search", "search_index.json")
    if not path.exists():
        return
    index = json.loads(path.read_bytes())
    latest = {entry["location"]: entry for entry in index["docs"]}
    index["docs"] = [entry for url, entry in latest.items() if is_current.get(url, True)]
    path.write_text(json.dumps(index), encoding="utf-8")
