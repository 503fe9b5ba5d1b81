"""markdown-it's block parser with this project's rules, tried only where they can match."""

from collections.abc import Callable
from typing import NamedTuple

from markdown_it import MarkdownIt, rules_block
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from mkdocs_agent_memory.markup.blocks import callout, definition, details, limits, table
from mkdocs_agent_memory.markup.source import MAX_DEPTH, SourceText

Parse = Callable[[StateBlock, int, int, bool], bool]


class _Rule(NamedTuple):
    parse: Parse
    starts: str = ""
    """The characters that its first line can start with. Empty for any."""
    ends: tuple[str, ...] = ()
    """The blocks that it ends without a blank line. Tables go by `blockquote`."""


def _setext_heading(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """The rule reads each paragraph a second time, which most documents can be spared."""
    return state.env["source"].has_underline and rules_block.lheading(state, start, end, silent)


_TEXT = ("paragraph", "reference", "blockquote")
_RULES = (
    _Rule(limits.too_many),
    _Rule(limits.too_deep),
    _Rule(table.table, ends=("paragraph", "reference")),
    _Rule(rules_block.code),
    _Rule(rules_block.fence, "`~", (*_TEXT, "list")),
    _Rule(limits.blockquote, ">", (*_TEXT, "list")),
    _Rule(rules_block.hr, "*-_", (*_TEXT, "list")),
    _Rule(rules_block.list_block, "*-+0123456789", _TEXT),
    _Rule(definition.definition, "["),
    _Rule(rules_block.heading, "#", _TEXT),
    _Rule(callout.callout, "*", _TEXT),
    _Rule(details.starts_block, "<", _TEXT),
    _Rule(limits.lazy_line, ends=("blockquote",)),
    _Rule(_setext_heading),
    _Rule(rules_block.paragraph),
)


def _first_of(rules: list[_Rule]) -> Parse:
    anywhere = [rule.parse for rule in rules if not rule.starts]
    by_start = {
        char: [rule.parse for rule in rules if not rule.starts or char in rule.starts]
        for char in "".join(rule.starts for rule in rules)
    }

    def parse(state: StateBlock, start: int, end: int, silent: bool) -> bool:
        first = state.bMarks[start] + state.tShift[start]
        for rule in by_start.get(state.src[first : first + 1], anywhere):
            if rule(state, start, end, silent):
                return True
        return False

    return parse


class _Markdown(MarkdownIt):
    """Leaves the destinations of definitions as they are, for `Destination` to judge."""

    def normalizeLink(self, url: str) -> str:
        return url

    def validateLink(self, url: str) -> bool:
        return True


def _build() -> MarkdownIt:
    options = {
        "alerts": True,
        "tasklists": True,
        "inline_definitions": True,
        "maxNesting": 2 * MAX_DEPTH,  # out of reach: markdown-it drops what lies beyond it
    }
    markdown = _Markdown("zero", options)
    ruler = markdown.block.ruler
    ruler.enableOnly(["code"])  # its state asks for this name to tell whether indents make code
    ruler.at("code", _first_of(list(_RULES)))
    for block in (*_TEXT, "list"):
        enders = [rule for rule in _RULES if block in rule.ends]
        ruler.push(f"ends_{block}", _first_of(enders), {"alt": [block]})
    return markdown


MARKDOWN = _build()


def parse_blocks(source: SourceText) -> list[Token]:
    tokens: list[Token] = []
    MARKDOWN.block.parse(source.text, MARKDOWN, {"source": source}, tokens)
    return tokens
