"""Things that are joined directly or through others."""

from collections import defaultdict
from collections.abc import Hashable
from typing import Generic, TypeVar

T = TypeVar("T", bound=Hashable)


class Groups(Generic[T]):
    def __init__(self) -> None:
        self._parents: dict[T, T] = {}

    def join(self, a: T, b: T) -> None:
        self._parents[self.root(b)] = self.root(a)

    def root(self, item: T) -> T:
        while (parent := self._parents.setdefault(item, item)) != item:
            self._parents[item] = item = self._parents[parent]
        return item

    def each(self) -> list[list[T]]:
        members = defaultdict(list)
        for item in list(self._parents):
            members[self.root(item)].append(item)
        return list(members.values())
