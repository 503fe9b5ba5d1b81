"""Find what is private within a file: marked passages, comments, and sections about the user."""

import html
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from mkdocs_agent_memory import markdown
from mkdocs_agent_memory.core.source import Note
from mkdocs_agent_memory.core.text import Edit, Text

# Editors turn `--` into a dash and `-->` into an arrow, and may escape or widen any sign.
_DASHES = "-‐‑‒–—―−－"
_LESS, _GREATER = r"(?:\\?<|&lt;|＜)", r"(?:\\?>|&gt;|＞)"
_CANDIDATE = re.compile(
    rf"""{_LESS}\s?\\?[!！]\s?\\?[{_DASHES}]
         (?P<comment>(?:[^<>＜＞→⟶&]|&(?![lg]t;))*+) (?:{_GREATER}|→|⟶)
       | {_LESS}\s?(?P<tag>/?\s?private)(?:\s\w+=[^<>\n]{{1,80}}+|\s)?{_GREATER}
       | (?:%%|\[//\]:\ \#\ \(|\[)\s?(?P<other>(?:/|end\W|start\W)?private(?:\Wend|\Wstart)?)
         \s?(?:%%|[)\]])
    """,
    re.IGNORECASE | re.VERBOSE,
)
_PADDING = re.compile(rf"(?:[{_DASHES}\\\s\u200b-\u200f\u2060\ufeff]|&nbsp;)+")
_OPENS = re.compile(r"(?:(?:start|begin)\W*+)?private(?:\W*+(?:start|begin))?")
_CLOSES = re.compile(r"(?:/|end)[\W_]*private\b.*|private\W*end", re.DOTALL)
_MAY_OPEN = re.compile(r"private\b.*", re.DOTALL)
_AS_DEFINITION = r"\[[^\[\]\n]{1,500}\]: (?:#|<>)(?: [(\"'].*)?$"
"""`[//]: # (text)` defines a link that nothing uses, so no renderer shows it."""
_TOKEN = re.compile(
    r"^[ \t>]*(?:[-*+] |\d+[.)] )?(?P<fence>`{3,}(?=[^`\n]*$)|~{3,})|\\`|(?P<ticks>`+)|<!--|%%"
    r"|(?P<typed><![–—][^<>]*+(?<=[-–—])>)"
    rf"|^ {{0,3}}(?P<definition>{_AS_DEFINITION})",
    re.MULTILINE,
)
_CLOSING = re.compile(r"\n[ \t>]*+(`{3,}+|~{3,}+)[ \t]*+$", re.MULTILINE)
_COMMENT_ENDS = {"<!--": "-->", "%%": "%%"}
_TICKS = re.compile(r"`+")
_MAX_SPAN = 1000

_USER = (
    "(?:the |el |del |o |le |l.|den |der )?"
    "(?:user|usu[aá]rio|utilisateur|benutzer|nutzer|người dùng|пользовател[ьея]"
    "|用户|用戶|使用者|ユーザー?|사용자)"
)
_ABOUT = (
    rf"(?:about|sobre|à propos de|über|về|о|关于|關於) ?{_USER}|{_USER}(?:について|에 대해)"
    rf"|about me|who i am|who {_USER} is|personal (?:info\w*|details|notes|context|life|background)"
)
_PROFILE = (
    rf"{_USER}(?:.s)? ?(?:profil\w*|preferences|info\w*|context|background|details|identity"
    r"|偏好|信息|資訊|画像|背景|情報|プロフィール|정보|프로필|선호\w*)"
    rf"|(?:perfil|profil|preferencias|профиль|thông tin) {_USER}"
)
_BARE = rf"{_USER}(?: role| notes)?|personal|private"
_REMARK = r" ?[(（:：&/—–].*| (?:-|and) .*"
_LIKE_A_HEADING = re.compile(
    r"(?m)^(?:(?:[-+*\d.) \t>]*+#+[ \t]|[ >]*\*\*).{1,200}$"
    r"|.{1,200}+(?=\n[ \t>]*+(?:=|--|-[ \t]*$)))"
)
_MARKUP = re.compile(r"\]\([^()]*\)|[*_`\[\]]")
_BOLD_LINE = re.compile(r"\*\*([^*]+)\*\*:?\s*")
_BOLD = 7
"""The level of a line in bold, which stands for a heading below all real ones."""


class _Marker(NamedTuple):
    start: int
    end: int
    closes: bool
    needs_partner: bool
    """`<!-- private note: x -->` may be a comment, and `<private>` in a line a placeholder."""


def private_passages(text: str) -> list[Edit]:
    """Find the passages that are marked as private.

    Markers count in code too, and one without its partner withholds as far as it could mean.
    """
    edits: list[Edit] = []
    opened: list[_Marker] = []
    done = 0
    for marker in _markers(text):
        if not marker.closes:
            opened.append(marker)
        elif opened or not marker.needs_partner:
            start = opened.pop().start if opened else done
            while edits and edits[-1].start >= start:
                edits.pop()
            edits.append(_whole_lines(text, start, marker.end))
            done = marker.end
    # Of those left open, a doubtful one may have been what a later closing marker was meant for.
    for marker in opened:
        end = done if marker.needs_partner else len(text)
        if marker.start < end:
            edits = [edit for edit in edits if edit.start < marker.start]
            edits.append(Edit(marker.start, end))
            if end == len(text):
                break
            done = 0
    return edits


def unclosed_line(text: Text) -> int | None:
    """Return the line from which a marker that is never closed withholds the rest of a file."""
    last = private_passages(text.value)[-1:]
    if not last or last[0].end < len(text.value):
        return None
    markers = list(_markers(text.value))
    if markers[-1].closes and not text.value[markers[-1].end :].strip():
        return None
    return text.lines[text.value.count("\n", 0, last[0].start)]


def may_hide(text: str) -> bool:
    """Tell quickly whether a text could hold a private passage or a comment. Most cannot."""
    return _may_have_comment(text) or "private" in text.lower()


def _may_have_comment(text: str) -> bool:
    return any(sign in text for sign in ("<!", "%%", "]: #", "]: <>"))


def comments(text: str) -> list[Edit]:
    """Find the comments outside code. One that starts a line and never closes runs to the end."""
    if not _may_have_comment(text):
        return []
    edits = []
    position = 0
    last = {closing: text.rfind(closing) for closing in _COMMENT_ENDS.values()}
    fences = {sign: _Fences(text, sign) for sign in "`~" if sign * 3 in text}
    while token := _TOKEN.search(text, position):
        start, position = token.span()
        if token["fence"]:
            position = fences[token["fence"][0]].end(token)
        elif token["ticks"]:
            position = _span_end(text, token)
        elif token["definition"] or token["typed"]:
            edits.append(Edit(start, position))
        elif closing := _COMMENT_ENDS.get(token[0]):
            starts_line = start == 0 or text[start - 1] == "\n"
            end = text.index(closing, start + 2) if last[closing] >= start + 2 else None
            # "100%% sure" is no comment that a `%%` in some later code would close.
            if end and (starts_line or closing != "%%" or text.find("```", start, end) < 0):
                position = end + len(closing)
                edits.append(_whole_lines(text, start, position))
            elif starts_line:
                return [*edits, Edit(start, len(text))]
    return edits


def about_the_user(note: Note) -> list[Edit]:
    """Return the span of each section of the body that is about the user, with its heading.

    "User profile" may name a feature, so it counts only where no type says what the file is about.
    "User" alone counts only in an index.
    """
    text = note.body.value
    if note.is_instruction:
        return []
    is_typed = note.frontmatter.text("type") and not note.is_index
    names = _ABOUT if is_typed else f"{_ABOUT}|{_PROFILE}"
    bare = rf"|(?:{_BARE})(?:\W*| \(.*| memor\w+)" if note.is_index else ""
    title = re.compile(rf"(?i)[\W\d_]*(?:(?:{names})(?:\W*|{_REMARK}){bare})")
    if not any(map(title.fullmatch, _possible_headings(text))):
        return []
    lines = text.split("\n")
    starts = [0, *(end.end() for end in re.finditer("\n", text))]
    headings = [(h.line, h.level, h.text) for h in markdown.parse(text).headings if h.level]
    headings += [(n, _BOLD, m[1]) for n, m in enumerate(map(_BOLD_LINE.fullmatch, lines)) if m]
    spans: list[Edit] = []
    inside = 0
    for line, level, words in sorted(headings):
        if inside >= level:
            spans[-1], inside = spans[-1]._replace(end=starts[line]), 0
        if not inside and title.fullmatch(words):
            spans.append(Edit(starts[line], len(text)))
            inside = level
    return spans


def _possible_headings(text: str) -> set[str]:
    """Guess what the headings say, with and without their markup, so most files need no parse."""
    lines = {line.strip(" #*") for line in _LIKE_A_HEADING.findall(text)}
    return lines | {" ".join(html.unescape(_MARKUP.sub("", line)).split()) for line in lines}


def _markers(text: str) -> Iterator[_Marker]:
    for match in _CANDIDATE.finditer(text):
        words = _PADDING.sub(" ", match[match.lastgroup or 0]).strip().lower()
        is_sure = match.lastgroup == "comment"
        if match["tag"]:
            before = text[max(0, match.start() - 20) : match.start()].rpartition("\n")[2]
            is_sure = not before.strip(" \t>-*\u00a0")
        if _CLOSES.fullmatch(words):
            yield _Marker(*match.span(), closes=True, needs_partner=not is_sure)
        elif _OPENS.fullmatch(words) or words.startswith("private:"):
            yield _Marker(*match.span(), closes=False, needs_partner=not is_sure)
        elif _MAY_OPEN.fullmatch(words):
            yield _Marker(*match.span(), closes=False, needs_partner=True)


class _Fences:
    """The lines that can close a fence, found once: there may be thousands of unclosed ones."""

    def __init__(self, text: str, sign: str) -> None:
        self._lines = [line for line in _CLOSING.finditer(text) if line[1][0] == sign]
        self._longest_from = [*accumulate((len(one[1]) for one in self._lines[::-1]), max)][::-1]

    def end(self, opening: re.Match[str]) -> int:
        """Return the position past the closing fence. An unclosed fence shelters no comment."""
        length = len(opening["fence"])
        at = bisect_left(self._lines, opening.end(), key=lambda line: line.start())
        if at == len(self._lines) or self._longest_from[at] < length:
            return opening.end()
        while len(self._lines[at][1]) < length:
            at += 1
        return self._lines[at].end()


def _span_end(text: str, opening: re.Match[str]) -> int:
    """Return the position past the closing backticks, if they are on the same line."""
    rest = text[opening.end() : opening.end() + _MAX_SPAN].partition("\n")[0]
    for ticks in _TICKS.finditer(rest):
        if ticks[0] == opening["ticks"]:
            return opening.end() + ticks.end()
    return opening.end()


def _whole_lines(text: str, start: int, end: int) -> Edit:
    """Remove a span, with its line end if it stands alone, so a list or table stays whole."""
    alone = (start == 0 or text[start - 1] == "\n") and text[end : end + 1] == "\n"
    return Edit(start, end + alone)


def without_private(text: Text, sections: Sequence[Edit]) -> tuple[Text, int]:
    """Take out private passages and comments, and count the passages."""
    if not (sections or may_hide(text.value)):
        return text, 0
    private = private_passages(text.value)
    # Found before the cut too, which may take the end of one with it.
    crossing = comments(text.value) if sections else []
    text = text.edit([*private, *sections, *crossing])
    return text.edit(comments(text.value)), len(private) + len(sections)
