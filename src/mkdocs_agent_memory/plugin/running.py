"""Run MkDocs for the `agent-memory` command, with or without a mkdocs.yml."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from mkdocs.commands.build import build as mkdocs_build
from mkdocs.commands.serve import serve as mkdocs_serve
from mkdocs.config import load_config
from mkdocs.exceptions import MkDocsException
from mkdocs.utils.yaml import get_yaml_loader, yaml_load

from mkdocs_agent_memory.model.errors import UserError
from mkdocs_agent_memory.model.settings import Settings
from mkdocs_agent_memory.model.wording import printable
from mkdocs_agent_memory.plugin.options import parse_options, source_path, to_settings
from mkdocs_agent_memory.plugin.serving import stop_as_on_ctrl_c
from mkdocs_agent_memory.plugin.site_dir import replacing
from mkdocs_agent_memory.sources.discover import discover, refuse_overlap

_NAME = "agent-memory"


class Setup(NamedTuple):
    config_file: Path
    options: dict[str, Any]
    is_starter: bool

    def settings(self) -> Settings:
        options = self.options
        if isinstance(options, dict):  # MkDocs takes this one, which every plugin has
            options = {key: value for key, value in options.items() if key != "enabled"}
        return to_settings(parse_options(options, str(self.config_file)))

    def directory_urls(self) -> bool:
        return bool(_load(self.config_file).get("use_directory_urls", True))


def starter_site() -> Path:
    """In the package once installed from a wheel, and at the top of a checkout."""
    package = Path(__file__).parents[1]
    shipped = package / "site_template"
    return shipped if shipped.exists() else package.parents[1] / "site_template"


def find_setup(sources: Sequence[str], *also_in: Path) -> Setup:
    """The first mkdocs.yml with the plugin, here or in the other folders, else the starter site's.

    `sources` replace the configured ones. The other options stay, or naming a source would lift
    every `exclude`.
    """
    starter = starter_site() / "mkdocs.yml"
    folders = (Path.cwd(), *also_in)
    for file in (*(f / f"mkdocs.{end}" for f in folders for end in ("yml", "yaml")), starter):
        for name, options in _plugins(file, sources) if file.exists() else ():
            if name == _NAME:
                return Setup(file, options, file == starter)
    raise UserError(f"{starter} is missing. Reinstall mkdocs-agent-memory.")


def build(sources: Sequence[str], site_dir: Path | None, *, strict: bool) -> None:
    setup = find_setup(sources)
    if setup.is_starter:
        site_dir = site_dir or Path("site")
    config = load_config(
        **_arguments(setup, sources),
        site_dir=site_dir and str(site_dir.absolute()),
        strict=strict or None,
    )
    target = Path(config.site_dir)
    refuse_overlap(target, discover(setup.settings()), "site_dir")
    stop_as_on_ctrl_c()
    with replacing(site_dir or target, may_hold_anything=not site_dir) as draft:
        config.site_dir = str(draft)
        config.plugins.on_startup(command="build", dirty=False)
        try:
            mkdocs_build(config)
        finally:
            config.plugins.on_shutdown()
    logging.getLogger("mkdocs").info("The site is in %s", printable(str(target)))


def serve(sources: Sequence[str], address: str | None, *, published: bool, browse: bool) -> None:
    mkdocs_serve(
        **_arguments(find_setup(sources), sources),
        build_type="clean" if published else None,
        open_in_browser=browse,
        dev_addr=address,
    )


def _arguments(setup: Setup, sources: Sequence[str]) -> dict[str, Any]:
    """Also starts MkDocs's log, which its own command would have."""
    setup.settings()
    log = logging.getLogger("mkdocs")
    log.setLevel(logging.INFO)
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(levelname)-8s-  %(message)s"))
    log.handlers = [handler]
    plugins = _PluginsWithSources(setup.config_file, sources) if sources else None
    return {"config_file": str(setup.config_file), "plugins": plugins}


class _PluginsWithSources(list[dict[str, Any]]):
    """The `plugins` of a config file, read anew whenever MkDocs goes through them.

    `serve` loads its config again for each rebuild. It empties the dicts that it is given, and
    must see an `exclude` that was added meanwhile.
    """

    def __init__(self, file: Path, sources: Sequence[str]) -> None:
        self._file, self._sources = file, sources

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return ({name: options} for name, options in _plugins(self._file, self._sources))


def _plugins(file: Path, sources: Sequence[str]) -> Iterator[tuple[str, Any]]:
    """Each plugin's name and options, with `sources` in place of our configured ones."""
    plugins = _load(file).get("plugins") or []
    for entry in plugins if isinstance(plugins, list) else [plugins]:
        for name, given in entry.items() if isinstance(entry, dict) else [(entry, None)]:
            options = given or {}
            if name == _NAME and sources and isinstance(options, dict):
                options["sources"] = [str(source_path(path, Path.cwd())) for path in sources]
                options.pop("fallback", None)
            yield name, options


def _load(file: Path) -> dict[str, Any]:
    loader = get_yaml_loader()
    # MkDocs only knows this tag while it loads a whole config.
    loader.add_constructor("!relative", lambda *_: None)
    try:
        with file.open("rb") as stream:
            return dict(yaml_load(stream, loader).items())
    except (MkDocsException, OSError, AttributeError) as error:
        raise UserError(f"{file} cannot be read: {' '.join(str(error).split())}") from None
