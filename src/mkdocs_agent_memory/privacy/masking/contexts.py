"""Places that hold a credential by their syntax: URLs, HTTP headers, SQL and calls."""

from mkdocs_agent_memory.privacy.masking.patterns import Cue
from mkdocs_agent_memory.privacy.masking.values import Setting, Strength

_CREDENTIAL = r"([\w.~+/=:|-]*[\w=+/-])"
_NOT_WORDS = r"(?-i:(?![a-z-]{1,30}(?![\w=+/~-])))"
_PASSWORD_IN_URL = r"""([^\s/"`]{1,256})@(?=[\w\[$<{/‹])"""
_STRING = r"""["']([^"'\n]{1,256})["']"""
_ANY_STRING = r"""["'][^"'\n]{1,128}["']"""
_ANY_ARGUMENT = rf"(?:{_ANY_STRING}|[$\w.]{{1,40}})"

RULES = (
    Cue("password in a URL", "://", r"""://[^\s:/"'`]{0,128}:""" + _PASSWORD_IN_URL),
    Cue("password in a URL", "://", r"://[\w.-]{1,64}:(?!\d+/)([\w+/=]{8,256})@\w"),
    Cue("password in a URL", "@tcp(", r"\w:([^\s:`]{1,128})@tcp\("),
    Cue("password in a URL", "@", r"(?:sqlplus|oracle:thin:) ?\w{1,64}/([^\s`]{1,128})@"),
    Cue("token in a URL", "://", r"://([\w-]{16,256})@", Strength.TOKEN),
    Cue("URL signature", "sig", r"[?&](?i:sig|(?:x-\w{1,8}-)?signature)=([\w%+/=-]{16,})",
         Strength.TOKEN),
    Cue("webhook URL", "hook", r"hooks\.slack\.com/[a-z]{1,12}/([\w/]{20,})", Strength.KEY),
    Cue("webhook URL", "hook", r"/api/webhooks/\d{1,24}/([\w-]{20,})", Strength.KEY),
    Cue("webhook URL", "hook", r"\.office\.com/webhookb2/([\w@/-]{20,})", Strength.KEY),
    Cue("key in a URL", "/v",
         r"(?:infura\.io|alchemy\.com|://rpc\.[\w.-]{1,64})/(?:ws/)?v\d/([\w-]{20,})",
         Strength.KEY),
    Cue("Authorization header", "auth",
         r"""(?i)authorization["'`*\]]{0,3} ?[:=,] ?["'`* ]{0,4}(?:[a-z-]{3,12} )?"""
         + _NOT_WORDS + _CREDENTIAL,
         Strength.SECRET, Setting.ALONE),
    Cue("Authorization header", "basic ", r"Basic +([A-Za-z0-9+/]{12,}={0,2})(?![\w.-]\w)",
         Strength.TOKEN),
    Cue("key in a URL", "appid=", r"[?&](?i:appid)=([0-9a-f]{32})\b", Strength.KEY),
    Cue("token", ".login=", r"\.login=([\w-]{20,256})", Strength.KEY),
    Cue("secret", "jwt.", rf"jwt\.(?:sign|verify|encode|decode)\({_ANY_ARGUMENT}, ?b?{_STRING}",
         Strength.SECRET),
    Cue("secret", "hmac", rf"(?:hmac\.new\(|createHmac\({_ANY_STRING}, ?)b?{_STRING}",
         Strength.SECRET),
    Cue("bearer token", "bearer", r"(?i)bearer +`?" + _CREDENTIAL, Strength.TOKEN),
    Cue("cookie", "cookie",
         r"(?i)(?:session|sess|sid)(?:_?id)?=([\w.%+/=-]{16,})", Strength.TOKEN, any_line=True),
    Cue("password", "identified ", r"(?i)identified (?:with \w{1,40} )?by '([^'\n]{1,256})'"),
    Cue("password", "pragma ", rf"(?i)pragma (?:re)?key ?= ?{_STRING}"),
    Cue("password", "auth", r"""_AUTH ?[=:] ?["']?[\w.@-]{1,64}[/:]([^\s"'`]{1,256})""",
         setting=Setting.RUNNING),
    Cue("password", "psk", r"""(?i)\b(?:wpa.)?psk ?[=:] ?(?:"([^"\n]{1,256})"|([^\s"'`<]+))""",
         setting=Setting.ALONE),
    # A user's name and then the password, as in `smtp.login("bot", "…")`.
    *(
        Cue("password", trigger, rf"(?i:{name}) ?=? ?\({before}{_ANY_ARGUMENT}, ?{_STRING}")
        for trigger, name, before in (
            ("auth", r"auth(?:enticate)?", ""),
            ("log", r"log_?(?:in|on)(?:_?as)?", ""),
            ("sign", r"sign_?in\w{0,24}", rf"(?:{_ANY_ARGUMENT}, ?)?"),
            ("cred", r"credentials?", ""),
            ("pdo(", r"pdo", rf"{_ANY_ARGUMENT}, ?"),
            ("connect", r"getconnection|mysqli?_connect", rf"{_ANY_ARGUMENT}, ?"),
        )
    ),
)  # fmt: skip
