"""Take out of a text what must not be seen, whichever file it is in."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from mkdocs_agent_memory.core.report import Occurrence
from mkdocs_agent_memory.core.settings import Policy
from mkdocs_agent_memory.core.text import MASKED, Edit, Text
from mkdocs_agent_memory.core.urls import digest, slugify
from mkdocs_agent_memory.core.view import Masked
from mkdocs_agent_memory.masking import (
    PHONE,
    Detail,
    Hit,
    Scanner,
    personal_details,
    personal_edits,
)
from mkdocs_agent_memory.masking.spans import POSSIBLE_PASSWORD
from mkdocs_agent_memory.privacy.passages import without_private
from mkdocs_agent_memory.privacy.values import (
    DETAILS,
    NAME,
    Repeats,
    blanked,
    is_approved,
    occurrences,
    option_for,
)

_SHORT_VALUES = 8192
_PERSON_KEY = re.compile(
    r"(?i)(?:last[-_ ]?)?(?:written|authored|created|updated|modified|edited|added|saved|recorded"
    r"|captured|reported|requested|reviewed|approved|verified|confirmed)[-_ ]?by|authors?"
)
_AGENT = re.compile(r"(?i)(?:claude|codex|gemini|qwen|copilot|agent|assistant|user)(?:[ -]code)?")


class Cleaned(NamedTuple):
    text: Text
    masked: tuple[Masked, ...]
    passages: int
    secrets: tuple[str, ...]
    """What was masked, so that its repeats can be. It never enters a view."""
    occurrences: tuple[Occurrence, ...]
    """What was found in the published text, masked or not."""
    unshown: tuple[Occurrence, ...] = ()
    """The secrets of a text that has private passages or comments, with those in them."""


class Cleaner:
    def __init__(self, policy: Policy, secrets: Iterable[str] = (), *, published: bool) -> None:
        """Take the policy, and the `secrets` of all files once they are known."""
        self.policy = policy
        self.published = published
        self.repeats = Repeats(secrets)
        self.scanner = Scanner(policy.patterns, policy.allow)
        self._always_masked = {kind for kind in DETAILS if option_for(policy, kind)}
        self.value = lru_cache(_SHORT_VALUES)(
            lambda text, label="": self.text(Text.of(text), label)
        )
        """As `text`, for keys and short values, most of which recur in every file."""

    def text(self, text: Text, label: str = "", sections: Sequence[Edit] = ()) -> Cleaned:
        """Mask a text, and for the published view take out what is private.

        `label` is the key that a value of the frontmatter stands under. `sections` are private
        although nothing marks them.
        """
        public, passages = without_private(text, sections)
        hits = self._find(public.value, label)
        found = tuple(occurrences(public, hits))  # the audit is about these, in either view
        if public is text:
            return self._cleaned(text, hits, found, passages)
        whole = text.edit(_markers(sections))
        in_whole = self._find(whole.value, label)
        shown = (public, hits) if self.published else (whole, in_whole)
        unshown = self._secrets(whole, in_whole)
        return self._cleaned(*shown, found, passages)._replace(unshown=unshown)

    def secrets(self, text: str) -> tuple[Occurrence, ...]:
        """Find what must not be repeated of a text that is itself never shown."""
        return self._secrets(Text.of(text), self._find(text, ""))

    def _secrets(self, text: Text, hits: list[Hit]) -> tuple[Occurrence, ...]:
        hidden = [hit for hit in hits if _is_repeated(hit) and self._hides(hit, text.value)]
        return tuple(occurrences(text, hidden))

    def field(self, key: str, value: str, outer: str) -> Cleaned:
        """Clean a value of the frontmatter, whose key may show it to be a secret or a detail."""
        if not self.scanner.is_secret_field(key, value, outer):
            is_telling = _PERSON_KEY.fullmatch(key) or value.lstrip("+(")[:1].isdigit()
            return self.value(value, f"{key}: " if is_telling else "")
        kind = POSSIBLE_PASSWORD if value.isalpha() else "secret field"
        text, hits = Text.of(value), [Hit(0, len(value), kind, certain=not value.isalpha())]
        return self._cleaned(text, hits, tuple(occurrences(text, hits)), 0)

    def _find(self, text: str, label: str) -> list[Hit]:
        """Find the secrets, the suspects, and the details that wait for approval."""
        hits = self.scanner.find(text)
        rest = label + blanked(text, hits)
        details = personal_details(rest)
        if _PERSON_KEY.fullmatch(label.removesuffix(": ")):
            details += _name(rest, len(label), details)
        if not (details := [one for one in details if one.kind not in self._always_masked]):
            return hits
        # A user's name in a home path may be an address, and goes with the path.
        rest = blanked(rest, personal_edits(rest), " ")
        shift = len(label)
        for start, end, kind in details:
            value = rest[start:end]
            if start >= shift and value.strip() and not self.scanner.is_allowed(value):
                hits.append(Hit(start - shift, end - shift, kind, certain=False))
        return sorted(hits)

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
        secrets = tuple(text.value[hit.start : hit.end] for hit in hidden if _is_repeated(hit))
        text = text.edit(Edit(hit.start, hit.end, MASKED) for hit in hidden)
        if self.published:
            text = text.edit([*personal_edits(text.value), *self._by_option(text.value)])
        return Cleaned(text, tuple(masked), passages, secrets, found)

    def _hides(self, hit: Hit, text: str) -> bool:
        if hit.kind in DETAILS and not self.published:
            return False
        return hit.certain or not is_approved(self.policy, hit.kind, text[hit.start : hit.end])

    def _by_option(self, text: str) -> list[Edit]:
        kinds = self._always_masked if self.published else ()
        details = personal_details(text, doubtful=True, prefer=kinds) if kinds else []
        return [Edit(start, end, MASKED) for start, end, kind in details if kind in kinds]

    def string(self, value: str) -> str:
        """Clean a name, which may hold bytes that are not UTF-8."""
        return self.value(value.encode(errors="replace").decode()).text.value

    def url(self, path: str, *originals: str) -> str:
        """Mask in a part of a URL the secrets of the names that it was made from."""
        for name in (path, *originals):
            hidden: list[Hit | Edit] = [h for h in self._find(name, "") if self._hides(h, name)]
            for span in hidden + self._by_option(name):
                if secret := slugify(name[span.start : span.end]):
                    path = path.replace(secret, f"masked-{digest(path)}")
        return path

    def file(self, file: str) -> str:
        """Mask a path. It keeps its folders and its ending, whatever a pattern matched."""
        stem, ending = split_ending(file)
        parts = (p and (self.repeats.string(self.string(p)) or MASKED) for p in stem.split("/"))
        return "/".join(parts) + ending


def split_ending(file: str) -> tuple[str, str]:
    """Split a file's name from its ending, which has its dot or is empty."""
    stem, dot, ending = file.rpartition(".") if "." in file[1:] else (file, "", "")
    return (stem, dot + ending) if ending.isalpha() and len(ending) <= 4 else (file, "")


def _is_repeated(hit: Hit) -> bool:
    """Tell whether its repeats are masked. An address is found by its shape wherever it stands."""
    return hit.kind not in DETAILS or hit.kind == PHONE


def _name(field: str, start: int, details: Sequence[Detail]) -> list[Detail]:
    """Take the start of a value for a person's name, up to any secret or other detail in it."""
    end = min((one.start for one in details), default=len(field))
    name = field[start:end].partition("\0")[0].rstrip(" <([,")
    is_person = name and MASKED not in name and not _AGENT.fullmatch(name)
    return [Detail(start, start + len(name), NAME)] if is_person else []


def _markers(sections: Iterable[Edit]) -> Iterator[Edit]:
    """Mark sections as private passages, so that the local view shows them as such."""
    for start, end, _ in sections:
        yield Edit(start, start, "<!-- private -->\n")
        yield Edit(end, end, "\n<!-- /private -->\n\n")
