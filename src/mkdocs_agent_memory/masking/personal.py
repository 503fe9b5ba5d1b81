"""Find e-mail and IP addresses, phone numbers, home folders and session ids."""

import ipaddress
import os
import re
from collections.abc import Container, Iterator
from functools import lru_cache
from typing import NamedTuple

from mkdocs_agent_memory.core.text import Edit
from mkdocs_agent_memory.masking.shapes import UUID
from mkdocs_agent_memory.masking.spans import lines_with
from mkdocs_agent_memory.sources.slugs import REST_OF_USER

EMAIL = "e-mail address"
IP_ADDRESS = "IP address"
PHONE = "phone number"

# Each pattern starts at a rare character and looks back from it, which keeps the search quick.
_DOMAIN = re.compile(
    r"(?:@|%40|&#64;)(?:[\w-]{1,63}\.){1,8}"
    r"(?!(?:png|jpe?g|gif|svg|webp|service|route|md|json|ya?ml|js)\b)"
    r"[A-Za-z]{2,24}(?![A-Za-z0-9-]|_+[^\W_]|:[\w~/])"
)
_MAILBOX = re.compile(r"[0-9A-Za-zÀ-ӿ](?:[0-9A-Za-zÀ-ӿ_.+%-]|\\_){0,63}$")
_NOBODY = re.compile(r"(?i)(?:no|do-?not)-?reply")

_IPV4 = re.compile(r"[0-9](?<![A-Za-z0-9.].)[0-9]{0,2}(?:\.[0-9]{1,3}){3}(?![A-Za-z0-9]|\.\d)")
# `Face::add` and `items[1::2]` are valid addresses too, but no real one is that short.
_IPV6_AFTER_FIRST_GROUP = re.compile(
    r":(?<=(?<![\w.])(?<![0-9a-fA-F:]:)[0-9a-fA-F]{4}:)(?:[0-9a-fA-F]{0,4}:){1,6}"
    r"(?:\d{1,3}(?:\.\d{1,3}){3}|[0-9a-fA-F]{1,4}|(?<=::))(?!\w|:[\w:])"
)
_VERSION_BEFORE = re.compile(
    r"(?i)(?:\b(?:version|ver|release|build|v)[\s:=\"'`*]{0,4}|\w[=>~]=|§ ?)$"
)
_LIKE_A_VERSION = re.compile(r"\d\.\d\.\d\d?\.")
"""The start of an address that is more often a version, such as `1.1.0.27`."""
_NO_HOST = (
    r"(?!(?:ip|host|server|box|vm|vps|ssh|ping|dns|proxy|gateway|addr\w*|at|on|to|from|via|is) )"
)
_PACKAGE = rf"{_NO_HOST}[a-z][\w.-]{{0,40}} "
_LISTED = r"(?:,|,? and| [+/&]) "
_RELEASE = r"v?\d+\.\d+(?:\.\d+)?(?!\.?\d)"
_LONG_RELEASE = r"(?P<value>\d\.\d\d\.\d\.\d+)(?![\d:/])"
_AMONG_VERSIONS = [
    re.compile(rf"(?i)\w {_RELEASE}{_LISTED}{_PACKAGE}{_LONG_RELEASE}"),
    re.compile(rf"(?i)(?<![\w.-]){_PACKAGE}{_LONG_RELEASE}{_LISTED}{_PACKAGE}{_RELEASE}"),
    re.compile(rf"(?i)grad\w\w?\w? from (\d)\.\d\.\d\d?\.\d+ to (?=\1\.){_LONG_RELEASE}"),
    re.compile(r"(?i)\bkernel (?P<value>[2-6]\.\d\d?\.\d+\.\d)(?![\d:/])"),
]
"""As in `numpy 1.26.4 + opencv 4.10.0.84` in either order, `upgraded from 4.8.1.78 to 4.10.0.84`
and `kernel 5.15.153.1`."""

_NUMBER = re.compile(
    r"[+(0-9](?<![A-Za-z0-9_.,/#=+-].)[0-9](?:[ .-]?(?:[0-9]|\([0-9]{1,4}\))|\)){7,18}"
    r"(?<=[0-9])(?![A-Za-z0-9_]|[.,:/-][0-9])"
)
_PHONE = re.compile(
    r"""\+[1-9](?:\d{9,13}|\d{0,2}[ .-]?\(\d{1,4}\)[\d .-]{6,}|\d{0,2}[ .-]\d{7,11}
               |\d{0,2}(?P<gap>[ .-])\d{1,5}(?:(?:(?P=gap)|-)\d{2,8}){1,4}(?<!\.\d\d\d\d\d))
      | (?:1-)?(?:\([2-9]\d\d\)[ ]?\d{3}-|[2-9]\d\d(?P<dash>[.-])\d{3}(?P=dash))\d{4}
      | \(?0[1-9]\d{0,3}\)?[ -]\d{3,4}[ -]?\d{3,4} | 0[1-9](?:[ .]\d\d){4}""",
    re.VERBOSE,
)
_PHONE_BEFORE = re.compile(
    r"(?i)(?:phone|\btel\b|mobile?|\bcell|\bcall|\bfax|hotline|whatsapp|wechat|tel[eé]fon\w*|celular|sđt"
    r"|điện thoại|телефон|전화|연락처|电话|電話|手机|手機|טלפון|هاتف)"
    r"(?: number| is| on| at)*\W{0,5}$"
)

_USER = r"\w(?:[\w.@-]{0,62}\w)?"
# Anything else before the slash makes it part of a URL or of a relative path.
_PATH_START = r"(?:(?<![\w./~})\]%\#-])|(?<=\b_)|(?<=file://)|(?<=://file)|(?<=:///)|(?<=\\[nt])|(?<=\s-[A-Za-z])|(?<=unix://))"
_WINDOWS_USER = rf"(?:{_USER}(?:[ ]{_USER}){{1,2}}(?=[\\/])|{_USER}(?:~\d)?)"
_SLASH = r"(?:\\{1,4}|/)"
_HOME = re.compile(
    rf"""
    (?:
        (?:(?<![A-Za-z0-9])[A-Za-z](?::|%3A)|{_PATH_START}(?:/mnt|/cygdrive)?/[a-z])
        {_SLASH}(?i:users){_SLASH}(?!Public\b){_WINDOWS_USER}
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


class Detail(NamedTuple):
    start: int
    end: int
    kind: str


def personal_details(
    text: str, *, doubtful: bool = False, prefer: Container[str] = ()
) -> list[Detail]:
    """Find the details, in order and with none overlapping.

    `doubtful` adds those that hardly identify anybody, such as `noreply@…` and `1.1.0.27`.
    Details that overlap become one, of the first one's kind unless another's is in `prefer`.
    """
    found = [*_emails(text, doubtful), *_ip_addresses(text, doubtful), *_phones(text)]
    details: list[Detail] = []
    for detail in sorted(found):
        if details and detail.start < (last := details[-1]).end:
            kind = detail.kind if detail.kind in prefer else last.kind
            details[-1] = Detail(last.start, max(detail.end, last.end), kind)
        else:
            details.append(detail)
    return details


def personal_edits(text: str) -> list[Edit]:
    """Shorten home folders and remove session ids, for published text.

    The edits are in order. They may overlap, which `Text.edit` resolves.
    """
    return sorted([*_homes(text), *_sessions(text)])


def _emails(text: str, doubtful: bool) -> Iterator[Detail]:
    for domain in _DOMAIN.finditer(text):
        mailbox = _MAILBOX.search(text, max(0, domain.start() - 64), domain.start())
        if mailbox and mailbox[0] != "git" and (doubtful or not _NOBODY.fullmatch(mailbox[0])):
            yield Detail(mailbox.start(), domain.end(), EMAIL)


def _ip_addresses(text: str, doubtful: bool) -> Iterator[Detail]:
    spans = [match.span() for match in _IPV4.finditer(text)]
    spans += ((match.start() - 4, match.end()) for match in _IPV6_AFTER_FIRST_GROUP.finditer(text))
    for start, end in spans:
        value = text[start:end]
        if (
            _is_of_a_machine(value)
            and not _VERSION_BEFORE.search(text[max(0, start - 12) : start])
            and (doubtful or not _is_likely_a_version(text, start, end))
        ):
            yield Detail(start, end, IP_ADDRESS)


def _is_likely_a_version(text: str, start: int, end: int) -> bool:
    around = max(0, start - 80), end + 80
    listed = (m.start("value") for one in _AMONG_VERSIONS for m in one.finditer(text, *around))
    return bool(_LIKE_A_VERSION.match(text, start)) or start in listed


def _is_of_a_machine(value: str) -> bool:
    try:
        address = ipaddress.ip_address(value)
    except ValueError:
        return False
    is_special = address.is_loopback or address.is_unspecified or value.startswith("255.")
    return not is_special and any(map(str.isdigit, value))


def _phones(text: str) -> Iterator[Detail]:
    for number in _NUMBER.finditer(text):
        start, value = number.start(), number[0]
        if value[0] == "(" and ")" not in value:
            start, value = start + 1, value[1:]
        if 9 <= sum(map(str.isdigit, value)) <= 15 and (
            _PHONE.fullmatch(value) or _PHONE_BEFORE.search(text[max(0, start - 30) : start])
        ):
            yield Detail(start, number.end(), PHONE)


def _homes(text: str) -> Iterator[Edit]:
    if "/" in text or "\\" in text or "-" in text:
        found = _on_hinted_lines(_HOME, _HOME_HINT, text)
        found += _on_hinted_lines(_SLUG, _SLUG_HINT, text)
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
    for match in _on_hinted_lines(_SESSION, _UUID_HINT, text):
        yield Edit(*match.span(match.lastindex or 0))


def _on_hinted_lines(
    pattern: re.Pattern[str], hint: re.Pattern[str], text: str
) -> list[re.Match[str]]:
    return [match for line in lines_with(hint, text) for match in pattern.finditer(text, *line)]
