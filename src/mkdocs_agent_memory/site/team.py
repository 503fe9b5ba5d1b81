"""Who the memory came from: when each author last collected, and which agent wrote a memory."""

from collections import Counter
from datetime import date

from markupsafe import Markup

from mkdocs_agent_memory.model.view import Memory
from mkdocs_agent_memory.site.feature import Feature
from mkdocs_agent_memory.site.labels import agent_label
from mkdocs_agent_memory.site.site import Site


def _authors(site: Site) -> Markup | None:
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
    """With an author or a subagent, the page has the part's whole label already."""
    folder = memory.folder
    label = "" if folder.author or folder.subagent else agent_label(folder)
    return Markup("<span>{}</span>").format(label) if label else None


FEATURE = Feature(facts=_agent, below_overview=_authors)
