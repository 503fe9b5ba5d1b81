"""Write tokens as a Document, in the markup that Material's stylesheet expects."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from html import escape

from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from markdown_it.utils import EnvType

from mkdocs_agent_memory.core.document import (
    Document,
    Element,
    Heading,
    Hole,
    Link,
    Mark,
    Mention,
    Part,
    anchor_id,
)
from mkdocs_agent_memory.markdown import mentions
from mkdocs_agent_memory.markdown.headings import (
    block_name,
    loose_name,
    take_id,
    without_block_name,
)
from mkdocs_agent_memory.markdown.html import (
    Code,
    fence_language,
    label_tokens,
    plain_text,
    text_html,
    token_html,
    token_runs,
    token_text,
)
from mkdocs_agent_memory.markdown.source import Reference, SourceText

_ANCHORS = frozenset(
    {"fence", "code_block", "definition"}
    | {f"{name}_open" for name in ("paragraph", "heading", "list_item", "tr", "summary", "alert")}
    | {"footnote_reference_open"}
)
"""The blocks that a URL can lead to. Of those that start on one line, it is the outermost."""

_TEXT_BLOCKS = frozenset(("p", "th", "td", "summary", "h1", "h2", "h3", "h4", "h5", "h6"))
# `dir="auto"` skips children that have a `dir`, so the first paragraph of these must have none.
_DIRECTED_BY_FIRST_PARAGRAPH = ("list_item_open", "blockquote_open", "callout_open")


class _TreeBuilder:
    def __init__(self) -> None:
        self._parts: list[Part] = []
        self._html: list[str] = []
        self._open: list[tuple[list[Part], str, str, int, str, bool]] = []
        self.anchors: list[int] = []
        self.html = self._html.append

    def add(self, part: Part) -> None:
        self._flush()
        self._parts.append(part)

    def open(self, token: Token, attributes: str, id_: str = "", tag: str = "") -> None:
        self._flush()
        line = token.map[0] if token.map else -1
        is_anchor = token.type in _ANCHORS and line > (self.anchors[-1] if self.anchors else -1)
        if is_anchor:
            self.anchors.append(line)
        self._open.append((self._parts, tag or token.tag, attributes, line, id_, is_anchor))
        self._parts = []

    def close(self, code: Code | None = None) -> None:
        parts = code or self.parts()
        self._parts, tag, attributes, line, id_, is_anchor = self._open.pop()
        self._parts.append(Element(tag, attributes, parts, line, id_, is_anchor))
        self.html("\n")

    def first_line_above(self) -> int:
        """Return the line of the first anchor in the block before the open one."""
        siblings = reversed(self._open[-1][0] if self._open else ())
        line = next((part.line for part in siblings if isinstance(part, Element)), None)
        at = -1 if line is None else min(bisect_left(self.anchors, line), len(self.anchors) - 1)
        return self.anchors[at]

    def parts(self) -> tuple[Part, ...]:
        self._flush()
        return tuple(self._parts)

    def _flush(self) -> None:
        if self._html:
            self._parts.append("".join(self._html))
            self._html.clear()


class Writer:
    def __init__(self, markdown: MarkdownIt, env: EnvType) -> None:
        self._markdown, self._env = markdown, env
        self._source: SourceText = env["source"]
        self._dir = self._source.block_dir
        self._tokens: list[Token] = []
        self._index = 0
        self._tree = _TreeBuilder()
        self._plain: list[list[str]] = [[]]
        self._links: list[Link] = []
        self._headings: list[Heading] = []
        self._names: list[tuple[str, Heading]] = []
        self._mentions: dict[Mention, None] = {}
        self._ids: dict[str, int] = {}
        self._highlighted = 0
        assert isinstance(markdown.renderer, RendererHTML)
        rules = markdown.renderer.rules
        self._plugins = {name: rules[name] for name in rules if not hasattr(RendererHTML, name)}

    def write(self, tokens: list[Token]) -> Document:
        self._tokens = tokens
        for index, token in enumerate(tokens):
            self._index = index
            _WRITERS.get(token.type, Writer._tag)(self, token)
        return Document(
            self._tree.parts(),
            tuple(map("".join, self._plain)),
            tuple(self._links),
            tuple(self._headings),
            tuple(self._source.code),
            tuple(sorted(self._names, key=lambda pair: (pair[0], pair[1].line))),
            tuple(self._tree.anchors),
            tuple(self._mentions),
        )

    def _text(self, html: str, plain: str) -> None:
        self._tree.html(html)
        self._plain[-1].append(plain)

    def _by_plugin(self, tokens: Sequence[Token], index: int) -> None:
        rule = self._plugins[tokens[index].type]
        self._text(rule(tokens, index, self._markdown.options, self._env), tokens[index].content)

    def _hole(self, token: Token, is_nested: bool = False) -> None:
        to: Reference = token.meta["to"]
        label = list(label_tokens(token)) if to.has_label else []
        is_plain = all(part.type == "text" for part in label)
        self._tree.add(Hole(len(self._links), is_nested))
        self._plain.append([])
        self._links.append(
            Link(
                to.kind,
                to.target,
                to.fragment,
                token.content if label else None,
                "".join(map(token_html, label)) if label else None,
                to.start,
                to.end,
                self._source.line_at(to.start),
                () if is_plain else tuple(run for part in label for run in token_runs(part)),
                to.width,
            )
        )

    def _tag(self, token: Token) -> None:
        if token.type in self._plugins:
            self._by_plugin(self._tokens, self._index)
        elif token.nesting < 0:
            if not token.hidden:
                self._tree.close()
            if token.tag in _TEXT_BLOCKS:
                self._plain[-1].append("\n")
        elif not token.nesting:
            self._tree.html(f"<{token.tag}>\n")
        elif not token.hidden:
            attributes = "".join([f' {k}="{escape(str(v))}"' for k, v in token.attrs.items()])
            is_text = token.tag in _TEXT_BLOCKS
            direction = self._dir if is_text or token.tag == "blockquote" else ""
            self._tree.open(token, attributes + direction)
            if not is_text:
                self._tree.html("\n")

    def _inline(self, token: Token) -> None:
        children, depth = token.children or (), 0
        name = block_name(token.content)
        if name and children and self._tokens[self._index - 1].type == "paragraph_open":
            children[-1].content = without_block_name(children[-1].content)
        for index, child in enumerate(children):
            depth += child.nesting
            if child.type == "hole":
                self._hole(child, depth > 0)
            elif write := _INLINE_WRITERS.get(child.type):
                write(self, child)
            elif child.type in self._plugins:
                self._by_plugin(children, index)
            else:
                is_break = child.type == "hardbreak"
                self._text(token_html(child), "\n" if is_break else token_text(child))
                if "line" in child.meta:
                    self._tree.add(child.meta["line"])
        if self._tree.anchors and name:
            # A name that stands alone is for the block above it.
            line = (
                self._tree.first_line_above() if token.content == name else self._tree.anchors[-1]
            )
            last = max(line, self._tree.anchors[-1] - 1)
            self._names.append((name.lower(), Heading(0, anchor_id(line), name, line, last)))

    def _words(self, token: Token) -> None:
        if not token.content:  # each `**` leaves one
            return
        self._plain[-1].append(token.content)
        for piece in mentions.in_text(token.content):
            self._mention(piece)

    def _code_span(self, token: Token) -> None:
        self._plain[-1].append(token.content)
        html = token_html(token)
        self._mention(mentions.in_code(token.content, html) or html)

    def _mention(self, piece: str | Mark) -> None:
        if isinstance(piece, str):
            self._tree.html(piece)
        else:
            self._tree.add(piece)
            self._mentions[piece.kind, piece.value] = None

    def _private(self, token: Token) -> None:
        self._tree.add(Mark("private", token.info, ""))

    def _footnote_reference(self, token: Token) -> None:
        number = token.meta["id"] + 1
        id_ = "" if token.meta["subId"] else f"am-fnref-{number}"
        mark = Mark("footnote", f"am-fn-{number}", str(number))
        self._tree.add(Element("sup", ' class="am-footnote-ref"', (mark,), -1, id_))

    def _footnote(self, token: Token) -> None:
        label, number = token.meta["label"], token.meta["number"]
        id_ = f"am-fn-{number}" if number else ""
        self._tree.open(token, f' class="am-footnote"{self._dir}', id_, "div")
        if number:
            self._tree.add(Mark("footnote", f"am-fnref-{number}", f"<span>{number}.</span>"))
        else:
            self._text(f"<span>[^{text_html(label)}]:</span>", f"[^{label}]: ")

    def _paragraph(self, token: Token) -> None:
        parent = self._tokens[self._index - 1]
        if not token.hidden:
            self._tree.open(token, "" if parent.type in _DIRECTED_BY_FIRST_PARAGRAPH else self._dir)
        elif parent.type == "paragraph_close":
            self._tree.html("\n")
        if label := token.meta.get("label"):
            space = " " if self._tokens[self._index + 1].content else ""
            attributes = f'class="am-callout__label"{self._source.code_dir}'
            self._text(f"<strong {attributes}>{label}</strong>{space}", label + space)

    def _heading(self, token: Token) -> None:
        inline = self._tokens[self._index + 1]
        text = " ".join(plain_text(inline.children or []).split())
        assert token.map
        heading = Heading(int(token.tag[1]), take_id(text, self._ids), text, token.map[0])
        self._headings.append(heading)
        names = {heading.id, *map(loose_name, {text, inline.content})}
        self._names += [(name, heading) for name in names]
        self._tree.open(token, self._dir, heading.id)

    def _list(self, token: Token) -> None:
        if "class" in token.attrs:
            token.attrs["class"] = "task-list"
        self._tag(token)

    def _item(self, token: Token) -> None:
        if "checked" not in token.meta:
            self._tree.open(token, self._dir)
            return
        state = 'checked aria-label="Done"' if token.meta["checked"] else 'aria-label="Not done"'
        self._tree.open(token, f' class="task-list-item"{self._dir}')
        self._tree.html(
            f'<label class="task-list-control"><input type="checkbox" disabled {state}>'
            '<span class="task-list-indicator"></span></label> '
        )

    def _code(self, token: Token) -> None:
        code = token.content
        if code and not code.endswith("\n"):
            code += "\n"
        assert token.map
        self._tree.open(token, ' class="highlight"', tag="div")
        self._plain[-1].append(code)
        if language := fence_language(code, token.info, self._highlighted):
            self._highlighted += len(code)
        self._tree.close(Code(code, language, token.map[0] + (token.type == "fence")))

    def _alert(self, token: Token) -> None:
        classes = token.info if token.markup else f"admonition {token.info}"
        self._tree.open(token, f' class="{classes}"' + " open" * (token.markup == "+"))
        self._tree.html("\n")

    def _alert_title(self, token: Token) -> None:
        self._tree.open(token, ' class="admonition-title"' if token.tag == "p" else "")

    def _callout(self, token: Token) -> None:
        self._tree.open(token, f' class="am-callout am-callout--{token.info}"{self._dir}')
        self._tree.html("\n")

    def _definition(self, token: Token) -> None:
        meta = token.meta
        destination = meta["destination"]
        if not destination.is_external and not destination.is_inert:
            target, fragment = destination.split()
            to = Reference("definition", target, fragment, True, *meta["span"])
            label = Token("text", "", 0, content=meta["label"])
            self._hole(
                Token("hole", "", 0, content=meta["label"], children=[label], meta={"to": to})
            )
        if not meta["first"] or meta["id"] not in self._source.used_definitions:
            self._tree.open(token, self._dir, tag="p")
            self._text(text_html(token.content), token.content + "\n")
            self._tree.close()


_WRITERS: dict[str, Callable[[Writer, Token], None]] = {
    "inline": Writer._inline,
    "paragraph_open": Writer._paragraph,
    "heading_open": Writer._heading,
    "bullet_list_open": Writer._list,
    "ordered_list_open": Writer._list,
    "list_item_open": Writer._item,
    "fence": Writer._code,
    "code_block": Writer._code,
    "alert_open": Writer._alert,
    "alert_title_open": Writer._alert_title,
    "callout_open": Writer._callout,
    "definition": Writer._definition,
    "footnote_reference_open": Writer._footnote,
}
_INLINE_WRITERS: dict[str, Callable[[Writer, Token], None]] = {
    "text": Writer._words,
    "code_inline": Writer._code_span,
    "private": Writer._private,
    "footnote_ref": Writer._footnote_reference,
}
