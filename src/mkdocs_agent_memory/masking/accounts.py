"""Suspect a value that is paired with an account, as in `admin / …` or `login("bot", "…")`."""

import re
from collections.abc import Iterator

from mkdocs_agent_memory.masking import shapes
from mkdocs_agent_memory.masking.labels import Strength
from mkdocs_agent_memory.masking.spans import POSSIBLE_PASSWORD, WHOLE, Hit
from mkdocs_agent_memory.masking.values import Setting, is_secret

_SECOND = re.compile(
    r"""
    [/:(,] (?: (?<=/) | (?<=\S:)(?![ ]) | (?<=[ ]:)             # `a/b`, `a:b`, `a : b`
             | (?<=[ ]\()(?=\S{1,42}\)) | (?<=["'],)(?=[ ]?["'])  # `a (b)`, `"a", "b"`
           )
    [ ]?(?:\*\*)?[`"']?
    (?: (?=[A-Za-z][^\s/]{0,40}[\d!@\#$]|\d{6}|\d\w{0,9}[A-Z]|\w{0,12}admin|root|guest|postgres)
      | (?<=[ ]/[ ]) | (?<=[/ ]`)                               # a plain word must be set off
    )
    (?P<value>[\w!@\#$%^&+=?-][\w!@\#$%^&*+=?-]{3,63}(?<!\*)(?=[`"'),;|*]|[.:]?(?:\s|\Z))
      | (?:(?<=[ ]/[ ])|(?<=/[ ]`)|(?<=`/`))(?:WHOLE)
    )
    """.replace("WHOLE", WHOLE),
    re.VERBOSE | re.ASCII,
)
_FIRST = re.compile(
    r"""(?:(?<![\w./\\@+~-])|(?<=/)(?=\w+ $))([\w.@+-]{2,64}+)(?:\([^()]{1,30}\))?[`"'*]{0,3} ?$"""
)
_WELL_KNOWN = re.compile(
    r"(?i)\w*admin(?:istrator)?|root|guest|postgres|sa|pi|(?!git@).+@(?!\d+[a-z]*$).+"
)
_IN_OTHER_LANGUAGES = (
    "usuario|cuenta|compte|konto|benutzer|tài khoản|đăng nhập|логин|계정|账号|帳號|アカウント"
)
_ABOUT_ACCOUNTS = re.compile(
    r"(?i)log(?:ged)?[ _-]?(?:in|on)|sign[ _-]?in|cred|account|\busers?\b|auth|pass|connect|\bpdo|"
    + _IN_OTHER_LANGUAGES
)
_LEADS_TO_LOGIN = re.compile(
    rf"(?i)(?:log ?in|cred(?:ential)?s|basic auth|/ ?pass(?:word)?|{_IN_OTHER_LANGUAGES})"
    r"(?: (?:for|to|on) [^.:]{1,40})?(?:\**:\**| (?:is|are|as|with|[—=])) `?$"
)
_MIXED = re.compile(r"^(?=[^/]{8,}$).*[A-Za-z]\d")
_RUNS_ON = re.compile(r":| \**\w| / ")
_ADDRESS = re.compile(r"[a-z\d._+-]+@[a-z\d-]+(?:\.[a-z]+)+")
_SET_OFF = ("/ ", "/`")
_REACH = 120


def find(text: str) -> Iterator[Hit]:
    for second in _SECOND.finditer(text):
        value = second["value"]
        is_number = value.isdigit() and 6 <= len(value) <= 12 and len(value) != 8  # not a date
        has_shape = is_number or shapes.could_be_password(value)
        if has_shape or second[0][0] == "/":
            before = text[max(0, second.start() - _REACH) : second.start()].rpartition("\n")[2]
            last_word = 0 if ")" in before[-5:] else before.rfind(" ", 0, -1) + 1
            first = _FIRST.search(before, last_word)
            if first and (_is_login if has_shape else _is_plain_login)(first, second):
                yield Hit(*second.span("value"), POSSIBLE_PASSWORD, certain=False)


def _is_login(first: re.Match[str], second: re.Match[str]) -> bool:
    """Tell whether a value that could be a password by its shape belongs to the account."""
    account, value = first[1], second["value"]
    if not is_secret(value, Strength.PASSWORD, Setting.ALONE):
        return False
    if _WELL_KNOWN.fullmatch(account):
        return True
    if value.isdigit():
        return second[0][0] == "/" and bool(_ABOUT_ACCOUNTS.search(first.string, 0, first.start()))
    if second[0].startswith(_SET_OFF) and account.isalpha() and account.islower():
        return True
    return second[0][0] != "(" and bool(_ABOUT_ACCOUNTS.search(first.string, 0, first.start()))


def _is_plain_login(first: re.Match[str], second: re.Match[str]) -> bool:
    """Tell whether any other word is the account's password, which takes a firm context."""
    account, value, lead = first[1], second["value"], first.string[: first.start()]
    is_known = _WELL_KNOWN.fullmatch(account)
    if value == account:
        return bool(is_known)
    if not second[0].startswith(_SET_OFF) or _ADDRESS.fullmatch(value):
        return False
    if value.startswith(account) and value.endswith(("password", "_pass", "_pw")):
        return True
    is_last = not _RUNS_ON.match(second.string, second.end())
    is_announced = _LEADS_TO_LOGIN.search(lead) or (
        is_known
        and not value.isdigit()  # more often a port
        and ("@" in account or _MIXED.search(value) or _ABOUT_ACCOUNTS.search(lead))
    )
    return bool(is_last and is_announced) and is_secret(value, Strength.PASSWORD, Setting.ALONE)
