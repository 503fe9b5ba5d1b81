"""Compile a judged file into a memory that may be shown, from the file and its redactor alone.

Today's memories, their old versions and instruction files all go through `compile_file`.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import NamedTuple

from mkdocs_agent_memory import markdown
from mkdocs_agent_memory.core import workers
from mkdocs_agent_memory.core.cache import Cache
from mkdocs_agent_memory.core.document import Document
from mkdocs_agent_memory.core.report import Omitted, Report
from mkdocs_agent_memory.core.source import Problem, Value, strings
from mkdocs_agent_memory.core.text import Text
from mkdocs_agent_memory.core.view import Address, Entry, Masked, Memory, Picture, Prose, Target
from mkdocs_agent_memory.links.entries import is_a_listing, starts_entry
from mkdocs_agent_memory.links.resolver import is_reference, stem
from mkdocs_agent_memory.memory import titles
from mkdocs_agent_memory.memory.judging import JudgedFile, Judgement, Redactor
from mkdocs_agent_memory.memory.status import with_own_status
from mkdocs_agent_memory.privacy.traces import Role
from mkdocs_agent_memory.privacy.withholding import flag_problems

_LINK = re.compile(r"\[\[[^\[\]\n]+\]\]|\[[^\[\]\n]*\]\([^():\n]+\.md(?:#[^()\n]*)?\)")

_MAX_TAGS = 50
"""Of one memory. Each tag costs a page."""


class Compiled(NamedTuple):
    files: dict[str, Memory]
    """Those of the view, by key."""
    images: dict[str, Picture]
    """Those that the files show, by their path below `projects/`."""
    report: Report


def compile_all(judgement: Judgement, cache: Cache) -> Compiled:
    jobs = [
        (file, judgement.redactors[folder.shown.key])
        for folder in judgement.folders
        for file in folder.files
        if not (judgement.published and file.reason)
    ]
    known = [
        part
        for (note, draft, _, _), redactor in jobs
        for part in (draft.body, draft.document, draft.summary, note.path, redactor.folder)
        if part
    ]
    memories = cache.map(compile_file, jobs, partial(workers.run_all, known=known))
    files, images, skipped = {}, {}, []
    for (file, redactor), memory in zip(jobs, memories, strict=True):
        key = redactor.folder.key
        files[file.address.key] = memory
        # From the finished text, which has lost the lines about withheld files.
        for link in memory.body.document.links if redactor.attachments else ():
            image, problem, _ = redactor.attachment(file.note, link.target)
            if image and link.kind != "code":
                images[key + image.url] = image.picture
            elif problem:
                skipped.append(Omitted(redactor.folder.project, key, link.target, problem))
    return Compiled(files, images, Report(skipped=tuple(skipped)))


def compile_file(file: JudgedFile, redactor: Redactor) -> Memory:
    note, draft, address, reason = file
    traces, repeats = redactor.traces, redactor.cleaner.repeats.including(draft.secrets)
    role: Role = "index" if note.is_index else "instructions" if note.is_instruction else "memory"

    def prose(
        text: Text, parse: Callable[[str], Document], parsed: Document | None, role: Role
    ) -> tuple[Prose, Prose]:
        """Return the text as first parsed, and without any trace. With none, `parsed` is reused."""
        return traces.prose(
            traces.without_wiki_links(repeats.text(text), address),
            address,
            lambda value: parsed if parsed and value == text.value else parse(value),
            lambda to: redactor.cleaner.published and redactor.attachment(note, to).is_withheld,
            role=role,
        )

    def plain(value: str) -> str:
        """Do the same for text that is not Markdown."""
        return traces.string(repeats.string(value), address)

    first, body = prose(draft.body, markdown.parse_again, draft.document, role)
    summary = None
    if draft.description:
        text = _on_first_line(draft.description)
        _, summary = prose(text, markdown.parse_inline, draft.summary, "description")
    name = draft.name and plain(draft.name)
    kind = draft.type and repeats.string(plain(draft.type).lower())  # a secret in either case
    is_hub = role == "memory" and is_a_listing(first, address.file)
    if is_hub:
        body = _names_as_links(body)
    extra = _map_strings(draft.extra, lambda value: traces.field(repeats.string(value), address))
    memory = Memory(
        address=address._replace(name=name, type=kind, aliases=titles.aliases(extra)),
        folder=redactor.folder,
        is_index=note.is_index,
        name=name or stem(address.file),
        title=titles.own_title(body.document, extra, name, address.file),
        type=kind,
        tags=_tags(extra),
        summary=summary,
        body=_with_images(file, redactor, body),
        extra=extra,
        modified=note.modified,
        date_source=note.date_source,
        withheld=reason,
        passages=draft.passages + (note.original.passages if note.original else 0),
        masked=_masked(file, redactor),
        problems=tuple(
            Problem(line, plain(redactor.cleaner.string(message)))
            for line, message in (*note.frontmatter.problems, *flag_problems(note))
        ),
        description_line=note.frontmatter.description_line,
        load=note.load,
        path=note.path,
        assumed_encoding=note.guess.encoding if note.guess else None,
        entries=tuple(_index_entries(file, redactor, first)) if note.is_index or is_hub else (),
        dangling=traces.dangling(first) if note.is_index or is_hub else (),
        properties=_properties(extra, address, redactor),
    )
    return with_own_status(memory, traces)


def _with_images(file: JudgedFile, redactor: Redactor, body: Prose) -> Prose:
    targets = []
    for link, target in body.links():
        image = redactor.attachment(file.note, link.target).image
        is_image = image and not target.keys and link.kind != "code"
        targets.append(
            Target("image", (redactor.folder.key + image.url,)) if image and is_image else target
        )
    return body._replace(targets=tuple(targets))


def _masked(file: JudgedFile, redactor: Redactor) -> tuple[Masked, ...]:
    """List what was masked in a file and, for a collected copy, in its original."""
    original = file.note.original
    earlier = [Masked(one.line, one.kind) for one in original.masked] if original else []
    return (
        *(Masked(line, redactor.cleaner.string(kind)) for line, kind in earlier),
        *(hit for hit in file.draft.masked if hit not in earlier),
    )


def _index_entries(file: JudgedFile, redactor: Redactor, first: Prose) -> Iterator[Entry]:
    """Yield an index's entries for the memories that are shown.

    They are read before any line is dropped, as one may list a withheld and a published memory.
    """
    note, draft, address, _ = file
    collected = redactor.collected_entries if note.original and note.is_index else ()
    for entry in (*collected, *_entries(first, only_own=not note.is_index)):
        if not redactor.traces.is_hidden(entry.key):
            yield entry._replace(label=entry.label and redactor.traces.string(entry.label, address))
    if draft.passages and redactor.cleaner.published:
        # The agent loads an entry in a private passage, so its memory is not unindexed.
        whole = redactor.traces.parsed(note.body, address, markdown.parse)
        entries = _entries(whole, only_own=not note.is_index)
        yield from (e._replace(label=None) for e in entries if not redactor.traces.is_hidden(e.key))


def _entries(index: Prose, *, only_own: bool) -> Iterator[Entry]:
    """Yield an entry for each link to a memory. A mention or a link to a part gives no title."""
    for link, target in index.links():
        if target.kind == "memory" and is_reference(link, in_index=True):
            is_own = starts_entry(index.text.value, link.start)
            if is_own or not only_own:
                line = index.text.lines[link.line]
                label = link.label if is_own and not link.fragment else None
                yield Entry(target.keys[0], line, label, is_own)


def _names_as_links(hub: Prose) -> Prose:
    """Make each memory's file name in backticks lead to that memory, as in MEMORY.md."""
    links = tuple(
        link._replace(kind="markdown") if link.kind == "code" and target.kind == "memory" else link
        for link, target in hub.links()
    )
    return hub._replace(document=hub.document._replace(links=links))


def _properties(extra: Mapping[str, Value], address: Address, redactor: Redactor) -> Prose | None:
    """Gather the links in the frontmatter, as a line for each key."""
    lines = [
        f"{key}: {', '.join(links)}"
        for key, value in extra.items()
        if (links := [link for text in strings(value) for link in _LINK.findall(text)])
    ]
    if not lines:
        return None
    text, parse = _on_first_line("\n".join(lines)), markdown.parse_inline
    return redactor.traces.prose(text, address, parse, lambda _: False, role="description")[1]


def _on_first_line(value: str) -> Text:
    return Text(value, [1] * (value.count("\n") + 1))


def _map_strings(values: Mapping[str, Value], change: Callable[[str], str]) -> dict[str, Value]:
    """Apply `change` to every key and string, and to a number as it is written."""

    def changed(value: Value) -> Value:
        if isinstance(value, dict):
            return _map_strings(value, change)
        if isinstance(value, list):
            return list(map(changed, value))
        if value is None or isinstance(value, bool):
            return value
        text = change(str(value))
        return value if text == str(value) else text

    return {change(key): changed(value) for key, value in values.items()}


def _tags(extra: Mapping[str, Value]) -> tuple[str, ...]:
    """Read the tags from a list or a string with commas, in lower case and without a `#`."""
    value = next((item for key, item in extra.items() if key.lower() == "tags"), None)
    items = value if isinstance(value, list) else str(value or "").split(",")
    names = (
        str(item).lstrip(" #").rstrip().lower()
        for item in items
        if isinstance(item, str | int | float)
    )
    return tuple(dict.fromkeys(name for name in names if name and "‹" not in name))[:_MAX_TAGS]
