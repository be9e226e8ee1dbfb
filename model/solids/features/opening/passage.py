"""How far a cut has to go to be through."""

from functools import cached_property, lru_cache, partial
from typing import NamedTuple

import numpy as np

from ....errors import Reason, SetoutError
from ....geometry.arrays import crosses_2d, overlapping_boxes
from ....geometry.tolerances import NEGLIGIBLE, PARALLEL
from ....vectors import Array
from ... import limits
from ...brep.solid import Face
from ...figures import Figure
from ...kernel import manifold
from ...kernel.booleans import body_of
from ..profile import Profile
from ..sweep import Cut, facing_triangles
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
    tolerance, wall = 4 * profile.face.solid.tolerance, wall_of(profile.face)
    outline: Array = profile.points @ profile.face.axes.T - profile.face.frame[0]
    low, high = wall.lows, wall.highs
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


class _Wall:
    """A solid as seen from one of its faces: along that face's axes, and in height over it."""

    def __init__(self, face: Face) -> None:
        self.face, topology = face, face.solid.topology
        self._points = (face.solid.vertices - face.corner) @ np.vstack((face.axes, face.normal)).T
        once = topology.corners < topology.ends
        ends = self._points[np.array((topology.corners[once], topology.ends[once]))]
        # The bounds of each edge.
        self.lows, self.highs = ends.min(axis=0), ends.max(axis=0)
        self._cuts: dict[Figure, Cut | None] = {}

    def lone_cut(self, figure: Figure) -> Cut | None:
        """The cut, if it goes through a plain wall and comes near no edge. That takes no boolean to find out."""
        if figure not in self._cuts:
            if len(self._cuts) > limits.MAX_FEATURES:
                self._cuts.clear()
            self._cuts[figure] = self._lone_cut(figure)
        return self._cuts[figure]

    def _lone_cut(self, figure: Figure) -> Cut | None:
        face, margin = self.face, limits.MIN_SIZE
        (left, bottom), (right, top) = (corner.tolist() for corner in figure.span)
        planes, faces, level = self._triangles
        # For each triangle, the middle's three weights and its height there.
        found = planes @ ((left + right) / 2, (bottom + top) / 2, 1.0)
        hit = found[:, :3].min(axis=1) >= -NEGLIGIBLE
        hits = list(zip(found[hit, 3].tolist(), faces[hit].tolist(), level[hit].tolist(), strict=True))
        behind = [each for each in hits if each[0] < -4 * face.solid.tolerance]
        if not behind or not any(index == face.index for _, index, _ in hits):
            return None
        height, back, is_level = max(behind)
        low, high = (left - margin, bottom - margin, height - margin), (right + margin, top + margin, margin)
        if not is_level or ((self.lows <= high) & (self.highs >= low)).all(axis=1).any():
            return None
        corner, axes = self._frame
        middle, half = np.add(low, high) @ axes / 2 + corner, np.subtract(high, low) @ np.abs(axes) / 2
        return Cut(
            partial(_profile, face, figure), -height, face.solid.faces[back], np.array((middle - half, middle + half))
        )

    @cached_property
    def _frame(self) -> tuple[Array, Array]:
        return np.array(self.face.corner), np.vstack((self.face.axes, self.face.normal))

    @cached_property
    def _triangles(self) -> tuple[Array, Array, Array]:
        """Of those not seen edge-on: the map from (u, v, 1) to weights and height, the face, and if it is level."""
        solid = self.face.solid
        facing = solid.topology.normals[solid.triangle_faces] @ self.face.normal
        corners = self._points[solid.triangles]
        seen = (
            np.abs(crosses_2d(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])) > 100 * solid.tolerance**2
        )
        corners, faces = corners[seen], solid.triangle_faces[seen]
        weights = np.linalg.inv(
            np.concatenate((corners[..., :2], np.ones((len(corners), 3, 1))), axis=2).transpose(0, 2, 1)
        )
        return (
            np.concatenate((weights, corners[:, None, :, 2] @ weights), axis=1),
            faces,
            facing[seen] < PARALLEL**2 / 2 - 1,
        )


wall_of = lru_cache(maxsize=16)(_Wall)


def _profile(face: Face, figure: Figure) -> Profile:
    return profile_in(face, figure, [(face.frame[0] + low, face.frame[0] + high) for low, high in figure.boxes()])


def _spans(distances: Array, faces: Array) -> list[tuple[float, float, int]]:
    return sorted(zip(distances.min(axis=1).tolist(), distances.max(axis=1).tolist(), faces.tolist(), strict=True))


def _behind(flat: Array, depths: Array, covers: Array, cover_depths: Array, tolerance: float) -> Array:
    """Which triangles have their centre behind one of the covering triangles."""
    centres = flat.mean(axis=1)
    i, j = overlapping_boxes(centres, centres, covers.min(axis=1), covers.max(axis=1))
    spokes = covers[j] - centres[i, None]
    weights = crosses_2d(spokes[:, (1, 2, 0)], spokes[:, (2, 0, 1)])
    weights /= weights.sum(axis=1, keepdims=True)
    covered = (weights.min(axis=1) >= -NEGLIGIBLE) & (
        (weights * cover_depths[j]).sum(axis=1) < depths[i].mean(axis=1) - tolerance
    )
    hidden = np.zeros(len(flat), bool)
    hidden[i[covered]] = True
    return hidden
