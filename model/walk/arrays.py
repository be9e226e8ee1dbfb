"""Ragged lists and graph search, on whole arrays at a time, as work that can pause."""

from collections.abc import Generator
from typing import NamedTuple, TypeVar

import numpy as np

from ..vectors import Array

T = TypeVar("T")
# Work that can pause at each yield, or be dropped there, and returns its result.
Work = Generator[None, None, T]


def finish(work: Work[T]) -> T:
    while True:
        try:
            next(work)
        except StopIteration as end:
            return end.value  # type: ignore[no-any-return]


def dots(a: Array, b: Array) -> Array:
    return np.einsum("...k,...k->...", a, b)


def lengths(vectors: Array) -> Array:
    return np.sqrt(dots(vectors, vectors))


def counting(counts: Array) -> tuple[Array, Array]:
    """Each index as often as its count says, and beside it 0, 1, 2..."""
    index = np.repeat(np.arange(len(counts)), counts)
    return index, np.arange(len(index)) - np.repeat(np.cumsum(counts) - counts, counts)


def ranges(firsts: Array, counts: Array) -> Array:
    """So many numbers from each first one on, end to end."""
    ends = np.cumsum(counts)
    return np.repeat(firsts + counts - ends, counts) + np.arange(ends[-1] if len(ends) else 0)


def codes(points: Array, size: float) -> Array:
    """A number for each row, the same for those in one small box. The boxes do not meet at round numbers."""
    found = np.zeros(len(points), dtype=np.int64)
    for column in np.floor(points.T / size + 0.3819).astype(np.int64):
        found = (found ^ (found >> 29)) * 0x2545F4914F6CDD1D + column
    return found


def least_of_each(groups: Array, values: Array) -> Array:
    """The index of the least value in each group."""
    order = np.lexsort((values, groups))
    return order[np.diff(groups[order], prepend=-1) != 0]


class Lists(NamedTuple):
    """A list of items for each key, end to end."""

    starts: Array
    items: Array

    @staticmethod
    def of(keys: Array, count: int) -> "Lists":
        """For each key below `count`, the places where it occurs."""
        starts = np.concatenate(([0], np.cumsum(np.bincount(keys, minlength=count))))
        # numpy sorts 16 bits in linear time.
        return Lists(starts, np.argsort(keys.astype(np.uint16) if count <= 1 << 16 else keys, kind="stable"))

    def each(self, keys: Array) -> tuple[Array, Array]:
        """Every item of those keys, after the index of its key among them."""
        firsts = self.starts[keys]
        counts = self.starts[keys + 1] - firsts
        return np.repeat(np.arange(len(keys)), counts), self.items[ranges(firsts, counts)]


def components(count: int, ones: Array, others: Array) -> Array:
    """For each node, a number from 0 that it shares with all that it is joined to."""
    roots = np.arange(count)
    while len(ones):
        roots[np.maximum(ones, others)] = np.minimum(ones, others)
        while not np.array_equal(further := roots[roots], roots):
            roots = further
        ones, others = roots[ones], roots[others]
        apart = ones != others
        ones, others = ones[apart], others[apart]
    return (np.cumsum(roots == np.arange(count)) - 1)[roots]


class Graph:
    """Links, in the order of their tails."""

    def __init__(self, count: int, tails: Array, heads: Array, costs: Array) -> None:
        self._starts, self.order = Lists.of(tails, count)
        self._counts, self._heads, self._costs = np.diff(self._starts), heads[self.order], costs[self.order]

    def tails(self, links: Array) -> Array:
        """Of no link, -1."""
        return np.searchsorted(self._starts, links, "right") - 1

    def search(
        self, total: Array, seeds: Array, offers: Array, stride: float, ends: Array | None = None
    ) -> Work[Array]:
        """Lowers each node's `total` to the least from a seed, and returns the link that did so, or -1.

        Nodes within a `stride` of the cheapest are opened together, and those that are `ends` never.
        """
        by, last = np.full(len(total), -1), np.empty(len(total), dtype=np.int64)
        waiting, heads, link = seeds[:0], seeds, np.full(len(seeds), -1)
        while True:
            better = np.flatnonzero(offers < total[heads] - stride / 64)
            # Of several offers for one node, the last written stays.
            better = better[np.argsort(-offers[better])]
            heads = heads[better]
            total[heads], by[heads] = offers[better], link[better]
            waiting = np.concatenate((waiting, heads if ends is None else heads[~ends[heads]]))
            if not len(waiting):
                return by
            last[waiting] = turns = np.arange(len(waiting))
            waiting = waiting[last[waiting] == turns]
            so_far = total[waiting]
            is_due = so_far <= so_far.min() + stride
            due, waiting = waiting[is_due], waiting[~is_due]
            counts = self._counts[due]
            link = ranges(self._starts[due], counts)
            heads, offers = self._heads[link], np.repeat(so_far[is_due], counts) + self._costs[link]
            yield


def path_to(node: int, before: Array) -> Array:
    path = [node]
    while before[path[-1]] >= 0:
        path.append(before[path[-1]])
    return np.array(path[::-1])
