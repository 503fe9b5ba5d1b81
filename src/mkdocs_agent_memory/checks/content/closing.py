"""Pair each statement that calls work open with a later one that reports it done."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from mkdocs_agent_memory.checks.content import wording
from mkdocs_agent_memory.checks.content.items import is_stage
from mkdocs_agent_memory.checks.content.statements import Statement
from mkdocs_agent_memory.model.cache import Cache
from mkdocs_agent_memory.model.view import Memory

_MAX_PER_KEY = 20
"""The latest statements that are compared, of those that share a key."""
_MAX_PER_TERM = 6
_MAX_LINKS = 200
_CLOSE_LINES = 10
_MAX_SUBJECT = 120
"""Characters beyond which a statement has a subject of its own, and not its memory's."""
_MIN_AGREEMENT = 0.65
_MIN_SUMMARY_AGREEMENT = 0.5
"""A summary and its body have one subject, so fewer words need to agree."""
_BARE_STATUS = re.compile(r"^\W*(?:status|state|update)[\W\d]*$", re.IGNORECASE)
_BARE_END = re.compile(r"(?:^|[—–,:])\W*$")
"""What is left of "Status: done" and of "Gift cards — in progress" without those phrases."""

_Key = tuple[str, str, str]
"""What kind of thing is shared, within which memory, and its name."""


def closings(said: Sequence[Statement], cache: Cache) -> Iterator[tuple[Statement, Statement]]:
    """`said` are those of one project."""
    # A lesson tells of past work as it stood then, and a memory with a status is for the record.
    opened = [
        one
        for one in said
        if one.claim.state == "open" and one.memory.type != "feedback" and not one.memory.status
    ]
    if not opened:
        return
    by_key: dict[_Key, list[Statement]] = defaultdict(list)
    for one in sorted(said, key=lambda one: one.day):
        for key in _keys(one):
            by_key[key].append(one)
    reports = _Reports(said, cache)
    for one in opened:
        keys = [key for key in _keys(one) if key[0] != "step" or one.part != "body"]
        groups = [*(by_key[key][-_MAX_PER_KEY:] for key in keys), reports.like(one)]
        if closer := next(filter(None, (_closer(one, others) for others in groups)), None):
            yield one, closer


def _keys(one: Statement) -> Iterator[_Key]:
    """Statements that share one of these are about the same work."""
    own = one.memory.key
    if named := sorted(one.claim.items):  # a memory's own word on an item is the best evidence
        yield from (("item", own, item) for item in named)
        yield from (("item", "", item) for item in named if not is_stage(item))
    if one.claim.is_stated and not one.memory.is_index:
        # A summary's "not merged" and its body's "merged" both tell of the memory's one subject.
        if one.claim.steps and (one.part != "body" or len(one.claim.about) < _MAX_SUBJECT):
            yield from (("step", own, step) for step in sorted(one.claim.steps - {"build"}))
        bare = _BARE_STATUS if one.part == "body" else _BARE_END
        if bare.search(one.claim.about.removesuffix(",")) and not any(map(is_stage, named)):
            yield "status", own, ""


def _closer(one: Statement, others: Iterable[Statement]) -> Statement | None:
    """The last word on the work, if it is that the work is done."""
    later = [other for other in others if other.follows(one) and _may_be_same(one, other)]
    reopened = [other for other in later if other.claim.state == "open" and other.part == "body"]
    for done in reversed(later):
        if done.claim.state == "done" and _ends(done, one):
            is_newer_summary = (one.part, done.part) == ("index line", "description")
            if is_newer_summary or not any(again.follows(done) for again in reopened):
                return done
    return None


def _may_be_same(one: Statement, other: Statement) -> bool:
    items = one.claim.items, other.claim.items
    return not (all(items) and items[0].isdisjoint(items[1]))


def _ends(done: Statement, one: Statement) -> bool:
    """To await a merge is not ended by "built", nor by a "done" that may be of the same moment."""
    awaited, reached = one.claim.steps - {"build"}, done.claim.steps
    if not awaited or not awaited.isdisjoint(reached):
        return True
    return not reached and (done.day > one.day or one.part == done.part == "body")


class _Reports:
    """The statements that report work done, by their terms."""

    def __init__(self, said: Iterable[Statement], cache: Cache) -> None:
        self._cache = cache
        self._by_term: dict[str, list[tuple[wording.Terms, Statement]]] = defaultdict(list)
        for one in said:
            # A mere entry under "Done" is as often a remark as a piece of work.
            if one.claim.state == "done" and one.claim.is_stated and not one.file.is_index:
                for terms in cache.call(wording.parts, one.claim.about):
                    for term in terms:
                        self._by_term[term].append((terms, one))

    def like(self, one: Statement) -> list[Statement]:
        """Those in much the same words, of which one is rare. The most alike comes last."""
        found = [
            (wording.agreement(terms, theirs), other)
            for terms in self._cache.call(wording.parts, one.claim.about)
            for term in sorted(terms)
            if len(others := self._by_term.get(term, ())) <= _MAX_PER_TERM
            for theirs, other in others
            if _is_alike(one, other, wording.agreement(terms, theirs), len(terms & theirs))
        ]
        return [other for _, other in sorted(found, key=lambda pair: pair[0])]


def _is_alike(one: Statement, other: Statement, agreement: float, shared: int) -> bool:
    """The further apart two statements stand, the more of their words have to agree."""
    if other.memory is not one.memory:
        is_close = _links_to(one.memory, other.memory) or _links_to(other.memory, one.memory)
    else:
        is_close = one.part != "body" or abs(one.claim.line - other.claim.line) <= _CLOSE_LINES
    if is_close:
        is_summary = one.part != "body" and other.memory is one.memory
        agrees = shared > 1 and agreement >= (
            _MIN_SUMMARY_AGREEMENT if is_summary else _MIN_AGREEMENT
        )
    else:
        agrees = agreement == 1 or (shared > 2 and agreement >= _MIN_AGREEMENT)
    return (
        agrees
        and (other.memory is one.memory or other.day > one.day)
        and not wording.differ_in_numbers(one.claim.about, other.claim.about)
    )


def _links_to(memory: Memory, other: Memory) -> bool:
    return any(other.key in target.keys for target in memory.body.targets[:_MAX_LINKS])
