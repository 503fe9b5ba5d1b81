"""Text as HTML."""

from html import escape

from mkdocs_agent_memory.model.text import MASKED, WITHHELD


def code_html(text: str) -> str:
    return escape(text, quote=False)


def text_html(text: str) -> str:
    return (
        escape(text, quote=False)
        .replace(MASKED, '<span class="am-masked">masked</span>')
        .replace(WITHHELD, '<span class="am-withheld">withheld</span>')
    )
