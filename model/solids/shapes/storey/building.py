"""A storey's solid, and its convex pieces."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING

import numpy as np

from ....errors import Reason, SetoutError
from ....geometry.arrays import tolerance_for
from ...brep.assemble import Labels
from ...brep.naming import Tag
from ...brep.solid import Solid
from ...brep.topology import Defect
from ...figures import Figure
from ...kernel import booleans, manifold
from ...kernel.manifold import Soup
from ...pieces.outlines import convex_parts
from ...pieces.precut import Piece, Precut, prism
from ..flat.columns import Layer, raised
from ..flat.noding import flat
from ..flat.polygons import area_of, corners_of
from ..swept import swept
from .fabric import Fabric, Gap
from .plan import WALL
from .steps import Swept, parts_of, pieces_of

if TYPE_CHECKING:
    from .shape import Storey

# In place of a feature's id, in the names of the faces that stairs or arches divide. The shell's own pieces have 0.
_COMBINING = 99_999
_JAMBS = {"left": "start", "right": "end"}


@lru_cache(maxsize=8)  # An edit asks several times, and what is known of a solid goes by its identity.
def solid_of(storey: "Storey") -> Solid:
    fabric = storey.fabric
    solid, curved = shell_of(storey) if storey.walls else None, _curved(fabric)
    stairs = [part for climb in fabric.climbs for part in parts_of(climb, as_ramp=storey.has_ramps)]
    if curved or stairs:
        with _refusing():
            solid = _combined(solid, [_tool(gap, storey.reach / 5) for gap in curved], stairs)
    assert solid is not None
    if all(gap.doorway.is_even and all(wall.height is None for wall in gap.doorway.walls) for gap in curved):
        return Precut(solid, partial(_pieces, storey))
    return solid


@lru_cache(maxsize=8)
def shell_of(storey: "Storey") -> Solid:
    """All that the plan gives without a boolean: no stairs, arches or round windows."""
    fabric = storey.fabric
    with _refusing():
        return raised(fabric.cells, fabric.columns(rectangles_only=True), fabric.upright_face, _seniority)


def interior_of(storey: "Storey") -> tuple[Soup, Soup]:
    fabric, plan, rooms = storey.fabric, storey.plan, []
    for room, space in zip(fabric.settings, plan.spaces, strict=True):
        rings = [flat(np.array(ring)) for ring in space.rings]
        rooms.append(swept(rings, [""] * sum(map(len, rings)), room.level, fabric.ceiling_of(room)))
    starts = accumulate((len(room.vertices) for room in rooms), initial=0)
    triangles = np.concatenate([room.triangles + start for room, start in zip(rooms, starts, strict=False)])
    cavity = Soup(np.concatenate([room.vertices for room in rooms]), triangles, np.zeros(len(triangles), np.intp))
    columns = []
    for column, air in fabric.rises:
        levels = [level for layer in column for level in layer[:2]]
        levels += [air.level, fabric.ceiling_of(air)] if air else []
        columns.append((Layer(min(levels), max(levels), Tag("-Z"), Tag("+Z")),) if levels else ())
    with _refusing():
        whole = raised(fabric.cells, columns, fabric.upright_face, _seniority)
    return cavity, Soup(whole.vertices, *whole.triangulation)


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except Defect as defect:
        raise SetoutError(Reason.KERNEL_FAILED, f"The storey is too fine to be a sound solid ({defect})") from None


def _seniority(tag: Tag) -> tuple[int, int]:
    """Flush faces go by the name of the oldest wall's side."""
    number = re.search(r"\d+", tag.name)
    return (0 if ".left" in tag.name or ".right" in tag.name else 1, int(number[0])) if number else (0, 0)


def _curved(fabric: Fabric) -> list[Gap]:
    return [gap for gap in fabric.gaps if gap.doorway.opening.outline != "RECTANGLE" and gap.top > gap.bottom]


def _tool(gap: Gap, margin: float) -> Swept:
    doorway = gap.doorway
    low, high = np.array((doorway.low.real, gap.bottom)), np.array((doorway.high.real, gap.top))
    loop, sides = Figure((0, 0), (0, 0), doorway.opening.outline).loop_in(low, high)
    names = [f"{doorway.stem}.{_JAMBS.get(side, side)}" for side in (*sides, "back", "front")]
    profile = [complex(*point) for point in loop.tolist()]
    return Swept.across(doorway.strip, profile, names, doorway.high.imag + margin, doorway.low.imag - margin)


def _combined(shell: Solid | None, cut: list[Swept], added: list[Swept]) -> Solid:
    tags, normals = list(shell.topology.tags if shell else ()), [shell.topology.normals] if shell else []
    first, meshes = len(tags), [part.mesh() for part in (*cut, *added)]
    tolerance = tolerance_for(np.concatenate([mesh[0] for mesh in meshes] + ([shell.vertices] if shell else [])))
    bodies = []
    for at, (part, (vertices, triangles, faces, outward)) in enumerate(zip((*cut, *added), meshes, strict=True)):
        bodies.append(manifold.body(Soup(vertices, triangles, faces + len(tags)), tolerance))
        tags += map(Tag, part.names)
        normals.append(0.0 - outward if at < len(cut) else outward)
    kept = [manifold.subtract(booleans.body_of(shell), *bodies[: len(cut)])] if shell else []
    soup = manifold.soup(manifold.add(*kept, *bodies[len(cut) :]))
    return booleans.solid_from(soup, Labels(tags, np.concatenate(normals), first, _COMBINING)).solid


def _pieces(storey: "Storey", slack: float) -> list[Piece]:
    """Only stairs that sink into a wall or a slab overlap another piece."""
    fabric = storey.fabric
    pieces = [piece for climb in fabric.climbs for piece in pieces_of(climb, slack, as_ramp=storey.has_ramps)]
    for (low, high, _), cells in _groups(fabric, whole_slabs=slack > 0).items() if storey.walls else ():
        tolerance = fabric.cells.flatness
        for rings in fabric.cells.regions(cells):
            corners = [[ring[at] for at in corners_of(ring, tolerance)] for ring in rings]
            if len(corners[0]) > 2:
                parts = convex_parts([ring for ring in corners if len(ring) > 2], slack, tolerance)
                pieces += [prism(part, low, high, slack) for part in parts]
    return pieces + [piece for gap in _curved(fabric) for piece in _spandrels(gap, slack, fabric.cells.flatness)]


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
    loop = (tool := _tool(gap, 0.0)).profile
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
            yield from (tool.piece(part, slack) for part in convex_parts([ring], slack, tolerance))
