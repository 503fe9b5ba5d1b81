"""Read links and images: `[[wiki]]` links, those in brackets, and bare URLs and addresses.

Each `]` is matched against a stack of open brackets, as the CommonMark appendix describes.
markdown-it looks ahead from each `[` instead, which is far slower on text full of brackets.

As on GitHub, a URL needs a scheme or `www.`, so `setup.py` is no domain. Unlike there, it ends
before a wiki link or a code span, which would otherwise be hidden inside it.
"""

import re

from markdown_it.common.utils import normalizeReference, unescapeAll

from mkdocs_agent_memory.core.document import LinkKind
from mkdocs_agent_memory.core.text import MASKED, WITHHELD
from mkdocs_agent_memory.markdown.html import plain_text
from mkdocs_agent_memory.markdown.inline.pairs import pair_up
from mkdocs_agent_memory.markdown.inline.state import Bracket, InlineState
from mkdocs_agent_memory.markdown.source import MAX_DEPTH, Destination, Reference

_IMAGE_SIZE = re.compile(r"(?:\A|\|) ?([1-9][0-9]{0,3})(?:x[0-9]{1,4})? ?\Z")

WIKI_LINK = re.compile(
    r"""!?\[\[
    (?! [ ]*+-[a-z][ ] | [ ]++[!$"'] )                                      # a shell test
    (?! [ ][^\[\]|\n]*?[ ](?: [=!<>]=? | =~ | -[a-z]{2} | && | \|\| )[ ] )  # a comparison
    (?! \.\.\.\w )                                                          # app/[[...slug]]/
    (?! :\^?\w++:\] )                                                       # [[:alpha:]]
    (?! [-\d. ]++,[-\d., ]*+\] | (?:"[^"\[\]]*+"|'[^'\[\]]*+')[,\]] )       # a nested list
    (?P<target> [^\[\]|\n]++ )
    (?: \| (?P<label> (?: [^\[\]]++ | \[[^\[\]]*+\] )*+ ) )?
    \]\]""",
    re.VERBOSE,
)
_ATTACHMENT = re.compile(r"\.(?!md\Z)[a-z]\w{1,3}\Z", re.IGNORECASE)

_MAX_NAME = 999


def _balanced(depth: int) -> str:
    nested = rf"|\({_balanced(depth - 1)}\)" if depth else ""
    return rf"(?:[^\x00-\x20()\\]++|\\[^\x00-\x20]?{nested})*+"


_IN_PARENTHESES = re.compile(
    rf"""\( [ \t\n]*+
    (?: <(?P<angled> (?:[^<>\n\\]|\\.)*+ )> | (?!<)(?P<bare> {_balanced(4)} ) )
    (?: [ \t\n]++ (?P<title>
        "(?:[^"\\]|\\[\s\S])*+" | '(?:[^'\\]|\\[\s\S])*+' | \((?:[^()\\]|\\[\s\S])*+\)
    ) )?
    [ \t\n]*+ \)""",
    re.VERBOSE,
)
_WITH_SPACES = re.compile(r"\(((?:[^()\[\]\n]++|\([^()\[\]\n]*+\))++)\)")
_INDEX = re.compile(r"(?<=[A-Za-z0-9\]])\[")
_PATH = re.compile(r"[/\\#:]|\.md\b", re.IGNORECASE)
# The start of a run of openers so long that it would fall off the stack anyway.
_SURPLUS = re.compile(rf"(?:!?\[)+(?=(?:!?\[){{{MAX_DEPTH}}})")
_DEFINED_NAME = re.compile(rf"\[((?:[^\[\]\\]|\\[\s\S]){{0,{_MAX_NAME}}}+)\]")

_URL_START = re.compile(r"(?<![A-Za-z0-9])(?:(?i:https?|ftp)|(?<![./@-])www)\Z")
_URL_CHAR = r"[^\s<>\[\]()`\"\\‹\u3000-\u303f\uff00-\uff65]"
_URL_REST = re.compile(
    rf"(?:://|\.)(?:\w|\[[\da-f:]++\])(?:{_URL_CHAR}++|\({_URL_CHAR}*+\)|\[\w*+\](?!\())*+"
)
_AFTER_URL = "?!.,:;*_~'’”»…"
_MAILBOX = re.compile(r"(?<![\w.+/:@-])[A-Za-z0-9][A-Za-z0-9._+-]{0,63}\Z", re.ASCII)
# A colon and a path follow in `git@host.org:repo`, and `2x` in `icon@2x.png` is no host.
_MAIL_HOST = re.compile(r"@(?!\dx\.)(?:[A-Za-z0-9-]++\.)+[A-Za-z]{2,}+(?![A-Za-z0-9@-]|[:.]\w|:/)")
_BRACKETED = re.compile(r"<([^\s<>]++)>")
_ADDRESS = re.compile(r"[\w.+-]++@[A-Za-z0-9-]++(?:\.[A-Za-z0-9-]++)+")


def wiki_link(state: InlineState) -> bool:
    match = WIKI_LINK.match(state.src, state.pos)
    if not match:
        return False
    written = match["target"].removesuffix("\\")  # of the `\|` that tables call for
    target, fragment = (part.strip() for part in Destination.written(written).split())
    if not target and not fragment:
        return False
    label = " ".join(unescapeAll(match["label"] or "").split())
    kind: LinkKind = "embed" if match[0][0] == "!" else "wiki"
    is_attached = kind == "embed" and _ATTACHMENT.search(target)
    label, width = _without_size(label) if is_attached else (label, None)
    text = label or (f"{target}#{fragment}" if target and fragment else target or fragment)
    span = state.span(*match.span())
    state.push_link(Reference(kind, target, fragment, bool(label), *span, width), text)
    state.pos = match.end()
    return True


def open_bracket(state: InlineState) -> bool:
    if surplus := _SURPLUS.match(state.src, state.pos):
        state.append_pending(surplus[0])
        state.pos = surplus.end()
        return True
    marker = "![" if state.src[state.pos] == "!" else "["
    state.push("text", "", 0).content = marker
    state.brackets.append(
        Bracket(state.pos, marker == "![", len(state.tokens) - 1, len(state.delimiters))
    )
    state.pos += len(marker)
    return True


def close_bracket(state: InlineState) -> bool:
    if not state.brackets:
        return False
    bracket = state.brackets.pop()
    if not bracket.is_image and bracket.position < state.last_link:
        return False  # a link holds no other link
    found = _inline_destination(state) or _defined_destination(state, bracket)
    if not found or found[0].is_inert:
        return False
    if _INDEX.match(state.src, bracket.position) and not _PATH.search(found[0].url):
        return False  # as in `handlers[name](args)`
    destination, state.pos = found
    tokens = pair_up(state, bracket.token, bracket.delimiter)[1:]
    label, width = plain_text(tokens), None
    if bracket.is_image:
        label, width = _without_size(label)
        tokens = [] if width else tokens
    else:
        state.last_link = bracket.position
    has_label = bool(label.strip())
    to: Destination | Reference = destination
    if not destination.is_external:
        kind: LinkKind = "image" if bracket.is_image else "markdown"
        span = state.span(bracket.position, state.pos)
        to = Reference(kind, *destination.split(), has_label, *span, width)
    state.push_link(to, label if has_label else destination.url, tokens if has_label else ())
    return True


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
    tail = rest[0].rstrip(_AFTER_URL)
    if not tail.strip(":/"):
        return False
    if tail[-1] == "/" and rest[0][len(tail) :].rstrip(".,:;") == "*" and not state.open_stars:
        tail += "*"  # a wildcard
    _push_bare_link(state, start[0], tail, "https://" if start[0] == "www" else "")
    return True


def bare_email(state: InlineState) -> bool:
    host = _MAIL_HOST.match(state.src, state.pos)
    mailbox = host and _MAILBOX.search(state.pending[-65:])
    if not host or not mailbox:
        return False
    _push_bare_link(state, mailbox[0], host[0], "mailto:")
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


def _without_size(label: str) -> tuple[str, int | None]:
    """Split a label into its text and the image width that it may end in."""
    match = _IMAGE_SIZE.search(label)
    return (label[: match.start()].rstrip(), int(match[1])) if match else (label, None)


def _inline_destination(state: InlineState) -> tuple[Destination, int] | None:
    if match := _IN_PARENTHESES.match(state.src, state.pos + 1):
        url = match["angled"] or match["bare"] or ""
        return Destination.written(url, (match["title"] or "")[1:-1]), match.end()
    if match := _WITH_SPACES.match(state.src, state.pos + 1):
        url = match[1].strip()
        if url.partition("#")[0].lower().endswith(".md"):
            return Destination.written(url), match.end()
    return None


def _defined_destination(state: InlineState, bracket: Bracket) -> tuple[Destination, int] | None:
    if not state.source.definitions:
        return None
    match = _DEFINED_NAME.match(state.src, state.pos + 1)
    end = match.end() if match else state.pos + 1
    if not match or not match[1]:
        match = _DEFINED_NAME.fullmatch(
            state.src, bracket.position + bracket.is_image, state.pos + 1
        )
    name = normalizeReference(match[1]) if match else ""
    source = state.source
    destination = source.definitions.get(name)
    if destination is None or source.definition_budget < 0:
        return None
    source.definition_budget -= len(destination.url) + len(destination.title)
    source.used_definitions.add(name)
    return destination, end


def _push_bare_link(state: InlineState, before: str, after: str, scheme: str) -> None:
    """Link the text around the trigger; `before` has already been read as plain text."""
    state.pending = state.pending[: -len(before)]
    state.push_link(Destination(scheme + before + after), before + after)
    state.pos += len(after)
