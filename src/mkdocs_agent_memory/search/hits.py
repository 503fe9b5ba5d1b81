"""Search as the command and the MCP server offer it."""

from typing import NamedTuple

from mkdocs_agent_memory.search.excerpt import excerpt
from mkdocs_agent_memory.search.ranking import rank
from mkdocs_agent_memory.search.reader import Index
from mkdocs_agent_memory.search.record import Facets, Shown


class SearchHit(NamedTuple):
    page: Shown
    facets: Facets
    excerpt: str

    def as_json(self) -> dict[str, object]:
        """Only a memory that no longer holds has `status` and `superseded_by`."""
        page = self.page
        fields: dict[str, object] = {
            "project": self.facets.project,
            "file": page.file,
            "title": page.title,
            "url": page.url,
            "excerpt": self.excerpt,
        }
        if page.status:
            fields |= {
                "status": page.status,
                "superseded_by": page.successor and page.successor.file,
            }
        return fields


class Results(NamedTuple):
    hits: list[SearchHit]
    total: int
    corrected: dict[str, str]


def search(index: Index, query: str, projects: set[str], kind: str | None, limit: int) -> Results:
    """Return the best hits in some projects, and of one type if `kind` is given."""

    def passes(row: Facets) -> bool:
        return row.project in projects and (not kind or row.type == kind.lower())

    rows, wanted, corrected = rank(index, query, passes)
    pages = [(index.page(row), index.rows[row]) for row in rows[:limit]]
    hits = [SearchHit(page, facets, excerpt(page, wanted)) for page, facets in pages]
    return Results(hits, len(rows), corrected)
