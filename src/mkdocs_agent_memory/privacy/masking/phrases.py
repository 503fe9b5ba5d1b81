"""Turns of phrase that give a password away, in English and some other languages."""

from collections.abc import Iterator

from mkdocs_agent_memory.privacy.masking.patterns import Cue
from mkdocs_agent_memory.privacy.masking.values import Setting, Strength

_FEW_WORDS = r"(?: [\w'’().-]{1,30}(?<!\.)){0,6}?"
_BARE = r"((?![`\"])[!-_a-~]{0,255}[!#-&*+/-9=?-Z^_a-z~-])"
_SET_OFF = r"""(?:`([^`\n]{1,256})`|["“„]([^"“”\n]{1,256})["“”]|[«「] ?([^»」\n]{1,256}?) ?[»」])"""
_WORDS = r"([a-z]{3,12}(?: [a-z]{3,12}){3,23})"
_LAST = r"(?= ?です|입니다|[.。)]{0,2}(?:\r?\n|\Z)| [(—])"

_PASSWORD = (
    *("contraseña", "senha", "mot de passe", "passwort", "kennwort", "wachtwoord", "hasło"),
    *("lösenord", "salasana", "şifre", "heslo", "пароль", "密码", "密碼", "口令", "パスワード"),
    *("비밀번호", "mật khẩu", "kata sandi"),
)
_KEY = (
    *("clave", "chave", "chiave", "clé", "jeton", "schlüssel", "ключ", "токен", "密钥", "令牌"),
    *("トークン", "キー", "토큰"),
)
_IS_ABROAD = r" (?:es|é|è|est|ist|lautet|är|er):? "
_IS = rf"(?:[* ]{{0,3}}[:：=—是为は는]|{_IS_ABROAD}| (?:is|to|on):? )[* ]{{0,4}}"
_PHRASE = r"(?:pass|unlock|seed|recovery|secret|backup|mnemonic) phrase"
_CODE = r"(?i:(?:backup|recovery|access|door|gate|alarm|unlock|2fa|mfa|otp)[ _]code|passcode)"
_PIN = r"(?:(?<![A-Z])PIN|(?<![a-z])[Pp]in(?= code| is|[:=\"]))"
_USER_AND = r"`?[\w.@+-]{1,64}`?(?: [/:] |[/:])"


def _after(trigger: str, lead: str, strength: Strength = Strength.PASSWORD) -> Iterator[Cue]:
    """The clearer a value stands out, the less it has to look like a secret."""
    kind = strength.value
    yield Cue(kind, trigger, lead + _SET_OFF, strength, Setting.ALONE)
    yield Cue(kind, trigger, lead + _WORDS + _LAST, strength, Setting.ALONE)
    yield Cue(kind, trigger, lead + _BARE + _LAST, strength, Setting.ALONE)
    yield Cue(kind, trigger, lead + _BARE, strength, Setting.RUNNING)


def _translated(label: str, strength: Strength) -> Iterator[Cue]:
    yield from _after(label, rf"(?i:{label})[a-z]{{0,3}}{_FEW_WORDS}{_IS}", strength)
    yield Cue(strength.value, label, f"(?i:{label})[*` ]{{0,4}}{_BARE}", strength, Setting.RUNNING)


def _logins(trigger: str, label: str) -> Iterator[Cue]:
    """As in "Login: admin / …" and "credentials are `admin:…`"."""
    lead = rf"(?i:{label})(?: (?:for|to|on|with|as|is|are){_FEW_WORDS})?(?:[:*]{{0,3}}| [—→-]) "
    yield Cue("password", trigger, f"{lead}{_USER_AND}`?{_BARE}", setting=Setting.RUNNING)
    pair = r"(?:(?:admin|root|[\w.+-]{1,64}@[\w.-]{1,64}) / |`[\w.@+-]{1,64}` / `)"
    yield Cue("password", trigger, f"{lead}{pair}{_BARE}", setting=Setting.ALONE)


def _locks(trigger: str, verb: str) -> Cue:
    """As in "the zip is encrypted with …"."""
    pattern = rf"(?i:\b{verb}){_FEW_WORDS} (?:with|using) [`\"']?{_BARE}"
    return Cue("password", trigger, pattern, setting=Setting.RUNNING)


def _digits(kind: str, trigger: str, label: str) -> Cue:
    tie = rf"(?:{_FEW_WORDS}(?::| =| is| to|{_IS_ABROAD}))?[:=*`\"' ]{{0,6}}"
    return Cue(kind, trigger, rf"{label}{tie}(?<!\w)(\d{{4,12}}(?: \d{{3,6}})*)\b(?![.-]\d)")


RULES = (
    _digits("PIN", "pin", _PIN),
    _digits("access code", "code", _CODE),
    *_after(" phrase", rf"(?i:{_PHRASE}){_FEW_WORDS}(?: is|:)[* ]{{1,4}}"),
    *_after("pass", rf"(?i:pass(?:word|phrase))(?:{_FEW_WORDS}{_IS_ABROAD}|(?:, it)?['’]s )"),
    Cue("password", "pass", rf"(?i:pass(?:word|phrase)){_FEW_WORDS}(?:\**:\** |=| is:? )"
         + _WORDS + _LAST, setting=Setting.ALONE),
    Cue("password", "pass", r'(?i:pass(?:word|phrase)), "([^"\n]{6,256})"', setting=Setting.ALONE),
    Cue("password", "pass",
         rf"(?i:pass(?:word|phrase))(?:-protected)?{_FEW_WORDS}[,;] (?:type|enter|use) `?{_BARE}",
         setting=Setting.RUNNING),
    Cue("password", "pass", rf"(?i:pass(?:word|phrase)){_FEW_WORDS}, (?:type|enter) {_SET_OFF}"),
    Cue("password", "ssid", rf"SSID\W[^\n]{{1,60}}? key:? {_SET_OFF}"),
    Cue("password", "unlock", rf"(?i:\bunlock\w{{0,3}}){_FEW_WORDS} with {_SET_OFF}",
         setting=Setting.ALONE),
    _locks("unlock", r"unlock\w{0,3}"),
    _locks("crypt", r"(?:en|de)crypt(?:s|ed)?"),
    *_logins("log", "log(?:ged)? ?in"),
    *_logins("sign in", "sign in"),
    *_logins("cred", "cred(?:ential)?s"),
    *_logins("account", "account"),
    *_logins("pass", "/ ?pass(?:word)?"),
    *_logins("basic auth", "basic auth"),
    Cue("password", " / ", rf"(?<![\w/-])(?:admin|root)`? / `?{_BARE}", setting=Setting.RUNNING),
    Cue("password", "clave", rf"(?i:\bclave): {_BARE}", setting=Setting.RUNNING),
    *(rule for label in _PASSWORD for rule in _translated(label, Strength.PASSWORD)),
    *(rule for label in _KEY for rule in _translated(label, Strength.KEY)),
)  # fmt: skip
