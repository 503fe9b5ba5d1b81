"""Text, and the parser's inline HTML, as Markdown that CommonMark and Python-Markdown read alike.

Python-Markdown knows a backslash before few characters, so the others become entities.
"""

import re
from html import unescape
from urllib.parse import quote

from mkdocs_agent_memory.model.text import MASKED, WITHHELD

_TAKES_BACKSLASH = "\\`*_{[#+-.!|)>"
_SPECIAL = re.compile(
    r"[\\`*{\[<|]|&(?=[#\w])|(?<![^\W_])_|_(?![^\W_])"
    r"|=(?==)|\+(?=\+)|%(?=%)|:(?=[a-z_+-][\w+-]{0,60}:)"  # marks, keys, comments and emoji
    r"|/(?:(?<=\b\d/)(?=\d\b)|(?<=[+=]/))"
    r"|\((?=(?:c|r|tm)\))|(?<=--)>"  # with the line above, what would become ⅔, ±, © or →
)
_PAIRED = "$~^"
"""Mathematics, subscripts and superscripts, if a block has two."""
_BLOCK_MARKER = re.compile(r"^(?:\d{1,9}(?=[.)](?: |$))|(?=[-+#>=:?/;]|!(?!\[)))(.)")
_PIECE = re.compile(r"(<code[^>]*>[^<]*</code>|<[^>]*>)")
_ATTRIBUTE = re.compile(r'(\w+)="([^"]*)"')
_MARKS = (("masked", MASKED), ("withheld", WITHHELD))
_EMPHASIS = {"em": "*", "strong": "**"}


def escaped(text: str) -> str:
    """Plain text, on one line, for use after the start of a block."""
    return _escape(" ".join(text.split()), _paired_in(text))


def label(text: str) -> str:
    """Plain text, for use between a link's brackets."""
    return escaped(text).replace("]", "&#93;")


def at_block_start(markdown: str) -> str:
    return _BLOCK_MARKER.sub(lambda match: match[0][:-1] + _inert(match[1]), markdown.strip())


def entities(text: str) -> str:
    """For code that neither a span nor a fence can hold."""
    return re.sub(r"[^\w ]|_", lambda match: f"&#{ord(match[0])};", text)


def backticks(code: str, at_least: int) -> str:
    return "`" * max([at_least, *(len(run) + 1 for run in re.findall("`+", code))])


def from_html(html: str, *, in_table: bool = False) -> str:
    """One line. `html` is the parser's own, in which each `<` starts a tag."""
    for word, mark in _MARKS:
        html = html.replace(f'<span class="am-{word}">{word}</span>', mark)
    paired = _paired_in(html)
    out = [""]
    href, link_start, emphasis = None, 0, 0
    for piece in filter(None, _PIECE.split(html.replace("\n", " "))):
        if piece[0] != "<":
            text = _escape(unescape(piece), paired)
            out.append(text if href is None else text.replace("]", "&#93;"))
            continue
        closes = piece[1] == "/"
        tag = piece.strip("</>").partition(">")[0].partition(" ")[0]
        if tag == "code":
            code = unescape(piece.partition(">")[2].removesuffix("</code>"))
            out.append(_code(code, in_table=in_table, touches=out[-1].endswith("`")))
        elif tag == "a" and not closes:
            if out[-1].endswith("!"):
                out[-1] = out[-1][:-1] + "\\!"
            href, link_start = _attributes(piece)["href"], len(out)
        elif tag == "a":
            out[link_start:] = [f"[{''.join(out[link_start:])}]({_destination(href or '')})"]
            href = None
        elif tag == "img":
            image = _attributes(piece)
            out.append(f"![{label(image['alt'])}]({_destination(image['src'])})")
        elif tag in _EMPHASIS:
            # The two dialects pair nested markers differently.
            emphasis -= closes
            out.append(piece if emphasis else _EMPHASIS[tag])
            emphasis += not closes
        elif tag != "span":
            out.append(piece)
    return "".join(out)


def _paired_in(text: str) -> str:
    return "".join([char for char in _PAIRED if text.count(char) > 1])


def _escape(text: str, paired: str) -> str:
    # An entity may have stood for a line break, and Python-Markdown uses controls as markers.
    text = _SPECIAL.sub(lambda match: _inert(match[0]), re.sub(r"[\x00-\x1f]", " ", text))
    for char in paired:
        text = text.replace(char, _inert(char))
    return text


def _inert(char: str) -> str:
    if char in _TAKES_BACKSLASH:
        return f"\\{char}"
    return {"<": "&lt;", "&": "&amp;"}.get(char) or f"&#{ord(char)};"


def _code(code: str, *, in_table: bool, touches: bool) -> str:
    # The dialects disagree on a pipe in a cell. The rest would start a comment or a highlight.
    if touches or (in_table and "|" in code) or "<!" in code or code.startswith(("#!", ":::")):
        return f"<code>{entities(code)}</code>"
    fence = backticks(code, 1)
    space = " " if "`" in code else ""
    return f"{fence}{space}{code}{space}{fence}"


def _attributes(tag: str) -> dict[str, str]:
    return {name: unescape(value) for name, value in _ATTRIBUTE.findall(tag)}


def _destination(url: str) -> str:
    return quote(url, safe="%/:?#@!&*+,;=")
