"""A level edit's preview: edges as world offsets from one true position, worked out without touching the scene."""

from collections.abc import Sequence

import numpy as np

from ...model.geometry import slices
from ...model.geometry.arrays import face_axes
from ...model.geometry.planes import Plane
from ...model.geometry.rays import BOX_EDGES, box_corners
from ...model.level.fabric import fates
from ...model.level.members import TOUCH, Member, Plan
from ...model.level.stretch_plane import cut_vertices
from ...model.solids import Solid, build
from ...model.solids.features.drift import maker
from ...model.vectors import Array, Vector
from ..marks import Fill, Mark, Segments, Tone, edges_of, quad_triangles
from ..targets import edges_in
from ..view import View

# Each is cut into triangles for every update. Past this, what is furthest away is shown as one box.
_MOST_EDGES = 1000
NO_EDGES = np.empty((0, 2, 3))


def edge_marks(view: View, point: Vector, edges: Array, tone: Tone = Tone.FEATURE) -> list[Mark]:
    return [Segments(view.relative(point) + edges, tone, 1.25)] if len(edges) else []


def extent(members: Sequence[Member], point: Vector, axes: Array) -> Array:
    """The low and the high corner of the box around them, along three axes."""
    corners = np.concatenate([np.zeros((0, 3)), *(member.seen_from(point) for member in members)]) @ axes.T
    return np.array((corners.min(axis=0), corners.max(axis=0))) if len(corners) else np.zeros((2, 3))


def sheet(members: Sequence[Member], plane: Plane, margin: float) -> Array:
    """The corners of a rectangle in the plane that covers them."""
    axes = _axes(members, plane)
    (x0, y0, _), (x1, y1, _) = extent(members, plane.point, axes) + np.array(((-margin,), (margin,)))
    return np.array(((x0, y0), (x1, y0), (x1, y1), (x0, y1))) @ axes[:2]


def sheet_marks(view: View, point: Vector, corners: Array) -> list[Mark]:
    seen = view.relative(point) + corners
    return [Fill(quad_triangles(seen), Tone.CHOSEN, 0.1), Segments(edges_of(seen), Tone.CHOSEN, 1.5, dashed=True)]


def whole(members: Sequence[Member], plane: Plane) -> Array:
    near, far = _nearest(members, plane)
    edges = [member.seen_from(plane.point)[edges_in(member.solid)] for member in near]
    return np.concatenate([NO_EDGES, *edges, _box(far, plane)])


def stretched(members: Sequence[Member], plane: Plane, metre: float) -> tuple[Array, Array]:
    """The edges that a stretch changes, and for each of their ends whether it moves."""
    decided = fates(members, plane, metre)
    near, far = _nearest([each for each in members if decided[each.id][:2] != (False, None)], plane)
    box = _box(far, plane)
    edges, moving = [box], [box @ plane.normal > 0]
    for member in near:
        points, pairs, level = member.seen_from(plane.point), edges_in(member.solid), decided[member.id].grows_at
        heights = np.ones(len(points)) if level is None else points @ plane.normal - level
        moves = heights > (-TOUCH if heights.min() > -TOUCH else TOUCH)
        for own in cut_vertices(member):
            moves[own] = heights[own].min() + heights[own].max() > 0
        changed = pairs[moves[pairs].any(axis=1)]
        edges.append(points[changed])
        moving.append(moves[changed])
    return np.concatenate(edges), np.concatenate(moving)


def of_changes(plan: Plan, members: Sequence[Member], point: Vector) -> Array:
    """The edges of the faces that each block's new or changed features make or move."""
    by_id, edges = {member.id: member for member in members}, [NO_EDGES]
    for id, command in plan:
        if (member := by_id.get(id)) and (block := getattr(command, "block", None)):
            built, new = build(block), {each.id for each in block.features if each not in member.intact.features}
            moved = {built.results.get(each) for each in new}
            own = np.array([maker(face) in new or face.name in moved for face in built.solid.faces])
            edges.append(member.seen_from(point, built.solid.vertices)[_edges_around(built.solid, own)])
    return np.concatenate(edges)


def cut(members: Sequence[Member], plane: Plane) -> tuple[Array, Array]:
    """Where the plane meets their surfaces, and the parts of their edges that are in front of it."""
    rims, fronts = [NO_EDGES], [NO_EDGES]
    for member in _nearest(members, plane)[0]:
        points, edges = member.seen_from(plane.point), edges_in(member.solid)
        heights = points @ plane.normal - TOUCH
        rims.append(slices.rim(points, member.solid.triangles, heights)[0])
        fronts += [points[edges[(heights[edges] > 0).all(axis=1)]], slices.cut_edges(points, edges, heights)[1]]
    return np.concatenate(rims), np.concatenate(fronts)


def _edges_around(solid: Solid, faces: Array) -> Array:
    topology = solid.topology
    own = (faces[topology.corner_faces] | faces[topology.neighbours]) & (topology.corners < topology.ends)
    return np.stack((topology.corners[own], topology.ends[own]), axis=1)


def _nearest(members: Sequence[Member], plane: Plane) -> tuple[list[Member], list[Member]]:
    """As many blocks as can be outlined, and the others."""
    blocks = [member for member in members if member.block]
    gaps = np.linalg.norm(np.reshape([member.placement.position for member in blocks], (-1, 3)) - plane.point, axis=1)
    blocks = [blocks[index] for index in np.argsort(gaps)]
    count = int((np.cumsum([len(member.solid.topology.corners) // 2 for member in blocks]) <= _MOST_EDGES).sum())
    return blocks[:count], blocks[count:]


def _box(members: Sequence[Member], plane: Plane) -> Array:
    axes = _axes(members, plane)
    return (box_corners(*extent(members, plane.point, axes)) @ axes)[BOX_EDGES] if members else NO_EDGES


def _axes(members: Sequence[Member], plane: Plane) -> Array:
    """Two in the plane, and its normal. A level plane takes them from the building, whichever way that is turned."""
    normal = np.array(plane.normal)
    if members and abs(abs(members[0].placement.directions[:, 2] @ normal) - 1) < TOUCH:
        return np.vstack((members[0].placement.directions.T[:2], normal))
    return np.vstack((face_axes(normal[None])[0], normal))
