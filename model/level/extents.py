"""Where everything in the level is, roughly: a box for each object and each instance, and the index over them."""

from collections.abc import Collection
from functools import cached_property

import numpy as np

from ..geometry.arrays import overlapping_boxes
from ..geometry.index import BoxIndex
from ..geometry.tolerances import FLOAT32, NEGLIGIBLE, SLIGHT
from ..solids import limits
from ..vectors import Array, Vec3, Vector, vec3
from .parts import is_part, part_id

# As a share of a box's size.
_NEARLY = 0.05


class Extents:
    """One entry for each object, each part of a copy, and each other instance, which carries its instancer's id.

    The arrays omit `origin`. `lows` and `highs` are in each entry's own space. Empties, lights and cameras have no
    surface.
    """

    def __init__(
        self, origin: Vec3, ids: Array, matrices: Array, lows: Array, highs: Array, has_surface: Array
    ) -> None:
        self.origin, self.ids, self.has_surface = origin, ids, has_surface
        self.matrices, self.lows, self.highs = matrices, lows, highs
        self.index = BoxIndex(*self._boxes_of(slice(None)))

    def move(self, entries: Array, matrices: Array, lows: Array, highs: Array, has_surface: Array) -> None:
        self.matrices[entries], self.lows[entries], self.highs[entries] = matrices, lows, highs
        self.has_surface[entries] = has_surface
        self.index.move(entries, *self._boxes_of(entries))

    def entries_of(self, id: int) -> Array:
        """A copy's own entry, and then those of its parts."""
        order, ids = self._by_id
        own = order[ids.searchsorted(id) : ids.searchsorted(id, "right")]
        if is_part(id) or not len(ids) or not is_part(ids[-1]):
            return own
        return np.append(own, order[ids.searchsorted(part_id(id, 0)) : ids.searchsorted(part_id(id + 1, 0))])

    def around(self, points: Array, margin: float) -> list[int]:
        """The objects whose boxes come within a margin of the box around some true positions."""
        near = points - self.origin
        rows = self.index.within(near.min(axis=0) - margin, near.max(axis=0) + margin)
        return list(dict.fromkeys(self.ids[rows].tolist()))

    def holds_all(self, points: Array) -> bool:
        """Whether, from the middle of a line, its ends are further off than anything is."""
        low, high = self.index.bounds
        middle = points.mean(axis=0) - self.origin
        return not np.linalg.norm(np.maximum(middle - low, high - middle)) > np.linalg.norm(np.ptp(points, axis=0)) / 2

    def touching(self, ids: Collection[int], margin: float = limits.MIN_SIZE) -> set[int]:
        """The objects whose boxes touch those of these. Each of these is among them."""
        index = self.index
        own = [entry for id in ids for entry in self.entries_of(id).tolist()]
        met = [index.within(index.lows[:, entry] - margin, index.highs[:, entry] + margin) for entry in own]
        return set(self.ids[np.concatenate(met)].tolist()) if met else set()

    def is_within(self, id: int, distance: float) -> bool:
        """Whether its box is that near to the origin."""
        entries = self.entries_of(id)[:1].tolist()
        ends = [
            end for entry in entries for each in (self.index.lows, self.index.highs) for end in each[:, entry].tolist()
        ]
        return bool(entries) and all(abs(end) < distance for end in ends)

    def in_one_place_with(self, id: int) -> list[int]:
        """The other objects whose boxes hold the middle of its own, and have their middles in that."""
        lows, highs, (entry, *_) = self.index.lows, self.index.highs, self.entries_of(id)
        middle = (lows[:, entry] + highs[:, entry]) / 2
        rows = self.index.within(middle, middle)
        if len(rows) < 2:
            return []
        middles = (lows[:, rows] + highs[:, rows]).T / 2
        inside = ((middles >= lows[:, entry]) & (middles <= highs[:, entry])).all(axis=1)
        return [other for other in dict.fromkeys(self.ids[rows[inside]].tolist()) if other != id]

    def sharing_a_place(self, ids: Array) -> Array:
        """Those of the ids whose box has nearly the same middle as another's: all that may be duplicates."""
        rows = np.flatnonzero(self.has_surface)
        lows, highs = self.index.lows[:, rows].T, self.index.highs[:, rows].T
        middles, reaches = (lows + highs) / 2, _NEARLY * (highs - lows).max(axis=1, keepdims=True, initial=0)
        asked = np.isin(self.ids[rows], ids)
        own, other = overlapping_boxes((middles - reaches)[asked], (middles + reaches)[asked], middles, middles)
        found = self.ids[rows][asked][own]
        return np.unique(found[found != self.ids[rows][other]])

    @property
    def bounds(self) -> tuple[Vec3, Vec3] | None:
        """Around every surface, as true positions."""
        if not self.has_surface.any():
            return None
        lows, highs = self.index.lows[:, self.has_surface], self.index.highs[:, self.has_surface]
        return vec3(np.fmin.reduce(lows, axis=1) + self.origin), vec3(np.fmax.reduce(highs, axis=1) + self.origin)

    def crossing(self, height: float, near: Vector) -> list[int]:
        """The objects whose surfaces' boxes reach across a true height, nearest to a place first."""
        level = height - self.origin[2]
        across = self.index.within((-np.inf, -np.inf, level), (np.inf, np.inf, level))
        across = across[self.has_surface[across]]
        middles = (self.index.lows[:, across] + self.index.highs[:, across]).T / 2
        distances = np.linalg.norm(middles - np.subtract(near, self.origin), axis=1)
        ids: list[int] = self.ids[across[np.argsort(distances)]].tolist()
        return ids

    @cached_property
    def _by_id(self) -> tuple[Array, Array]:
        order = np.argsort(self.ids, kind="stable")
        return order, self.ids[order].astype(np.int64)

    def _boxes_of(self, entries: Array | slice) -> tuple[Array, Array]:
        matrices, lows, highs = self.matrices[entries].astype(np.float64), self.lows[entries], self.highs[entries]
        with np.errstate(invalid="ignore"):
            centres = np.einsum("nij,nj->ni", matrices[:, :3, :3], (highs + lows) / 2) + matrices[:, :3, 3]
            reaches = np.einsum("nij,nj->ni", np.abs(matrices[:, :3, :3]), (highs - lows) / 2)
            # The margin covers float32 bounds and positions, and gives a flat mesh some thickness.
            reaches += SLIGHT * reaches.max(axis=1, keepdims=True, initial=0) + FLOAT32 * np.abs(centres) + NEGLIGIBLE
            return centres - reaches, centres + reaches
