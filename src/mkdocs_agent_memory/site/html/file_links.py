"""Link to one file: its page at a line, its place on this machine, and its host."""

import os
from urllib.parse import quote, urlencode

from mkdocs_agent_memory.core.messages import cut_short
from mkdocs_agent_memory.core.report import Place
from mkdocs_agent_memory.core.text import MASKED
from mkdocs_agent_memory.core.view import Memory
from mkdocs_agent_memory.history.changes import Origin
from mkdocs_agent_memory.site.html import prose
from mkdocs_agent_memory.site.site import Site
from mkdocs_agent_memory.sources.git import web_url

_MAX_NAME = 150
"""Characters of each name in a report, whose whole text has to fit into a URL."""


def file_at(site: Site, place: Place) -> Memory | None:
    """Find the memory, index or instruction file at a place, or None if it has no page."""
    if place.root and place.key:
        return site.contexts.projects[place.project].instructions[place.file].content
    return site.view.files.get(place.key or "")


def is_instruction(site: Site, file: Memory) -> bool:
    return file.key not in site.view.files


def title(site: Site, file: Memory) -> str:
    if file.is_index:
        return f"Index of {site.project(file).name}"
    return file.file if is_instruction(site, file) else file.title


def line_url(site: Site, file: Memory, line: int) -> str:
    """Return the URL that highlights a line on a file's page, relative to the site's root."""
    has_subtitle = file.summary and not (file.is_index or is_instruction(site, file))
    if has_subtitle and 1 < line == file.description_line < file.body.text.lines[0]:
        return f"{site.url(file)}#am-description"
    return site.url(file) + prose.line_fragment(site, file, line)


def local_path(site: Site, file: Memory) -> str | None:
    """Return the path on disk, unless it is published, a team's copy's, or holds a secret."""
    if site.view.published or site.view.is_fallback or file.folder.collected:
        return None
    names = (file.file, file.folder.subagent or "", site.project(file).name)
    return None if any(MASKED in name for name in names) else str(file.path)


def editor_url(site: Site, file: Memory, line: int) -> str | None:
    """Link to Visual Studio Code. Other editors differ only in the scheme, set by actions.js."""
    if not local_path(site, file):
        return None
    path = quote(os.fsencode(file.path.as_posix().lstrip("/")), safe="/:")
    return f"vscode://file/{path}:{line}"


def edit_url(site: Site, file: Memory) -> str | None:
    origin = _origin(site, file)
    host = origin and web_url(origin.remote)
    if not (origin and origin.path and host) or file.folder.collected:
        return None
    # A host's editor takes no `HEAD`, but the file's page does, and leads there.
    action = f"edit/{quote(origin.branch)}" if origin.branch else "blob/HEAD"
    return f"{host}{'/-' if _is_gitlab(host) else ''}/{action}/{quote(origin.path)}"


def report_url(site: Site, file: Memory) -> str | None:
    """Link to a new issue in the repository that holds the file, or else in the project's."""
    origin = _origin(site, file)
    host = web_url(origin and origin.remote) or web_url(site.project(file).remote)
    if not host or file.withheld:
        return None
    changes = site.history.by_key.get(file.key, ())
    authors = dict.fromkeys(filter(None, (file.folder.author, *(c.author for c in changes[::-1]))))
    page = site.base_url and site.base_url + site.url(file)
    facts = {
        "Project": _code(site.project(file).name),
        "File": _code(file.file),
        "Author": ", ".join(map(_code, list(authors)[:3])),
        "Page": page if site.view.published else "",
    }
    body = "".join(f"- {name}: {value}\n" for name, value in facts.items() if value)
    subject = f"Memory: {_code(title(site, file))}"
    return _new_issue(host, subject, f"{body}\nWhat is wrong or outdated:\n")


def _origin(site: Site, file: Memory) -> Origin | None:
    if not is_instruction(site, file):
        return site.history.origins.get(file.key)
    if not (remote := site.project(file).remote):
        return None
    is_there = not (file.withheld or MASKED in file.file)
    return Origin(remote, site.derived(_branches).get(remote), file.file if is_there else None)


def _branches(site: Site) -> dict[str, str | None]:
    return {origin.remote: origin.branch for origin in site.history.origins.values()}


def _is_gitlab(host: str) -> bool:
    return host.startswith("https://gitlab.")


def _code(text: str) -> str:
    """Write text as a code span, in which the host makes no link, mention or command."""
    line = " ".join(text.replace("`", "'").split())
    return f"`{cut_short(line, _MAX_NAME)}`"


def _new_issue(host: str, subject: str, body: str) -> str:
    path, fields = "issues/new", {"title": subject, "body": body}
    if _is_gitlab(host):
        path, fields = f"-/{path}", {"issue[title]": subject, "issue[description]": body}
    return f"{host}/{path}?{urlencode(fields, errors='replace', quote_via=quote)}"
