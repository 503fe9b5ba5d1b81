"""Find the names that agents give to pieces of work: issues, tickets, branches and stages."""

import re

_ITEM = re.compile(
    r"(?<![a-z])(?=[#\w])(?:"  # which spares the engine most positions
    r"(?P<number>#\d{1,5}\b|[Ii]ssue \d{1,5}\b|PR[ -]?\d{2,5}\b)"
    r"|(?P<ticket>[A-Z][A-Z0-9]{1,9}(?:-[A-Z]{1,9})?-\d{1,5}[a-z]?\b(?![.-][.\d]))"
    r"|(?P<branch>(?:feat|feature|fix|bugfix|hotfix|chore|refactor)/\w+(?:[.-]\w+)+)"
    r"|(?P<stage>(?i:phase|batch|step|stage|sprint|milestone|wave|sub-?task|task"
    r"|фаза|fase|pha|giai đoạn)"
    r" \d{1,2}(?:\.\d+)?[a-zA-Z]?(?![a-zA-Z0-9~–/-]))"
    r"|(?P<part>PR[ -]?\d[a-z]?\b|(?:[A-GMR-T]\d\d?(?:\.\d+)?|[A-Z]\d\d?[a-h])\b(?![.-]\w)"
    r"|(?i:phase|stage|wave) [A-H]\d?\b(?![/-]))"
    r"|(?P<kind>(?i:phase|step|stage|sprint|milestone|wave|iter))(?:ation)?s? "
    r"(?P<first>\d\d?)(?:[–-](?P<last>\d\d?))?\b(?![~/.–-]\d))"
)
_MAY_HAVE_ONE = re.compile(r"[#A-Z -]\d|/|[Ee] [A-H]\b")
_ASIDE = re.compile(
    r"(?:\b(?:from|in|of|to|after|per|see|like|since|by|via|with|than|as|for|у|як"
    r"|run|round|attempt|rule|row) \W{0,3}"
    r"(?:pr |issue )?|[a-z0-9&/~])\Z",
    re.IGNORECASE,
)
_STANDARDS = ("utf-", "sha-", "iso-", "rfc-", "aes-", "gpt-", "pep-", "adr-")


def items(text: str) -> frozenset[str]:
    """In lower case. Those named in passing, as in "left over from #41", are left out."""
    found: set[str] = set()
    for match in _ITEM.finditer(text) if _MAY_HAVE_ONE.search(text) else ():
        before = text[max(0, match.start() - 16) : match.start()].removesuffix("PR")
        if not (_ASIDE.search(before) or match[0].lower().startswith(_STANDARDS)):
            found.update(_names(match))
    return frozenset(found)


def _names(match: re.Match[str]) -> list[str]:
    name = match[0].lower()
    if match["kind"]:
        numbers = range(int(match["first"]), int(match["last"] or match["first"]) + 1)
        return [f"{match['kind'].lower()} {number}" for number in numbers]
    if match["part"]:  # "PR2" is the second of a series more often than a repository's
        return ["part " + name.replace(" ", "").replace("-", "")]
    return ["#" + name.lstrip("#isuepr -") if match["number"] else name]


def without_items(text: str) -> str:
    return _ITEM.sub(" ", text) if _MAY_HAVE_ONE.search(text) else text


def is_stage(item: str) -> bool:
    """Whether it is a name such as "phase 2", which means one thing only within one memory."""
    return " " in item
