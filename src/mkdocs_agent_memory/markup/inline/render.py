"""Inline tokens as HTML, as runs and as plain text."""

from collections.abc import Iterable, Iterator

from markdown_it.token import Token

from mkdocs_agent_memory.markup.escaping import code_html, text_html
from mkdocs_agent_memory.model.document import Run


def token_html(token: Token) -> str:
    if token.nesting:
        return f"<{token.tag}>" if token.nesting > 0 else f"</{token.tag}>"
    match token.type:
        case "code_inline":
            return f"<code{token.info}>{code_html(token.content)}</code>"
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
    """A link inside a label is only part of that label."""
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
