"""Words that look like a credential, in a sentence that speaks of one in any word order."""

import re
from collections.abc import Iterator

from mkdocs_agent_memory.privacy.masking.hit import Hit
from mkdocs_agent_memory.privacy.masking.values import Setting, Strength, is_secret

_STEMS = ("pass", "secret", "token", "key", "cred", "log in", "login")
_OF_PASSWORD = re.compile(r"pass(?:word|wort|wd|phrase)|\bpass `|credentials|\bcreds|\blog ?in\b")
_OF_KEY = re.compile(r"secret|token(?![a-z])|(?:api|access|licen[cs]e)[ _-]?key|credential")

# A heading runs on into the line below it.
_SENTENCE = re.compile(r"(?:^#[^\n]*\n\s*)?(?:[^\n.]+|\.(?!\s))+", re.MULTILINE)
_WORD = re.compile(r"""(?<![^\s`"'(*|])[\w!@#$%^&+/=-]{7,}+(?=[`"')*|]|[.,;]?(?:\s|\Z))""")
_CHOSEN = re.compile(r"(?!(?:n?varchar|postgres|python|ubuntu|windows)\d)[A-Za-z]{5,}\d{2,4}")
_DECORATED = re.compile(r"(?=.*\d)(?=.*[a-z])(?=.*[A-Z])[A-Za-z].*(?:[!$%^&]|[#@](?!\d+$)).*")
_IDENTIFIER = re.compile(r"[a-z]{2,8}_[A-Za-z0-9]+|[0-9a-f]{64}|(?:[^/]*/){2}.*")
_NAMED = re.compile(r"(?i)\b(?:id|user(?:name)?|host|commit|hash|sha\d*|fingerprint)\W{0,4}$")


def find(text: str, lower: str) -> Iterator[Hit]:
    if not any(stem in lower for stem in _STEMS):
        return
    for sentence in _SENTENCE.finditer(lower):
        if not any(stem in sentence[0] for stem in _STEMS):
            continue
        of_password, of_key = _OF_PASSWORD.search(sentence[0]), _OF_KEY.search(sentence[0])
        if not of_password and not of_key:
            continue
        for word in _WORD.finditer(text, *sentence.span()):
            if word[0].isalpha() or len(word[0]) > 512 or "=" in word[0].rstrip("="):
                continue
            before = text[max(0, word.start() - 16) : word.start()]
            if _NAMED.search(before):
                continue
            if of_password and _is_password(word[0], is_set_off=not before[-1:].isspace()):
                yield Hit(*word.span(), "password")
            elif not _IDENTIFIER.fullmatch(word[0]) and is_secret(
                word[0], Strength.KEY, Setting.RUNNING
            ):
                yield Hit(*word.span(), "secret")


def _is_password(word: str, *, is_set_off: bool) -> bool:
    has_shape = _DECORATED.fullmatch(word[:64]) or (is_set_off and _CHOSEN.fullmatch(word))
    return bool(has_shape) and is_secret(word, Strength.PASSWORD, Setting.RUNNING)
