"""Find the memory that a link means."""

import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache

from mkdocs_agent_memory.core.document import Link
from mkdocs_agent_memory.core.view import Address, Target

TYPES = ("project", "feedback", "reference", "user")

_PUNCTUATION = re.compile(r"(?:[^\w/]|_)+")
_ELSEWHERE = re.compile(r"^(?:[/~]|\.\./|[A-Za-z][\w+.-]*:)")
_ATTACHMENT = re.compile(
    r"(?i)\.(?:png|jpe?g|gif|webp|avif|svg|bmp|pdf|canvas|base|mp[34]|m4a|wav|ogg|flac|webm|mov)$"
)
_IN_MEMORY_FOLDER = re.compile(r"(?:^|([^/]*)/)memory/(.+)")

MISSING = Target("missing")
FILE = Target("file")


@lru_cache(maxsize=50_000)
def fold(name: str) -> str:
    """Normalise a name, so that those that differ only in case and punctuation are equal."""
    return _PUNCTUATION.sub("-", unicodedata.normalize("NFKC", name).casefold()).strip("-")


def stem(file: str) -> str:
    return without_suffix(file.rpartition("/")[2])


def without_suffix(file: str) -> str:
    return file[:-3] if file[-3:].lower() == ".md" else file


def is_reference(link: Link, *, in_index: bool) -> bool:
    """Tell whether a reader sees a link. A file name in backticks is one only in an index."""
    if link.kind == "code":
        return in_index or link.target.startswith("mem:")
    return link.kind != "definition"


def is_attachment(link: Link) -> bool:
    """Tell whether it names a kind of file that Obsidian embeds, and so no unwritten memory."""
    return _ATTACHMENT.search(link.target) is not None


class Resolver:
    def __init__(
        self, addresses: Iterable[Address], aliases: Collection[tuple[str, Iterable[str]]]
    ) -> None:
        """Index the files. `aliases` has, by project id, the names that `[[project/x]]` may use."""
        self._index: dict[tuple[str, str, str], list[Address]] = defaultdict(list)
        self._subfolders: set[tuple[str, str]] = set()
        for address in addresses:
            self._subfolders.add((address.project, posixpath.dirname(address.file)))
            for tier, name in dict.fromkeys(_names(address)):
                self._index[address.project, tier, _composed(name)].append(address)
        self._projects: dict[str, list[str]] = defaultdict(list)
        for project, names in aliases:
            for name in {fold(name) for name in names}:
                self._projects[name].append(project)
        self._projects.update({fold(project): [project] for project, _ in aliases})

    def resolve(self, link: Link, origin: Address) -> Target:
        if link.kind in ("wiki", "embed"):
            return self.named(link.target, origin)
        if link.kind == "code" and link.target.startswith("mem:"):
            return self.named(link.target.removeprefix("mem:"), origin)
        if not link.target:
            return Target("memory", (origin.key,))
        return self._at_path(link.target.replace("\\", "/"), origin, exact=link.kind == "code")

    def named(self, target: str, origin: Address) -> Target:
        """Resolve `[[target]]`."""
        name = without_suffix(target.strip())
        if not name:
            return Target("memory", (origin.key,))
        alias, _, rest = name.partition("/")
        found = self._find(origin.project, name, origin) or self._find_in(alias, rest, origin)
        # From the top of an Obsidian vault, which is the memory folder or lies above it.
        inside = _IN_MEMORY_FOLDER.search(name)
        if not found and (path := inside[2] if inside else rest * (not alias)):
            found = self._find(origin.project, path, origin._replace(file=""), exact=True)
        return _target(found)

    def _at_path(self, target: str, origin: Address, *, exact: bool) -> Target:
        name = without_suffix(target)
        path = posixpath.normpath(posixpath.join(posixpath.dirname(origin.file), name))
        elsewhere = _ELSEWHERE.match(path) or _ELSEWHERE.match(name.lstrip("./") or name)
        if name == target and (elsewhere or exact or "." in posixpath.basename(target)):
            return FILE
        found = [] if elsewhere else self._find(origin.project, name, origin, exact=exact)
        if not found and (match := _IN_MEMORY_FOLDER.search(name)):
            if match[1] and fold(match[1]) in self._projects:
                found = self._find_in(match[1], match[2], origin)
            else:
                found = self._find(origin.project, match[2], origin, exact=True)
        if found:
            return _target(found)
        in_folder = (origin.project, posixpath.dirname(path)) in self._subfolders
        return MISSING if in_folder and name != target and not (exact or elsewhere) else FILE

    def _find_in(self, alias: str, name: str, origin: Address) -> list[Address]:
        projects = self._projects.get(fold(alias), []) if name else []
        root = origin._replace(file="")
        return [found for project in projects for found in self._find(project, name, root)]

    def _find(
        self, project: str, name: str, origin: Address, *, exact: bool = False
    ) -> list[Address]:
        """Find the best match in the link's own folder, else among its author's, else among all."""
        elsewhere = []
        for tier, wanted in _lookups(name, origin.file, exact):
            if found := self._index.get((project, tier, _composed(wanted))):
                if own := [address for address in found if address.folder == origin.folder]:
                    return own
                elsewhere.append(found)
        for found in elsewhere:
            if by_author := [address for address in found if address.author == origin.author]:
                return by_author
        return elsewhere[0] if elsewhere else []


def _composed(name: str) -> str:
    """Join each accent to its letter, since macOS may store them apart."""
    return unicodedata.normalize("NFC", name)


def _names(address: Address) -> Iterator[tuple[str, str]]:
    path = without_suffix(address.file)
    yield "path", path
    for name in dict.fromkeys(filter(None, (stem(address.file), address.name, path))):
        yield "exact", name
        if folded := fold(name):
            yield "folded", folded
            kind, _, rest = folded.partition("-")
            if rest and (kind in TYPES or kind == address.type):
                yield "unprefixed", rest
    for alias in address.aliases:
        yield "alias", fold(alias) or alias
    for slash in re.finditer("/(?=.*/)", path):
        yield "ending", fold(path[slash.end() :])


def _lookups(name: str, origin_file: str, exact: bool) -> Iterator[tuple[str, str]]:
    yield "path", posixpath.normpath(posixpath.join(posixpath.dirname(origin_file), name))
    name = name.removeprefix("./")
    yield "path", name
    if not exact:
        yield "exact", name
        yield "folded", fold(name)
        yield "unprefixed", fold(name)
        yield "alias", fold(name) or name
        yield "ending", fold(name)


def _target(found: list[Address]) -> Target:
    keys = tuple(address.key for address in found)
    return Target("memory" if len(keys) == 1 else "ambiguous", keys) if keys else MISSING
