"""Take out of a text what must not be seen, whichever file it is in."""

from functools import lru_cache
from typing import NamedTuple

from mkdocs_agent_memory.model.occurrence import Occurrence
from mkdocs_agent_memory.model.paths import digest, slugify
from mkdocs_agent_memory.model.settings import Policy
from mkdocs_agent_memory.model.text import MASKED, Edit, Text
from mkdocs_agent_memory.model.view import Masked
from mkdocs_agent_memory.privacy.approvals import DETAILS, is_approved
from mkdocs_agent_memory.privacy.masking import (
    EMAIL,
    IP_ADDRESS,
    Hit,
    Scanner,
    personal_details,
    personal_edits,
)
from mkdocs_agent_memory.privacy.masking.hit import POSSIBLE_PASSWORD
from mkdocs_agent_memory.privacy.occurrences import blanked, occurrences
from mkdocs_agent_memory.privacy.passages import comments, may_hide, private_passages

_SHORT_VALUES = 8192


class Cleaned(NamedTuple):
    text: Text
    masked: tuple[Masked, ...]
    passages: int
    secrets: tuple[str, ...]
    """What was masked, so that its repeats can be. It never enters a view."""
    occurrences: tuple[Occurrence, ...]
    """What was found in the published text, masked or not."""


class Cleaner:
    def __init__(self, policy: Policy, *, published: bool) -> None:
        self.policy = policy
        self.published = published
        self.scanner = Scanner(policy.patterns, policy.allow)
        options = {EMAIL: policy.emails, IP_ADDRESS: policy.ip_addresses}
        self._always_masked = {kind for kind, is_set in options.items() if is_set}
        self.value = lru_cache(_SHORT_VALUES)(
            lambda text, label="": self.text(Text.of(text), label)
        )
        """As `text`, for keys and short values, most of which recur in every file."""

    def text(self, text: Text, label: str = "") -> Cleaned:
        """`label` is the key that a value of the frontmatter stands under."""
        public, passages = _public(text)
        shown = public if self.published else text
        hits = self._find(shown.value, label)
        # The audit is about the published text, in the local view too.
        found = occurrences(public, hits if shown is public else self._find(public.value, label))
        return self._cleaned(shown, hits, tuple(found), passages)

    def field(self, key: str, value: str, outer: str) -> Cleaned:
        """A value of the frontmatter, which its key alone may show to be a secret or a number."""
        if not self.scanner.is_secret_field(key, value, outer):
            return self.value(value, f"{key}: " if value.lstrip("+(")[:1].isdigit() else "")
        kind = POSSIBLE_PASSWORD if value.isalpha() else "secret field"
        text, hits = Text.of(value), [Hit(0, len(value), kind, certain=not value.isalpha())]
        return self._cleaned(text, hits, tuple(occurrences(text, hits)), 0)

    def _find(self, text: str, label: str) -> list[Hit]:
        """The secrets, the suspects, and the details that are left to an audit."""
        hits = self.scanner.find(text)
        rest = label + blanked(text, hits)
        details = [one for one in personal_details(rest) if one.kind not in self._always_masked]
        if not details:
            return hits
        # A user's name in a home path may be an address, and goes with the path.
        rest = (
            Text.of(rest).edit(Edit(a, b, " " * (b - a)) for a, b, _ in personal_edits(rest)).value
        )
        shift = len(label)
        return sorted(
            hits
            + [
                Hit(start - shift, end - shift, kind, certain=False)
                for start, end, kind in details
                if start >= shift and rest[start:end].strip()
            ]
        )

    def _cleaned(
        self, text: Text, hits: list[Hit], found: tuple[Occurrence, ...], passages: int
    ) -> Cleaned:
        hidden = [hit for hit in hits if self._hides(hit, text.value)]
        masked, line, position = [], 0, 0
        for hit in hidden:
            line += text.value.count("\n", position, hit.start)
            position = hit.start
            if hit.kind not in DETAILS:
                masked.append(Masked(text.lines[line], hit.kind))
        # Any other detail is found by its own shape, wherever it stands.
        repeated = (hit for hit in hidden if hit.kind not in (EMAIL, IP_ADDRESS))
        secrets = tuple(text.value[hit.start : hit.end] for hit in repeated)
        text = text.edit(Edit(hit.start, hit.end, MASKED) for hit in hidden)
        if self.published:
            text = text.edit([*personal_edits(text.value), *self._by_option(text.value)])
        return Cleaned(text, tuple(masked), passages, secrets, found)

    def _hides(self, hit: Hit, text: str) -> bool:
        if hit.kind in DETAILS and not (self.published and self.policy.approved is not None):
            return False
        return hit.certain or not is_approved(self.policy, hit.kind, text[hit.start : hit.end])

    def _by_option(self, text: str) -> list[Edit]:
        details = personal_details(text, doubtful=True) if self._always_masked else []
        return [Edit(a, b, MASKED) for a, b, kind in details if kind in self._always_masked]

    def string(self, value: str) -> str:
        """For a name, which may hold bytes that are not UTF-8."""
        return self.value(value.encode(errors="replace").decode()).text.value

    def url(self, path: str, *originals: str) -> str:
        """Mask in a part of a URL the secrets of the names that it was made from."""
        for name in (path, *originals):
            for hit in self._find(name, ""):
                if self._hides(hit, name) and (secret := slugify(name[hit.start : hit.end])):
                    path = path.replace(secret, f"masked-{digest(path)}")
        return path

    def file(self, file: str) -> str:
        """A masked path keeps its folders and its ending, whatever a pattern matched."""
        stem, ending = split_ending(file)
        return "/".join(part and (self.string(part) or MASKED) for part in stem.split("/")) + ending


def split_ending(file: str) -> tuple[str, str]:
    """The ending has its dot, or is empty."""
    stem, dot, ending = file.rpartition(".") if "." in file[1:] else (file, "", "")
    return (stem, dot + ending) if ending.isalpha() and len(ending) <= 4 else (file, "")


def _public(text: Text) -> tuple[Text, int]:
    """Without private passages and comments, and how many passages it had."""
    if not may_hide(text.value):
        return text, 0
    private = private_passages(text.value)
    text = text.edit(private)
    return text.edit(comments(text.value)), len(private)
