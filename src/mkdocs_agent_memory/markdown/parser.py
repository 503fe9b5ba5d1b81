"""Parse text to a Document, with this project's rules on markdown-it's chains."""

from functools import lru_cache

from markdown_it import MarkdownIt, rules_block
from markdown_it.parser_block import RuleFuncBlockType
from markdown_it.token import Token

from mkdocs_agent_memory.core.document import Document
from mkdocs_agent_memory.markdown.blocks import (
    callouts,
    conflicts,
    definition,
    details,
    limits,
    table,
)
from mkdocs_agent_memory.markdown.comments import block_comment
from mkdocs_agent_memory.markdown.footnotes import use_footnotes
from mkdocs_agent_memory.markdown.inline.scanner import scan, scan_blocks
from mkdocs_agent_memory.markdown.source import MAX_DEPTH, SourceText
from mkdocs_agent_memory.markdown.writer import Writer

_ENDS_TEXT = ["paragraph", "reference", "blockquote"]
"""The blocks that a rule ends without a blank line. Tables go by `blockquote`."""


class _Markdown(MarkdownIt):
    """Leaves the destinations of definitions as they are, for `Destination` to judge."""

    def normalizeLink(self, url: str) -> str:
        return url

    def validateLink(self, url: str) -> bool:
        return True


def grammar() -> MarkdownIt:
    """Make a new parser. Its rules expect a `SourceText` in `env["source"]`."""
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
    blocks.at("blockquote", _only_at(">", limits.blockquote), {"alt": [*_ENDS_TEXT, "list"]})
    blocks.at("lheading", limits.setext_heading)
    # The stock rules, which are slow to find that a line is not theirs.
    blocks.at("hr", _only_at("*-_", rules_block.hr), {"alt": [*_ENDS_TEXT, "list"]})
    blocks.at("list", _only_at("*-+0123456789", rules_block.list_block), {"alt": _ENDS_TEXT})
    blocks.at("heading", _only_at("#", rules_block.heading), {"alt": _ENDS_TEXT})
    blocks.after("limits", "alert", callouts.alert)
    blocks.after("limits", "merge_marker", conflicts.marker, {"alt": _ENDS_TEXT})
    blocks.at("fence", _only_at("`~", conflicts.fence), {"alt": [*_ENDS_TEXT, "list"]})
    blocks.after("alert", "comment", block_comment, {"alt": _ENDS_TEXT})
    blocks.after("heading", "callout", callouts.callout, {"alt": _ENDS_TEXT})
    blocks.after("callout", "details", details.starts_block, {"alt": _ENDS_TEXT})
    blocks.after("details", "lazy_line", limits.lazy_line, {"alt": ["blockquote"]})

    markdown.disable(["normalize", "text_join", "text"])  # the first would move source positions
    markdown.core.ruler.at("inline", scan_blocks)
    markdown.core.ruler.after("inline", "details", details.lift_details)
    markdown.use(use_footnotes)
    return markdown


def _only_at(signs: str, rule: RuleFuncBlockType) -> RuleFuncBlockType:
    """Try a block rule only on the lines that start with one of these signs."""
    starts = tuple(signs)
    return lambda state, line, end, silent: (
        state.src.startswith(starts, state.bMarks[line] + state.tShift[line])
        and rule(state, line, end, silent)
    )


_MARKDOWN = grammar()


def parse(text: str, markdown: MarkdownIt = _MARKDOWN) -> Document:
    env = _env(text)
    return Writer(markdown, env).write(markdown.parse(env["source"].text, env))


@lru_cache(maxsize=64)
def parse_again(text: str) -> Document:
    """Parse a text that has lost some lines. `serve` asks for the same ones at each new file."""
    return parse(text)


def parse_inline(text: str) -> Document:
    """Parse a title or description, which has no block structure."""
    env = {"source": SourceText(text)}
    return Writer(_MARKDOWN, env).write([_inline_token(env)])


def tokenize(text: str) -> tuple[SourceText, list[Token]]:
    env = _env(text)
    return env["source"], _MARKDOWN.parse(env["source"].text, env)


def tokenize_inline(text: str) -> Token:
    return _inline_token({"source": SourceText(text)})


def block_tokens(text: str) -> list[Token]:
    """Parse the blocks alone, and leave their inline text unread."""
    env = _env(text)
    return _MARKDOWN.block.parse(env["source"].text, _MARKDOWN, env, []) or []


def _env(text: str) -> dict[str, SourceText]:
    # The block parser trims these from a paragraph but does not take a line of them for blank,
    # which would put a paragraph's lines out of step with the source.
    return {"source": SourceText(text.replace("\r", " ").replace("\f", " ").replace("\v", " "))}


def _inline_token(env: dict[str, SourceText]) -> Token:
    text = env["source"].text
    token = Token("inline", "", 0, content=text, map=[0, text.count("\n") + 1], meta={"start": 0})
    token.children = scan(token, _MARKDOWN, env)
    return token
