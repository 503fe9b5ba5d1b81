"""Find the value that a label such as `password` leads to, in code, settings, tables or prose."""

import re
from collections.abc import Iterator, Sequence

from mkdocs_agent_memory.masking.labels import Label, Strength
from mkdocs_agent_memory.masking.spans import POSSIBLE_PASSWORD, Hit
from mkdocs_agent_memory.masking.values import Setting, judge_value

_Value = tuple[int, int, Setting]

_SPACE = r"(?:[ ]|\r?\n[ >]{0,8}(?=[a-z`]))"
"""Written `~` below. Prose may be wrapped at any word."""
_TIE = re.compile(
    r"""
    (?P<close>[\\"'`*\]]{0,4})
    (?:
        (?:[ ]\([^()\n]{1,40}\)\**)?
        (?:[ \t]{0,40}:[ ]?(?:&?str|string|secretstr)[ ](?==))?             # a type annotation
        [ \t]{0,40}(?P<sign>:[=-]|=>|\?=|={1,3}|[:：]|(?<=[ \t*`])\|)
        # In XML, a Kubernetes manifest or a call.
      | (?P<markup>>(?=[^\n<]{1,200}</)|\s{1,40}value(?:=|:)|(?<=["']),(?=[ ]?["']))
      | (?P<about>(?:,?~[^\s:：=,;|→是为為は는은]{1,40}+(?<![.!?])){1,10}?)??
        (?:(?P<verb>[ ]?[:：](?=[\s*])|[ ]=|[ ]?[是为為は는은]|(?:,[ ]it)?['’]s(?=[ ])
              | ~(?:is|was|becomes|remains|es|é|è|est|ist|lautet|är|là)(?::|(?=\s))
              | ~to(?=\s(?![a-z]+[ ])) | ,[ ](?:type|enter)(?=[ ]))
           (?:~(?:now|still|just|always|currently|(?:re)?set~to))?
          | (?P<dash>[ ]?(?:→|->)|[ ][—–-](?=[ ])))
    )
    (?:\*\*(?=\s))?[ \t]{0,40}
    (?P<below>(?:[|>]-?)?\r?\n\s{0,40}(?:```\w{0,12}\r?\n[ \t]{0,40})?)?
    """.replace("~", _SPACE),
    re.VERBOSE,
)
_NO_TIE = re.compile(r"""(?:[\\"'`*\]]{1,4}|(?P<open>))(?: as|,(?= "))?[ \t]{1,40}""")
_STILL_THE_LABEL = re.compile(
    r"\s+(?:for|of|on|to|in|at|from|de[ls]?|für)\b|(?: has been)? (?:\w+ed|(?:re)?set)$"
)
"""In English, "password for staging" is a password, but "password policy" is not."""
_CALLED_ID = re.compile(r"\bid\W*$")
_QUOTED = re.compile(
    r"""(?:\*\*|[brf](?=["']))?(?!.[,.;)]?\s)(?:
        `"([^"`\n]{1,4096})"` | \\"([^"\n]{1,4096}?)\\" | "((?:[^"\\\n]|\\.){1,4096})"
      | '([^'\n]{1,4096})' | `{1,2}([^`\n]{1,4096})` | [“„‘]([^“”‘’\n]{1,4096})[“”’]
    ) | \*\*([^*\s]{1,4096})\*\* | [«「][ ]?([^»」\n]{1,256}?)[ ]?[»」]
      | ([a-z]{3,12}(?:[ ][a-z]{3,12}){3,23}|\d{3,6}(?:[ ]\d{3,6})+)(?=\.?(?:\r?\n|\Z))""",
    re.VERBOSE,
)
_UNQUOTED_PHRASE = _QUOTED.groups
# A bare value ends at the next parameter of a query or connection string, or at a closing tag.
_NEXT_PARAMETER = (
    r"[&;,][A-Za-z_][A-Za-z_.]{0,30}=|,[a-z_]{2,30}:|;[A-Z][a-z]{1,12} [A-Z]"
    r"|;(?:[A-Z]{2,5}(?: [A-Z][a-z]{1,14}){1,3}|(?<=[>}];)[A-Za-z ]{1,40})="
)
_BARE_CHARACTER = (
    rf"""(?:(?!{_NEXT_PARAMETER}|</|\\n|["'][,:)\]}}>]|,"|\]\(|\\\|)[!-_a-~¡-ӿ…•‹›])"""
)
_BARE_HEAD = re.compile(r"""(?:["']|~~|base64:|\((?=[A-Z]))?(""" + _BARE_CHARACTER + "{1,100})")
_BARE_REST = re.compile(_BARE_CHARACTER + "*")
_ATTRIBUTE = re.compile(r"""(?<=["'] )[a-z][a-z-]{1,30}=["'{]""")  # `type="password" id="…"`
_FLAG = re.compile(r"(?:--(?:[A-Za-z]+[-.])*|(?<!\S)-|require|auth_)$")
_ENDS_CLAUSE = re.compile(r"[`。，（]|[ \t]{0,40}(?:\r?\n|\Z|\||です|입니다|(?<=[ \t])[#(—])")

_TO_CODES = re.compile(r"[^:.\n]{0,60}:")
_NEXT_CODE = re.compile(
    r"(?:[\s,;`*-]|\d\d?[.)] |and ){1,40}+(?!\d{4}-\d\d-)"
    r"(\d{4,6}(?: \d{4,6})+|\w{4}(?:-\w{4})+|\w{5}(?:-\w{5})+|(?=[A-Za-z-]*\d)\w{4,}(?:-\w{3,})*)"
    r"(?![\w-])",
    re.ASCII,
)

_CELL = re.compile(r"(?:\\.|[^|\\])+")
_DIVIDER = re.compile(r"[ \t>|:]*-[ \t|:-]*\r?\n")
_END_OF_HEADING = re.compile(
    r"[*`]{0,2}(?: \([^()|\n]{1,40}\)| (?:for|of|on|de|für) [^|\n]{1,40})?[ \t]{0,80}(?:\||\r?\n)"
)
_ROW = re.compile(r"[^\n|]*\|[^\n]*\n?")
_WIDEST_HEADING = 400


def find(text: str, lower: str, labels: Sequence[Label]) -> Iterator[Hit]:
    position = 0
    for label in labels:
        if label.start < position:
            continue
        if (column := _column(text, label)) is not None:
            yield from column
        elif label.strength is Strength.CODE and (codes := _codes(text, label)):
            position = codes[-1].end
            yield from codes
        elif hit := _tied(text, lower, label) or _next_word(text, label):
            position = hit.end
            yield hit


def _value_at(text: str, position: int) -> _Value | None:
    """Read the quoted or bare value that starts here. Of a long bare one, read only its head."""
    if quoted := _QUOTED.match(text, position):
        is_bare = quoted.lastindex == _UNQUOTED_PHRASE
        return *quoted.span(quoted.lastindex or 0), Setting.ALONE if is_bare else Setting.LITERAL
    if not (bare := _BARE_HEAD.match(text, position)):
        return None
    value = _trim(bare[1])
    alone = value != bare[1] or _ENDS_CLAUSE.match(text, bare.end())
    return bare.start(1), bare.start(1) + len(value), Setting.ALONE if alone else Setting.RUNNING


def _trim(value: str) -> str:
    value = value.rstrip(".,;:\"'\\|").removesuffix("**").removesuffix("~~")
    for opener, closer in ("[]", "()", "{}"):
        if opener not in value:
            value = value.rstrip(closer)
    return value.rstrip(".,;:\"'")


def _tied(text: str, lower: str, label: Label) -> Hit | None:
    """Find the hit after a sign or a verb, as in `password: …` or "the password for CI is …"."""
    if not (tie := _TIE.match(lower, label.end)) or not (found := _value_at(text, tie.end())):
        return None
    start, end, setting = found
    verb = tie["verb"] or ""
    if label.strength is not Strength.PASSWORD and _CALLED_ID.search(tie[0]):
        return None
    if about := tie["about"]:
        is_next_line = "\n" in about and not verb[-1:].isalpha()
        is_other = label.is_english and not _STILL_THE_LABEL.match(about)
        if is_next_line or is_other or label.strength is Strength.KEY:
            return None
    if tie["below"]:
        runs_on = setting is Setting.RUNNING and not verb[-1:].isalpha()
        is_next_key = text.startswith((":", "="), end) or "=" in text[start:end].rstrip("=")
        if runs_on or is_next_key or not (tie["sign"] or verb):
            return None
    return _judge(text, found, label, _setting(text, label, tie, found))


def _setting(text: str, label: Label, tie: re.Match[str], found: _Value) -> Setting:
    """Adjust how a value stands on its own by what ties it to its label."""
    start, end, setting = found
    is_password = label.strength is Strength.PASSWORD
    if tie["markup"] == ">":
        return Setting.ALONE
    if tie["below"] or tie["markup"] == ",":
        return Setting.RUNNING
    if tie[0] == "=":
        is_variable = text[label.start : label.end].isupper()
        return Setting.LITERAL if is_variable or setting is Setting.LITERAL else Setting.ALONE
    if tie["markup"] or tie["sign"] not in (None, "|"):
        return setting
    if tie["sign"] and text[label.start - 1] not in " |*`":
        return Setting.RUNNING  # the cell before holds a name, such as `/reset-password`
    # "The secret is `forwarding-config`" names a thing more often than it gives one away.
    is_vague = tie["dash"] or tie[0].endswith(" to ")
    is_talk = is_vague and setting is Setting.ALONE and text[start:end].isalpha()
    return setting if is_password and not is_talk else Setting.RUNNING


def _next_word(text: str, label: Label) -> Hit | None:
    """Find the hit after a mere space, as in `--password …` and "with password '…'"."""
    if not (gap := _NO_TIE.match(text, label.end)) or not (found := _value_at(text, gap.end())):
        return None
    is_number = not label.is_english and text[found[0] : found[1]].isdigit()
    stands_out = label.strength is Strength.PASSWORD and (found[2] is Setting.LITERAL or is_number)
    stands_out = stands_out or bool(_FLAG.search(text[max(0, label.start - 20) : label.start]))
    is_alone = stands_out and gap["open"] is not None
    return _judge(text, found, label, Setting.ALONE if is_alone else Setting.RUNNING)


def _judge(text: str, found: _Value, label: Label, setting: Setting) -> Hit | None:
    start, end, own_setting = found
    hit = judge_value(text, start, end, label.strength, setting)
    if not hit or _ATTRIBUTE.match(text, start):
        return None
    if own_setting is not Setting.LITERAL and (rest := _BARE_REST.match(text, start)):
        return hit._replace(end=max(end, start + len(_trim(rest[0]))))
    return hit


def _codes(text: str, label: Label) -> list[Hit]:
    """Find the hits in a list of recovery codes."""
    hits = []
    position = lead.end() if (lead := _TO_CODES.match(text, label.end)) else label.end
    while code := _NEXT_CODE.match(text, position):
        hits.append(Hit(*code.span(1), POSSIBLE_PASSWORD, certain=False))
        position = code.end()
    return hits


def _column(text: str, label: Label) -> list[Hit] | None:
    """Find the hits below a label that heads a table's column. Return None if it heads none."""
    if not _END_OF_HEADING.match(text, label.end):
        return None
    line_end = text.find("\n", label.end, label.end + _WIDEST_HEADING) + 1
    before = text[max(0, label.start - _WIDEST_HEADING) : label.end].rpartition("\n")[2]
    if not line_end or not (divider := _DIVIDER.match(text, line_end)) or "|" not in divider[0]:
        return None
    number = len(_CELL.findall(before.lstrip(" \t>"))) - 1
    hits, position = [], divider.end()
    while (row := _ROW.match(text, position)) and not _DIVIDER.match(text, position):
        position = row.end()
        cells = list(_CELL.finditer(text, position - len(row[0].lstrip(" \t>")), position))
        for cell in cells[number : number + 1]:
            if found := _value_at(text, cell.end() - len(cell[0].lstrip())):
                # A column of secrets or keys tends to list their names.
                setting = found[2] if label.strength is Strength.PASSWORD else Setting.RUNNING
                hits.append(judge_value(text, *found[:2], label.strength, setting))
    return [hit for hit in hits if hit]
