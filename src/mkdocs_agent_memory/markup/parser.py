"""The steps from text to a Document."""

import re

from markdown_it import MarkdownIt
from markdown_it.token import Token

from mkdocs_agent_memory.markup.grammar import MARKDOWN
from mkdocs_agent_memory.markup.inline.scanner import scan
from mkdocs_agent_memory.markup.source import SourceText
from mkdocs_agent_memory.markup.writer import Writer
from mkdocs_agent_memory.model.document import Document

# The block parser trims these from a paragraph but does not take a line of them for blank,
# which would put a paragraph's lines out of step with the source.
_ODD_SPACE = re.compile("[\r\f\v]")


def parse(text: str, markdown: MarkdownIt = MARKDOWN) -> Document:
    env = _env(text)
    return Writer(markdown, env).write(markdown.parse(env["source"].text, env))


def parse_inline(text: str) -> Document:
    """Parse a title or description, which has no block structure."""
    env = {"source": SourceText(text)}
    return Writer(MARKDOWN, env).write([_inline_token(env)])


def tokenize(text: str) -> tuple[SourceText, list[Token]]:
    env = _env(text)
    return env["source"], MARKDOWN.parse(env["source"].text, env)


def tokenize_inline(text: str) -> Token:
    return _inline_token({"source": SourceText(text)})


def block_tokens(text: str) -> list[Token]:
    """The blocks alone, with their inline text unread."""
    env = _env(text)
    return MARKDOWN.block.parse(env["source"].text, MARKDOWN, env, []) or []


def _env(text: str) -> dict[str, SourceText]:
    return {"source": SourceText(_ODD_SPACE.sub(" ", text))}


def _inline_token(env: dict[str, SourceText]) -> Token:
    text = env["source"].text
    token = Token("inline", "", 0, content=text, map=[0, text.count("\n") + 1], meta={"start": 0})
    token.children = scan(token, MARKDOWN, env)
    return token
