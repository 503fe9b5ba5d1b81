"""Places that hold a credential by their syntax: URLs, HTTP headers and command lines."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mkdocs_agent_memory.privacy.masking.hit import Hit
from mkdocs_agent_memory.privacy.masking.values import Setting, Strength, is_secret


class _Rule(NamedTuple):
    kind: str
    trigger: str
    """Lower-case text without which the pattern is not worth running."""
    pattern: re.Pattern[str]
    """The last group that matched is the value."""
    strength: Strength
    setting: Setting


def _rule(
    kind: str,
    trigger: str,
    pattern: str,
    strength: Strength = Strength.PASSWORD,
    setting: Setting = Setting.LITERAL,
) -> _Rule:
    return _Rule(kind, trigger, re.compile(pattern), strength, setting)


_ARGUMENT = r"""(?:"([^"\n]{1,256})"|'([^'\n]{1,256})'|([^\s"'`]+))"""
_SAME_COMMAND = r"[^\n|;`]{0,200}? "
_CREDENTIAL = r"([\w.~+/=:|-]*[\w=+/-])"
_PASSWORD_IN_URL = r"""([^\s/"`]{1,256})@(?=[\w\[$<{/‹])"""

_RULES = (
    _rule("password in a URL", "://", r"""://[^\s:/"'`]{0,128}:""" + _PASSWORD_IN_URL),
    _rule("password in a URL", "://", r"://[\w.-]{1,64}:(?!\d+/)([\w+/=]{8,256})@\w"),
    _rule("password in a URL", "@tcp(", r"\w:([^\s:`]{1,128})@tcp\("),
    _rule("token in a URL", "://", r"://([\w-]{16,256})@", Strength.TOKEN),
    _rule("URL signature", "sig", r"[?&](?i:sig|(?:x-\w{1,8}-)?signature)=([\w%+/=-]{16,})",
          Strength.TOKEN),
    _rule("webhook URL", "hooks.slack", r"hooks\.slack\.com/[a-z]{1,12}/([\w/]{20,})",
          Strength.KEY),
    _rule("webhook URL", "/webhook", r"/api/webhooks/\d{1,24}/([\w-]{20,})", Strength.KEY),
    _rule("webhook URL", "/webhook", r"\.office\.com/webhookb2/([\w@/-]{20,})", Strength.KEY),
    _rule("Authorization header", "authorization",
          r"""(?i)authorization["'`*\]]{0,3} ?[:=,] ?["'`* ]{0,4}(?:[a-z-]{3,12} )?"""
          + _CREDENTIAL,
          Strength.SECRET, Setting.ALONE),
    _rule("bearer token", "bearer", r"(?i)bearer +`?" + _CREDENTIAL, Strength.TOKEN),
    _rule("cookie", "cookie",
          r"(?i)(?:session|sess|sid)(?:_?id)?=([\w.%+/=-]{16,})", Strength.TOKEN),
    _rule("password", "curl",
          r"""(?<!\S)(?:-u ?|--user[ =])["']?[^\s:]{1,128}:(?!\d+\s)([^\s"'`]+)"""),
    _rule("token", "curl", r"""(?<!\S)(?:-u ?|--user[ =])["']?([\w-]{16,256}):""", Strength.TOKEN),
    _rule("password", "mysql", rf"mysql\w{{0,8}}{_SAME_COMMAND}-p(?!\d+:){_ARGUMENT}"),
    _rule("password", "mariadb", rf"mariadb{_SAME_COMMAND}-p(?!\d+:){_ARGUMENT}"),
    _rule("password", "sshpass", rf"sshpass -p ?{_ARGUMENT}"),
    _rule("password", "redis-cli", rf"redis-cli{_SAME_COMMAND}-a {_ARGUMENT}"),
    _rule("password", "mongo", rf"mongo(?:sh|dump|restore)?(?= -| mongodb){_SAME_COMMAND}"
          rf"-p (?![\d:]+\s){_ARGUMENT}"),
    _rule("password", "sqlcmd", rf"sqlcmd{_SAME_COMMAND}-P ?{_ARGUMENT}"),
    _rule("password", " login ", rf" login(?= ){_SAME_COMMAND}-p {_ARGUMENT}"),
    _rule("password", "pass:", rf"-pass(?:in|out|word)? pass:{_ARGUMENT}"),
    _rule("password", "pass ", rf"(?:require|-store|-key)pass {_ARGUMENT}", setting=Setting.ALONE),
    _rule("password", "identified ", r"(?i)identified (?:with \w{1,40} )?by '([^'\n]{1,256})'"),
    _rule("password", "sudo -s", rf"echo {_ARGUMENT} ?\| ?sudo -S"),
    _rule("password", "--password-stdin",
          rf"echo {_ARGUMENT} ?\|[^\n|]{{1,200}}--password-stdin"),
    _rule("password", "auth",
          r"""[Aa]uth ?=? ?\(["'][^"'\n]{1,64}["'], ?["']([^"'\n]{1,256})["']"""),
    _rule("password", "ldap", rf"ldap[a-z]{{3,8}}(?= ){_SAME_COMMAND}-w {_ARGUMENT}"),
    _rule("PIN", "pin", r"PIN(?: code)?(?: is)?[:=*` ]{1,6}(\d{4,8})\b"),
    _rule("password", "passphrase",
          r"(?m)(?i:passphrase)\**:\** ([a-z]{3,12}(?: [a-z]{3,12}){3,23})\r?$"),
    _rule("key in a URL", "/v",
          r"(?:infura\.io|alchemy\.com|://rpc\.[\w.-]{1,64})/(?:ws/)?v\d/([\w-]{20,})",
          Strength.KEY),
    *(
        _rule("password", label, rf"(?i){label}[*是为は ]{{0,3}}[:：=]?[*` ]{{0,4}}([!-_a-~]+)",
              setting=Setting.RUNNING)
        for label in ("密码", "密碼", "パスワード", "비밀번호", "пароль", "contraseña", "senha",
                      "mot de passe")
    ),
    # "Login: admin / hunter2" and "credentials are `admin:hunter2`"
    *(
        _rule("password", trigger,
              rf"(?i){label}(?: (?:for|to|with|as|is|are)(?: [\w.-]{{1,30}}){{0,4}}?)?[:*]{{0,3}} "
              r"""`?[\w.@+-]{1,64}`?(?: / |[/:])`?([^\s`"]{0,255}[^\s`".,;)])""",
              setting=Setting.RUNNING)
        for trigger, label in (
            ("login", "login"), ("log in", "log in"), ("sign in", "sign in"),
            ("cred", "cred(?:ential)?s"), ("account", "account"), ("/pass", "/pass(?:word)?"),
        )
    ),
)  # fmt: skip


def find(text: str, lower: str) -> Iterator[Hit]:
    for kind, trigger, pattern, strength, setting in _RULES:
        if trigger in lower:
            for match in pattern.finditer(text):
                group = match.lastindex or 0
                if is_secret(match[group], strength, setting):
                    yield Hit(*match.span(group), kind)
