"""Syntax highlighting, bounded because some lexers take quadratic time."""

from functools import cache
from itertools import groupby

from pygments.lexer import Lexer
from pygments.lexers import get_all_lexers, get_lexer_by_name
from pygments.token import STANDARD_TYPES, _TokenType

from mkdocs_agent_memory.markup.escaping import code_html

MAX_LINE = 500
MAX_FENCE = 8_000
MAX_DOCUMENT = 32_000

_UNSTYLED = ("w", "err")  # notes quote fragments, which a lexer often takes for errors


class Highlighter:
    """Highlights the fences of one document."""

    def __init__(self) -> None:
        self._budget = MAX_DOCUMENT

    def html(self, code: str, info: str) -> str:
        language = info.replace(",", " ").lower().split()[:1]
        if (
            not language
            or language[0] not in _languages()
            or len(code) > min(MAX_FENCE, self._budget)
            or max(map(len, code.split("\n"))) > MAX_LINE
        ):
            return code_html(code)
        self._budget -= len(code)
        try:
            tokens = list(_lexer(language[0]).get_tokens(code))
        except Exception:  # a lexer's fault costs the colours, never the page
            return code_html(code)
        if "".join(text for _, text in tokens) != code:  # some lexers drop or rewrite text
            return code_html(code)
        pieces = []
        for name, run in groupby(tokens, lambda token: _css_class(token[0])):
            html = code_html("".join([text for _, text in run]))
            pieces.append(f'<span class="{name}">{html}</span>' if name else html)
        return "".join(pieces)


@cache
def _languages() -> frozenset[str]:
    """Without plugins, so that the output does not depend on what else is installed."""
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
