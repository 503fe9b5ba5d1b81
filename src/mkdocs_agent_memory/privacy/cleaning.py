"""Take out of a text what must not be seen, whichever file it is in."""

from functools import lru_cache, partial
from typing import NamedTuple

from mkdocs_agent_memory.model.paths import digest, slugify
from mkdocs_agent_memory.model.settings import Policy
from mkdocs_agent_memory.model.text import MASKED, Edit, Text
from mkdocs_agent_memory.model.view import Masked
from mkdocs_agent_memory.privacy.masking import (
    EMAIL,
    IP_ADDRESS,
    Scanner,
    personal_details,
    personal_edits,
)
from mkdocs_agent_memory.privacy.passages import comments, may_hide, private_passages

_SHORT_VALUES = 8192


class Cleaned(NamedTuple):
    text: Text
    masked: tuple[Masked, ...]
    passages: int
    secrets: tuple[str, ...]
    """What was masked, so that its repeats can be. It never enters a view."""


class Cleaner:
    def __init__(self, policy: Policy, *, published: bool) -> None:
        self.policy = policy
        self.published = published
        self.scanner = Scanner(policy.patterns, policy.allow)
        self.value = lru_cache(_SHORT_VALUES)(lambda value: self.text(Text.of(value)))
        """As `text`, for keys and short values, most of which recur in every file."""

    def __reduce__(self) -> tuple[object, ...]:
        """How a worker process gets it."""
        return partial(Cleaner, published=self.published), (self.policy,)

    def text(self, text: Text) -> Cleaned:
        passages = 0
        if may_hide(text.value):
            private = private_passages(text.value)
            passages = len(private)
            if self.published:
                text = text.edit(private)
                text = text.edit(comments(text.value))
        hits = self.scanner.find(text.value)
        masked, line, position = [], 0, 0
        for hit in hits:
            line += text.value.count("\n", position, hit.start)
            position = hit.start
            masked.append(Masked(text.lines[line], hit.kind))
        secrets = tuple(text.value[hit.start : hit.end] for hit in hits)
        text = text.edit(Edit(hit.start, hit.end, MASKED) for hit in hits)
        if self.published:
            text = text.edit([*personal_edits(text.value), *self._details(text.value)])
        return Cleaned(text, tuple(masked), passages, secrets)

    def _details(self, text: str) -> list[Edit]:
        asked = {EMAIL: self.policy.emails, IP_ADDRESS: self.policy.ip_addresses}
        details = personal_details(text, examples=True) if any(asked.values()) else []
        return [Edit(start, end, MASKED) for start, end, kind in details if asked.get(kind)]

    def string(self, value: str) -> str:
        """For a name, which may hold bytes that are not UTF-8."""
        return self.value(value.encode(errors="replace").decode()).text.value

    def url(self, path: str, *originals: str) -> str:
        """Mask in a part of a URL the secrets of the names that it was made from."""
        for name in (path, *originals):
            for hit in self.scanner.find(name):
                if secret := slugify(name[hit.start : hit.end]):
                    path = path.replace(secret, f"masked-{digest(path)}")
        return path

    def file(self, file: str) -> str:
        """A masked path keeps its folders and its ending, whatever a pattern matched."""
        stem, dot, ending = file.rpartition(".") if "." in file[1:] else (file, "", "")
        if not ending.isalpha() or len(ending) > 4:
            stem, dot, ending = file, "", ""
        parts = (part and (self.string(part) or MASKED) for part in stem.split("/"))
        return "/".join(parts) + dot + ending
