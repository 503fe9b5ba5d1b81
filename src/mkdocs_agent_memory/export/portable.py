"""Write a text anew from its parse, so that Python-Markdown finds the same structure in it."""

import re
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from typing import NamedTuple

from markdown_it.token import Token

from mkdocs_agent_memory.core.document import Heading, Run
from mkdocs_agent_memory.markdown.html import token_runs
from mkdocs_agent_memory.markdown.parser import tokenize, tokenize_inline
from mkdocs_agent_memory.site.markdown import inline

_NOTHING = "<!-- -->"
_LANGUAGE = re.compile(r"[\w#.+-]*", re.ASCII)
_SNIPPET = re.compile(r"^[ \t;]*-+8<-", re.MULTILINE)
_PLAIN_HEADING = re.compile(r"[A-Za-z0-9]+(?: [A-Za-z0-9]+)*")
_RULERS = {"text-align:left": ":--", "text-align:right": "--:", "text-align:center": ":-:"}


Links = Mapping[int, Sequence[Run]]


class _Node(NamedTuple):
    token: Token
    children: list["_Node"]


class _Written(NamedTuple):
    kind: str
    text: str
    is_tight: bool = False
    """A list that may follow its parent item's text without a blank line."""


class Portable:
    def __init__(
        self, text: str, links: Links, headings: Sequence[Heading], linked: Container[str]
    ) -> None:
        """Parse the text. `links` has each link by its start, `linked` the ids that links use."""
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

    def _blocks(self, nodes: list[_Node]) -> Iterator[_Written]:
        for node in nodes:
            if write := _BLOCKS.get(node.token.type.removesuffix("_open")):
                if block := write(self, node):
                    yield block
            else:  # a labelled block or `<details>`
                yield from self._blocks(node.children)

    def _paragraph(self, node: _Node) -> _Written:
        lead = f"**{node.token.meta['label']}** " if "label" in node.token.meta else ""
        return _Written("text", inline.at_block_start(lead + self._inline(node)))

    def _title(self, node: _Node) -> _Written | None:
        title = self._inline(node)
        return _Written("text", f"<strong>{title}</strong>") if title else None

    def _quote(self, node: _Node) -> _Written:
        token, children = node
        blocks = list(self._blocks(children[token.type == "alert_open" :]))
        if token.type == "alert_open":
            title = self._inline(children[0])
            marker = f"[!{token.info}]{token.markup} {title if title.lower() != token.info else ''}"
            blocks.insert(0, _Written("text", marker.rstrip()))
        lines = _join(blocks).split("\n")
        return _Written("quote", "\n".join(f"> {line}" if line else ">" for line in lines))

    def _footnote(self, node: _Node) -> _Written:
        label, number = node.token.meta["label"], node.token.meta["number"]
        text = _join(self._item(node))
        if not number:  # a renderer would leave it out
            return _Written("text", f"{inline.escaped(f'[^{label}]:')} {text}")
        return _Written("footnote", f"[^{number}]: {_indented(text)}")

    def _definition(self, node: _Node) -> _Written | None:
        meta = node.token.meta
        is_used = meta["first"] and meta["id"] in self._source.used_definitions
        return None if is_used else _Written("text", inline.escaped(node.token.content))

    def _inline(self, node: _Node, *, in_table: bool = False) -> str:
        runs = [run for child in node.children for run in _runs(child.token, self._links)]
        return inline.from_runs(runs, in_table=in_table).strip()

    def _heading(self, node: _Node) -> _Written:
        heading, text = next(self._headings), self._inline(node)
        # Each tool makes ids in its own way. They agree on plain words only.
        is_plain = _PLAIN_HEADING.fullmatch(text) and text.lower().replace(" ", "-") == heading.id
        anchor = "" if is_plain else self._anchor(heading)
        text = text[:-1] + "&#35;" if text.endswith("#") else text
        return _Written("heading", f"{'#' * max(heading.level, 2)} {anchor}{text}")

    def _anchor(self, heading: Heading) -> str:
        return f'<a id="{heading.id}"></a>' if heading.id in self._linked else ""

    def _list(self, node: _Node) -> _Written:
        start = int(node.token.attrs.get("start", 1))
        items = [self._item(item) for item in node.children]
        is_tight = all(len(item) == 1 or (len(item) == 2 and item[1].is_tight) for item in items)
        written = []
        for number, item in enumerate(items, start):
            marker = f"{number}." if node.token.tag == "ol" else "-"
            text = "\n".join(block.text for block in item) if is_tight else _join(item)
            written.append(f"{marker} {_indented(text)}")
        return _Written(
            "list", ("\n" if is_tight else "\n\n").join(written), is_tight and start == 1
        )

    def _item(self, node: _Node) -> list[_Written]:
        blocks = list(self._blocks(node.children))
        if not blocks or blocks[0].kind != "text" or not blocks[0].text:
            blocks.insert(0, _Written("text", _NOTHING))
        if "checked" in node.token.meta:
            box = "[x]" if node.token.meta["checked"] else "[ ]"
            blocks[0] = _Written("text", f"{box} {blocks[0].text}")
        return blocks

    def _table(self, node: _Node) -> _Written:
        rows = [row.children for section in node.children for row in section.children]
        cells = [[self._inline(cell, in_table=True) for cell in row] for row in rows]
        cells.insert(1, [_RULERS.get(str(c.token.attrs.get("style")), "---") for c in rows[0]])
        return _Written("table", "\n".join(f"| {' | '.join(row)} |" for row in cells))


_BLOCKS: dict[str, Callable[[Portable, _Node], _Written | None]] = {
    "paragraph": Portable._paragraph,
    "summary": Portable._title,
    "heading": Portable._heading,
    "bullet_list": Portable._list,
    "ordered_list": Portable._list,
    "blockquote": Portable._quote,
    "alert": Portable._quote,
    "fence": lambda _, node: _Written("code", _code(node.token)),
    "code_block": lambda _, node: _Written("code", _code(node.token)),
    "table": Portable._table,
    "hr": lambda *_: _Written("rule", "***"),
    "definition": Portable._definition,
    "footnote_reference": Portable._footnote,
}


def one_line(text: str, links: Links) -> str:
    """Rewrite a text without blocks, such as a description."""
    return inline.at_block_start(inline.from_runs(_runs(tokenize_inline(text), links)))


def _runs(block: Token, links: Links) -> Iterator[Run]:
    for token in block.children or ():
        yield from links[token.meta["to"].start] if token.type == "hole" else token_runs(token)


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


def _indented(text: str) -> str:
    return re.sub(r"\n(?=.)", "\n    ", text)


def _join(blocks: list[_Written]) -> str:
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
