"""Convex pieces of a roof. Seen from above, it is convex wherever no valley runs, so that is nearly a flat problem."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from ...geometry.arrays import clip_loop, crosses_2d, following, lengths, signed_area, units
from ...geometry.tolerances import PARALLEL
from ...vectors import Array
from ..brep.assemble import labels_after
from ..brep.naming import Tag
from ..brep.solid import Solid
from ..brep.topology import Defect
from ..kernel import manifold
from ..kernel.booleans import body_of, solid_from
from .cells import thickened
from .outlines import convex_parts


def parted_at_eaves(solid: Solid) -> tuple[Solid, Solid] | None:
    """What lies under a roof, and the roof. They part where nothing higher looks down."""
    topology = solid.topology
    ups = topology.normals[:, 2]
    slopes = np.array([tag.name.startswith("roof") for tag in topology.tags]) & (ups > PARALLEL)
    if not slopes.any():
        return None
    heights, faces = solid.vertices[topology.corners, 2], topology.corner_faces
    level = max(heights[slopes[faces]].min(), heights[ups[faces] < -PARALLEL].max())
    low, high = np.array(solid.bounds)
    if not low[2] + 4 * solid.tolerance < level < high[2] - 4 * solid.tolerance:
        return None
    low, high = low - (high - low) / 8, high + (high - low) / 8
    return _within(solid, low, (*high[:2], level), 1), _within(solid, (*low[:2], level), high, -1)


def _within(solid: Solid, low: Array | tuple[float, ...], high: Array | tuple[float, ...], way: int) -> Solid:
    """For a box that cuts the solid with its top only (1), or its bottom."""
    box = manifold.hull(np.array(list(product(*zip(low, high, strict=True)))))
    labels = labels_after(solid, [Tag("cut", seam=None)], np.array(((0.0, 0.0, way),)), 0)
    tool = manifold.body(box._replace(labels=np.full(len(box.triangles), labels.first_new)), solid.tolerance)
    return solid_from(manifold.soup(manifold.intersect(body_of(solid), tool)), labels).solid


def roof_pieces(roof: Solid, slack: float) -> list[tuple[Array, Array]]:
    """For a solid that looks down only with its level base. A cut that halves an inside corner runs up its valley."""
    topology, base = roof.topology, roof.bounds[0][2]
    ups = topology.normals[:, 2]
    concave = np.flatnonzero((roof.bends < -PARALLEL) & (topology.corners < topology.ends))
    valleys = roof.vertices[np.column_stack((topology.corners[concave], topology.ends[concave])), :2]
    seen = ups[roof.triangle_faces] > PARALLEL
    patches = list(zip(roof.vertices[roof.triangles[seen]], roof.triangle_faces[seen].tolist(), strict=True))
    pieces = []
    for index in np.flatnonzero(ups < -PARALLEL).tolist():
        rings = [(loop[::-1, :2] @ (1, 1j)).tolist() for loop in roof.faces[index].loops]
        for part in convex_parts(rings, slack / 2, roof.tolerance, halving=True):
            for points in _between_valleys(roof, np.array(part).view(float).reshape(-1, 2), patches, valleys, slack):
                feet = np.column_stack((points[:, :2], np.full(len(points), base)))
                pieces.append(thickened(np.concatenate((points, feet)), slack))
    return pieces


def _between_valleys(
    roof: Solid, plan: Array, patches: list[tuple[Array, int]], valleys: Array, slack: float
) -> Iterator[Array]:
    """The roof's points over a convex plan, in groups whose hulls are no prouder than the slack."""
    tolerance = 4 * roof.tolerance
    clipped = ((_over(plan, loop, tolerance), face) for loop, face in patches)
    patches = [(loop, face) for loop, face in clipped if _has_width(loop, tolerance)]
    if not patches:
        return
    points, faces = np.concatenate([loop for loop, _ in patches]), [face for _, face in patches]
    if (points @ roof.topology.normals[faces].T - roof.offsets[faces]).max() <= max(slack / 2, 2 * tolerance):
        yield points
        return
    inside = [ends for valley in valleys if len(ends := _over(plan, valley, tolerance)) > 1]
    for ends in sorted(inside, key=lambda ends: -float(lengths(np.ptp(ends, axis=0)))):
        along = ends[lengths(ends - ends[0]).argmax()] - ends[0]
        sides = crosses_2d(units(along), plan - ends[0])
        if lengths(along) > tolerance and sides.min() < -tolerance and sides.max() > tolerance:
            for way in (1, -1):
                yield from _between_valleys(roof, clip_loop(plan, way * sides, tolerance), patches, valleys, slack)
            return
    raise Defect("a roof is hollow where it has no valley")


def _over(plan: Array, loop: Array, tolerance: float) -> Array:
    """The part of a convex loop that lies over a convex plan."""
    ways = units(following(plan) - plan)
    outside = crosses_2d(loop[:, None, :2] - plan, ways)
    if (outside.min(axis=0) > tolerance).any():
        return loop[:0]
    for side in np.flatnonzero(outside.max(axis=0) > tolerance).tolist():
        if len(loop):
            loop = clip_loop(loop, crosses_2d(loop[:, :2] - plan[side], ways[side]), tolerance)
    return loop


def _has_width(loop: Array, tolerance: float) -> bool:
    return len(loop) > 2 and signed_area(loop[:, :2]) > tolerance * float(lengths(np.ptp(loop[:, :2], axis=0)))
