"""A storey's solid, and its convex pieces."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from ....errors import Reason, SetoutError
from ....vectors import Array
from ...brep.assemble import labels_after
from ...brep.naming import Tag
from ...brep.solid import Solid
from ...brep.topology import Defect
from ...kernel import booleans, manifold
from ...pieces.outlines import convex_parts
from ...pieces.precut import Piece, Precut, prism
from ..flat.columns import raised
from ..flat.polygons import area_of, corners_of
from ..swept import swept
from .fabric import Fabric, Gap, fabric_of
from .plan import WALL

if TYPE_CHECKING:
    from .shape import Storey


@lru_cache(maxsize=4)  # An edit asks several times, and what is known of a solid goes by its identity.
def solid_of(storey: "Storey") -> Solid:
    fabric = fabric_of(storey)
    try:
        solid = raised(fabric.cells, fabric.columns(rectangles_only=True), fabric.upright_face, _seniority)
        curved = [gap for gap in fabric.gaps if gap.doorway.opening.outline != "RECTANGLE" and gap.top > gap.bottom]
        if curved:
            solid = _with_curves(solid, curved, storey.reach / 5)
    except Defect as defect:
        raise SetoutError(Reason.KERNEL_FAILED, f"The storey is too fine to be a sound solid ({defect})") from None
    if all(gap.doorway.is_even and all(wall.height is None for wall in gap.doorway.walls) for gap in curved):
        return Precut(solid, partial(_pieces, storey))
    return solid


def _seniority(tag: Tag) -> tuple[int, int]:
    """Flush faces go by the name of the oldest wall's side."""
    number = re.search(r"\d+", tag.name)
    return (0 if ".left" in tag.name or ".right" in tag.name else 1, int(number[0])) if number else (0, 0)


def _figure(gap: Gap) -> tuple[Array, list[str]]:
    """Along its wall, and up."""
    from ...features.opening.outlines import Figure

    low, high = np.array((gap.doorway.low.real, gap.bottom)), np.array((gap.doorway.high.real, gap.top))
    loop, names = Figure((0, 0), (0, 0), gap.doorway.opening.outline).loop_in(low, high)
    return loop, [{"left": "start", "right": "end"}.get(name, name) for name in names]


def _frame(gap: Gap) -> tuple[Array, Array]:
    """The rows are the wall's right, its direction and up."""
    way, start = gap.doorway.strip.way, gap.doorway.strip.start
    return np.array(((way.imag, -way.real, 0), (way.real, way.imag, 0), (0, 0, 1))), np.array(
        (start.real, start.imag, 0)
    )


def _with_curves(solid: Solid, gaps: list[Gap], margin: float) -> Solid:
    tools, normals = [], []
    tags: list[Tag] = []
    for gap in gaps:
        (loop, names), (axes, origin) = _figure(gap), _frame(gap)
        tool = swept([loop], names, -gap.doorway.high.imag - margin, -gap.doorway.low.imag + margin, axis=0)
        labels = tool.triangle_faces + len(solid.faces) + len(tags)
        tools.append(
            manifold.body(manifold.Soup(tool.vertices @ axes + origin, tool.triangles, labels), solid.tolerance)
        )
        tags += [Tag(f"{gap.doorway.stem}.{name}") for name in (*names, "back", "front")]
        normals.append(-tool.topology.normals @ axes + 0.0)
    soup = manifold.soup(manifold.subtract(booleans.body_of(solid), *tools))
    return booleans.solid_from(soup, labels_after(solid, tags, np.concatenate(normals), 0)).solid


def _pieces(storey: "Storey", slack: float) -> list[Piece]:
    fabric = fabric_of(storey)
    tolerance, pieces = fabric.cells.flatness, []
    for (low, high, _), cells in _groups(fabric, whole_slabs=slack > 0).items():
        for rings in fabric.cells.regions(cells):
            corners = [[ring[at] for at in corners_of(ring, tolerance)] for ring in rings]
            if len(corners[0]) > 2:
                parts = convex_parts([ring for ring in corners if len(ring) > 2], slack, tolerance)
                pieces += [prism(part, low, high, slack) for part in parts]
    for gap in fabric.gaps:
        if gap.doorway.opening.outline != "RECTANGLE" and gap.top > gap.bottom:
            pieces += _spandrels(gap, slack, tolerance)
    return pieces


def _groups(fabric: Fabric, *, whole_slabs: bool) -> dict[tuple[float, float, object], set[int]]:
    """The cells that are filled between the same heights, by their longest wall or their room.

    Whole slabs run on under the walls, and leave no seam in a floor for a physics engine to catch on.
    """
    storey, strips = fabric.storey, fabric.plan.strips
    floor, ceiling = 0.0, round(storey.height, 9)
    groups: dict[tuple[float, float, object], set[int]] = defaultdict(set)
    for cell, column in enumerate(fabric.columns(rectangles_only=False)):
        walls = [(strips[cover.owner].length, -cover.owner) for cover in fabric.covers[cell] if cover.kind == WALL]
        owner = max(walls) if walls else fabric.rises[cell].room
        for layer in column:
            cuts = [cut for cut in (floor, ceiling) if whole_slabs and layer.low < cut < layer.high]
            for low, high in pairwise((layer.low, *cuts, layer.high)):
                groups[low, high, None if whole_slabs and (high == floor or low == ceiling) else owner].add(cell)
    return groups


def _spandrels(gap: Gap, slack: float, tolerance: float) -> Iterator[Piece]:
    """What is left in the corners of the rectangle around a curve."""
    (axes, origin), loop = _frame(gap), [complex(*point) for point in _figure(gap)[0].tolist()]
    left, right = gap.doorway.low.real, gap.doorway.high.real
    on_box = [
        at
        for at, point in enumerate(loop)
        if min(point.real - left, right - point.real, point.imag - gap.bottom, gap.top - point.imag) <= tolerance
    ]
    for first, last in pairwise((*on_box, on_box[0] + len(loop))):
        if last - first > 1:
            arc = (loop + loop)[first : last + 1]
            corners = complex(arc[0].real, arc[-1].imag), complex(arc[-1].real, arc[0].imag)
            ring = max(([*arc[::-1], corner] for corner in corners), key=area_of)
            for part in convex_parts([ring], slack, tolerance):
                points, triangles = prism(part, -gap.doorway.high.imag, -gap.doorway.low.imag, slack)
                yield points[:, (2, 0, 1)] @ axes + origin, triangles
