"""Tokens to a Document, in the markup that Material's stylesheet expects."""

from collections.abc import Callable

from markdown_it.token import Token

from mkdocs_agent_memory.markup.escaping import text_html
from mkdocs_agent_memory.markup.headings import HeadingIds
from mkdocs_agent_memory.markup.highlight import Highlighter
from mkdocs_agent_memory.markup.inline.render import plain_text, token_html, token_text
from mkdocs_agent_memory.markup.source import Reference, SourceText
from mkdocs_agent_memory.model.document import Document, Heading, Link

_ADMONITIONS = {"IMPORTANT": "info", "CAUTION": "danger"}  # the others share Material's names
_TEXT_BLOCKS = frozenset(("p", "th", "td", "summary"))
_ONE_LINE = _TEXT_BLOCKS | {"li"}
# `dir="auto"` skips children that have a `dir`, so the first paragraph of these must have none.
_DIRECTED_BY_FIRST_PARAGRAPH = ("list_item_open", "blockquote_open", "callout_open")


class HtmlWriter:
    def __init__(self, source: SourceText) -> None:
        self._source = source
        self._dir = source.direction.block
        self._tokens: list[Token] = []
        self._index = 0
        self._html: list[str] = []
        self._plain: list[str] = []
        self._html_pieces: list[str] = []
        self._plain_pieces: list[str] = []
        self._links: list[Link] = []
        self._headings: list[Heading] = []
        self._ids = HeadingIds()
        self._highlighter = Highlighter()

    def write(self, tokens: list[Token]) -> Document:
        self._tokens = tokens
        for index, token in enumerate(tokens):
            self._index = index
            _WRITERS.get(token.type, HtmlWriter._tag)(self, token)
        self._cut()
        return Document(
            tuple(self._html_pieces),
            tuple(self._plain_pieces),
            tuple(self._links),
            tuple(self._headings),
            tuple(self._source.code),
            tuple(sorted(self._headings, key=lambda heading: heading.id)),
        )

    def _cut(self) -> None:
        self._html_pieces.append("".join(self._html))
        self._plain_pieces.append("".join(self._plain))
        self._html.clear()
        self._plain.clear()

    def _hole(self, reference: Reference) -> None:
        self._cut()
        self._links.append(Link(*reference, self._source.line_at(reference.start)))

    def _tag(self, token: Token) -> None:
        if token.nesting < 0:
            self._html.append("" if token.hidden else f"</{token.tag}>\n")
            if token.tag in _TEXT_BLOCKS:
                self._plain.append("\n")
            return
        attributes = "".join([f' {name}="{value}"' for name, value in token.attrs.items()])
        if token.tag in _TEXT_BLOCKS or token.tag == "blockquote":
            attributes += self._dir
        self._html.append(f"<{token.tag}{attributes}>" + ("" if token.tag in _ONE_LINE else "\n"))

    def _inline(self, token: Token) -> None:
        for child in token.children or ():
            if child.type == "hole":
                self._hole(child.meta["reference"])
            else:
                self._html.append(token_html(child))
                self._plain.append(token_text(child))

    def _paragraph(self, token: Token) -> None:
        parent = self._tokens[self._index - 1]
        if not token.hidden:
            self._html.append(
                "<p>" if parent.type in _DIRECTED_BY_FIRST_PARAGRAPH else f"<p{self._dir}>"
            )
        elif parent.type == "paragraph_close":
            self._html.append("\n")
        if label := token.meta.get("label"):
            space = " " if self._tokens[self._index + 1].content else ""
            attributes = f'class="am-callout__label"{self._source.direction.code}'
            self._html.append(f"<strong {attributes}>{label}</strong>{space}")
            self._plain.append(label + space)

    def _heading(self, token: Token) -> None:
        text = " ".join(plain_text(self._tokens[self._index + 1].children or []).split())
        assert token.map
        heading = Heading(int(token.tag[1]), self._ids.info(text), text, token.map[0])
        self._headings.append(heading)
        self._html.append(f'<{token.tag} id="{heading.id}"{self._dir}>')

    def _heading_end(self, token: Token) -> None:
        self._tag(token)
        self._plain.append("\n")

    def _list(self, token: Token) -> None:
        if "class" in token.attrs:
            token.attrs["class"] = "task-list"
        self._tag(token)

    def _item(self, token: Token) -> None:
        if "checked" not in token.meta:
            self._html.append(f"<li{self._dir}>")
            return
        state = 'checked aria-label="Done"' if token.meta["checked"] else 'aria-label="Not done"'
        self._html.append(
            f'<li class="task-list-item"{self._dir}><label class="task-list-control">'
            f'<input type="checkbox" disabled {state}>'
            '<span class="task-list-indicator"></span></label> '
        )

    def _code(self, token: Token) -> None:
        code = token.content
        if code and not code.endswith("\n"):
            code += "\n"
        html = self._highlighter.html(code, token.info)
        self._html.append(f'<div class="highlight"><pre><code>{html}</code></pre></div>\n')
        self._plain.append(code)

    def _alert(self, token: Token) -> None:
        self._html.append(
            f'<div class="admonition {_ADMONITIONS.get(token.info, token.info.lower())}">\n'
        )

    def _alert_title(self, token: Token) -> None:
        self._html.append('<p class="admonition-title">')

    def _callout(self, token: Token) -> None:
        self._html.append(f'<div class="am-callout am-callout--{token.info}"{self._dir}>\n')

    def _definition(self, token: Token) -> None:
        meta = token.meta
        destination = meta["destination"]
        if not destination.is_external and not destination.is_inert:
            label = meta["label"]
            target, fragment = destination.split()
            reference = Reference(
                "definition", target, fragment, label, text_html(label), *meta["span"]
            )
            self._hole(reference)
        if not meta["first"] or meta["id"] not in self._source.used_definitions:
            self._html.append(f"<p{self._dir}>{text_html(token.content)}</p>\n")
            self._plain.append(token.content + "\n")


_WRITERS: dict[str, Callable[[HtmlWriter, Token], None]] = {
    "inline": HtmlWriter._inline,
    "paragraph_open": HtmlWriter._paragraph,
    "heading_open": HtmlWriter._heading,
    "heading_close": HtmlWriter._heading_end,
    "bullet_list_open": HtmlWriter._list,
    "ordered_list_open": HtmlWriter._list,
    "list_item_open": HtmlWriter._item,
    "fence": HtmlWriter._code,
    "code_block": HtmlWriter._code,
    "alert_open": HtmlWriter._alert,
    "alert_title_open": HtmlWriter._alert_title,
    "callout_open": HtmlWriter._callout,
    "definition": HtmlWriter._definition,
}
