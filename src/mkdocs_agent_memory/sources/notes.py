"""Read the files of one memory folder, and measure its index against the load limit."""

import os
import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from itertools import islice
from pathlib import Path

from mkdocs_agent_memory.core import workers
from mkdocs_agent_memory.core.cache import NO_CACHE, Cache, Job
from mkdocs_agent_memory.core.messages import UnreadableError
from mkdocs_agent_memory.core.source import (
    Assignment,
    Guess,
    Load,
    Note,
    Original,
    Problem,
    Skipped,
    SourceFolder,
)
from mkdocs_agent_memory.core.text import Edit, Text
from mkdocs_agent_memory.core.view import Memory
from mkdocs_agent_memory.sources import frontmatter
from mkdocs_agent_memory.sources.dates import from_timestamp, stated_date
from mkdocs_agent_memory.sources.files import Decoded, decode, read_bytes, read_text
from mkdocs_agent_memory.sources.instruction_files import list_files, place_of
from mkdocs_agent_memory.sources.manifest import checksum
from mkdocs_agent_memory.sources.stamps import stamp
from mkdocs_agent_memory.sources.walk import (
    is_conflict,
    is_left_out,
    is_markdown,
    not_memory,
    real,
    walk,
)

MAX_LINES = 200
MAX_UNITS = 25_000
"""UTF-16 code units."""

_FENCE_OR_COMMENT = re.compile(r"^[ \t]*(`{3,}|~{3,})|^ {0,3}<!--", re.MULTILINE)
_REST_OF_LINE = re.compile(r"[ \t]*\n")


def without_block_comments(text: Text) -> Text:
    """Drop the HTML comments that start a line outside fenced code, as the agent does."""
    edits, position, fence = [], 0, ""
    while match := _FENCE_OR_COMMENT.search(text.value, position):
        position = match.end()
        if match[1]:
            if not fence:
                fence = match[1]
            elif match[1].startswith(fence):
                fence = ""
        elif not fence:
            close = text.value.find("-->", position)
            if close < 0:
                break
            rest = _REST_OF_LINE.match(text.value, close + 3)
            position = rest.end() if rest else close + 3
            edits.append(Edit(match.start(), position))
    return text.edit(edits)


def cut_index(body: Text) -> tuple[str, Load]:
    """Return the part of an index's body that loads, and its measure against the limit."""
    text = without_block_comments(body)
    blank = len(text.value) - len(text.value.lstrip("\n"))
    lines = text.value.strip("\n").split("\n") if text.value.strip() else []
    units, kept = -1, 0
    for number, line in enumerate(lines, 1):
        units += len(line.encode("utf-16-le", "surrogatepass")) // 2 + 1
        if number <= MAX_LINES and units <= MAX_UNITS:
            kept = number
    cut_line = text.lines[blank + kept] if kept < len(lines) else None
    return "".join(f"{line}\n" for line in lines[:kept]), Load(len(lines), max(units, 0), cut_line)


def share(load: Load) -> float:
    """Return the share of the nearer limit that an index uses. Over 1, it is cut."""
    return max(load.lines / MAX_LINES, load.units / MAX_UNITS)


INDEX = "MEMORY.md"


def read_folders(folders: Sequence[SourceFolder], cache: Cache) -> list[SourceFolder]:
    """Return the same folders, with what is in them."""
    by_source = defaultdict(list)
    for folder in folders:
        by_source[folder.source].append(folder)
    listed = [_list(folder, by_source[folder.source]) for folder in folders]
    read = iter(cache.map(_read, [job for _, jobs in listed for job in jobs], workers.run_all))
    filled = []
    for folder, jobs in listed:
        results = list(islice(read, len(jobs)))
        if cache.keeps:  # what kept a file from being read may have passed, with the same stamp
            pairs = zip(jobs, results, strict=True)
            results = [_read(*job) if isinstance(one, Skipped) else one for job, one in pairs]
        skipped = [*folder.skipped, *(one for one in results if isinstance(one, Skipped))]
        skipped.sort(key=lambda one: one.file)
        notes = tuple(one for one in results if isinstance(one, Note))
        filled.append(replace(folder, notes=notes, skipped=tuple(skipped)))
    return filled


def _list(folder: SourceFolder, siblings: Sequence[SourceFolder]) -> tuple[SourceFolder, list[Job]]:
    """List a folder, with `_read`'s arguments for each file. Links may lead into `siblings`."""
    if not os.path.lexists(folder.path):
        return folder, []
    top = real(folder.path)
    if not folder.info.inferred and not top.is_relative_to(real(folder.source)):
        return replace(folder, skipped=(Skipped(".", "it is a link out of its source"),)), []
    contents = walk(folder.path, folder.left_out)
    files, skipped = contents.files, contents.skipped
    names = {file for file, _ in files}
    if folder.originals:  # a masked name sorts elsewhere than its original did
        order = {file: position for position, file in enumerate(folder.originals)}
        files.sort(key=lambda pair: order.get(pair[0], len(order)))
    jobs: list[Job] = []
    for file, entry in files:
        try:
            path = _followed(Path(entry.path), siblings) if entry.is_symlink() else top / file
            found = (file, path, _is_index(file, names), stamp(path))
            jobs.append((folder.agent, folder.originals.get(file), *found))
        except UnreadableError as error:
            skipped.append(Skipped(file, str(error)))
    images = tuple(name for name, _ in contents.images)
    ignored = tuple(not_memory(folder.path, contents))
    return replace(folder, skipped=tuple(skipped), images=images, ignored=ignored), jobs


def _read(
    agent: str,
    original: Original | None,
    file: str,
    path: Path,
    is_index: bool,
    _stamp: Hashable,
) -> Note | Skipped:
    """Read one file. The stamp is for the cache, so that `serve` reads only what has changed."""
    try:
        text = decode(read_bytes(path), allow_empty=False)
        return make_note(agent, original, file, path, text, _time(path), is_index)
    except UnreadableError as error:
        return Skipped(file, str(error))


def is_memory(folder: SourceFolder, file: str) -> bool:
    """Tell whether a file of that name would be read."""
    is_working_file = file.split("/")[0] in folder.left_out
    return is_markdown(file) and not (is_left_out(file) or is_working_file or is_conflict(file))


def make_note(
    agent: str,
    original: Original | None,
    file: str,
    path: Path,
    decoded: Decoded,
    file_time: datetime,
    is_index: bool,
) -> Note:
    text, encoding = decoded
    fields, body = frontmatter.split(text)
    stated = stated_date(fields)
    is_index = is_index and agent != "codex"  # its MEMORY.md is the memory itself
    is_capped = is_index and agent == "claude" and "/" not in file
    note = Note(
        file=file,
        path=path,
        frontmatter=fields,
        body=body,
        modified=stated or file_time,
        date_source="frontmatter" if stated else "file",
        is_index=is_index,
        load=cut_index(body)[1] if is_capped else None,
        guess=Guess(encoding, checksum(text)) if encoding else None,
    )
    return (
        _as_original(note, original) if original and original.checksum == checksum(text) else note
    )


def frontmatter_lines(memory: Memory) -> list[str]:
    """Read the unmasked lines above a body again. Parsed keys keep no line, and few need one."""
    count = memory.body.text.lines[0] - 1
    try:
        return read_text(memory.path).split("\n", count)[:count]
    except UnreadableError:
        return []


def read_instruction(root: Path, name: str, cache: Cache = NO_CACHE) -> Note:
    """Read a repository's Markdown file, which may be empty."""
    path = root / name
    return cache.call(_instruction, name, real(path), read_bytes(path), _time(path))


def instruction_notes(root: Path, cache: Cache) -> Iterator[Note]:
    """Read the instruction files of a repository, passing over any that cannot be read."""
    for name in filter(place_of, list_files(root)[0]):
        with suppress(UnreadableError):
            yield read_instruction(root, name, cache)


def _instruction(name: str, path: Path, data: bytes, file_time: datetime) -> Note:
    note = make_note("", None, name, path, decode(data), file_time, is_index=False)
    return replace(note, modified=file_time, date_source="file", is_instruction=True)


def _as_original(note: Note, original: Original) -> Note:
    """Give a collected copy the date, lines and measures of the file that it was made from."""
    body, fields, runs = note.body, note.frontmatter, original.line_runs()
    if sum(map(len, runs)) == len(body.lines):
        body = Text(body.value, [line for run in runs for line in run])
    problems = tuple(Problem(one.line, one.message) for one in original.problems)
    consent = [Assignment("publish", True, None)] if original.opted_in else []
    return replace(
        note,
        frontmatter=replace(fields, problems=problems, assignments=(*fields.assignments, *consent)),
        body=body,
        modified=original.modified,
        date_source=original.date_source,
        load=original.load,
        original=original,
    )


def _is_index(file: str, names: set[str]) -> bool:
    """Tell whether a file is the index. `memory.md` is, unless MEMORY.md is beside it."""
    name = file.rpartition("/")[2]
    return name == INDEX or (
        name.lower() == INDEX.lower() and file.removesuffix(name) + INDEX not in names
    )


def _followed(link: Path, siblings: Sequence[SourceFolder]) -> Path:
    target = real(link)
    if not os.path.exists(target):
        return link  # reading it says whether it is broken or loops
    for folder in siblings:
        top = real(folder.path)
        if target.is_relative_to(top) and is_memory(folder, target.relative_to(top).as_posix()):
            return target
    raise UnreadableError("it is a link that leads out of the source's memory")


def _time(path: Path) -> datetime:
    try:
        return from_timestamp(path.stat().st_mtime)
    except OSError as error:
        raise UnreadableError("it was deleted while being read") from error
