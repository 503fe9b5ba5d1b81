"""markdown-it's block parser with this project's rules."""

from markdown_it import MarkdownIt
from markdown_it.token import Token

from mkdocs_agent_memory.markup.blocks import callout, definition, details, limits, table
from mkdocs_agent_memory.markup.source import MAX_DEPTH, Source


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
    markdown = _Markdown("js-default", options)
    rules = markdown.block.ruler
    rules.disable("html_block")
    ends_text = ["paragraph", "reference", "blockquote"]
    rules.at("table", table.table, {"alt": ["paragraph", "reference"]})
    rules.at("reference", definition.definition)
    rules.at("blockquote", limits.blockquote, {"alt": [*ends_text, "list"]})
    rules.before("table", "too_deep", limits.too_deep)
    rules.before("lheading", "callout", callout.callout, {"alt": ends_text})
    rules.before("lheading", "details", details.starts_block, {"alt": ends_text})
    rules.before("lheading", "lazy_line", limits.lazy_line, {"alt": ["blockquote"]})
    return markdown


MARKDOWN = _build()


def parse_blocks(source: Source) -> list[Token]:
    tokens: list[Token] = []
    MARKDOWN.block.parse(source.text, MARKDOWN, {"source": source}, tokens)
    return tokens
