"""Face names by lineage: a name says which feature made the face, and from what."""

import math
import re
from hashlib import blake2s
from typing import NamedTuple

from ...vectors import Vec3

_READABLE_LENGTH = 40
_PIECE_SUFFIX = re.compile(r"(~\d+(\.\d+of\d+)?)+$")
UNPINNED = (math.inf, math.inf, -math.inf, -math.inf)


class Border(NamedTuple):
    """An edge of a face's outline, as a line in its plane, and the name of what lies beyond it."""

    outward: Vec3
    offset: float
    name: str


class Tag(NamedTuple):
    """What a face remembers from one feature to the next."""

    name: str
    sources: tuple[str, ...] = ()
    # Flush neighbours merge only when their seams are equal. None is a new face, which joins whatever it meets.
    seam: int | None = 0
    # Left, bottom, right and top that the face's frame keeps although a cut has taken that part away.
    pins: tuple[float, ...] = UNPINNED
    # An inset face has one neighbour all round, so it remembers the edges that it was offset from.
    borders: tuple[Border, ...] = ()

    def child(self, name: str, seam: int | None = None) -> "Tag":
        # Only a face's own pieces end in "~" and a number, not faces named after a piece.
        return Tag(shortened(name.replace("~", "_")), (self.name, *self.sources), seam)

    def piece(self, feature_id: int, rank: int, count: int) -> "Tag":
        """One of the pieces that a feature left. The count is in the name, so that a rank cannot change its meaning."""
        suffix = f"~{feature_id}" if count == 2 else f"~{feature_id}.{rank + 1}of{count}"
        stem = (
            self.name if len(self.name) <= _READABLE_LENGTH else f"{shortened(family(self.name))}~{_digest(self.name)}"
        )
        return self._replace(name=stem + suffix, sources=(self.name, *self.sources))


def shortened(name: str) -> str:
    if len(name) <= _READABLE_LENGTH - 8:
        return name
    return f"{name.partition('.')[0]}.#{_digest(name):x}"


def family(name: str) -> str:
    """The name of the face that this one is a piece of."""
    return _PIECE_SUFFIX.sub("", name)


def _digest(name: str) -> int:
    return int.from_bytes(blake2s(name.encode(), digest_size=4).digest(), "big")
