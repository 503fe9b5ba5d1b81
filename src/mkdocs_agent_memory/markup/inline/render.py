"""Inline tokens as HTML and as plain text."""

from markdown_it.token import Token

from mkdocs_agent_memory.markup.escaping import text_html


def token_html(token: Token) -> str:
    if token.nesting:
        return f"<{token.tag}>" if token.nesting > 0 else f"</{token.tag}>"
    match token.type:
        case "element":
            return str(token.meta["html"])
        case "softbreak":
            return "\n"
        case "hardbreak":
            return "<br>\n"
    return text_html(token.content)


def token_text(token: Token) -> str:
    return " " if token.type in ("softbreak", "hardbreak") else token.content


def label_html(tokens: list[Token]) -> str:
    return "".join([token.meta.get("in_label") or token_html(token) for token in tokens])


def plain_text(tokens: list[Token]) -> str:
    return "".join(map(token_text, tokens))
