"""Find what a text may be saying of its repository: `#123`, commit hashes and paths.

Only the repository can tell which are real, so these are marks, not links.
"""

import re
from collections.abc import Iterator

from mkdocs_agent_memory.core.document import Mark
from mkdocs_agent_memory.markdown.html import text_html

_COMMIT = r"(?=[0-9a-f]{7})(?=[a-f]*+[0-9])(?=[0-9]*+[a-f])(?:[0-9a-f]{40}|[0-9a-f]{7,12})"
_NAME = r"[\w.@+-]++"
_IN_CODE = re.compile(
    rf"(?P<commit>{_COMMIT})"
    rf"|(?P<path>(?=.*[./])(?!/)[\w.@+\[\]()/-]++(?::[0-9]++(?:-[0-9]++)?)?)"
)
_IN_TEXT = re.compile(
    rf"""(?<![\w#&=./:@~$\\-]) (?:
        (?P<commit>{_COMMIT}) (?![\w-]|[./]\w)
        | (?P<path> (?:{_NAME}/)++ [\w.@+-]*\.[A-Za-z]\w*+ (?::[0-9]++(?:-[0-9]++)?)? ) (?![\w/])
    ) | \# (?P<issue>[1-9][0-9]{{0,4}}+) (?![A-Za-z0-9_]|[.,][0-9]|-[A-Za-z])""",
    re.VERBOSE | re.ASCII,
)
_CLUE = re.compile(r"[#/0-9](?:(?<=#)[0-9]|(?<=/)[\w@+-]*+\.|(?<=[0-9])[a-f]|(?<=[a-f][0-9]))")
"""Every mention has one and most text has none. It is far quicker to look for."""
_SAYS_ISSUE = re.compile(
    r"(?:(?<![a-z])(?:[pm]rs?|gh|github|issues?|(?:pull|merge)(?: requests?)?"
    r"|fixes|closes|resolves)|이슈)[ :(]{0,3}\Z",
    re.IGNORECASE,
)
_LEADS_TO_ISSUE = re.compile(
    r"\b(?:in|by|via|see|of|for|from|after|before|since|until|per|merged?|closed|fixed|filed|opened"
    r"|shipped|landed|reverted)\s\Z",
    re.IGNORECASE,
)
_NO_WORD = re.compile(r"(?:\A\s?|(?:\A|\s)[(\[]|[^\w\s]\s)\Z")
_NEVER = 10**6
# By what stands before it: from which size a number is an issue, and from which it is likely to be.
_CUES = ((_SAYS_ISSUE, 1, 1), (_LEADS_TO_ISSUE, 10, 10), (_NO_WORD, 100, 10))
_AFTER_OTHER_WORD = (_NEVER, 100)
"""As in "step #1", it may count something else."""
_CONTINUES_LIST = re.compile(r" ?(?:[,/+&→–-]|,? ?and|or)? ?")
_COLOUR = re.compile(r"(\d)\1\1")
_CONTEXT = 24


def in_code(text: str, html: str) -> Mark | None:
    match = _IN_CODE.fullmatch(text)
    return Mark("commit" if match["commit"] else "path", text, html) if match else None


def in_text(text: str) -> Iterator[str | Mark]:
    """Yield the text as HTML, cut at its mentions."""
    position, list_end, sizes = 0, 0, _AFTER_OTHER_WORD
    for match in _IN_TEXT.finditer(text) if _CLUE.search(text) else ():
        mark = Mark("commit" if match["commit"] else "path", match[0], text_html(match[0]))
        if number := match["issue"]:
            if not list_end or not _CONTINUES_LIST.fullmatch(text, list_end, match.start()):
                sizes = _sizes(text[max(0, match.start() - _CONTEXT) : match.start()])
            list_end = match.end()
            if int(number) < sizes[1] or (sizes[0] > 1 and _COLOUR.fullmatch(number)):
                continue
            mark = Mark("issue" if int(number) >= sizes[0] else "likely_issue", number, mark.html)
        yield text_html(text[position : match.start()])
        yield mark
        position = match.end()
    yield text_html(text[position:])


def _sizes(before: str) -> tuple[int, int]:
    if before[-1:].isalnum() and not _SAYS_ISSUE.search(before):  # another project's `name#12`
        return _NEVER, _NEVER
    found = ((sure, likely) for cue, sure, likely in _CUES if cue.search(before))
    return next(found, _AFTER_OTHER_WORD)
