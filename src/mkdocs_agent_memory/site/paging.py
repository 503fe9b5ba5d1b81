"""Cut a long listing into pages."""

from collections.abc import Iterator, Sequence
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")

PAGE_SIZE = 100


class ListPage(NamedTuple, Generic[T]):
    items: Sequence[T]
    number: int
    last: int
    first_route: str

    @property
    def route(self) -> str:
        return self.route_of(self.number)

    def route_of(self, number: int) -> str:
        if number == 1:
            return self.first_route
        return f"{self.first_route.rstrip('/')}/page--{number}".lstrip("/")

    def titled(self, title: str) -> str:
        return title if self.number == 1 else f"{title}, page {self.number}"

    def nearby(self) -> list[int]:
        """The page numbers to offer: both ends and the neighbours."""
        numbers = {1, self.last, *range(self.number - 2, self.number + 3)}
        return sorted(number for number in numbers if 1 <= number <= self.last)


def paged(items: Sequence[T], route: str, size: int = PAGE_SIZE) -> Iterator[ListPage[T]]:
    """At least one page, so that an empty listing can say so."""
    last = max(1, -(-len(items) // size))
    for number in range(1, last + 1):
        yield ListPage(items[(number - 1) * size : number * size], number, last, route)
