"""Find the site's mkdocs.yml, and read our options from it without running any of its code."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import yaml
from mkdocs.exceptions import MkDocsException
from mkdocs.utils.yaml import get_yaml_loader, yaml_load

from mkdocs_agent_memory.core.messages import UserError
from mkdocs_agent_memory.core.settings import Settings
from mkdocs_agent_memory.plugin.config_mistakes import NAME, refuse_mistakes
from mkdocs_agent_memory.plugin.options import parse_options, source_path, to_settings
from mkdocs_agent_memory.sources.walk import real

_MAX_LANGUAGE = 20
_NEARLY_NAME = re.compile(r"(?i)agent|memory|INHERIT\W+!")
_INHERIT = re.compile(r"""(?m)INHERIT["']?\s*:\s*["']?([^"'\n#]*[^"'\s#])""")


class Setup(NamedTuple):
    """The config that a command uses."""

    config_file: Path
    options: dict[str, Any]
    is_starter: bool
    """True where no config was found, so that the starter site's stands in."""

    def settings(self) -> Settings:
        options = self.options
        if isinstance(options, dict):  # MkDocs takes this one, which every plugin has
            options = {key: value for key, value in options.items() if key != "enabled"}
        return to_settings(parse_options(options, str(self.config_file)))

    def directory_urls(self) -> bool:
        return bool(_load(self.config_file).get("use_directory_urls", True))

    def language(self) -> str:
        """Return the code of the site's language, as Material or another theme is given it."""
        theme = _load(self.config_file).get("theme")
        codes = (theme.get(key) for key in ("language", "locale") if isinstance(theme, dict))
        return next((code for code in codes if isinstance(code, str)), "en")[:_MAX_LANGUAGE]


class _Tag:
    """Stands for a value whose YAML tag was not run. No option of ours accepts it."""


def starter_site() -> Path:
    """Return the starter site's folder: in an installed package, or at the top of a checkout."""
    package = Path(__file__).parents[1]
    shipped = package / "site_template"
    return shipped if shipped.exists() else package.parents[1] / "site_template"


def find_setup(sources: Sequence[str], first: Sequence[Path] = ()) -> Setup:
    """Find the mkdocs.yml with the plugin whose rules hold, or else take the starter site's.

    That is one in `first`, else the one above a source that lists it, else the nearest to the
    working folder. `sources` replace the configured ones. The other options stay, or naming a
    source would lift every `exclude`.
    """
    here, starter = Path.cwd(), starter_site() / "mkdocs.yml"
    owners = (file for source in sources for file in _configs_that_list(source_path(source, here)))
    nearest = _configs((here, *here.parents))
    for file in chain(_configs(first), owners, nearest, filter(os.path.isfile, [starter])):
        for name, options in read_plugins(file, sources):
            if name == NAME:
                return Setup(file, options, file == starter)
    raise UserError(f"{starter} is missing. Reinstall mkdocs-agent-memory.")


def _configs(folders: Iterable[Path]) -> Iterator[Path]:
    """Yield the folders' configs, except other projects', which need not even be sound."""
    for file in (at / f"mkdocs.{end}" for at in folders for end in ("yml", "yaml")):
        if os.path.isfile(file) and (file.parent == Path.cwd() or _may_name_plugin(file)):
            yield file


def _configs_that_list(source: Path) -> Iterator[Path]:
    """Yield the configs in and above a folder that have it, or one that holds it, as a source."""
    target = real(source)
    for file in _configs(dict.fromkeys((source, *source.parents, target, *target.parents))):
        for name, options in read_plugins(file, ()):
            listed = options.get("sources") if name == NAME and isinstance(options, dict) else None
            for one in listed if isinstance(listed, list) else [listed]:
                path = one.get("path") if isinstance(one, dict) else one
                if isinstance(path, str) and target.is_relative_to(
                    real(source_path(path, file.parent))
                ):
                    yield file


def _may_name_plugin(file: Path, depth: int = 8) -> bool:
    """Tell from its bare text whether a config, or one that it inherits, speaks of memory."""
    text = file.read_bytes().replace(b"\0", b"").decode(errors="replace")
    parents = (file.parent / name for name in _INHERIT.findall(text))
    return (
        not depth
        or _NEARLY_NAME.search(text) is not None
        or any(_may_name_plugin(parent, depth - 1) for parent in filter(os.path.isfile, parents))
    )


def read_plugins(
    file: Path, sources: Sequence[str], *, run_tags: bool = False
) -> Iterator[tuple[str, Any]]:
    """Yield each plugin's name and options, with `sources` in place of our configured ones."""
    plugins = _load(file, run_tags=run_tags).get("plugins") or []
    refuse_mistakes(file)
    for entry in plugins if isinstance(plugins, list) else [plugins]:
        for name, given in entry.items() if isinstance(entry, dict) else [(entry, None)]:
            options = given or {}
            if name == NAME and sources and isinstance(options, dict):
                options["sources"] = [str(source_path(path, Path.cwd())) for path in sources]
                options.pop("fallback", None)
            yield name, options


def _load(file: Path, *, run_tags: bool = False) -> dict[str, Any]:
    """Read a config with what it inherits. Of its tags, only `!ENV` counts without `run_tags`."""
    loader = get_yaml_loader(yaml.Loader if run_tags else yaml.SafeLoader)
    loader.add_constructor(None, lambda *_: _Tag())
    try:
        with file.open("rb") as stream:
            return dict(yaml_load(stream, loader).items())
    except RecursionError:
        raise UserError(f"{file} cannot be read: it inherits itself, or nests too deep.") from None
    except (MkDocsException, OSError, AttributeError, TypeError, ValueError) as error:
        raise UserError(f"{file} cannot be read: {' '.join(str(error).split())}") from None
