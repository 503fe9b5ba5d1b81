"""Find the sections of a file that are about the user, which are withheld as `type: user` is."""

import re

from mkdocs_agent_memory import markup
from mkdocs_agent_memory.model.source import Note
from mkdocs_agent_memory.model.text import Edit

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
_LIKE_A_HEADING = re.compile(r"(?m)^(?:[ >]*(?:#+ |\*\*).{1,200}$|.{1,200}+(?=\n *(?:===|---)))")
_BOLD_LINE = re.compile(r"\*\*([^*]+)\*\*:?\s*")
_BOLD = 7
"""The level of a line in bold, which stands for a heading below all real ones."""


def about_the_user(note: Note) -> list[Edit]:
    """Return the span of each such section in the body, with its heading.

    "User profile" may name a feature, so it counts only where no type says what the file is about.
    "User" alone counts only in an index.
    """
    text = note.body.value
    if note.is_instruction:
        return []
    names = [_ABOUT, *([] if note.frontmatter.text("type") else [_PROFILE])]
    names += [_PROFILE] if note.is_index else []
    bare = rf"|(?:{_BARE})(?:\W*| \(.*| memor\w+)" if note.is_index else ""
    title = re.compile(rf"(?i)[\W\d_]*(?:(?:{'|'.join(names)})(?:\W*|{_REMARK}){bare})")
    if not any(title.fullmatch(line.strip(" #*")) for line in _LIKE_A_HEADING.findall(text)):
        return []
    lines = text.split("\n")
    starts = [0, *(end.end() for end in re.finditer("\n", text))]
    headings = [(h.line, h.level, h.text) for h in markup.parse(text).headings if h.level]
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
