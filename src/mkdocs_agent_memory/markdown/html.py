"""Write text, inline tokens and code as HTML.

Highlighting is bounded, because some lexers take quadratic time.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from html import escape
from itertools import groupby

from markdown_it.token import Token
from pygments.lexer import Lexer
from pygments.lexers import get_all_lexers, get_lexer_by_name
from pygments.token import STANDARD_TYPES, _TokenType

from mkdocs_agent_memory.core.document import Part, Run
from mkdocs_agent_memory.core.text import MASKED, WITHHELD

MAX_LINE = 500
MAX_FENCE = 8_000
MAX_DOCUMENT = 32_000

_UNSTYLED = ("w", "err")  # notes quote fragments, which a lexer often takes for errors


def text_html(text: str) -> str:
    return (
        escape(text, quote=False)
        .replace(MASKED, '<span class="am-masked">masked</span>')
        .replace(WITHHELD, '<span class="am-withheld">withheld</span>')
    )


def token_html(token: Token) -> str:
    if token.nesting:
        return f"<{token.tag}>" if token.nesting > 0 else f"</{token.tag}>"
    match token.type:
        case "code_inline":
            return f"<code{token.info}>{_code_html(token.content)}</code>"
        case "anchor":
            return str(token.meta["to"].anchor("".join(map(token_html, label_tokens(token)))))
        case "softbreak":
            return "\n"
        case "hardbreak":
            return "<br>\n"
    return text_html(token.content)


def token_runs(token: Token) -> Iterator[Run]:
    if token.nesting:
        yield Run("open" if token.nesting > 0 else "close", token.tag)
    elif token.type == "anchor":
        yield Run("link", token.meta["to"].href)
        for child in label_tokens(token):
            yield from token_runs(child)
        yield Run("end")
    elif token.type == "hardbreak":
        yield Run("break")
    elif token.type == "footnote_ref":
        yield Run("footnote", str(token.meta["id"] + 1))
    else:
        yield Run("code" if token.type == "code_inline" else "text", token_text(token))


def label_tokens(link: Token) -> Iterator[Token]:
    """Yield the tokens of a link's label, in which another link is only text."""
    for child in link.children or ():
        if child.children:
            yield from label_tokens(child)
        elif child.type == "footnote_ref":
            yield Token("text", "", 0, content=child.content)
        else:
            yield child


def token_text(token: Token) -> str:
    return " " if token.type in ("softbreak", "hardbreak") else token.content


def plain_text(tokens: Iterable[Token]) -> str:
    return "".join(map(token_text, tokens))


def fence_language(code: str, info: str, highlighted: int) -> str | None:
    """Choose a fence's language, if any, given how many characters its document has highlighted."""
    language = next(iter(info.replace(",", " ").lower().split()), None)
    if language not in _languages() or len(code) > min(MAX_FENCE, MAX_DOCUMENT - highlighted):
        return None
    return language if max(map(len, code.split("\n"))) <= MAX_LINE else None


@dataclass(frozen=True)
class Code:
    """The parts of a block of code. It is highlighted only if a page shows it."""

    text: str
    language: str | None
    first_line: int

    def __iter__(self) -> Iterator[Part]:
        html = _highlighted(self.text, self.language) if self.language else _code_html(self.text)
        *lines, rest = html.split("\n")
        yield "<pre><code>"
        for number, line in enumerate(lines, self.first_line):
            yield from (number, f"{line}\n")
        yield f"{rest}</code></pre>"


@lru_cache(maxsize=1000)
def _highlighted(code: str, language: str) -> str:
    try:
        tokens = list(_lexer(language).get_tokens(code))
    except Exception:  # a lexer's fault costs the colours, never the page
        return _code_html(code)
    if "".join(text for _, text in tokens) != code:  # some lexers drop or rewrite text
        return _code_html(code)
    pieces = []
    for name, run in groupby(tokens, lambda token: _css_class(token[0])):
        html = _code_html("".join([text for _, text in run]))
        pieces.append(f'<span class="{name}">{html}</span>' if name else html)
    return "".join(pieces)


def _code_html(text: str) -> str:
    return escape(text, quote=False)


@cache
def _languages() -> frozenset[str]:
    """List Pygments' own languages, so that the output does not depend on installed plugins."""
    return frozenset(name for _, names, _, _ in get_all_lexers(plugins=False) for name in names)


@cache
def _lexer(language: str) -> Lexer:
    return get_lexer_by_name(language, stripnl=False)


@cache
def _css_class(kind: _TokenType) -> str:
    while kind not in STANDARD_TYPES and kind.parent is not None:
        kind = kind.parent
    name = STANDARD_TYPES.get(kind, "")
    return "" if name in _UNSTYLED else name
