"""Values that follow a label such as `password`, in code, configuration, Markdown or prose."""

import re
from collections.abc import Iterator

from mkdocs_agent_memory.privacy.masking.hit import Hit
from mkdocs_agent_memory.privacy.masking.values import Setting, Strength, is_secret

_STEMS = ("pass", "pw", "secret", "token", "key", "cred", "auth", "salt", "pat", "pin", "otp")
_LABEL = re.compile(
    r"(?P<word>pass(?:word|wort|wd|phrase|code)?|pwd?|secret|token|key|cred(?:entials?|s)|auth|salt"
    r"|(?<![a-z])(?:pat|otp)|pin)"
    r"(?P<suffix>(?:[_-][a-z0-9]{1,16}){0,3}|\d{1,2})(?![a-z0-9_])"
)
_SECRET_KEY = re.compile(
    r"(?:api|access|secret|private|account|signing|encryption|master|licen[cs]e|auth|app|admin"
    r"|client|service|role|shared|subscription)[ _-]?$"
)
_VARIANT = re.compile(r"\d+|[_-](?:\d+|prod\w*|dev|stag\w+|test|live|old|new|base|value|b64)")
_NOT_THE_VALUE = re.compile(
    r".*[_-](?:id|name|file|path|dir|url|uri|ref|arn|type|prefix|format|fingerprint|sha\d*|at)"
)
_USER_BEFORE = re.compile(r"\b(?:user(?:name)?|login)\W{1,6}[\w.@+-]*\w[^\w.]{1,12}$")
_PUBLIC_KEY = re.compile(r"(?:pub|public|publishable|cache|idempotency|host|gpg|ssh)[ _-]?$")

_SPACE = r"(?:[ ]|\r?\n[ >]{0,8}(?=[a-z`]))"
"""Written `~` below. Prose may be wrapped at any word."""
_LINK = re.compile(
    r"""
    (?P<close>[\\"'`*\]]{0,4})
    (?:
        (?:[ ]\([^()\n]{1,40}\)\**)?
        (?:[ \t]{0,40}:[ ]?(?:&?str|string|secretstr)[ ](?==))?             # a type annotation
        [ \t]{0,40}(?P<sign>:[=-]|=>|\?=|={1,3}|[:：]|→|->)
      | (?:~(?:for|of|on|to|in|at)(?:~[^\s:=,;]{1,40}(?<![.!?])){1,5}?)?
        (?P<verb>:(?=[\s*])|(?:~(?:is|was|are|has~been|remains|stays))?
                   (?:~(?:now|still|just|always|currently))?
                   ~(?:is|was|becomes|(?:re)?set~to|(?:changed|rotated|updated|defaults)~to)
                   (?:~(?:now|still|just|always|currently))?(?::|(?=\s))
          | [ ][—–-](?=[ ]))
      | (?P<markup>>|\s{1,40}value(?:=|:)|(?<=["']),(?=[ ]?["']))  # XML, Kubernetes, a call
      | (?:[ ](?:to|as))?(?=[ \t])
    )
    (?:\*\*(?=\s))?[ \t]{0,40}
    (?P<below>(?:[|>]-?)?\r?\n\s{0,40}(?:```\w{0,12}\r?\n[ \t]{0,40})?)?
    """.replace("~", _SPACE),
    re.VERBOSE,
)
_QUOTED = re.compile(
    r"""(?:\*\*|[brf](?=["']))?(?:
        `"([^"`\n]{1,4096})"` | \\"([^"\n]{1,4096}?)\\" | "((?:[^"\\\n]|\\.){1,4096})"
      | '([^'\n]{1,4096})' | `{1,2}([^`\n]{1,4096})` | “([^“”\n]{1,4096})” | ‘([^‘’\n]{1,4096})’
    ) | \*\*([^*\s]{1,4096})\*\*""",
    re.VERBOSE,
)
# A bare value ends at the next parameter of a query or connection string, or at a closing tag.
_NEXT_PARAMETER = r"[&;,][A-Za-z_][A-Za-z_.]{0,30}=|;[A-Z][a-z]{1,12} [A-Z]"
_BARE_CHARACTER = rf"""(?:(?!{_NEXT_PARAMETER}|</|\\n|["'][,)\]}}])[^\s`])"""
_BARE_HEAD = re.compile(r"""(?:["']|~~|base64:)?(""" + _BARE_CHARACTER + "{1,100})")
_BARE_REST = re.compile(_BARE_CHARACTER + "*")
_ATTRIBUTE = re.compile(r"""(?<=["'] )[a-z][a-z-]{1,30}=["'{]""")  # `type="password" id="…"`
_FLAG = re.compile(r"(?:--(?:[A-Za-z]+[-.])*|(?<!\S)-)$")
_ENDS_CLAUSE = re.compile(r"[ \t]{0,40}(?:\r?\n|\Z|[|`]|(?<=[ \t])[#(—])")


def find(text: str, lower: str) -> Iterator[Hit]:
    for stem in _STEMS:
        position = lower.find(stem)
        while position >= 0:
            hit = _hit_after(text, lower, position)
            if hit:
                yield hit
            position = lower.find(stem, hit.end if hit else position + len(stem))


def strength_of(name: str, *, plural: bool = False) -> Strength | None:
    """What a whole field name or table heading promises, if it ends in a label."""
    name = name[-80:].partition(" (")[0].strip(" \t*`:\"'")
    if plural and name.lower().endswith(("words", "phrases", "secrets", "tokens", "keys")):
        name = name[:-1]
    lower = name.lower()
    if len(lower) == len(name):
        for stem in _STEMS:
            if (position := lower.rfind(stem)) >= 0 and (
                label := _LABEL.fullmatch(lower, position)
            ):
                return _strength(name, label)
    return None


def value_at(text: str, position: int) -> tuple[int, int, Setting] | None:
    """The quoted or bare value that starts here. Of a long bare one, only its head."""
    if quoted := _QUOTED.match(text, position):
        return *quoted.span(quoted.lastindex or 0), Setting.LITERAL
    if not (bare := _BARE_HEAD.match(text, position)):
        return None
    value = _trim(bare[1])
    alone = value != bare[1] or _ENDS_CLAUSE.match(text, bare.end())
    return bare.start(1), bare.start(1) + len(value), Setting.ALONE if alone else Setting.RUNNING


def _trim(value: str) -> str:
    value = value.rstrip(".,;:\"'\\|").removesuffix("**").removesuffix("~~")
    for opener, closer in ("()", "[]", "{}"):
        if opener not in value:
            value = value.rstrip(closer)
    return value.rstrip(".,;:\"'")


def _strength(text: str, label: re.Match[str]) -> Strength | None:
    start, word, suffix = label.start(), label["word"], label["suffix"]
    before = label.string[max(0, start - 14) : start]
    inside_word = before[-1:].isalpha() and not text[start].isupper()
    if (word, suffix) == ("secret", "_id"):  # in Vault, this is the credential
        return Strength.TOKEN
    if _NOT_THE_VALUE.fullmatch(suffix):
        return None
    if word == "key":
        if _SECRET_KEY.search(before):
            strength = Strength.SECRET
        elif inside_word or _PUBLIC_KEY.search(before):
            return None
        else:
            strength = Strength.KEY
    elif word in ("pass", "pw"):
        if inside_word or text.endswith("BY", 0, start):
            return None
        # "Tests pass: 1234" and "second pass: cleanup" are talk; `DB_PASS` is a name.
        named = before[-1:] in ("_", ".") or before[-1:].isalpha()
        named = named or bool(_USER_BEFORE.search(label.string[max(0, start - 60) : start]))
        strength = Strength.PASSWORD if named or word == "pw" else Strength.TOKEN
    elif word.startswith(("pass", "pw")):
        strength = Strength.PASSWORD
    elif word in ("pin", "otp"):
        return None if inside_word or suffix else Strength.PIN
    elif word == "secret":
        strength = Strength.SECRET
    else:
        strength = Strength.KEY if word in ("auth", "salt") else Strength.TOKEN
    if suffix and not _VARIANT.fullmatch(suffix):
        return Strength.KEY
    return strength


def _hit_after(text: str, lower: str, position: int) -> Hit | None:
    if not (label := _LABEL.match(lower, position)) or not (
        link := _LINK.match(lower, label.end())
    ):
        return None
    if not (strength := _strength(text, label)) or not (found := value_at(text, link.end())):
        return None
    start, end, setting = found
    judged = _setting(text, label, link, setting)
    is_wrapped = (link["verb"] or ":")[-1].isalpha()
    runs_on = setting is Setting.RUNNING and not is_wrapped
    if link["below"] and (runs_on or text.startswith((":", "="), end)):
        return None
    if link["below"] and ("=" in text[start:end].rstrip("=") or not (link["sign"] or link["verb"])):
        return None
    if _ATTRIBUTE.match(text, start) or not is_secret(text[start:end], strength, judged):
        return None
    if setting is not Setting.LITERAL and (rest := _BARE_REST.match(text, start)):
        end = start + len(_trim(rest[0]))
    return Hit(start, end, strength.value)


def _setting(text: str, label: re.Match[str], link: re.Match[str], setting: Setting) -> Setting:
    """Adjust how a value stands on its own by what ties it to its label."""
    if link["below"] or link["markup"] == ",":
        return Setting.RUNNING
    if link["markup"] == ">":
        closes_tag = "</" in text[link.end() : link.end() + 200].partition("\n")[0]
        return Setting.ALONE if closes_tag else Setting.RUNNING
    if link["sign"] == "=" and link[0] == "=" and text[label.start() : label.end()].isupper():
        return Setting.LITERAL
    if link["sign"] == "=" and link[0] == "=" and setting is Setting.RUNNING:
        return Setting.ALONE
    if link["sign"] or link["markup"]:
        return setting
    if link["verb"]:
        # "The secret is `forwarding-config`" names a thing more often than it gives one away.
        return setting if label["word"].startswith("p") else Setting.RUNNING
    # Only a space is left, as in `--password x` or "with password 'x'".
    is_flag = _FLAG.search(text[max(0, label.start() - 20) : label.start()])
    if not link["close"] and (is_flag or (setting is Setting.LITERAL and label["word"][0] == "p")):
        return Setting.ALONE
    return Setting.RUNNING
