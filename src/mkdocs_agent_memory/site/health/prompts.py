"""Each project's fix prompt, and what fix-prompts.js needs to add the reviewer's flags to it."""

from collections.abc import Iterator

from mkdocs_agent_memory.checks.prompt import FLAG_ADVICE, Record, prompt
from mkdocs_agent_memory.model.finding import Place
from mkdocs_agent_memory.model.view import Memory, Project
from mkdocs_agent_memory.site import file_links
from mkdocs_agent_memory.site.health.finding_index import FindingIndex
from mkdocs_agent_memory.site.marks import fingerprint
from mkdocs_agent_memory.site.scripts import data_script
from mkdocs_agent_memory.site.site import Site


class Prompts:
    def __init__(self, site: Site) -> None:
        self._site, self._findings = site, site.derived(FindingIndex)
        self._entries: dict[str, tuple[Memory, int]] = {}
        for project in site.view.projects.values():
            for index in project.indexes:
                for entry in index.entries:
                    if site.view.files.get(entry.key, index).folder == index.folder:
                        self._entries.setdefault(entry.key, (index, entry.line))
        self._texts: dict[str, str] = {}

    def text(self, project: str) -> str:
        if project not in self._texts:
            self._texts[project] = prompt(self._findings.by_project.get(project, ()), self._place)
        return self._texts[project]

    def data(self, project: Project) -> str:
        site = self._site
        files = {
            file.key: (
                file_links.title(site, file),
                site.url(file),
                fingerprint(site, file),
                self._file(file),
            )
            for file in _files(site, project)
        }
        data = {"name": project.name, "prompt": self.text(project.id), "advice": FLAG_ADVICE}
        return data_script(data | {"files": files})

    def _place(self, place: Place) -> Record:
        if file := file_links.file_at(self._site, place):
            return self._file(file)
        folder = self._findings.folders.get(place.folder)
        author, subagent = (folder.author, folder.subagent) if folder else (None, None)
        return _filled(author=author, subagent=subagent, file=place.file)

    def _file(self, file: Memory) -> Record:
        site = self._site
        index, line = self._entries.get(file.key, (None, None))
        return _filled(
            author=file.folder.author,
            subagent=file.folder.subagent,
            file=file.file,
            path=file_links.local_path(site, file),
            in_repository=file_links.is_instruction(site, file),
            index=index and (file_links.local_path(site, index) or index.file),
            index_line=not site.view.published and line,  # a gap would tell of a withheld entry
        )


def prompt_data(site: Site, project: Project) -> str:
    return site.derived(Prompts).data(project)


def _files(site: Site, project: Project) -> Iterator[Memory]:
    yield from (*project.indexes, *project.memories)
    yield from (one.content for one in site.contexts.projects[project.id].instructions.values())


def _filled(**fields: object) -> Record:
    return {name: value for name, value in fields.items() if value}
