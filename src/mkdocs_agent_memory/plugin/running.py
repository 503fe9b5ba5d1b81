"""Run MkDocs for `agent-memory build` and `serve`, the only commands that run a config's code."""

import logging
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from mkdocs.commands.build import build as mkdocs_build
from mkdocs.commands.serve import serve as mkdocs_serve
from mkdocs.config import load_config

from mkdocs_agent_memory.core.messages import UserError, printable
from mkdocs_agent_memory.plugin.config_file import Setup, read_plugins, starter_site
from mkdocs_agent_memory.plugin.config_mistakes import NAME
from mkdocs_agent_memory.plugin.serving import stop_as_on_ctrl_c
from mkdocs_agent_memory.plugin.site_dir import replacing
from mkdocs_agent_memory.sources.discover import discover, refuse_overlap


def build(setup: Setup, sources: Sequence[str], site_dir: Path | None, *, strict: bool) -> None:
    setup = _with_tags_run(setup, sources)
    if setup.is_starter or _came_with_source(setup.config_file):
        site_dir = site_dir or Path("site")
    config = load_config(
        **_arguments(setup, sources),
        site_dir=site_dir and str(site_dir.absolute()),
        strict=strict or None,
    )
    target = Path(config.site_dir)
    refuse_overlap(target, discover(setup.settings()), "site_dir")
    stop_as_on_ctrl_c()
    with replacing(site_dir or target) as draft:
        config.site_dir = str(draft)
        config.plugins.on_startup(command="build", dirty=False)
        try:
            mkdocs_build(config)
        finally:
            config.plugins.on_shutdown()
    logging.getLogger("mkdocs").info("The site is in %s", printable(str(target)))


def serve(
    setup: Setup, sources: Sequence[str], address: str | None, *, published: bool, browse: bool
) -> None:
    mkdocs_serve(
        **_arguments(_with_tags_run(setup, sources), sources),
        build_type="clean" if published else None,
        open_in_browser=browse,
        dev_addr=address,
    )


def _with_tags_run(setup: Setup, sources: Sequence[str]) -> Setup:
    """Read our options again as MkDocs does, which runs the config's Python tags.

    As git does, it distrusts what it found above the working folder if another user owns that.
    """
    file = setup.config_file
    if _came_with_source(file):
        return setup
    is_above = not setup.is_starter and file.parent != Path.cwd()
    if is_above and hasattr(os, "geteuid") and file.stat().st_uid != os.geteuid():
        raise UserError(f"{file} belongs to another user. If you trust it, run this in its folder.")
    plugins = read_plugins(file, sources, run_tags=True)
    return setup._replace(options=next(options for name, options in plugins if name == NAME))


def _arguments(setup: Setup, sources: Sequence[str]) -> dict[str, Any]:
    """Make the arguments for MkDocs, and start its log as its own command would."""
    setup.settings()
    log = logging.getLogger("mkdocs")
    log.setLevel(logging.INFO)
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(levelname)-8s-  %(message)s"))
    log.handlers = [handler]
    plugins = _PluginsWithSources(setup.config_file, sources) if sources else None
    is_foreign = _came_with_source(setup.config_file)
    file = starter_site() / "mkdocs.yml" if is_foreign else setup.config_file
    return {"config_file": str(file), "plugins": plugins}


def _came_with_source(file: Path) -> bool:
    """Tell whether a config lies away from the working folder. Only its rules for memory count."""
    return not Path.cwd().resolve().is_relative_to(file.parent.resolve())


class _PluginsWithSources(list[dict[str, Any]]):
    """The `plugins` of a config file, read anew whenever MkDocs goes through them.

    `serve` loads its config again for each rebuild. It empties the dicts that it is given, and
    must see an `exclude` that was added meanwhile.
    """

    def __init__(self, file: Path, sources: Sequence[str]) -> None:
        self._file, self._sources = file, sources

    def __iter__(self) -> Iterator[dict[str, Any]]:
        is_foreign = _came_with_source(self._file)
        for name, options in read_plugins(self._file, self._sources, run_tags=not is_foreign):
            if not is_foreign:
                yield {name: options}
            elif name == NAME:  # in the starter site, to which its paths are not relative
                settings = Setup(self._file, options, is_starter=False).settings()
                paths = {"audit": settings.audit, "reviews": settings.reviews}
                yield {name: options | {key: str(path) for key, path in paths.items() if path}}
