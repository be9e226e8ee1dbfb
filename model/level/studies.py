"""What a replay of a block shows, kept small enough to be remembered for a whole level."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property

from ..errors import SetoutError
from ..solids import Block, Box, build
from ..solids.cutouts import Cutout
from ..vectors import Array
from .cutouts import cutouts_of, features_on_solids
from .rooms import Interior, cavity_bounds, interior_of

_MOST_KEPT = 50_000


class Study:
    """The replay's own cache holds whole solids, and so only a small part of a large level."""

    def __init__(self, block: Block, metre: float) -> None:
        self.block = block
        self.skipped: Mapping[int, str] = {}
        self.marks: Mapping[int, str] = {}
        self.cutouts: list[Cutout] = cutouts_of(block, metre)
        # The low and high corner of the space inside it, if it is a room.
        self.cavity: Array | None = (
            None if isinstance(block.shape, Box) and not block.features else cavity_bounds(block)
        )
        if block.features:
            _, self.skipped, _, self.marks = build(block)
            _ = self.surface

    @cached_property
    def surface(self) -> tuple[Array, Array, float]:
        """Its vertices, triangles and volume. Most blocks without features are never asked."""
        solid = build(self.block).solid
        return solid.vertices, solid.triangles, solid.volume

    @cached_property
    def interior(self) -> Interior | None:
        return interior_of(self.block)


_kept: dict[tuple[Block, float], Study] = {}


def study(block: Block, metre: float) -> Study:
    """It raises if the block cannot be replayed."""
    if (found := _kept.get((block, metre))) is None:
        if len(_kept) >= _MOST_KEPT:
            forget_studies()
        found = _kept[block, metre] = Study(block, metre)
    return found


def replaying(block: Block, metre: float) -> Iterator[None]:
    """Replays a new block one feature at a time, for a caller that must be able to pause."""
    if block.features and (block, metre) not in _kept:
        with suppress(SetoutError):
            yield from (None for _ in features_on_solids(block))


def forget_studies() -> None:
    _kept.clear()
