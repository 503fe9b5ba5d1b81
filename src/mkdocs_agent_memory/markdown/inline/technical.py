"""Keep the stars, underscores and backslashes that belong to a path, a glob or a name in code.

Emphasis stands around words. A mark that is joined to a word as a wildcard, an operator or a
separator would be is part of that word, though CommonMark pairs it with any other.
"""

import re

from markdown_it.rules_inline.state_inline import Delimiter

from mkdocs_agent_memory.markdown.inline.state import InlineState

_RUN = re.compile(r"\*+|_+")
_NAME = re.compile(r"__(?:[a-z][A-Za-z\d]*+|[A-Z\d]++)(?:_[A-Za-z\d]++)*+__(?![^\W_])")

_CANNOT_OPEN = re.compile(
    r"""
      \*++ (?: [,;:)\]}] | \.(?![\w./]) )               # fix/*, count(*)
    | (?<=[\w/\\.^)\]]) (?<![*_]/) (?<!\W_) \*(?!\*)    # src/*, DB_*, 2*3, but not *a*/*b*
    | \* (?! (?:--|__|/|\.(?=[A-Z])|-(?=\w\*))          # not *--force*, */clear*, *.NET*, *-v*,
             [\w.-]++ (?<![_.-]) \* (?![\w/\\*]|\.\w) )
      (?:[/\\=]|\.(?!\.)|[-_](?![^\s*]*+(?<=_)\*))      # but *.log, */5, *_test.go; not *_a_*
    | (?<=[\w/]:) \* (?:\*{2,}+@|(?!\*))                # s3:*Object, user:***@host
    | (?: \*args | \*\*kwargs ) \b (?!\*)
    | (?<=["']) \*++ ["'] (?!\w)                        # "*"
    | (?<=[A-Za-z\d)]) \*\* (?=[\w(]) (?![\w-]++\*\*)   # x**2, but not un**believ**able
      (?![A-Z][^*]*+(?<!\s)\*\*[^\0-\x7f])              # or API**Gateway v2**を
    | \*\* [/\\] (?![^*]*+(?<![\s/\\])\*\*)             # **/dist/**, but not **/login**
    | (?<=[/\\]) \*\* (?:[/\\]|\.[a-z]++(?!\*\*))       # src/**/a, src/**.ts
    | (?: (?<=[/\\])(?<![*_]/) | (?<=\w\.) ) _          # pages/_app.tsx, self._cache
    """,
    re.VERBOSE | re.ASCII,
)
_CANNOT_CLOSE = re.compile(
    r"""
      [*_] \.[a-z]                                      # *test*.py
    | (?<=[/\\]) \*\* (?: [/\\] | \.\w )                # src/**/a
    | (?<=[/\\]) \*\* (?=[^*]*+(?<=\w)\*\*(?!\w))       # **skip dist/** here**
    | (?<=[A-Za-z)]) \*\* \d                            # x**2
    | (?<=\()\*\) | (?<=")\*" | (?<=')\*'               # count(*)
    | _ (?: \\ | /(?![*_]) )                            # app/_a_/b
    | (?<=[)}]) _++ [${] | (?<=>) _++ <\w | (?<=\]) _++ \[\w  # {a}_{b}
    | (?<=:) \*{3,}+ @                                  # redis://:***@host
    """,
    re.VERBOSE | re.ASCII,
)
_IN_WORD = re.compile(r"(?<=[/\\_-])(?<![^\w]-)\*(?!\*)|\*(?:\w|\((?<=\w\*\())", re.ASCII)
"""A star that closes only what began in the same word, as in `*docs/*` and `*un*done`."""
_LONGEST_WORD = 200
_PLACEHOLDER_ENDS = ("*", "}", ")", "]", ">")
_BEFORE_STAR = re.compile(r"_\*(?!\*)")

_BACKSLASHED = re.compile(
    r"(?<![^\s`])[^\s`\\]*+\\(?:[^\s`]|(?<=\w)(?:(?: [A-Z(][^\s`\\]*+){1,3}| \w++)\\)*+"
)
"""A word with a backslash. It goes on over the space in `C:\\Program Files\\`."""
_IS_PATH = re.compile(
    r"""
      (?<!\\) \\ [^\W_]                                 # no escape, so a separator
    | (?: \b[A-Za-z]: | (?<![^("'=*])(?:\.\.?|~) | %\w++% | \$env:\w++ ) \\ (?!\\)
    | \A [^/]*? (?<=\w) (?<!\\_) \\ (?: [.@][A-Za-z] | \*\.\w | \*\*\\ | __ )
    | \A \W? \^ | [\w)\]*+] \$ \W? \Z                   # a regular expression
    """,
    re.VERBOSE,
)
_SHARE = re.compile(r"(?<![\w:\\])\\\\(?=[\w.$?-]++\\(?!\\)|\w[\w.-]{2,}+(?!\\))")


def stars_or_underscores(state: InlineState) -> bool:
    """Read a run of marks as text, or as the ends of emphasis that it can be."""
    text, start = state.src, state.pos
    run = _NAME.match(text, start) or _RUN.match(text, start)
    assert run
    can_open, can_close = (False, False) if run.re is _NAME else _roles(state, run[0])
    state.pos = run.end()
    if not can_open and not can_close:
        state.append_pending(run[0])
        return True
    for mark in run[0]:
        state.push("text", "", 0).content = mark
        token = len(state.tokens) - 1
        state.delimiters.append(Delimiter(ord(mark), len(run[0]), token, -1, can_open, can_close))
    if run[0] in ("*", "***"):
        if can_close and state.open_stars:
            # A link's label pairs its marks among themselves.
            if not state.brackets or state.brackets[-1].position < state.open_stars[-1]:
                state.open_stars.pop()
        elif can_open:
            state.open_stars.append(start)
    return True


def _roles(state: InlineState, run: str) -> tuple[bool, bool]:
    """Tell whether the run may open emphasis, and whether it may close it."""
    text, start = state.src, state.pos
    can_open, can_close, _ = state.scanDelims(start, run[0] == "*")
    if run[0] == "_" and state.pending.endswith(_PLACEHOLDER_ENDS):  # it goes on from one
        can_open, can_close = False, can_close and state.pending[-1] != "*"
    if run == "_" and not state.open_stars and _BEFORE_STAR.match(text, start):  # DB_*, not *_a_*
        return False, False
    can_open = can_open and not _CANNOT_OPEN.match(text, start)
    can_close = can_close and not _CANNOT_CLOSE.match(text, start)
    if run == "*" and not state.open_stars:  # it never takes half of a `**`
        can_close = False
    elif run == "*" and _IN_WORD.match(text, start):
        word = text[max(state.open_stars[-1], start - _LONGEST_WORD) : start]
        is_whole_text = state.open_stars[-1] == 0 and start + 1 == len(text)
        can_close = can_close and (is_whole_text or (len(word) < _LONGEST_WORD and " " not in word))
    return can_open, can_close


def backslash(state: InlineState) -> bool:
    """Read a backslash in a Windows path or a pattern as text. A doubled one is still an escape."""
    text, start = state.src, state.pos
    if start >= state.word_end:
        words = _BACKSLASHED.finditer(text, state.word_end)
        word = next((one for one in words if one.end() > start), None)
        state.word_end = word.end() if word else len(text)
        state.is_in_path = bool(word and _IS_PATH.search(word[0]))
    share = _SHARE.match(text, start)
    escapes = ("\\\\", "\\|") if state.block.meta.get("in_table") else "\\\\"
    if not share and (not state.is_in_path or text.startswith(escapes, start)):
        return False
    kept = share[0] if share else "\\"
    state.append_pending(kept)
    state.pos += len(kept)
    return True
