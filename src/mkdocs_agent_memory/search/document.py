"""A record as the smallest HTML that Pagefind indexes well.

Pagefind ends a word only at white space, so spaces are added wherever else a search may start.
An invisible mark stands before each, and `assets/search-text.js` undoes them for display.
"""

import re
import unicodedata
from html import escape
from urllib.parse import quote

from mkdocs_agent_memory.search.record import Record

GLUE = "\u2060"
"""The space after this mark is not in the text."""

OVERLAP = "\u2063"
"""The character before this mark is repeated by the next word, and the space is not in the text."""

# Han, kana and Hangul. `assets/search-text.js` has the same ranges.
_CJK = (
    "\u3005-\u3007\u3041-\u3096\u309d-\u309f\u30a1-\u30fa\u30fc-\u30ff\u3400-\u4dbf\u4e00-\u9fff"
    "\uac00-\ud7a3\uf900-\ufaff\uff66-\uff9d\U00020000-\U000323af"
)
_CJK_RUN = re.compile(f"[{_CJK}]+")
_NON_ASCII_SIGN = re.compile(rf"[^\x00-\x7f\w\s{GLUE}{OVERLAP}](?=\w)")
_BARE_BLOCK_END = re.compile(r"\n(?<=[^\s.:;,!?。！？]\n)")


def _pairs(run: re.Match[str]) -> str:
    """Overlapping pairs find any part of a sentence with no dictionary on either side."""
    text = run[0]
    pairs = "".join(f"{text[i : i + 2]}{OVERLAP} " for i in range(len(text) - 1))
    before = run.string[max(run.start() - 1, 0) : run.start()].strip()
    after = run.string[run.end() : run.end() + 1].strip()
    return f"{before and GLUE + ' '}{pairs}{text[-1]}{after and GLUE + ' '}"


def _break_after(sign: re.Match[str]) -> str:
    """Pagefind splits `a-b`, but takes `a—b` and `a→b` for one word."""
    return f"{sign[0]}{GLUE} " if unicodedata.category(sign[0])[0] in "PS" else sign[0]


def _words(text: str) -> str:
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).replace(GLUE, "").replace(OVERLAP, "")
        text = _NON_ASCII_SIGN.sub(_break_after, _CJK_RUN.sub(_pairs, text))
    # Pagefind takes words such as ___PAGEFIND_WEIGHT___ for commands of its own.
    return escape(text.replace("PAGEFIND_", f"PAGEFIND{GLUE}_"), quote=False)


def document(record: Record, row: int) -> bytes:
    """Pagefind stores each `id` with its place and does not index it, unlike metadata.

    So ids divide the fields, and the last one carries the URL. The first word makes sure that
    there is one, since Pagefind leaves out a page without words.
    """
    title, description = _words(record.title), _words(record.description)
    body = _BARE_BLOCK_END.sub(" · ", _words(record.text.strip()))
    tags = _words(" ".join(f"#{tag}" for tag in record.tags))
    return (
        f'<html lang="en"><body data-pagefind-sort="row:{row}">_ '
        f'<b id="title"></b> <b data-pagefind-meta="title"> {title} </b> '
        f'<b id="description"></b> <b data-pagefind-meta="description"> {description} </b> '
        f'<b id="/{quote(record.url)}"></b> {body} {tags}</body></html>'
    ).encode(errors="replace")
