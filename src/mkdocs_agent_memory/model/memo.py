"""Results of pure functions, kept from one rebuild to the next under `serve`.

They live in this process alone, so there is no cache on disk to leak, go stale or be damaged.
"""

import functools
from collections.abc import Callable, Hashable
from typing import Any, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


class _Memo:
    def __init__(self) -> None:
        self.is_on = False
        self.current: dict[Hashable, Any] = {}
        self.previous: dict[Hashable, Any] = {}


_memo = _Memo()
_ABSENT = object()


def start_round() -> None:
    """Start remembering, and forget what the last build did not use."""
    _memo.is_on = True
    _memo.previous, _memo.current = _memo.current, {}


def stop() -> None:
    _memo.is_on = False
    _memo.previous, _memo.current = {}, {}


def recall(key: Hashable, make: Callable[[], T]) -> T:
    """`make()`, unless it ran for this key in this build or the last. Never change the result."""
    if not _memo.is_on:
        return make()
    result: T = _memo.current.get(key, _ABSENT)
    if result is _ABSENT:
        result = _memo.previous.pop(key, _ABSENT)
        _memo.current[key] = result = make() if result is _ABSENT else result
    return result


def is_new(key: Hashable) -> bool:
    """Whether neither this build nor the last has asked about the key."""
    known = key in _memo.current or key in _memo.previous
    recall(key, object)
    return not known


def token(*facts: Hashable) -> Hashable:
    """Stands for the facts in other keys, and is quicker to hash than they are."""
    return recall((token, *facts), object)


def remembered(function: Callable[P, T]) -> Callable[P, T]:
    """`recall`, keyed on the arguments."""

    @functools.wraps(function)
    def wrapper(*args: P.args, **kwargs: P.kwargs) -> T:
        return recall((function, *args, *kwargs.items()), lambda: function(*args, **kwargs))

    return wrapper
