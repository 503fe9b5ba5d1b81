"""Find credentials by the syntax around them: URLs, headers, SQL and command lines."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import groupby
from typing import NamedTuple

from mkdocs_agent_memory.masking.labels import Strength
from mkdocs_agent_memory.masking.spans import Hit, lines_with
from mkdocs_agent_memory.masking.values import Setting, judge_value


class _Place(NamedTuple):
    kind: str
    trigger: str
    """A quick pattern for lower-case text. The full one is run only on the lines that it finds."""
    pattern: str
    """The last group that matched is the value."""
    strength: Strength = Strength.PASSWORD
    setting: Setting = Setting.LITERAL


_ARGUMENT = r"""(?:"([^"\n]{1,256})"|'([^'\n]{1,256})'|([^\s"'`]+))"""
_WORD = r"[^\s`|;]{1,128} "
_COMMAND = r"[^\n|;`]{0,200}? "
_NO_PORT = r"""(?!["']?[\d.]+:\d)"""
_BEFORE_PASSWORD = (
    rf"(?:mysql|mariadb|7z){_COMMAND}-p{_NO_PORT}",
    rf"(?:mongo(?:sh|dump|restore)?| login|-keychain)(?= ){_COMMAND}-p {_NO_PORT}",
    rf"(?:sqlcmd|zip|ssh-keygen|ipmitool|mosquitto_){_COMMAND}-P ?",
    rf"(?:redis|valkey)-cli{_COMMAND}-a ",
    rf"ldap{_COMMAND}-w ",
    rf"ssh-keygen{_COMMAND}-N ",
    rf"openssl{_COMMAND}-[kK] ",
    rf"snmp{_COMMAND}-[cAX] ",
    rf"htpasswd -\w{{0,4}}b\w{{0,4}} (?:{_WORD}){{1,2}}",
    r"sshpass -p ?",
    r"SecureString (?:-String )?(?!-)",
    r"-pass(?:in|out|word)? pass:",
    rf"(?:(?:curl|wget|lftp|smbclient){_COMMAND}|(?<![^\n]) +)-(?:[uU] ?|-(?:proxy-)?user[ =])"
    r"""["']?[\w.@\\$-]{1,128}[:%,](?!\d+\s)""",
)
_FLAG = " -[-a-z]"

_PLACES = (
    _Place("password in a URL", "@",
           r"""://[^\s:/"'`]{0,128}:([^\s/"`]{1,256}|(?!\d+/)[\w+/=]{8,256})@(?=[\w\[$<{/‹])"""
           r"|\w:([^\s:`]{1,128})@tcp\(|(?:sqlplus|oracle:thin:) ?\w{1,64}/([^\s`]{1,128})@"),
    _Place("token in a URL", "://",
           r"://([\w-]{16,256})@|[?&](?i:sig|(?:x-\w{1,8}-)?signature|appid)=([\w%+/=-]{16,})"
           r"|(?:infura\.io|alchemy\.com|://rpc\.[\w.-]{1,64})/(?:ws/)?v\d/([\w-]{20,})",
           Strength.TOKEN),
    _Place("webhook URL", "hook",
           r"(?:hooks\.slack\.com/[a-z]{1,12}|/api/webhooks/\d{1,24}|\.office\.com/webhookb2)"
           r"/([\w@/-]{20,})", Strength.TOKEN),
    _Place("Authorization header", "authorization",
           r"""(?i)authorization["'`*\]]{0,3} ?[:=,] ?["'`* ]{0,4}(?:[a-z-]{3,12} )?"""
           r"(?-i:(?![a-z-]{1,30}(?![\w=+/~-])))([\w.~+/=:|-]*[\w=+/-])",
           Strength.SECRET, Setting.ALONE),
    _Place("cookie", "cookie", r"(?i)(?:session|sess|sid)(?:_?id)?=([\w.%+/=-]{16,})",
           Strength.TOKEN),
    _Place("secret", r"jwt\.",
           r"""jwt\.(?:sign|verify|encode|decode)\([^,\n]{1,80}, ?b?["']([^"'\n]{1,256})["']""",
           Strength.SECRET),
    _Place("password", "identified ", r"(?i)identified (?:with \w{1,40} )?by '([^'\n]{1,256})'"),
    _Place("password", "echo ",
           rf"echo (?:-n )?{_ARGUMENT} ?"
           r"(?:\| ?sudo -S|\|[^\n|]{1,200}-stdin|> ?\S{0,100}pass)"),
    _Place("password", _FLAG, f"(?:{'|'.join(_BEFORE_PASSWORD)}){_ARGUMENT}"),
    _Place("password", _FLAG, rf" -[uU] {_WORD}-[pP] ?{_NO_PORT}{_ARGUMENT}",
           setting=Setting.RUNNING),
)  # fmt: skip
_BY_TRIGGER = [
    (re.compile(trigger), list(places))
    for trigger, places in groupby(_PLACES, key=lambda place: place.trigger)
]
_compiled = cache(re.compile)


def find(text: str, lower: str) -> Iterator[Hit]:
    for trigger, places in _BY_TRIGGER:
        for line in lines_with(trigger, lower):
            for place in places:
                for match in _compiled(place.pattern).finditer(text, *line):
                    value = match.span(match.lastindex or 0)
                    if hit := judge_value(text, *value, place.strength, place.setting):
                        yield hit._replace(kind=place.kind) if hit.certain else hit
