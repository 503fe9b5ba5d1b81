"""Kingfisher's rules are the oracle for vendors' formats. It only scans: nothing is validated."""

import random
import re
import string
from re import _constants as codes
from re import _parser

import kingfisher_sdk
import pytest

from mkdocs_agent_memory.masking import Scanner

END_OF_TOKEN = r"""(?:\\?['"\x60]|[\s;]|\\[nr]|$)"""
NEEDS_CONTEXT = re.compile(r"\[\^|\\[sz]|\(\?[=!<x]|\[:")


def invent(pattern, rng):
    """A random string that matches a parsed pattern."""
    text = ""
    for code, argument in pattern:
        if code is codes.LITERAL:
            text += chr(argument)
        elif code is codes.IN:
            text += rng.choice("".join(members(*item) for item in argument))
        elif code is codes.MAX_REPEAT:
            least, most, part = argument
            text += "".join(invent(part, rng) for _ in range(least and min(most, max(least, 32))))
        elif code is codes.SUBPATTERN:
            text += invent(argument[3], rng)
        elif code is codes.BRANCH:
            text += invent(rng.choice(argument[1]), rng)
    return text


def members(code, argument):
    if code is codes.LITERAL:
        return chr(argument)
    if code is codes.RANGE:
        return "".join(map(chr, range(argument[0], argument[1] + 1)))
    return string.digits + ("" if argument is codes.CATEGORY_DIGIT else string.ascii_letters)


@pytest.mark.long
def test_most_tokens_that_kingfisher_knows_without_a_label_are_masked():
    rules = kingfisher_sdk.Rules(cache=False)
    oracle, scanner, rng = kingfisher_sdk.Scanner(rules), Scanner(), random.Random(0)
    tried, missed = [], []
    for rule in rules.metadata():
        pattern = rules.detail(rule["id"])["detection_regex"]
        pattern = pattern.replace(END_OF_TOKEN, "").replace("(?i)", "")
        for _ in range(0 if NEEDS_CONTEXT.search(pattern) else 5):
            token = invent(_parser.parse(pattern), rng)
            text = f"The job uses `{token}` now."
            if any(finding.visible for finding in oracle.scan(text)):
                tried.append(rule["id"])
                if sum(hit.end - hit.start for hit in scanner.find(text)) < 0.9 * len(token):
                    missed.append(rule["id"])
    print(f"Masked {len(tried) - len(missed)} of {len(tried)}, in {len(set(tried))} formats")
    assert len(set(tried)) > 150
    assert len(missed) < 0.12 * len(tried), sorted(set(missed))
