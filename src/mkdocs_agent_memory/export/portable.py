"""A text written anew from its parse, so that Python-Markdown finds the same structure in it."""

import re
from collections.abc import Container, Iterator, Mapping, Sequence
from typing import NamedTuple

from markdown_it.token import Token

from mkdocs_agent_memory.markup.inline.render import token_html
from mkdocs_agent_memory.markup.parser import tokenize
from mkdocs_agent_memory.model.document import Heading
from mkdocs_agent_memory.site.markdown import inline

_NOTHING = "<!-- -->"
_LANGUAGE = re.compile(r"[\w#.+-]*", re.ASCII)
_SNIPPET = re.compile(r"^[ \t;]*-+8<-", re.MULTILINE)
_PLAIN_HEADING = re.compile(r"[A-Za-z0-9]+(?: [A-Za-z0-9]+)*")
_RULERS = {"text-align:left": ":--", "text-align:right": "--:", "text-align:center": ":-:"}


class _Node(NamedTuple):
    token: Token
    children: list["_Node"]


class _Block(NamedTuple):
    kind: str
    text: str
    is_tight: bool = False
    """A list that may follow its parent item's text without a blank line."""


class Portable:
    def __init__(
        self,
        text: str,
        links: Mapping[int, str],
        headings: Sequence[Heading],
        linked: Container[str],
    ) -> None:
        """`links` has the HTML of each link by its start, and `linked` the ids that links use."""
        self._source, self._tokens = tokenize(text)
        self._links = links
        self._headings = iter(headings)
        self._linked = linked

    def write(self, *, without_title: bool) -> str:
        nodes = _tree(self._tokens)
        anchor = ""
        if without_title:
            del nodes[0]
            anchor = self._anchor(next(self._headings))
        return "\n\n".join(filter(None, (anchor, _join(list(self._blocks(nodes))))))

    def _blocks(self, nodes: list[_Node]) -> Iterator[_Block]:
        for node in nodes:
            token, children = node
            match token.type.removesuffix("_open"):
                case "paragraph":
                    lead = f"**{token.meta['label']}** " if "label" in token.meta else ""
                    yield _Block("text", inline.at_block_start(lead + self._inline(node)))
                case "summary" | "alert_title":
                    if title := self._inline(node, around="strong"):
                        yield _Block("text", title)
                case "heading":
                    yield _Block("heading", self._heading(node))
                case "bullet_list" | "ordered_list":
                    yield self._list(node)
                case "blockquote" | "alert":
                    lines = _join(list(self._blocks(children))).split("\n")
                    yield _Block("quote", "\n".join(f"> {x}" if x else ">" for x in lines))
                case "fence" | "code_block":
                    yield _Block("code", _code(token))
                case "table":
                    yield _Block("table", self._table(node))
                case "hr":
                    yield _Block("rule", "***")
                case "definition":
                    if not (
                        token.meta["first"] and token.meta["id"] in self._source.used_definitions
                    ):
                        yield _Block("text", inline.escaped(token.content))
                case _:  # a callout or `<details>`
                    yield from self._blocks(children)

    def _inline(self, node: _Node, *, around: str = "", in_table: bool = False) -> str:
        html = "".join(
            self._links[token.meta["reference"].start]
            if token.type == "hole"
            else token_html(token)
            for child in node.children
            for token in child.token.children or ()
        ).strip()
        if around and html:
            html = f"<{around}>{html}</{around}>"
        return inline.from_html(html, in_table=in_table)

    def _heading(self, node: _Node) -> str:
        heading, text = next(self._headings), self._inline(node)
        # Each tool makes ids in its own way. They agree on plain words only.
        is_plain = _PLAIN_HEADING.fullmatch(text) and text.lower().replace(" ", "-") == heading.id
        anchor = "" if is_plain else self._anchor(heading)
        text = text[:-1] + "&#35;" if text.endswith("#") else text
        return f"{'#' * max(heading.level, 2)} {anchor}{text}"

    def _anchor(self, heading: Heading) -> str:
        return f'<a id="{heading.id}"></a>' if heading.id in self._linked else ""

    def _list(self, node: _Node) -> _Block:
        start = int(node.token.attrs.get("start", 1))
        items = [self._item(item) for item in node.children]
        is_tight = all(len(item) == 1 or (len(item) == 2 and item[1].is_tight) for item in items)
        written = []
        for number, item in enumerate(items, start):
            marker = f"{number}." if node.token.tag == "ol" else "-"
            text = "\n".join(block.text for block in item) if is_tight else _join(item)
            written.append(f"{marker} " + re.sub(r"\n(?=.)", "\n    ", text))
        return _Block("list", ("\n" if is_tight else "\n\n").join(written), is_tight and start == 1)

    def _item(self, node: _Node) -> list[_Block]:
        blocks = list(self._blocks(node.children))
        if not blocks or blocks[0].kind != "text" or not blocks[0].text:
            blocks.insert(0, _Block("text", _NOTHING))
        if "checked" in node.token.meta:
            box = "[x]" if node.token.meta["checked"] else "[ ]"
            blocks[0] = _Block("text", f"{box} {blocks[0].text}")
        return blocks

    def _table(self, node: _Node) -> str:
        rows = [row.children for section in node.children for row in section.children]
        cells = [[self._inline(cell, in_table=True) for cell in row] for row in rows]
        cells.insert(1, [_RULERS.get(str(c.token.attrs.get("style")), "---") for c in rows[0]])
        return "\n".join(f"| {' | '.join(row)} |" for row in cells)


def _tree(tokens: list[Token]) -> list[_Node]:
    levels: list[list[_Node]] = [[]]
    for token in tokens:
        if token.nesting < 0:
            levels.pop()
            continue
        levels[-1].append(node := _Node(token, []))
        if token.nesting:
            levels.append(node.children)
    return levels[0]


def _join(blocks: list[_Block]) -> str:
    texts, previous = [], ""
    for kind, text, _ in blocks:
        if kind == previous and kind in ("list", "quote"):  # Python-Markdown would merge them
            texts.append(_NOTHING)
        texts.append(text)
        previous = kind
    return "\n\n".join(texts)


def _code(token: Token) -> str:
    code = token.content.removesuffix("\n")
    if _SNIPPET.search(code):  # the snippets extension includes files even inside a fence
        return f"<pre><code>{inline.entities(code)}</code></pre>"
    language = _LANGUAGE.match(token.info.strip())
    fence = inline.backticks(code, 3)
    return f"{fence}{language[0] if language else ''}\n{code}\n{fence}"
