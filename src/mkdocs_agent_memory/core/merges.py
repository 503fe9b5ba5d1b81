"""Find the lines that git wrote around the sides of an unresolved merge."""

import re

MARKER = re.compile(r"^(?:([<>|])\1{6,8}(?: .*)?|={7,9})[ \r]*$")


def conflicts(text: str) -> list[list[int]]:
    """List each conflict's marker lines, counted from 0. Someone may have removed a few.

    `=======` may underline a heading, so it counts only after `<<<<<<<` or before `>>>>>>>`.
    """
    if "<<<<<<<" not in text and ">>>>>>>" not in text:
        return []
    lines = enumerate(text.split("\n"))
    found = [(number, line[0]) for number, line in lines if MARKER.match(line)]
    signs = "".join(sign for _, sign in found)
    runs = re.finditer(r"<[|=]*+>?|\A[|=]++>|>", signs)
    return [[number for number, _ in found[run.start() : run.end()]] for run in runs]


def whole_conflicts(text: str) -> list[list[int]]:
    """List the conflicts that still have their first and last marker, and one between them."""
    found = conflicts(text)
    lines = text.split("\n") if found else []
    return [one for one in found if one[2:] and lines[one[0]][0] + lines[one[-1]][0] == "<>"]


def either_side(text: str) -> list[str]:
    """Return the text with the first side of each conflict, and with the last."""
    ours, theirs = text.split("\n"), text.split("\n")
    for first, second, *rest in reversed(whole_conflicts(text)):
        *_, before_last, last = second, *rest
        ours[first : last + 1] = ours[first + 1 : second]
        theirs[first : last + 1] = theirs[before_last + 1 : last]
    return ["\n".join(ours), "\n".join(theirs)]
