"""Work out what a memory is called."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from urllib.parse import unquote

from mkdocs_agent_memory.core.document import Document
from mkdocs_agent_memory.core.messages import cut_short
from mkdocs_agent_memory.core.source import Note, SourceFolder, Value, strings
from mkdocs_agent_memory.links.resolver import TYPES, fold, stem

_MAX_TITLE = 200
_MAX_ALIASES = 50

_SAYS_NOTHING = frozenset(
    ["here", "link", "this", "see", "more", "details", "file", "note", "notes", "read-more", ""]
)
_TYPE_PREFIX = re.compile(rf"^(?:{'|'.join(TYPES)})_(?=.)")
_H1 = re.compile(r"(?m)^ {0,3}# +(.{1,300})|^(\S.{0,300})\n=+ *$")
_LABELLED_LINK = re.compile(
    r"\[(?P<label>[^\[\]\n]+)\]\(<?(?P<path>[^()<>#\n]+)|\[\[(?P<name>[^\[\]|\n]+)\|([^\[\]\n]+)"
)


def all_names(folder: SourceFolder, notes: Sequence[Note]) -> dict[Note, tuple[str, ...]]:
    """Collect each name and title of these files, which are withheld and so were not parsed."""
    labels: dict[str, list[str]] = defaultdict(list)
    for index in (note for note in folder.notes if notes and note.is_index):
        for label, path, name, alias in _LABELLED_LINK.findall(index.body.value):
            labels[fold(stem(unquote(path) or name))].append(label or alias)

    def names(note: Note) -> Iterator[str]:
        yield note.frontmatter.text("name") or ""
        yield from aliases(note.frontmatter.data)
        yield from ("".join(heading) for heading in _H1.findall(note.body.value)[:1])
        yield from labels.get(fold(stem(note.file)), ())[:_MAX_ALIASES]

    return {note: tuple(dict.fromkeys(filter(None, names(note)))) for note in notes}


def aliases(extra: Mapping[str, Value]) -> tuple[str, ...]:
    """Return the other names that links may use: the title, and a list or string of aliases."""
    names = list(_texts(extra, "title"))
    for key in ("aliases", "alias"):
        given = list(_texts(extra, key))
        is_string = any(isinstance(v, str) for k, v in extra.items() if k.lower() == key)
        names += given[0].split(",") if is_string and given else given
    return tuple(name.strip() for name in names[:_MAX_ALIASES] if name.strip() and "‹" not in name)


def own_title(document: Document, extra: Mapping[str, Value], name: str | None, file: str) -> str:
    """Choose `title` where `name` is a slug, else the H1, else the name, made readable."""
    heading = next((heading.text for heading in document.headings if heading.level == 1), None)
    stated = None if name and " " in name else next(_texts(extra, "title"), "").strip()
    if title := stated or heading:
        return _one_line(title)
    if name and " " in name:
        return _one_line(name)
    # `project-ppt-lab` in `project_ppt-lab.md`: only the file tells where the type ends.
    if not name or (fold(name) == fold(stem(file)) and _TYPE_PREFIX.match(stem(file))):
        name = stem(file)
    words = " ".join(re.split(r"[-_\s]+", _TYPE_PREFIX.sub("", name))).strip() or name or file
    first = words.partition(" ")[0]
    return _one_line(words[0].upper() + words[1:] if first.islower() else words)


def link_title(label: str | None, name: str, file: str) -> str | None:
    """Return an index's link text, unless it is only the file's name or a word like "here"."""
    label = _one_line(label or "")
    if fold(label) in _SAYS_NOTHING and fold(label) != fold(stem(file)):
        return None
    if label.lower().endswith(".md") and (" " not in label or stem(label) == stem(file)):
        return None
    is_slug = " " not in label and (label.islower() or "_" in label)
    if is_slug and (re.search("[-_]", label) or fold(label) in (fold(name), fold(stem(file)))):
        return None
    return label or None


def _texts(extra: Mapping[str, Value], wanted: str) -> Iterator[str]:
    return (
        text for key, value in extra.items() if key.lower() == wanted for text in strings(value)
    )


def _one_line(text: str) -> str:
    return cut_short(" ".join(text.split()), _MAX_TITLE)
