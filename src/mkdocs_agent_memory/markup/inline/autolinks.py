"""Bare URLs and addresses, and those in angle brackets.

As on GitHub, a URL needs a scheme or `www.`, so `setup.py` is no domain. Unlike there, it ends
before a wiki link or a code span, which would otherwise be hidden inside it.
"""

import re

from mkdocs_agent_memory.markup.destinations import Destination
from mkdocs_agent_memory.markup.inline.state import InlineState
from mkdocs_agent_memory.model.text import MASKED, WITHHELD

_URL_START = re.compile(r"(?<![A-Za-z0-9])(?:(?i:https?|ftp)|(?<![./@-])www)\Z")
_URL_CHAR = r"[^\s<>\[\]()`\"\\‹\u3000-\u303f\uff00-\uff65]"
_URL_REST = re.compile(
    rf"(?:://|\.)(?:\w|\[[\da-f:]++\])(?:{_URL_CHAR}++|\({_URL_CHAR}*+\)|\[\w*+\](?!\())*+"
)
_TRAILING = "?!.,:;*_~'’”»…"
_MAILBOX = re.compile(r"(?<![\w.+/:@-])[A-Za-z0-9][A-Za-z0-9._+-]{0,63}\Z", re.ASCII)
# A colon and a path follow in `git@host.org:repo`, and `2x` in `icon@2x.png` is no host.
_MAIL_HOST = re.compile(r"@(?!\dx\.)(?:[A-Za-z0-9-]++\.)+[A-Za-z]{2,}+(?![A-Za-z0-9@-]|[:.]\w|:/)")
_BRACKETED = re.compile(r"<([^\s<>]++)>")
_ADDRESS = re.compile(r"[\w.+-]++@[A-Za-z0-9-]++(?:\.[A-Za-z0-9-]++)+")


def bare_url(state: InlineState) -> bool:
    start = _URL_START.search(state.pending[-6:])
    if not start or (start[0] == "www") != (state.src[state.pos] == "."):
        return False
    rest = _URL_REST.match(state.src, state.pos)
    if not rest:
        return False
    if state.src.startswith((MASKED, WITHHELD), rest.end()):  # what is left leads nowhere
        state.append_pending(rest[0])
        state.pos = rest.end()
        return True
    tail = rest[0].rstrip(_TRAILING)
    if not tail.strip(":/"):
        return False
    _link(state, start[0], tail, "https://" if start[0] == "www" else "")
    return True


def bare_email(state: InlineState) -> bool:
    host = _MAIL_HOST.match(state.src, state.pos)
    mailbox = host and _MAILBOX.search(state.pending[-65:])
    if not host or not mailbox:
        return False
    _link(state, mailbox[0], host[0], "mailto:")
    return True


def bracketed(state: InlineState) -> bool:
    match = _BRACKETED.match(state.src, state.pos)
    if not match:
        return False
    text = match[1]
    destination = Destination(f"mailto:{text}" if _ADDRESS.fullmatch(text) else text)
    if not destination.is_external:
        return False
    state.push_link(destination, text)
    state.pos = match.end()
    return True


def _link(state: InlineState, before: str, after: str, scheme: str) -> None:
    """Link the text around the trigger; `before` has already been read as plain text."""
    state.pending = state.pending[: -len(before)]
    state.push_link(Destination(scheme + before + after), before + after)
    state.pos += len(after)
