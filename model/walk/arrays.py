"""Ragged lists and graph search, on whole arrays at a time."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..vectors import Array


def dots(a: Array, b: Array) -> Array:
    return np.einsum("...k,...k->...", a, b)


def lengths(vectors: Array) -> Array:
    return np.sqrt(dots(vectors, vectors))


def counting(counts: Array) -> tuple[Array, Array]:
    """Each index as often as its count says, and beside it 0, 1, 2..."""
    index = np.repeat(np.arange(len(counts)), counts)
    return index, np.arange(len(index)) - np.repeat(np.cumsum(counts) - counts, counts)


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
        return Lists(starts, np.argsort(keys, kind="stable"))

    def each(self, keys: Array) -> tuple[Array, Array]:
        """Every item of those keys, after the index of its key among them."""
        ends = self.starts[keys + 1]
        counts = ends - self.starts[keys]
        index = np.repeat(np.arange(len(keys)), counts)
        return index, self.items[(ends - np.cumsum(counts))[index] + np.arange(len(index))]


def search(
    count: int, tails: Array, heads: Array, costs: Array, sources: Array, stride: float, pause: Callable[[], object]
) -> tuple[Array, Array]:
    """Each node's least cost from a source, and the node before it. Nodes within a `stride` are opened together."""
    links = Lists.of(tails, count)
    total, before = np.full(count, np.inf), np.full(count, -1)
    total[sources] = 0
    waiting = sources
    while len(waiting):
        pause()
        so_far = total[waiting]
        due = so_far <= so_far.min() + stride
        index, link = links.each(waiting[due])
        offers, ends = so_far[due][index] + costs[link], heads[link]
        better = np.flatnonzero(offers < total[ends] - stride / 16)
        # Of several offers for one node, the last written stays.
        better = better[np.argsort(-offers[better])]
        ends = ends[better]
        total[ends], before[ends] = offers[better], tails[link[better]]
        waiting = np.unique(np.concatenate((waiting[~due], ends)))
    return total, before


def path_to(node: int, before: Array) -> Array:
    path = [node]
    while before[path[-1]] >= 0:
        path.append(before[path[-1]])
    return np.array(path[::-1])
