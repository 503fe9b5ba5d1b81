"""Find the words that announce a credential, in many languages."""

import re
from enum import Enum
from typing import NamedTuple

import ahocorasick


class Strength(Enum):
    """What a label promises about its value."""

    PASSWORD = "password"  # chosen by a person, so any word may be one
    SECRET = "secret"  # `client_secret`, `api_key`
    TOKEN = "token"  # also a word of parsers and language models
    KEY = "key"  # mostly of maps, caches and databases
    PIN = "PIN"  # also of chips and versions, so only digits count
    CODE = "access code"  # for recovery, or a door


class Label(NamedTuple):
    start: int
    end: int
    strength: Strength
    is_english: bool
    may_be_password: bool
    """Also true of "credentials", which may be of any kind."""


_ENGLISH = {
    Strength.PASSWORD: "password,passwd,passphrase,passcode,pass,pwd,pw,psk,phrase,mnemonic",
    Strength.SECRET: "secret",
    Strength.TOKEN: "token,credential,creds,pat,bearer",
    Strength.KEY: "key,auth,salt",
    Strength.PIN: "pin,otp",
    Strength.CODE: "code",
}
_OTHER = {
    Strength.PASSWORD: "contraseña,senha,mot de passe,mdp,passwort,kennwort,wachtwoord,hasło,"
    "lösenord,passord,adgangskode,salasana,şifre,parola,heslo,jelszó,mật khẩu,mat khau,kata sandi,"
    "пароль,пароли,κωδικός,密码,密碼,口令,パスワード,"
    "비밀번호,비번,패스워드,סיסמ,كلمة المرور,كلمة السر,رمز عبور,पासवर्ड,รหัสผ่าน",
    Strength.TOKEN: "clave,jeton,токен,секрет,密钥,密鑰,金鑰,令牌,トークン,토큰,시크릿",
    Strength.KEY: "chave,chiave,clé,schlüssel,ключ,キー,키",
}
_STRENGTHS = {
    word: (strength, table is _ENGLISH)
    for table in (_ENGLISH, _OTHER)
    for strength, words in table.items()
    for word in words.split(",")
}
_WORDS = ahocorasick.Automaton()
for _word in _STRENGTHS:
    _WORDS.add_word(_word, _word)
_WORDS.make_automaton()
_WORD_END = re.compile(r"(?<![a-z])|(?:si?|et)?(?![a-z])")
_ENDING = re.compile(r"(?:si?|et|(?<=סיסמ)\w+)?(?P<suffix>(?:[_-][a-z0-9]{1,16}){1,3}|\d{1,2}|)")
_NEEDS_BEFORE = {
    "phrase": re.compile(r"(?:pass|unlock|seed|recovery|secret|backup|mnemonic)[ _-]$"),
    "code": re.compile(r"(?:backup|recovery|access|door|gate|alarm|unlock|2fa|mfa|otp|pin)[ _]$"),
}
_SECRET_KEY = re.compile(
    r"(?:api|access|secret|private|account|signing|encryption|master|licen[cs]e|auth|app|admin"
    r"|service|role|shared|subscription)[ _-]?$"
)
_NOT_AFTER = {
    "key": re.compile(
        r"(?:pub|public|publishable|cache|idempotency|host|gpg|ssh|foreign|object|site)[ _-]?$"
    ),
    "pass": re.compile(r"(?:by|com|sur|low|high|band|multi|render|first|second|proxy|[cs]gi)_?$"),
    "password": re.compile("1$"),
}
_VARIANT = re.compile(r"\d+|[_-](?:\d+|prod\w*|dev|stag\w+|test|live|old|new|base|value|b64)")
_NOT_THE_VALUE = re.compile(
    r".*[_-](?:id|name|file|path|dir|url|uri|ref|arn|type|prefix|format|fingerprint|sha\d*|at)"
)
_NAMED_PASS = re.compile(
    r"[\w.]$|\b(?:user(?:name)?|login)(?:\W{1,6}[\w.@+-]*\w[^\w.]{1,12}| *\| *)$"
)


def find_labels(text: str, lower: str) -> list[Label]:
    """Find the labels, in order. `lower` is the text in lower case, and of the same length."""
    words: dict[int, str] = {}
    for last, word in _WORDS.iter(lower):  # of the words that end together, the longest comes first
        words.setdefault(last + 1, word)
    labels = []
    for end, word in words.items():
        start, ending = end - len(word), _WORD_END.match(lower, end) and _ENDING.match(lower, end)
        if ending and (strength := _strength(text, start, word, ending["suffix"])):
            is_chosen = strength is Strength.PASSWORD or word.startswith("cred")
            labels.append(Label(start, ending.end(), strength, _STRENGTHS[word][1], is_chosen))
    return labels


def strength_of(name: str) -> Strength | None:
    """Return what a whole field name or table heading promises, if it ends in a label."""
    name = name[-80:].partition(" (")[0].strip(" \t*`:\"'").replace("İ", "I")
    labels = find_labels(name, name.lower())
    return labels[-1].strength if labels and labels[-1].end == len(name) else None


def _strength(text: str, start: int, word: str, suffix: str) -> Strength | None:
    before = text[max(0, start - 60) : start].lower()
    strength = _STRENGTHS[word][0]
    if (word, suffix) == ("secret", "_id"):  # in Vault, this is the credential
        return Strength.TOKEN
    if word == "key" and _SECRET_KEY.search(before[-14:]):
        strength = Strength.SECRET
    elif _is_other_word(word, before[-14:], text[max(0, start - 1) : start + 1]):
        return None
    elif word == "pass" and not _NAMED_PASS.search(before):
        strength = Strength.TOKEN  # "Tests pass: 1234" and "second pass: cleanup" are talk
    if suffix and not _VARIANT.fullmatch(suffix):
        return None if _NOT_THE_VALUE.fullmatch(suffix) else Strength.KEY
    return strength


def _is_other_word(word: str, before: str, edge: str) -> bool:
    """Tell whether it only ends a longer word, or has another sense. They meet at `edge`."""
    if word in _NEEDS_BEFORE:
        return not _NEEDS_BEFORE[word].search(before)
    if word in _NOT_AFTER and _NOT_AFTER[word].search(before):
        return True
    if len(word) > 4 or word == "pass" or not word.isascii() or not before[-1:].isalnum():
        return False
    return not (edge[1].isupper() and (edge[0].islower() or word in ("key", "pw", "pwd")))
