"""Take home folders and session ids out of published text."""

import os
import re
from collections.abc import Iterator
from functools import lru_cache

from mkdocs_agent_memory.model.text import Edit
from mkdocs_agent_memory.privacy.masking.runs import lines_with
from mkdocs_agent_memory.privacy.masking.shapes import UUID
from mkdocs_agent_memory.sources.slugs import REST_OF_USER

_USER = r"\w(?:[\w.@-]{0,62}\w)?"
# Anything else before the slash makes it part of a URL or of a relative path.
_PATH_START = r"(?:(?<![\w./~})\]%\#-])|(?<=\b_)|(?<=file://)|(?<=://file)|(?<=:///)|(?<=\\[nt])|(?<=\s-[A-Za-z])|(?<=unix://))"
_WINDOWS_USER = rf"(?:{_USER}(?:[ ]{_USER}){{1,2}}(?=[\\/])|{_USER}(?:~\d)?)"
_SLASH = r"(?:\\{1,4}|/)"
_HOME = re.compile(
    rf"""
    (?:
        (?:(?<![A-Za-z0-9])[A-Za-z](?::|%3A)|{_PATH_START}(?:/mnt|/cygdrive)?/[a-z])
        (?:\\{{1,4}}|/)(?i:users)(?:\\{{1,4}}|/)(?!Public\b){_WINDOWS_USER}
      | (?:(?<![\w:/\\])|(?<=file:)|(?<=vscode-remote:))   # a network share, such as WSL's
        (?:\\{{2,8}}(?:\?\\UNC\\)?[\w.$-]{{1,60}}|/{{2,5}}(?i:wsl)(?:\$|%24|\.localhost|(?:\+|%2B)[\w.-]{{1,40}}))
        (?:{_SLASH}[\w.$-]{{1,40}}){{0,3}}?{_SLASH}
        (?i:homes?|users){_SLASH}(?!Public\b){_WINDOWS_USER}
      | (?<![\w/])(?P<slash>\\/|%2F)(?:home|Users)(?P=slash){_USER}
      | {_PATH_START}
        (?:(?:/var|/usr|/export|/data|(?:/System)?/(?:mnt|Volumes)/[\w-]{{1,40}})?/(?:home|Users)/
           (?!Shared\b|linuxbrew\b){_USER}
         | /root(?![\w-]|\.\w))
    )
    """,
    re.VERBOSE,
)
_HOME_HINT = re.compile(r"[/\\F](?:[Hh]ome|root|[Uu](?:sers|SERS))")
_SLUG_HINT = re.compile("-(?:home|Users)-")
_SLUG = re.compile(
    r"(?<![\w-])(?:[A-Za-z]-|-mnt-[a-z]|-{1,2}(?i:wsl)[\w.$-]{0,60}?|-(?:var|usr|export|data))?"
    rf"-(?:Users|home)-[A-Za-z0-9]+{REST_OF_USER}"
)

_UUID = UUID.pattern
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


def personal_edits(text: str) -> list[Edit]:
    """Edits for published text, in order. They may overlap, which `Text.edit` resolves."""
    return sorted([*_homes(text), *_sessions(text)])


def _homes(text: str) -> Iterator[Edit]:
    if "/" in text or "\\" in text or "-" in text:
        found = *_matches(_HOME, _HOME_HINT, text), *_matches(_SLUG, _SLUG_HINT, text)
        spans = dict(match.span() for match in found)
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
    for match in _matches(_SESSION, _UUID_HINT, text):
        yield Edit(*match.span(match.lastindex or 0))


def _matches(pattern: re.Pattern[str], hint: re.Pattern[str], text: str) -> list[re.Match[str]]:
    return [match for line in lines_with(hint, text) for match in pattern.finditer(text, *line)]
