"""Each case is a title, Markdown and HTML, in which a link is `{kind target#fragment|label}`."""

from pathlib import Path

import pytest

from mkdocs_agent_memory.markdown import parse


def cases():
    for path in sorted((Path(__file__).parent / "fixtures").glob("*.txt")):
        parts = path.read_text(encoding="utf-8").split("\n.\n")[:-1]
        for title, text, html in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
            yield pytest.param(text + "\n", html, id=title.strip())


def shown(document):
    html = document.html[0]
    for link, after in zip(document.links, document.html[1:], strict=True):
        fragment = f"#{link.fragment}" if link.fragment else ""
        label = "" if link.label is None else f"|{link.label_html}"
        html += f"{{{link.kind} {link.target}{fragment}{label}}}{after}"
    return html


@pytest.mark.parametrize(("text", "html"), list(cases()))
def test_renders(text, html):
    assert shown(parse(text)).strip() == html
