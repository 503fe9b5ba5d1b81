"""Show facts about a memory: its status, the links in its frontmatter, and whom it came from."""

from collections import Counter
from datetime import date

from markupsafe import Markup

from mkdocs_agent_memory.core.view import Memory
from mkdocs_agent_memory.site.html import prose
from mkdocs_agent_memory.site.labels import agent_label
from mkdocs_agent_memory.site.site import Feature, Site


def _status_banner(site: Site, memory: Memory) -> Markup | None:
    if not memory.status:
        return None
    return site.render("status.html", memory, memory=memory, successor=site.view.successor(memory))


def _frontmatter_links(site: Site, memory: Memory) -> Markup | None:
    if not memory.properties:
        return None
    html = prose.to_html(site, memory, memory.properties, site.root(memory))
    return Markup('<p class="am-properties" dir="auto">{}</p>').format(html)


def _team_authors(site: Site) -> Markup | None:
    days: dict[str, date] = {}
    for project in site.view.projects.values():
        for folder in project.folders:
            if folder.author and folder.collected:
                days[folder.author] = max(folder.collected, days.get(folder.author, date.min))
    if not days:
        return None
    counts = Counter(memory.folder.author for memory in site.view.memories())
    authors = [(name, counts[name], days[name]) for name in sorted(days, key=str.casefold)]
    return site.render("team.html", "", authors=authors)


def _agent(site: Site, memory: Memory) -> Markup | None:
    """Name the agent, unless an author or a subagent has put the whole label on the page."""
    folder = memory.folder
    label = "" if folder.author or folder.subagent else agent_label(folder)
    return Markup("<span>{}</span>").format(label) if label else None


STATUS = Feature(above_memory=_status_banner)
PROPERTIES = Feature(above_memory=_frontmatter_links)
AUTHORS = Feature(facts=_agent, below_overview=_team_authors)
