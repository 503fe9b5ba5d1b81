"""Refuse a mkdocs.yml in which a typo or a wrong indent would silently drop our options.

Without its `exclude`, a command would send out what the config was written to hold back.
"""

import os
import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

import yaml

from mkdocs_agent_memory.core.messages import UserError
from mkdocs_agent_memory.plugin.options import Options

NAME = "agent-memory"
_OTHER_PLUGINS = {"exclude": {"glob", "regex"}, "projects": {"enabled", "cache", "concurrency"}}
"""Plugins that are called like an option of ours, each with settings that tell it apart."""
_BUILT_IN = ("search", "tags", "offline")
"""Plugins that have no setting called like an option of ours."""
_GUARDS = {"exclude", "include", "opt_in", "withhold_types", "mask", "audit"}
_MAX_DEPTH = 6


class _Entry(NamedTuple):
    """A key with its value, or a bare word in a list."""

    name: str
    value: yaml.Node | None
    mark: yaml.Mark

    def mistake(self, problem: str) -> UserError:
        return UserError(f"{self.mark.name}:{self.mark.line + 1}: `{self.name}` {problem}")


def refuse_mistakes(file: Path) -> None:
    """Raise an error that names the line, in this config or in one that it inherits."""
    configs = list(_with_inherited(file))
    top = [entry for config in configs for entry in _entries(config)]
    is_listed = any(entry.name == "plugins" and _ours(entry.value) for entry in top)
    for entry in top:
        if not (is_listed and entry.name == "extra"):  # which is the user's own
            _check_name(entry, ())
    if is_listed:
        _check_not_replaced([entry for entry in top if entry.name == "plugins"])
        for config in configs:
            _check_options(config)


def _with_inherited(file: Path) -> Iterator[yaml.Node]:
    """Parse the file and each that it inherits. This only builds a tree, and runs no tag."""
    with file.open("rb") as stream:
        config = yaml.compose(stream, yaml.SafeLoader)
    if config:
        yield config
    for name, value, _ in _entries(config):
        if name == "INHERIT" and isinstance(value, yaml.ScalarNode):
            parent = Path(os.path.normpath(file.parent / value.value))
            yield from _with_inherited(parent) if os.path.isfile(parent) else ()


def _entries(node: yaml.Node | None) -> list[_Entry]:
    """List a mapping's keys, or the keys and bare words of a list's items."""
    entries = []
    for item in node.value if isinstance(node, yaml.SequenceNode) else [node]:
        pairs = item.value if isinstance(item, yaml.MappingNode) else [(item, None)]
        entries += [
            _Entry(key.value, value, key.start_mark)
            for key, value in pairs
            if isinstance(key, yaml.ScalarNode) and key.value
        ]
    return entries


def _ours(plugins: yaml.Node | None) -> list[_Entry]:
    return [entry for entry in _entries(plugins) if entry.name == NAME]


def _guards(plugins: yaml.Node | None) -> set[str]:
    return _GUARDS & {one.name for ours in _ours(plugins) for one in _entries(ours.value)}


def _resembles(word: str, meant: str) -> bool:
    word = re.sub(r"^(?:mkdocs|material)|[\W_]|(?<=memory).plugin$", "", word.lower())
    return SequenceMatcher(None, word, meant).ratio() > 0.84


def _check_name(entry: _Entry, above: tuple[str, ...]) -> None:
    """Raise where the plugin is meant, but misspelt or not directly under `plugins`."""
    if above == ("plugins",) and entry.name == NAME:
        return
    has_options = any(one.name in Options() for one in _entries(entry.value))
    among_plugins = not above or any(_resembles(key, "plugins") for key in above[-1:])
    is_anchor = not above and entry.name.startswith(("x-", "_", "."))
    if _resembles(entry.name, "agentmemory") and (among_plugins or has_options) and not is_anchor:
        place = f"under `{'.'.join(above)}`" if above else "at the top level"
        raise entry.mistake(
            f"{place} is not read as this plugin, so its options would be dropped. "
            f"Write `{NAME}`, directly under `plugins`."
        )
    if len(above) < _MAX_DEPTH and entry.name != "nav":
        for inner in _entries(entry.value):
            _check_name(inner, (*above, entry.name))


def _check_not_replaced(lists: list[_Entry]) -> None:
    """Raise where one `plugins` hides another that has ours. Only inherited mappings merge."""
    for number, winner in enumerate(lists):
        for loser in (one for one in lists[number + 1 :] if _ours(one.value)):
            merges = all(isinstance(one.value, yaml.MappingNode) for one in (winner, loser))
            is_lost = not _ours(winner.value) or _guards(loser.value) - _guards(winner.value)
            if is_lost and not merges and winner.mark.name != loser.mark.name:
                raise winner.mistake(
                    f"replaces that of {loser.mark.name}, and with it the options of {NAME}. "
                    "Write both as mappings, without dashes, so that they merge."
                )


def _check_options(config: yaml.Node) -> None:
    """Raise for an option of ours that stands too far out, or that is given twice."""
    top = _entries(config)
    plugins = [inner for entry in top if entry.name == "plugins" for inner in _entries(entry.value)]
    misplaced = [one for p in plugins if p.name in _BUILT_IN for one in _entries(p.value)]
    for entry in (*top, *plugins, *misplaced):
        settings = {inner.name for inner in _entries(entry.value)}
        is_other = entry in plugins and _is_other_plugin(entry.name, settings)
        is_near = entry in plugins and any(_resembles(entry.name, one) for one in _GUARDS)
        if (entry.name in Options() or is_near) and not is_other:
            raise entry.mistake(f"is an option of {NAME}. Indent it under `{NAME}:`.")
    _check_once([entry for entry in top if entry.name == "plugins"], 0)
    _check_once([entry for entry in plugins if entry.name == NAME], 3)


def _is_other_plugin(name: str, settings: set[str]) -> bool:
    own = _OTHER_PLUGINS.get(name)
    return own is not None and all(key in own or key.startswith(f"{name}_") for key in settings)


def _check_once(entries: list[_Entry], depth: int) -> None:
    """Raise for a key that recurs, here or up to `depth` levels below. YAML keeps only the last."""
    for number, entry in enumerate(entries):
        if entry.name != "<<" and any(other.name == entry.name for other in entries[:number]):
            raise entry.mistake("is given twice, so the first would be dropped. Join the two.")
        if depth and isinstance(entry.value, yaml.MappingNode):
            _check_once(_entries(entry.value), depth - 1)
