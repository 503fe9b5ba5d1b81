"""`agent-memory init`."""

import itertools
import json
import os
import re
import shlex
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from urllib.parse import urlsplit

import click

from mkdocs_agent_memory.audit.answers import NEW_FILE, merge_as_union
from mkdocs_agent_memory.cli.common import say
from mkdocs_agent_memory.core.messages import UserError
from mkdocs_agent_memory.plugin.config_file import find_setup, starter_site
from mkdocs_agent_memory.plugin.site_dir import foreign_files
from mkdocs_agent_memory.team.choosing import team_folder
from mkdocs_agent_memory.team.claude_plugin import plugin_files, plugin_name

_PACKAGE = "mkdocs-agent-memory"
_AUDIT_FILE = "audit.txt"
_OPTIONS = (f"audit: {_AUDIT_FILE}", "reviews: reviews")
"""Commented out in the template, which is also the config of a site that has none."""
_WORKFLOWS = {"github": ".github/workflows/pages.yml", "gitlab": ".gitlab-ci.yml"}
_SOURCES_COMMENT = re.compile(r"^    # Without `sources`.*\n(?:    #.*\n)*", re.MULTILINE)
_TEAM_SOURCES = "    sources:\n      - team # `agent-memory collect team --author NAME` fills it\n"
_HOOKED_UP = {"recall --hook": "`recall`", '"mcp"': "the MCP server"}
"""What a file of the plugin has to hold, and what depends on that."""
_FILL_IN = f"""\
# FILL IN: {_PACKAGE} is not on PyPI. Take the `#` off the next line, and give its git URL.
# {_PACKAGE} @ git+https://HOST/OWNER/{_PACKAGE}.git@COMMIT
"""


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--ci",
    type=click.Choice(list(_WORKFLOWS)),
    help="Make it a team's site, with a workflow for Pages and a Claude Code plugin.",
)
@click.option("--plugin", is_flag=True, help="Only add the Claude Code plugin to a team's site.")
def init(folder: Path, ci: str | None, plugin: bool) -> None:
    """Write a starter site into DIR. A file that is already there stays as it is."""
    requirement = _requirement()
    if plugin:
        return _add_plugin(folder)
    files = {
        "mkdocs.yml": re.sub(f"# ({'|'.join(_OPTIONS)})", r"\1", _template("mkdocs.yml")),
        _AUDIT_FILE: NEW_FILE,
        "docs/about.md": _template("docs/about.md"),
        ".gitignore": _template("gitignore"),
        "requirements.txt": requirement or _FILL_IN,
    }
    if foreign_files(folder / "site"):  # `mkdocs build` would delete them
        names = (f"memory-site-{n}" if n > 1 else "memory-site" for n in itertools.count(1))
        name = next(one for one in names if not foreign_files(folder / one))
        files["mkdocs.yml"] = files["mkdocs.yml"].replace("\n", f"\nsite_dir: {name}\n", 1)
        files[".gitignore"] = files[".gitignore"].replace("/site/", f"/{name}/")
    if ci:
        files["mkdocs.yml"] = _SOURCES_COMMENT.sub(_TEAM_SOURCES, files["mkdocs.yml"])
        files["team/.gitkeep"] = ""
        files[_WORKFLOWS[ci]] = _template(f"ci/{ci}.yml")
        files[".ci/check_pages.py"] = _template("ci/check_pages.py")
        files |= plugin_files(plugin_name(folder), "team", _template("ci/SKILL.md"))
    written = {name for name, text in files.items() if _write(folder / name, text)}
    if merge_as_union(folder / _AUDIT_FILE):
        say(f"Wrote a line for {_AUDIT_FILE} to {folder / '.gitattributes'}")
    if "mkdocs.yml" not in written:
        options = " and ".join(f"`{option}`" for option in _OPTIONS)
        say(f"Check that {folder / 'mkdocs.yml'} has {options} under `agent-memory`.")
    if "requirements.txt" in written and not requirement:
        say(f"Fill in {folder / 'requirements.txt'}: CI needs a git URL to install from.")
    if ci and "mkdocs.yml" not in written:
        say(f"Check that {folder / 'mkdocs.yml'} has `sources: [team]` under `agent-memory`.")
    if not ci and "mkdocs.yml" in written:
        say(f"Before you publish, set `site_url` in {folder / 'mkdocs.yml'}.")
    say(f"Before you {'collect' if ci else 'publish'}, run `agent-memory audit` there.")
    step = "collect team --author NAME --dry-run" if ci else "serve"
    say(f"Next: cd {shlex.quote(str(folder))} && agent-memory {step}")
    return None


def _add_plugin(folder: Path) -> None:
    setup = find_setup((), first=[site := Path(os.path.abspath(folder))])
    team = team_folder(setup.settings()) if setup.config_file.parent == site else None
    path = team.relative_to(site).as_posix() if team and team.is_relative_to(site) else ""
    if not re.fullmatch(r"[\w ./-]+", path):  # it goes into a hook's command
        raise UserError(f"{folder} has no mkdocs.yml whose sources name a team folder in it.")
    name = plugin_name(folder)
    for file, text in plugin_files(name, path, _template("ci/SKILL.md")).items():
        _write(folder / file, text)
    if not setup.settings().reviews:
        say(f"To share verdicts, add `reviews: reviews` to the options in {setup.config_file}.")
    say("Commit and push. Then each teammate runs:")
    say("  claude plugin marketplace add REPOSITORY_URL")
    say(f"  claude plugin install {name}@{name}")


def _template(name: str) -> str:
    return (starter_site() / name).read_text(encoding="utf-8")


def _write(target: Path, text: str) -> bool:
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        with target.open("xb") as file:
            file.write(text.encode())
    except FileExistsError:
        say(f"Kept {target}, which is already there")
        for word, what in _HOOKED_UP.items():
            if word in text and not (target.is_file() and word.encode() in target.read_bytes()):
                say(f"With it, {what} is not hooked up. Merge this into it:")
                click.echo(text, nl=False)
        return False
    say(f"Wrote {target}")
    return True


def _requirement() -> str | None:
    """Pin the commit that this copy was installed from, as the installer recorded it (PEP 610)."""
    with suppress(metadata.PackageNotFoundError, ValueError, LookupError, TypeError):
        origin = json.loads(metadata.distribution(_PACKAGE).read_text("direct_url.json") or "")
        url, source = urlsplit(origin["url"]), origin["vcs_info"]
        if source["vcs"] == "git" and url.hostname and url.scheme != "file":
            user = "git@" if url.scheme == "ssh" and url.username == "git" else ""
            place = f"{url.scheme}://{user}{url.netloc.rpartition('@')[2]}{url.path}"
            inside = f"#subdirectory={origin['subdirectory']}" if "subdirectory" in origin else ""
            return f"{_PACKAGE} @ git+{place}@{source['commit_id']}{inside}\n"
    return None
