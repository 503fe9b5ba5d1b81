"""Write the data from which the browser makes the digest. digest-files.js reads it.

One small list has what ranges and filters need. The rest of a row is in parts, by project and
last change, so a week's digest loads only the first part of the projects that changed.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

from mkdocs_agent_memory.history import Change
from mkdocs_agent_memory.history.changes import Wording
from mkdocs_agent_memory.site import labels
from mkdocs_agent_memory.site.outputs import Asset
from mkdocs_agent_memory.site.panels import history, review
from mkdocs_agent_memory.site.panels.history import (
    ROUTE,
    past_html,
    present_html,
    summary,
    title,
    verb,
)
from mkdocs_agent_memory.site.scripts import data_script, library
from mkdocs_agent_memory.site.site import ASSETS, Site

_PART_SIZE = 20
_MAX_COMPARED = 1000
"""The last changed memories, whose rows say what to compare them with."""


def data_files(site: Site) -> Iterator[Asset]:
    files: list[tuple[list[Change], int]] = []
    parts: dict[str, dict[str, tuple[list[Change], bool]]] = {}
    seen = Counter[str]()
    for key, changes in _by_file(site).items():
        project = changes[0].memory.folder.project
        part = seen[project] // _PART_SIZE + 1
        seen[project] += 1
        files.append((changes, part))
        path = f"projects/{project}/changes--{part}.js"
        parts.setdefault(path, {})[key] = changes, len(files) <= _MAX_COMPARED
    yield Asset(f"{ROUTE}files.js", lambda: data_script([_listed(site, *one) for one in files]))
    yield from (Asset(path, partial(_part, site, rows)) for path, rows in parts.items())
    if site.history.has_diffs:
        yield Asset(f"{ASSETS}/diff.js", partial(library, "Diff", "diff-*/diff.min.js"))


def _part(site: Site, rows: dict[str, tuple[list[Change], bool]]) -> str:
    return data_script({key: _row(site, *row) for key, row in rows.items()})


def _by_file(site: Site) -> dict[str, list[Change]]:
    """Group changes by file, newest first. A deleted namesake's changes follow a memory's own."""
    files: dict[str, list[Change]] = {}
    for change in site.history.changes:
        key = change.memory.key
        if key not in files:
            files[key] = list(site.history.by_key.get(key, ()))
        if change.is_gone:
            files[key].append(change)
    return files


def _listed(site: Site, changes: Sequence[Change], part: int) -> tuple[object, ...]:
    memory, is_gone = changes[0].memory, changes[0].is_gone
    return (
        memory.key,
        review.DELETED if is_gone else site.derived(review.fingerprint, memory),
        memory.folder.project,
        labels.row_type(memory),
        None if is_gone else site.url(memory),
        part,
        [change.old_key for change in changes if change.old_key],
        [
            (int(c.when.timestamp()), verb(c), c.author or "", *_prints(site, changes[at:]))
            for at, c in enumerate(changes)
        ],
        review.DELETED if is_gone else site.derived(review.words_print, memory),
        not is_gone and site.reviews.is_confirmed(memory),
    )


def _prints(site: Site, changes: Sequence[Change]) -> Iterator[str]:
    """Yield the fingerprints before and after the first change, empty where no text is shown."""
    for wording, up_to in zip(changes[0].wordings or (), (changes[1:], changes), strict=False):
        text = wording.with_keys
        yield text and review.text_hash(text) + review.replacements(up_to)


def _row(site: Site, changes: Sequence[Change], is_compared: bool) -> dict[str, object]:
    newest, memory = changes[0], changes[0].memory
    row = {
        "title": title(newest),
        "folder": labels.folder_label(memory.folder),
        "file": memory.is_index and memory.file,
        "status": not newest.is_gone and memory.status,
        "isWithheld": bool(memory.withheld),
        "isUnrecorded": newest.basis == "unrecorded",
        "summary": summary(site, newest),
        "oldFiles": {at: (c.old_file, c.old_folder) for at, c in enumerate(changes) if c.old_file},
        "isCut": memory.key in site.history.cut,
        "maskedAt": [at for at, change in enumerate(changes) if change.masked_changed],
        "findings": not newest.is_gone and history.findings(site, memory),
        "compare": is_compared and not newest.is_gone and history.compare_with(site, memory),
        **_texts(site, changes),
    }
    return {name: value for name, value in row.items() if value}


def _texts(site: Site, changes: Sequence[Change]) -> dict[str, object]:
    """Write each version as positions in one list of lines, since versions share most lines."""
    lines: dict[str, int] = {}

    def numbered(text: str) -> list[int]:
        return [lines.setdefault(line, len(lines)) for line in text.split("\n")]

    wordings = (wording for change in changes for wording in change.wordings or ())
    texts = {
        review.text_hash(wording.with_keys): numbered(wording.with_keys)
        for wording in dict.fromkeys(wordings)
        if wording.with_keys
    }
    html = {
        review.text_hash(wording.with_keys): numbered(_html(site, changes[0], wording))
        for wording in dict.fromkeys(_shown_whole(changes))
    }
    return {"lines": list(lines), "texts": texts, "html": html}


def _shown_whole(changes: Sequence[Change]) -> Iterator[Wording]:
    """Yield the versions that a range may show as added or as deleted."""
    is_new = False
    for change in reversed(changes):
        is_new = is_new or change.kind == "added"
        if change.wordings and change.kind == "deleted":
            yield change.wordings[0]
        elif change.wordings and is_new:
            yield change.wordings[1]


def _html(site: Site, newest: Change, wording: Wording) -> str:
    memory = newest.memory
    now = (memory.description or "", memory.body.text.value.strip())
    if not newest.is_gone and (wording.description, wording.body) == now:
        return present_html(site, memory)
    return site.cache.call(past_html, wording)
