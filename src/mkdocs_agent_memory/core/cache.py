"""Results of pure functions, which `serve` keeps from one rebuild to the next.

They live in memory alone, so there is nothing on disk to leak, go stale or be damaged.
"""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")

Job = tuple[Any, ...]
"""The arguments of one call."""

_ABSENT: Any = object()


class Cache:
    """A key is always a function with all of its arguments, so it cannot leave one out.

    Results are shared: never change one.
    """

    def __init__(self, *, keeps: bool = True) -> None:
        self.keeps = keeps
        self._current: dict[Hashable, Any] = {}
        self._previous: dict[Hashable, Any] = {}

    def start_build(self) -> None:
        """Forget what the last build did not use."""
        self._previous, self._current = self._current, {}

    def call(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Return `function(*args)`, from this build or the last if either has the result."""
        if not self.keeps:
            return function(*args, **kwargs)
        key = (function, *args, *kwargs.items())
        if (result := self._find(key)) is _ABSENT:
            result = self._current[key] = function(*args, **kwargs)
        return result  # type: ignore[no-any-return]

    def map(
        self,
        function: Callable[..., T],
        jobs: Sequence[Job],
        run: Callable[[Callable[..., T], Sequence[Job]], list[T]],
    ) -> list[T]:
        """Do as `call` for each job. `run` is given those that have no result yet, all at once."""
        if not self.keeps:
            return run(function, jobs)
        found = [self._find((function, *job)) for job in jobs]
        new = [at for at, result in enumerate(found) if result is _ABSENT]
        for at, result in zip(new, run(function, [jobs[at] for at in new]), strict=True):
            found[at] = self._current.setdefault((function, *jobs[at]), result)
        return found

    def _find(self, key: Hashable) -> Any:
        result = self._current.get(key, _ABSENT)
        if result is _ABSENT and (result := self._previous.pop(key, _ABSENT)) is not _ABSENT:
            self._current[key] = result
        return result


NO_CACHE = Cache(keeps=False)
"""For a run that builds once."""
