"""The spatial index: boxes in leaves of neighbours, so that a question costs by what is near it."""

import math

import numpy as np

from ..vectors import Array, Vector
from .rays import Ray, through_boxes

# numpy tests this many boxes in the time of one call.
_LEAF = 64


class BoxIndex:
    """Boxes are known by their row. One with a NaN in it is never found."""

    def __init__(self, lows: Array, highs: Array) -> None:
        count = len(lows)
        leaves = max(math.ceil(count / _LEAF), 1)
        # (3, n), with one empty box more to fill the last leaf.
        self._lows, self._highs = (
            np.hstack((each.reshape(-1, 3).T, np.full((3, 1), np.nan))) for each in (lows, highs)
        )
        # Levels are wide and flat: strips along x, and within each the order along y.
        x, y, _ = self._lows[:, :count] + self._highs[:, :count]
        order = np.lexsort((y, np.argsort(np.argsort(x)) // (_LEAF * math.ceil(math.sqrt(leaves)))))
        self._rows = np.append(order, np.full(leaves * _LEAF - count, count)).reshape(leaves, _LEAF)
        self._leaf_of = np.argsort(order) // _LEAF
        self._leaf_lows, self._leaf_highs = np.empty((2, 3, leaves))
        self._refit(np.arange(leaves))

    @property
    def lows(self) -> Array:
        return self._lows[:, :-1]

    @property
    def highs(self) -> Array:
        return self._highs[:, :-1]

    @property
    def bounds(self) -> tuple[Array, Array]:
        return np.fmin.reduce(self._leaf_lows, axis=1), np.fmax.reduce(self._leaf_highs, axis=1)

    def move(self, rows: Array, lows: Array, highs: Array) -> None:
        """A box stays in its leaf, which grows to hold it."""
        self._lows[:, rows], self._highs[:, rows] = lows.T, highs.T
        self._refit(np.unique(self._leaf_of[rows]))

    def within(self, low: Vector, high: Vector) -> Array:
        """The rows of those that touch a box, in order."""
        start, end = np.reshape(low, (3, 1)), np.reshape(high, (3, 1))
        rows = self._rows[((self._leaf_lows <= end) & (self._leaf_highs >= start)).all(axis=0)].ravel()
        lows, highs = self._lows.take(rows, axis=1), self._highs.take(rows, axis=1)
        return np.sort(rows[((lows <= end) & (highs >= start)).all(axis=0)])

    def along(self, ray: Ray, nearest: float, farthest: float) -> tuple[Array, Array]:
        """The rows of those that a ray passes through, and where it enters each."""
        rows = self._rows.ravel()
        if len(self._rows) > _LEAF // 2:
            rows = self._rows[through_boxes(ray, self._leaf_lows, self._leaf_highs, nearest, farthest)[0]].ravel()
        lows, highs = self._lows.take(rows, axis=1), self._highs.take(rows, axis=1)
        passed, enters = through_boxes(ray, lows, highs, nearest, farthest)
        return rows[passed], enters

    def _refit(self, leaves: Array) -> None:
        self._leaf_lows[:, leaves] = np.fmin.reduce(self._lows[:, self._rows[leaves]], axis=2)
        self._leaf_highs[:, leaves] = np.fmax.reduce(self._highs[:, self._rows[leaves]], axis=2)
