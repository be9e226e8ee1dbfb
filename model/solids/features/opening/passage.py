"""How far a cut has to go to be through."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ....errors import Reason, SetoutError
from ....vectors import Array
from ... import limits
from ...brep.geometry import PARALLEL, crosses_2d, overlapping_boxes
from ...brep.solid import Face
from ...kernel import manifold
from ...kernel.booleans import body_of
from ..profile import Profile
from ..sweep import Cut, facing_triangles
from .outlines import Figure
from .placing import profile_in


class Passage(NamedTuple):
    depth: float
    # The face where it comes out.
    exit: Face | None
    # How far in front of the face it starts, and the depth at which material starts again behind it.
    front: float = 0.0
    next_wall: float = np.inf
    # Whether nothing of the block lies deeper.
    clear: bool = False

    @property
    def tool_depth(self) -> float:
        """Ending in the open spares the kernel a flush face."""
        return self.depth * (1.0625 if self.clear else 1.0)


@lru_cache(maxsize=4)
def through(profile: Profile, step: float) -> Passage:
    """The cut follows a stepped face, in front or behind, as long as each step is under `step`.

    A longer run is a floor or a side wall that the outline overlaps, and cutting along it would slit the room.
    """
    triangles, facing, faces = facing_triangles(profile, -1)
    depths, flat = -profile.heights(triangles), triangles @ profile.face.axes.T
    exits, tolerance = facing < 0, 4 * profile.face.solid.tolerance
    hidden = _behind(flat, depths, flat[exits], depths[exits], tolerance)
    next_wall = float(depths[hidden & ~exits].min(initial=np.inf))
    first = exits & ~hidden
    depth, last = 0.0, None
    for near, far, face in _spans(depths[first], faces[first]):
        if far > depth and (depth == 0 or near <= depth + tolerance or (near - depth <= step and near < next_wall)):
            depth, last = far, profile.face.solid.faces[face]
    if depth <= tolerance:
        raise SetoutError(Reason.OFF_FACE, "There is nothing behind the opening to cut")
    return Passage(depth, last, in_front(profile, step), next_wall + tolerance, depth >= depths.max() - tolerance)


def in_front(profile: Profile, step: float) -> float:
    """How far a plinth, a moulding or a neighbouring facet stands proud of the face, within the outline."""
    tolerance, outline = 4 * profile.face.solid.tolerance, profile.points @ profile.face.axes.T
    low, high = _edge_boxes(profile.face)
    near = (low[:, :2] <= outline.max(axis=0) + tolerance) & (high[:, :2] >= outline.min(axis=0) - tolerance)
    if not (near.all(axis=1) & (low[:, 2] <= step) & (high[:, 2] > tolerance)).any():
        return 0.0
    triangles, facing, faces = facing_triangles(profile, 1)
    heights, flat = profile.heights(triangles), triangles @ profile.face.axes.T
    joined = (facing > 0) & ~_behind(flat, heights, flat[facing < 0], heights[facing < 0], tolerance)
    beyond = float(heights[facing < 0].min(initial=np.inf))
    front = 0.0
    for near_end, far_end, _ in _spans(heights[joined], faces[joined]):
        if near_end - front <= step and far_end <= beyond:
            front = max(front, far_end)
    return front if front > tolerance else 0.0


def tool(profile: Profile, way: Passage) -> manifold.Body:
    """Where walls behind the first slant into the same depths, the swept profile without them. Otherwise None."""
    if way.next_wall >= way.tool_depth:
        return None
    solid = profile.face.solid
    swept = manifold.body(profile.swept(-way.tool_depth, len(solid.faces), way.front), solid.tolerance)
    walls = manifold.separate(manifold.intersect(body_of(solid), swept))
    later = [wall for wall in walls if profile.heights(manifold.soup(wall).vertices).max() < -4 * solid.tolerance]
    return manifold.subtract(swept, *later)


@lru_cache(maxsize=4)
def lone(face: Face, figure: Figure) -> Cut | None:
    """The cut, if it goes through a plain wall and comes near no edge. That takes no boolean to find out."""
    low, high = face.frame[0] + figure.span + np.array(((-1,), (1,))) * limits.MIN_SIZE
    solid, (flat, heights) = face.solid, _triangles_on(face)
    spokes = flat - (low + high) / 2
    weights = crosses_2d(spokes[:, (1, 2, 0)], spokes[:, (2, 0, 1)])
    areas = weights.sum(axis=1)
    hit = np.flatnonzero(
        (weights * areas[:, None] >= -1e-9 * areas[:, None] ** 2).all(axis=1) & (np.abs(areas) > solid.tolerance**2)
    )
    levels = (weights[hit] * heights[hit]).sum(axis=1) / areas[hit]
    behind = levels < -4 * solid.tolerance
    if face.index not in solid.triangle_faces[hit] or not behind.any():
        return None
    back, depth = (
        solid.faces[int(solid.triangle_faces[hit[behind][levels[behind].argmax()]])],
        -float(levels[behind].max()),
    )
    if np.abs(np.add(back.normal, face.normal)).max() > PARALLEL:
        return None
    lows, highs = _edge_boxes(face)
    if ((lows <= (*high, limits.MIN_SIZE)) & (highs >= (*low, -depth - limits.MIN_SIZE))).all(axis=1).any():
        return None
    return Cut(profile_in(face, figure, [tuple(face.frame[0] + box) for box in figure.boxes()]), depth, back)


@lru_cache(maxsize=16)
def _edge_boxes(face: Face) -> tuple[Array, Array]:
    """The bounds of the solid's edges: along the face's axes, and in height over it."""
    topology = face.solid.topology
    once = topology.corners < topology.ends
    ends = _seen_from(face)[np.array((topology.corners[once], topology.ends[once]))]
    return ends.min(axis=0), ends.max(axis=0)


@lru_cache(maxsize=16)
def _triangles_on(face: Face) -> tuple[Array, Array]:
    corners = _seen_from(face)[face.solid.triangles]
    return corners[..., :2], corners[..., 2]


def _seen_from(face: Face) -> Array:
    vertices = face.solid.vertices
    return np.column_stack((vertices @ face.axes.T, (vertices - face.points[0]) @ face.normal))


def _spans(distances: Array, faces: Array) -> list[tuple[float, float, int]]:
    return sorted(zip(distances.min(axis=1).tolist(), distances.max(axis=1).tolist(), faces.tolist(), strict=True))


def _behind(flat: Array, depths: Array, covers: Array, cover_depths: Array, tolerance: float) -> Array:
    """Which triangles have their centre behind one of the covering triangles."""
    centres = flat.mean(axis=1)
    i, j = overlapping_boxes(centres, centres, covers.min(axis=1), covers.max(axis=1))
    spokes = covers[j] - centres[i, None]
    weights = crosses_2d(spokes[:, (1, 2, 0)], spokes[:, (2, 0, 1)])
    weights /= weights.sum(axis=1, keepdims=True)
    covered = (weights.min(axis=1) >= -1e-9) & (
        (weights * cover_depths[j]).sum(axis=1) < depths[i].mean(axis=1) - tolerance
    )
    hidden = np.zeros(len(flat), bool)
    hidden[i[covered]] = True
    return hidden
