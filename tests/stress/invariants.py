"""What holds for any text. benchmarks/fuzz.py looks for text of which it does not."""

import json
import re

from mkdocs_agent_memory.core.messages import UnreadableError
from mkdocs_agent_memory.markdown import parse, parse_inline
from mkdocs_agent_memory.sources.frontmatter import split

_CLOSES = re.compile(r"^(?:---|\.\.\.)", re.MULTILINE)


def frontmatter(text):
    text = text.replace("\r", "\n").replace("\0", "")  # as a file is read
    for whole in (text, f"---\n{text}", f"---\n{text}\n---\nBody"):
        try:
            fields, body = split(whole)
        except UnreadableError:
            return
        json.dumps(fields.data, ensure_ascii=False, allow_nan=False).encode()
        lines = whole.split("\n")
        assert all(1 <= problem.line <= len(lines) for problem in fields.problems)
        for line, number in zip(body.value.split("\n"), body.lines, strict=True):
            assert line in lines[number - 1]
    before, _, after = text.partition("@@")
    if not _CLOSES.search(before):
        for ending in ("", "\n---\nBody"):
            fields, _ = split(f"---\nname: a\n{before}\nprivate: true\n{after}{ending}")
            assert True in fields.every("private")
        fields, _ = split(f"---\n{before}\nprivate: true\n{after}\n---\nBody")
        assert True in fields.every("private")


def wiki_links(text):
    text = text.replace("\r", "\n").replace("\0", "")
    for document in (parse(text), parse_inline(text)):
        assert len(document.html) == len(document.plain) == len(document.links) + 1
        assert "<script" not in "".join(document.html)
        position = 0
        for link in document.links:
            assert position <= link.start < link.end <= len(text)
            assert link.line == text.count("\n", 0, link.start)
            position = link.end
            if link.kind in ("wiki", "embed"):
                written = text[link.start : link.end]
                assert written.startswith("[[" if link.kind == "wiki" else "![[")
                assert written.endswith("]]")
                assert link.target or link.fragment
                assert "<" not in (link.label_html or "")
                if "\n" not in written and not re.search("[\f\v]", written):
                    (alone,) = parse_inline(written).links
                    assert (alone.target, alone.fragment) == (link.target, link.fragment)
