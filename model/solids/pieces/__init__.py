"""Convex pieces of a solid, for collision and for formats that hold only convex brushes."""

from contextlib import suppress

from ...errors import Reason, SetoutError
from ...geometry.tolerances import PARALLEL
from ...vectors import Array, finite_number
from ..brep.solid import Solid
from ..brep.topology import Defect
from .cells import convex_cells, thickened
from .layers import layered_pieces, level_faces
from .pitched import parted_at_eaves, roof_pieces
from .precut import Precut


def convex_pieces(solid: Solid, slack: float = 0.0) -> list[tuple[Array, Array]]:
    """Vertices and triangles of pieces that do not overlap, and together fill the solid.

    With `slack`, they may stand that far proud of the surface and of each other. They are then fewer, and none is
    thinner than the slack unless the whole solid is.
    """
    if not isinstance(solid, Solid):
        raise SetoutError(Reason.BAD_VALUE, f"Expected a solid, not {type(solid).__name__}")
    if finite_number(slack, "The slack") < 0:
        raise SetoutError(Reason.BAD_VALUE, f"The slack cannot be negative, as {slack:g} is")
    if isinstance(solid, Precut):
        with suppress(Defect):
            return solid.pieces(slack)
    if levels := level_faces(solid):
        with suppress(Defect):
            return layered_pieces(levels, slack)
    if solid.bends.min() > -PARALLEL and not solid.shells.any():
        return [(solid.vertices, solid.triangles)]
    with suppress(Defect):
        if parts := parted_at_eaves(solid):
            return convex_pieces(parts[0], slack) + roof_pieces(parts[1], slack)
    return [thickened(points, slack) for points in convex_cells(solid, slack)]
