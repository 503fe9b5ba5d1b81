"""The steps from text to a Document."""

import re

from markdown_it.token import Token

from mkdocs_agent_memory.markup.blocks.details import lift_details
from mkdocs_agent_memory.markup.blocks.grammar import MARKDOWN, parse_blocks
from mkdocs_agent_memory.markup.inline.scanner import scan
from mkdocs_agent_memory.markup.source import SourceText
from mkdocs_agent_memory.markup.writer import HtmlWriter
from mkdocs_agent_memory.model.document import Document

# The block parser trims these from a paragraph but does not take a line of them for blank,
# which would put a paragraph's lines out of step with the source.
_ODD_SPACE = re.compile("[\r\f\v]")


def parse(text: str) -> Document:
    source, tokens = tokenize(text)
    return HtmlWriter(source).write(tokens)


def tokenize(text: str) -> tuple[SourceText, list[Token]]:
    source = SourceText(_ODD_SPACE.sub(" ", text))
    tokens = parse_blocks(source)
    for token in tokens:
        if token.type == "inline":
            token.children = scan(token, source, MARKDOWN)
    return source, lift_details(tokens) if "<" in text else tokens


def parse_inline(text: str) -> Document:
    """Parse a title or description, which has no block structure."""
    source = SourceText(text)
    token = Token("inline", "", 0, content=text, map=[0, text.count("\n") + 1], meta={"start": 0})
    token.children = scan(token, source, MARKDOWN)
    return HtmlWriter(source).write([token])
