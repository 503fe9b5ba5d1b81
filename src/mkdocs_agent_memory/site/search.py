"""Make the search page and its index."""

import re
from collections import defaultdict
from collections.abc import Iterator
from urllib.parse import quote

from mkdocs_agent_memory.core.document import Heading
from mkdocs_agent_memory.core.view import Memory
from mkdocs_agent_memory.search.layout import FOLDER, Facets, Record, Shown, Successor
from mkdocs_agent_memory.search.similar import own_words
from mkdocs_agent_memory.search.words import words
from mkdocs_agent_memory.site.html import prose
from mkdocs_agent_memory.site.labels import row_type
from mkdocs_agent_memory.site.markdown.files import path_of
from mkdocs_agent_memory.site.outputs import Asset, Page
from mkdocs_agent_memory.site.pages import instructions
from mkdocs_agent_memory.site.site import Site

_MAX_INDEX_LINE = 500
_MAX_FINDINGS = 3
_LONG, _DEEPEST, _MAX_SECTIONS = 2000, 3, 200
"""From so many characters on, an instruction file is found by its sections, down to that level."""
_MARKUP = re.compile(r"[*`|]|^[\s\d.+-]*[-+.] ")

ROUTE = "search/"


def records(site: Site) -> dict[str, Record]:
    """Return the record of each memory, index and instruction file or section, by its key."""
    lines = _index_lines(site)
    found = {
        key: _memory_record(site, one, lines.get(key, "")) for key, one in site.view.files.items()
    }
    for project in site.view.projects.values():
        for one in site.instructions(project).values():
            record = _record(site, one.content, site.url(one.route), one.file, "")
            facets = record.facets._replace(
                type=instructions.TYPE, author=None, agent=instructions.reader(one)
            )
            record = record._replace(facets=facets, modified=None)
            for id_, section in _sections(record, one.content):
                found[one.content.key + id_] = section
    return found


def search_index(site: Site) -> list[Asset]:
    """List the files of the search index, the manifest last."""
    from mkdocs_agent_memory.search.index import plan_index  # numpy is slow to import

    files = plan_index(list(records(site).values()), published=site.view.published)
    return [Asset(f"{FOLDER}/{name}", make) for name, make in files.items()]


def page(site: Site) -> Page:
    return Page(ROUTE, "Search", site.planned("search.html", ROUTE), in_menu=True)


def _memory_record(site: Site, memory: Memory, index_line: str) -> Record:
    url = site.url(memory)
    if prose.id_prefix(site, memory):
        url += f"#am-index-{site.project(memory).indexes.index(memory) + 1}"
    return _record(site, memory, url, prose.title_of(site, memory), index_line)


def _record(site: Site, memory: Memory, url: str, title: str, index_line: str) -> Record:
    pieces, folder = prose.plain_pieces(site, memory.body), memory.folder
    own = site.words.result().get(memory.key) or own_words(memory.body.document.plain)
    newer, abstract = site.view.successor(memory), site.reviews.abstract(memory)
    verdict, findings = _reviewed(site, memory)
    return Record(
        Shown(
            url=url,
            file=memory.file,
            title=title,
            description=prose.summary_text(site, memory),
            index_line=index_line,
            text="".join(pieces),
            status=memory.status,
            successor=Successor(newer.file, newer.title, site.url(newer)) if newer else None,
            markdown=path_of(site, memory),
            summary=abstract.summary if abstract else "",
            day=f"{memory.modified:%Y-%m-%d}" if memory.key in site.view.files else None,
            verdict=verdict,
            findings=findings,
        ),
        Facets(
            project=folder.project,
            type=row_type(memory),
            author=folder.author,
            agent=folder.agent,
            withheld=bool(memory.withheld),
            status=site.reviews.why_over(memory) or "current",
            topic=(abstract and abstract.topic) or None,
        ),
        words=f"{own} {words(' '.join(pieces[1::2]))}",
        project_name=site.project(memory).name,
        modified=memory.modified,
        names=(memory.name, *memory.address.aliases),
        about=(*memory.tags, *(abstract.questions if abstract else ())),
    )


def _reviewed(site: Site, file: Memory) -> tuple[dict[str, str] | None, tuple[dict[str, str], ...]]:
    """Return a file's verdict and its most misleading findings, each with who and when."""
    verdict = None
    if said := site.reviews.verdict(file):
        verdict = {
            "verdict": said.verdict,
            "by": said.by,
            "date": f"{said.when:%Y-%m-%d}",
            "note": said.note,
        }
    findings = (
        {
            "rule": one.record.rule,
            "by": one.by,
            "date": f"{one.record.when:%Y-%m-%d}",
            "why": one.record.why,
        }
        for one in site.reviews.against(file)[:_MAX_FINDINGS]
    )
    return verdict, tuple(findings)


def _sections(whole: Record, file: Memory) -> Iterator[tuple[str, Record]]:
    """Cut a long instruction file's record at its headings. Yield each part, with its fragment."""
    document, text = file.body.document, f"\n{whole.shown.text}"
    headings = document.headings[bool(document.leading_h1) :] if len(text) > _LONG else ()
    cuts: list[tuple[int, Heading | None]] = [(0, None)]
    for heading in (one for one in headings if 0 < one.level <= _DEEPEST):
        if (
            len(cuts) <= _MAX_SECTIONS
            and (at := text.find(f"\n{heading.text}\n", cuts[-1][0] + 1)) > 0
        ):
            cuts.append((at, heading))
    for (start, opening), (end, _) in zip(cuts, [*cuts[1:], (len(text), None)], strict=True):
        own = text[start + 1 : end + 1]
        part = whole._replace(shown=whole.shown._replace(text=own), words=words(own))
        if opening:
            fragment, title = f"#{quote(opening.id)}", f"{file.file} › {opening.text}"
            shown = part.shown._replace(url=part.shown.url + fragment, title=title, description="")
            yield fragment, part._replace(shown=shown._replace(findings=()), is_section=True)
        else:
            yield "", part if cuts[1:] else whole


def _index_lines(site: Site) -> dict[str, str]:
    """Collect what the indexes say of each memory, besides its title."""
    found: dict[str, str] = {}
    for project in site.view.projects.values():
        for index in (*project.indexes, *(one for one in project.memories if one.is_hub)):
            for key, line in _entries(index).items():
                found.setdefault(key, line)
    return found


def _entries(index: Memory) -> dict[str, str]:
    """Find each memory's line. Where that has several links, cut it from its own to the next."""
    text, lines = index.body.text.value, defaultdict(list)
    for link, target in index.body.links():
        if target.kind == "memory":
            lines[link.line].append((link, target.keys[0]))
    found: dict[str, str] = {}
    for links in lines.values():
        first, last = links[0][0], links[-1][0]
        before = text[text.rfind("\n", 0, first.start) + 1 : first.start]
        line_end = text.find("\n", last.end) % (len(text) + 1)
        ends = [*(link.start for link, _ in links[1:]), line_end]
        for (link, key), end in zip(links, ends, strict=True):
            said = f"{before if link is first else ''} {text[link.end : end]}"[:_MAX_INDEX_LINE]
            found.setdefault(key, " ".join(_MARKUP.sub("", said).split()).strip("—–-:,· "))
    return found
