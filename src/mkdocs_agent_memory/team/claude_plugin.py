"""The files that make a team's repository a Claude Code plugin, and its own marketplace."""

import json
import re
from contextlib import suppress
from pathlib import Path

_MANIFEST = ".claude-plugin/plugin.json"
_NAME = re.compile(r"[a-z0-9]+(?:-[a-z0-9]+)*")


def plugin_name(site: Path) -> str:
    """Return the name that a repository's plugin has, or else make one from its folder's."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        if _NAME.fullmatch(name := json.loads((site / _MANIFEST).read_bytes())["name"]):
            return str(name)
    return "-".join(re.findall("[a-z0-9]+", site.resolve().name.lower())) or "team-memory"


def plugin_files(name: str, team: str, skill: str) -> dict[str, str]:
    """Return each file's text by its path. `team` is the team folder's path in the repository."""
    source = f"${{CLAUDE_PLUGIN_ROOT}}/{team}"
    about = "What the team's coding agents have learned"
    server = {"command": "agent-memory", "args": ["mcp", "--source", source], "alwaysLoad": True}
    hook = {
        "type": "command",
        "command": f'agent-memory recall --hook --source "{source}"',
        "timeout": 20,
    }
    files = {
        # With no `version`, each commit counts as a new one.
        _MANIFEST: {"name": name, "description": about, "mcpServers": {"memory": server}},
        ".claude-plugin/marketplace.json": {
            "name": name,
            "owner": {"name": name},
            "plugins": [{"name": name, "source": "./", "description": about}],
        },
        "hooks/hooks.json": {
            "hooks": {"SessionStart": [{"matcher": "startup|clear|compact", "hooks": [hook]}]}
        },
    }
    texts = {path: json.dumps(value, indent=2) + "\n" for path, value in files.items()}
    return texts | {"skills/weekly-review/SKILL.md": skill}


def how_to_update(site: Path) -> str:
    """Say how a copy of the team's repository gets newer. An installed plugin is no clone."""
    if (site / ".git").exists() or not (site / _MANIFEST).exists():
        return "Tell the user to run `git pull` in the team's repository."
    name = plugin_name(site)
    return (
        f"Tell the user to run `claude plugin marketplace update {name}` and then "
        f"`claude plugin update {name}@{name}`."
    )
