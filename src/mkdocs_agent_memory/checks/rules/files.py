"""Report faults within one file."""

import re
from collections.abc import Iterator

from mkdocs_agent_memory.checks.passages import prose
from mkdocs_agent_memory.checks.rule import Fault, Subject, rule
from mkdocs_agent_memory.core.merges import conflicts, whole_conflicts
from mkdocs_agent_memory.core.report import Place
from mkdocs_agent_memory.core.source import Note
from mkdocs_agent_memory.core.text import MASKED
from mkdocs_agent_memory.core.view import Memory
from mkdocs_agent_memory.sources.notes import frontmatter_lines

_CUT_ENDINGS = ("...", "…", ",", " (", " —", " -")
_NUMBERED = r"(?:issues?|prs?|mr|gh|pull request|ticket|bug|task)"
# A writer that takes " #41" for a comment leaves "Issue", "Batch 2 — PR" or "Refunds (see".
_CUT_AT_NUMBER = re.compile(
    rf"(?:^|[—–:;,+(] ?| - |\b(?:of|in|for|from|via|see|fixes|closes) (?!.*s\Z))"
    rf"(?:github )?{_NUMBERED}\Z"
    r"|\([^()]{1,30}\Z",
    re.IGNORECASE,
)
_FOR_A_FOLDER = (
    "Check the folder's permissions, restore it from git, or upgrade if its format is newer."
)
_LONGEST_CUT = 40
"""No match of `_CUT_AT_NUMBER` is longer, so only the end of a description is searched."""
_ABOUT_CONFLICTS = re.compile(r"(?i)[ck]onfli|marker|<<< SEARCH")


@rule(
    "secret",
    "error",
    title="Secrets",
    reason="The site masks the value, but it is still in the file, and agents still read it.",
    fix="Remove the value, say where it is kept instead, and have the credential replaced.",
)
def secret(subject: Subject) -> Iterator[Fault]:
    for memory in subject.every_file():
        if memory.masked:
            yield from _secrets(subject, memory)


@rule(
    "skipped",
    "error",
    title="Unreadable files",
    reason="The file could not be read, so it has no page and no other rule has checked it.",
    fix="Save it as a text file within the size limits, or remove it.",
    names_hidden_files=True,
)
def skipped(subject: Subject) -> Iterator[Fault]:
    for project, folder, file, reason, root in subject.report.skipped:
        fix = None if project else _FOR_A_FOLDER
        yield Fault(
            Place(project, folder, file, None, root), 1, f"Skipped because {reason}.", fix=fix
        )


@rule(
    "unresolved-merge",
    "warning",
    title="Unresolved merges",
    reason="The file holds both sides of a merge, and an agent reads both as true.",
    fix="Keep what holds of each side, and remove the marker lines.",
)
def unresolved_merge(subject: Subject) -> Iterator[Fault]:
    for memory in subject.every_file():
        if line := subject.cache.call(_first_marker, memory):
            yield Fault(memory, line, f"Line {line} is a marker of an unresolved merge.")


@rule(
    "frontmatter",
    "warning",
    title="Damaged frontmatter",
    reason="An agent picks memories by their descriptions, and may lose one that is badly written.",
    fix="Make the block valid YAML, with a whole one-line description in quotes.",
)
def frontmatter(subject: Subject) -> Iterator[Fault]:
    for folder in subject.judgement.folders:
        for judged in folder.files:
            if not (memory := subject.view.files.get(judged.address.key)):
                continue
            for line, message in memory.problems:
                yield Fault(memory, line, f"{message[:1].upper()}{message[1:]}.")
            if not memory.is_index and (
                fault := subject.cache.call(_description_fault, memory, judged.note)
            ):
                yield Fault(memory, memory.description_line, fault)


@rule(
    "encoding",
    "info",
    title="Not Unicode",
    reason="The encoding was guessed, so the page may be garbled. A build holds it until approved.",
    fix="Save the file as UTF-8.",
)
def encoding(subject: Subject) -> Iterator[Fault]:
    for memory in subject.every_file():
        if name := memory.assumed_encoding:
            yield Fault(memory, 1, f"The file is not Unicode, and was read as {name}.")


def _secrets(subject: Subject, memory: Memory) -> Iterator[Fault]:
    certain = [masked for masked in memory.masked if masked.certain]
    # An index's line about a withheld memory is gone, and so is what was masked in it.
    shown = set(memory.body.text.lines)
    is_in_fields = any(masked.line is None for masked in certain)
    in_fields = _lines_in_frontmatter(subject, memory) if is_in_fields else {}
    for line, kind in certain:
        if line is None:
            part = "the file's name or frontmatter" if MASKED in memory.file else "the frontmatter"
            number = found.pop() if (found := in_fields.get(kind)) else 1
            yield Fault(memory, number, f"A value in {part} is masked: {kind}.")
        elif line in shown:
            yield Fault(memory, line, f"A value on line {line} is masked: {kind}.")


def _lines_in_frontmatter(subject: Subject, memory: Memory) -> dict[str, list[int]]:
    """List the frontmatter's lines that hold each kind of secret, last line first."""
    scanner = subject.judgement.cleaner.scanner
    found: dict[str, list[int]] = {}
    for number, line in reversed(list(enumerate(frontmatter_lines(memory), 1))):
        key, _, value = line.partition(":")
        is_field = value.strip() and scanner.is_secret_field(key.strip(), value.strip(" \"'"))
        for kind in ["secret field"] if is_field else [hit.kind for hit in scanner.find(line)]:
            found.setdefault(kind, []).append(number)
    return found


def _first_marker(memory: Memory) -> int | None:
    """Find the line on disk. A fence may hold an example, if the file is about conflicts."""
    text = memory.body.text
    if not conflicts(text.value):
        return None
    found = [] if _ABOUT_CONFLICTS.search(text.value) else whole_conflicts(text.value)
    found += conflicts(prose(text.value))
    return text.lines[min(found)[0]] if found else None


def _description_fault(memory: Memory, note: Note) -> str | None:
    on_disk = note.frontmatter
    if (memory.description or "").endswith(_CUT_ENDINGS):
        return "The description looks cut off."
    if memory.description and _lost_a_number(memory.description, memory.body.text.value):
        return "The description looks cut off at a `#`, which starts a comment unless it is quoted."
    values = on_disk.every("description")
    if on_disk.text("description") or any(isinstance(v, list | dict) and v for v in values):
        return None
    if values:
        return "The description is empty."
    # Plain notes, and those with a key or two of their own, never meant to have one.
    return "There is no description." if on_disk.text("name") and on_disk.text("type") else None


def _lost_a_number(description: str, body: str) -> bool:
    """Tell whether the description ends where a `#123` would follow, by its words or the body."""
    ending = " ".join(description.split()[-2:])
    if re.match(r"\d", body.partition(f"{ending} #")[2]):
        return True
    return _CUT_AT_NUMBER.search(description, len(description) - _LONGEST_CUT) is not None
