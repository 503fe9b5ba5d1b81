"""Clean a file's frontmatter."""

import re
from collections.abc import Callable
from typing import NamedTuple

from mkdocs_agent_memory.model.frontmatter import Frontmatter, Value
from mkdocs_agent_memory.model.text import MASKED
from mkdocs_agent_memory.model.view import Masked
from mkdocs_agent_memory.privacy.cleaning import Cleaner

MAX_TAGS = 50
"""Of one memory. Each tag costs a page."""

_SESSION = re.compile(
    r"(?:session(?:s|[-_ ]?ids?)?|(?:conversation|thread|chat)[-_ ]?ids?)$", re.IGNORECASE
)
_OWN_PLACE = ("name", "description", "type")


class Fields(NamedTuple):
    name: str | None
    description: str | None
    type: str | None
    extra: dict[str, Value]
    masked: tuple[Masked, ...]
    passages: int
    secrets: tuple[str, ...]


def clean_fields(frontmatter: Frontmatter, cleaner: Cleaner) -> Fields:
    masked: list[Masked] = []
    secrets: list[str] = []
    passages = 0

    def string(value: str) -> str:
        nonlocal passages
        cleaned = cleaner.value(value)
        masked.extend(Masked(None, hit.kind) for hit in cleaned.masked)
        secrets.extend(cleaned.secrets)
        passages += cleaned.passages
        return cleaned.text.value

    def pair(key: str, value: Value, outer: str = "") -> Value:
        if isinstance(value, dict):
            return {
                string(inner): pair(inner, item, key)
                for inner, item in value.items()
                if not (cleaner.published and _SESSION.search(inner))
            }
        if isinstance(value, list):
            return [pair(key, item, outer) for item in value]
        if value is None or isinstance(value, bool):
            return value
        if cleaner.scanner.is_secret_field(key, str(value), outer):
            masked.append(Masked(None, "secret field"))
            secrets.append(str(value))
            return MASKED
        cleaned = string(str(value))
        return value if cleaned == str(value) else cleaned

    name, description, kind = (
        string(frontmatter.text(key) or "").strip() or None for key in _OWN_PLACE
    )
    # A list under `description` has no place of its own, so it stays with the other keys.
    others = {
        key: value
        for key, value in frontmatter.data.items()
        if key.lower() not in _OWN_PLACE or (value and not frontmatter.text(key))
    }
    extra = pair("", others)
    assert isinstance(extra, dict)
    return Fields(
        name, description, kind and kind.lower(), extra, tuple(masked), passages, tuple(secrets)
    )


def map_strings(value: Value, change: Callable[[str], str]) -> Value:
    if isinstance(value, dict):
        return {change(key): map_strings(item, change) for key, item in value.items()}
    if isinstance(value, list):
        return [map_strings(item, change) for item in value]
    return change(value) if isinstance(value, str) else value


def tags(extra: dict[str, Value]) -> tuple[str, ...]:
    """From a list or a comma-separated string, in lower case and without a leading `#`."""
    value = next((item for key, item in extra.items() if key.lower() == "tags"), None)
    items = value if isinstance(value, list) else str(value or "").split(",")
    names = (
        str(item).lstrip(" #").rstrip().lower()
        for item in items
        if isinstance(item, str | int | float)
    )
    return tuple(dict.fromkeys(name for name in names if name and "‹" not in name))[:MAX_TAGS]
