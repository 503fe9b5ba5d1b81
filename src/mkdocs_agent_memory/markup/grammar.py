"""markdown-it with this project's rules on its chains. A plugin for it is one `use` away."""

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore

from mkdocs_agent_memory.markup.blocks import alert, callout, definition, details, limits, table
from mkdocs_agent_memory.markup.comments import block_comment
from mkdocs_agent_memory.markup.footnotes import use_footnotes
from mkdocs_agent_memory.markup.inline.scanner import scan_blocks
from mkdocs_agent_memory.markup.source import MAX_DEPTH

_ENDS_TEXT = ["paragraph", "reference", "blockquote"]
"""The blocks that a rule ends without a blank line. Tables go by `blockquote`."""


class _Markdown(MarkdownIt):
    """Leaves the destinations of definitions as they are, for `Destination` to judge."""

    def normalizeLink(self, url: str) -> str:
        return url

    def validateLink(self, url: str) -> bool:
        return True


def grammar() -> MarkdownIt:
    """A new parser. Its rules expect a `SourceText` in `env["source"]`."""
    options = {
        "tasklists": True,
        "inline_definitions": True,
        "maxNesting": 2 * MAX_DEPTH,  # out of reach: markdown-it drops what lies beyond it
    }
    markdown = _Markdown("zero", options).enable(
        ["table", "code", "fence", "blockquote", "hr", "list", "reference", "heading", "lheading"]
    )
    blocks = markdown.block.ruler
    # The stock rule drops surplus cells, and keeps no source position for a cell.
    blocks.at("table", table.table, {"alt": ["paragraph", "reference"]})
    # The stock rule, with the source position that it lacks.
    blocks.at("reference", definition.definition)
    # The stock rules, kept to linear time.
    blocks.before("table", "limits", limits.beyond_limits)
    blocks.at("blockquote", limits.blockquote, {"alt": [*_ENDS_TEXT, "list"]})
    blocks.at("lheading", limits.setext_heading)
    blocks.after("limits", "alert", alert.alert)
    blocks.after("alert", "comment", block_comment, {"alt": _ENDS_TEXT})
    blocks.after("heading", "callout", callout.callout, {"alt": _ENDS_TEXT})
    blocks.after("callout", "details", details.starts_block, {"alt": _ENDS_TEXT})
    blocks.after("details", "lazy_line", limits.lazy_line, {"alt": ["blockquote"]})

    markdown.disable(["normalize", "text_join", "text"])  # the first would move source positions
    markdown.core.ruler.at("inline", scan_blocks)
    markdown.core.ruler.after("inline", "details", _lift_details)
    markdown.use(use_footnotes)
    return markdown


def _lift_details(state: StateCore) -> None:
    if "<" in state.src:
        state.tokens[:] = details.lift_details(state.tokens)


MARKDOWN = grammar()
