"""Texture alignment, as a value that belongs to a block: the brush that it was read from, and where it lay in that map.

Each face's texture is fixed in the map's space as it was then. So whatever moves the block takes the textures along,
and an edit that gives the block new axes or a new origin has only to say so here.
"""

from typing import NamedTuple

import numpy as np

from .vectors import Array, Vec3, vec3

# Stored text may have been typed, and arithmetic on larger numbers would overflow.
LARGEST = 2.0**32


class Alignment(NamedTuple):
    # A point of the block was at `at + axes @ point` in the map.
    at: Array
    axes: Array
    brush: str
    # Formats 1 and 2 did not follow the origin, and kept the block's size to tell whether that might have shifted.
    size: Vec3 | None = None

    @staticmethod
    def parsed(text: str) -> "Alignment | None":
        head, _, brush = text.partition("\n")
        try:
            rows = np.array(head.split(), dtype=float).reshape(-1, 3)
        except ValueError:
            return None
        if len(rows) not in (4, 5) or not np.abs(rows).max() < LARGEST or not np.linalg.det(rows[1:4]):
            return None
        return Alignment(rows[0], rows[1:4], brush, vec3(rows[4]) if len(rows) == 5 else None)

    @property
    def text(self) -> str:
        numbers = (*self.at.tolist(), *self.axes.ravel().tolist(), *(self.size or ()))
        return f"{' '.join(map(str, numbers))}\n{self.brush}"

    def of_size(self, size: Vec3) -> "Alignment":
        """For a block of this size. It still has a `size` only if its origin is in doubt."""
        return self._replace(size=None) if self.size == size else self

    def seen_from(self, origin: Array, axes: Array) -> "Alignment":
        """For the block's new origin and axes, which are given in its old space."""
        return self._replace(at=self.at + self.axes @ origin, axes=self.axes @ axes + 0.0)
