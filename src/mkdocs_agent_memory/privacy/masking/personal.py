"""Details that identify a person or a machine without being credentials."""

import ipaddress
import os
import re
from collections.abc import Iterator
from functools import lru_cache

from mkdocs_agent_memory.model.text import MASKED, Edit

_USER = r"\w(?:[\w.@-]{0,62}\w)?"
# Anything else before the slash makes it part of a URL or of a relative path.
_PATH_START = r"(?:(?<![\w./~})\]%\#-])|(?<=\b_)|(?<=file://)|(?<=://file)|(?<=:///)|(?<=\\[nt])|(?<=\s-[A-Za-z])|(?<=unix://))"
_WINDOWS_USER = rf"(?:{_USER}(?:[ ]{_USER}){{1,2}}(?=[\\/])|{_USER}(?:~\d)?)"
_HOME = re.compile(
    rf"""
    (?:
        (?:(?<![A-Za-z0-9])[A-Za-z](?::|%3A)|{_PATH_START}(?:/mnt|/cygdrive)?/[a-z])
        (?:\\{{1,4}}|/)(?i:users)(?:\\{{1,4}}|/)(?!Public\b){_WINDOWS_USER}
      | \\\\wsl(?:\$|\.localhost)\\[\w.-]{{1,40}}\\home\\{_USER}
      | (?<![\w/])(?P<slash>\\/|%2F)(?:home|Users)(?P=slash){_USER}
      | {_PATH_START}
        (?:(?:/var|/usr|/export|/data|(?:/System)?/(?:mnt|Volumes)/[\w-]{{1,40}})?/(?:home|Users)/
           (?!Shared\b|linuxbrew\b){_USER}
         | /root(?![\w-]|\.\w))
    )
    """,
    re.VERBOSE,
)
_HOME_HINTS = (
    "/home/",
    "\\home\\",
    "/root",
    "sers/",
    "sers\\",
    "SERS/",
    "SERS\\",
    "/home\\",
    "%2F",
)
_SLUG = re.compile(r"(?<![\w-])(?:(?:[A-Za-z]-|-mnt-[a-z])?-Users|-home)-[A-Za-z0-9]+")

_UUID = r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"
_UUID_HINT = re.compile(r"-[0-9a-fA-F]{4}-[0-9a-fA-F]{4}-")
_SESSION = re.compile(
    rf"""(?i:session(?:[ _-]?id)?s?|(?:conversation|thread)[ _-]?id|resume|claude[ ]-r)
         ["'`*]{{0,3}}[:=]?\*{{0,2}}
         (?P<ids>[ ]{{0,4}}(?:`{_UUID}`|\({_UUID}\)|{_UUID})(?:(?:,|[ ]and)[ ]`?{_UUID}`?)*)
       | (?i:session(?:[ _-]?id)?s?)["']?[:=]?[ ]?["'`(/_-](?P<quoted>{_UUID})
       | (?P<file>{_UUID})
         (?=\.jsonl|/(?:subagents|scratchpad|tool-results|tasks|session-memory)\b)""",
    re.VERBOSE,
)
_SESSION_URL = re.compile(r"(?<=/code/session_)[A-Za-z0-9]{16,}")

_EMAIL = re.compile(
    r"(?<![\w.+%-])(?!git@)[\w.+%-]{1,64}@(?:[\w-]{1,63}\.){1,8}"
    r"(?!(?:png|jpe?g|gif|svg|webp|service|md)\b)[A-Za-z]{2,24}(?![\w-]|:[\w~/])"
)
_IPV4 = re.compile(r"(?<![A-Za-z0-9.])\d{1,3}(?:\.\d{1,3}){3}(?![A-Za-z0-9]|\.\d)")
_IPV6 = re.compile(
    r"(?<![\w.])(?<![0-9a-fA-F:]:)(?:[0-9a-fA-F]{0,4}:){2,7}"
    r"(?:\d{1,3}(?:\.\d{1,3}){3}|[0-9a-fA-F]{1,4}|(?<=::))(?!\w|:[\w:])"
)
_VERSION_BEFORE = re.compile(r"(?i)(?:\b(?:version|ver|release|build|v)[\s:=\"'`*]{0,4}|\w[=>~]=)$")


def personal_edits(text: str, *, emails: bool, addresses: bool) -> list[Edit]:
    """Edits for published text, in order. They may overlap, which `Text.edit` resolves."""
    edits = [*_homes(text), *_sessions(text)]
    if emails and "@" in text:
        edits += (Edit(*match.span(), MASKED) for match in _EMAIL.finditer(text))
    if addresses:
        edits += _addresses(text)
    return sorted(edits)


def _homes(text: str) -> Iterator[Edit]:
    if "/" in text or "\\" in text or "-" in text:
        spans: dict[int, int] = {}
        if any(hint in text for hint in _HOME_HINTS):
            spans.update(match.span() for match in _HOME.finditer(text))
        if "-home-" in text or "-Users-" in text:
            spans.update(match.span() for match in _SLUG.finditer(text))
        home = os.environ.get("HOME") or os.environ.get("USERPROFILE", "")
        for spelling, pattern in _own_home(home):
            if spelling in text:
                for match in pattern.finditer(text):
                    spans[match.start()] = max(match.end(), spans.get(match.start(), 0))
        yield from (Edit(start, end, "~") for start, end in spans.items())


@lru_cache(maxsize=4)
def _own_home(home: str) -> list[tuple[str, re.Pattern[str]]]:
    home = home.rstrip("/\\")
    if len(home) < 3:  # containers set HOME to "/"
        return []
    paths = sorted({home, home.replace("\\", "/"), home.replace("\\", "\\\\")})
    slug = re.sub(r"[^A-Za-z0-9]", "-", home)
    # A one-word home such as `/app` also occurs in URLs, and its slug reads as an option.
    is_distinctive = slug.count("-") > 1
    path_start = "" if is_distinctive else _PATH_START
    slug_start = r"(?<![\w-])" if is_distinctive else "(?<=projects/)"
    return [
        *((path, re.compile(rf"{path_start}{re.escape(path)}(?![\w-]|\.\w)")) for path in paths),
        (slug, re.compile(rf"{slug_start}{slug}(?![A-Za-z0-9])")),
    ]


def _sessions(text: str) -> Iterator[Edit]:
    if "/code/session_" in text:
        yield from (Edit(*match.span()) for match in _SESSION_URL.finditer(text))
    if _UUID_HINT.search(text):
        for match in _SESSION.finditer(text):
            yield Edit(*match.span(match.lastindex or 0))


def _addresses(text: str) -> Iterator[Edit]:
    matches = list(_IPV4.finditer(text))
    if "::" in text or text.count(":") >= 7:
        # `Face::add` and `items[1::2]` are valid addresses too, but no real one is that short.
        matches += (match for match in _IPV6.finditer(text) if _is_likely_ipv6(match[0]))
    for match in matches:
        try:
            address = ipaddress.ip_address(match[0])
        except ValueError:
            continue
        if address.is_loopback or address.is_unspecified or match[0].startswith("255."):
            continue
        if not _VERSION_BEFORE.search(text[max(0, match.start() - 12) : match.start()]):
            yield Edit(*match.span(), MASKED)


def _is_likely_ipv6(value: str) -> bool:
    return value.find(":") == 4 and any(map(str.isdigit, value))
