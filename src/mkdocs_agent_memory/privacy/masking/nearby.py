"""Words that look like a credential, in a sentence that speaks of one in any word order."""

import re
from collections.abc import Iterator

from mkdocs_agent_memory.privacy.masking.hit import Hit
from mkdocs_agent_memory.privacy.masking.values import Setting, Strength, is_secret

_STEMS = (
    *("pass", "secret", "token", "key", "cred", "log", "auth", "account", "sign", "crypt"),
    *("sudo", "unseal"),
)
_OF_PASSWORD = re.compile(r"pass(?:word|wort|wd|phrase)|\bpass `|credentials|\bcreds|\blog ?in\b")
_OF_ACCESS = re.compile(
    r"\b(?:log(?:ged|s|ging)|sign(?:ed|s|ing)?)[ -]?in\b|account|authenticat|sudo"
)
_OF_SECRET = re.compile(r"secret|token(?![a-z])|(?:api|access|licen[cs]e)[ _-]?key|credential")
_OF_KEY = re.compile(
    r"\b(?:keys?|auth(?:enticat\w+)?|sign(?:s|ed|ing)|(?:en|de)crypt(?:s|ed)?|unseal)\b"
)
_OF_OTHER_KEY = re.compile(
    r"cache|idempoten|public|publishable|primary|foreign|partition|dedup|hash|checksum|digest"
    r"|fingerprint|commit|(?:host|object) key|\b(?:id|gpg|ssh|etag|s3|md5|(?<!hmac-)sha-?\d*)\b"
)

# A heading runs on into the line below it.
_SENTENCE = re.compile(r"(?:^#[^\n]*\n\s*)?(?:[^\n.]+|\.(?!\s))+", re.MULTILINE)
_WORD = re.compile(r"""(?<![^\s`"'(*|])[\w!@#$%^&+/=-]{7,}+(?=[`"')*|]|[.,;]?(?:\s|\Z))""")
_CHOSEN = re.compile(r"(?!(?:n?varchar|postgres|python|ubuntu|windows)\d)[A-Za-z]{5,}\d{2,4}")
_DECORATED = re.compile(r"(?=.*\d)(?=.*[a-z])(?=.*[A-Z])[A-Za-z].*(?:[!$%^&]|[#@](?!\d+$)).*")
_IDENTIFIER = re.compile(
    r"[a-z]{2,8}_[A-Za-z0-9]+|[0-9a-f]{64}|(?:[^/]*/){2}.*(?<!=)|.*(?:[_-][a-z]{2,12}){3}(?:[_-].*)?"
)
_NAMED = re.compile(r"(?i)\b(?:id|user(?:name)?|host|commit|trace|hash|sha\d*|fingerprint)\W{0,4}$")


def find(text: str, lower: str) -> Iterator[Hit]:
    if stems := list(filter(lower.__contains__, _STEMS)):
        for sentence in _SENTENCE.finditer(lower):
            if any(map(sentence[0].__contains__, stems)):
                yield from _in_sentence(text, sentence)


def _in_sentence(text: str, sentence: re.Match[str]) -> Iterator[Hit]:
    said = sentence[0]
    of_password, of_access = _OF_PASSWORD.search(said), _OF_ACCESS.search(said)
    of_secret = of_password or _OF_SECRET.search(said)
    of_key = _OF_KEY.search(said) and not _OF_OTHER_KEY.search(said)
    if not (of_access or of_secret or of_key):
        return
    for word in _WORD.finditer(text, *sentence.span()):
        value = word[0]
        if value.isalpha() or len(value) > 512 or "=" in value.rstrip("="):
            continue
        before = text[max(0, word.start() - 16) : word.start()]
        if _NAMED.search(before):
            continue
        may_be_plain = bool(of_password) and not before[-1:].isspace()
        if (of_password or of_access) and _is_password(value, may_be_plain=may_be_plain):
            yield Hit(*word.span(), "password")
        elif (of_secret or (of_key and "-" not in value)) and _is_key(value):
            yield Hit(*word.span(), "secret")


def _is_key(word: str) -> bool:
    return not _IDENTIFIER.fullmatch(word) and is_secret(word, Strength.KEY, Setting.RUNNING)


def _is_password(word: str, *, may_be_plain: bool) -> bool:
    has_shape = _DECORATED.fullmatch(word[:64]) or (may_be_plain and _CHOSEN.fullmatch(word))
    return bool(has_shape) and is_secret(word, Strength.PASSWORD, Setting.RUNNING)
