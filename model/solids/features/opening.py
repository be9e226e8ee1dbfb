"""Doors, windows, pockets and bosses: a rectangle on a face, pushed, pulled or cut through."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated

import numpy as np

from ...errors import Reason, SetoutError
from ...vectors import Array, Vec2
from .. import limits
from ..brep.geometry import crosses_2d, overlapping_boxes
from ..brep.naming import family
from ..brep.solid import Face, Solid
from ..kernel import manifold
from ..kernel.booleans import body_of
from ..parameters import SIGNED, Length
from .feature import FACE, Feature, Handle
from .outcome import Outcome
from .profile import Profile
from .sweep import facing_triangles, push, stops

_SIDES = ("bottom", "right", "top", "left")


@dataclass(frozen=True)
class Opening(Feature):
    """A rectangle on a face: cut through (amount None), pushed in (negative) or pulled out (positive)."""

    kind, icon = "OPENING", "MOD_BOOLEAN"
    about = "Drag a rectangle on a face, then cut it through, or push or pull it"
    pushes = needs_placing = True

    face: Annotated[str, FACE]
    size: Annotated[Vec2, Length("Size", parts=(("width", "Width"), ("height", "Height")), start=(1, 1))]
    offset: Annotated[
        Vec2,
        Length(
            "Offset",
            SIGNED,
            (("offset_u", "From Left"), ("offset_v", "From Bottom")),
            about="From the face's lower left, seen from outside",
        ),
    ] = (0.0, 0.0)
    amount: Annotated[
        float | None,
        Length("Amount", SIGNED, unset="Through", about="How far to pull. A negative amount pushes", start=0.0),
    ] = None

    def apply(self, solid: Solid) -> Outcome:
        profile = rectangle_profile(solid, self.face, self.size, self.offset)
        end = profile.face.tag.child(self.stem)
        if self.amount is not None:
            return push(profile, self.amount, self, end, pins=True)
        depth, next_wall = _through_depth(profile, min(self.size))
        tool = _first_wall(profile, depth) if next_wall < depth else None
        return Outcome(push(profile, -depth, self, end, tool=tool, pins=True).solid, None)

    @property
    def measures(self) -> tuple[float, ...]:
        return self.size

    def face_on(self, solid: Solid) -> Face:
        return opening_face(solid, self.face)

    def stops(self, solid: Solid) -> tuple[float, ...]:
        try:
            return stops(rectangle_profile(solid, self.face, self.size, self.offset))
        except SetoutError as error:
            if error.reason is Reason.OFF_FACE:
                return ()
            raise

    def handle(self, solid: Solid) -> Handle:
        face = self.face_on(solid)
        middle, normal = face.frame[0] + self.offset + np.divide(self.size, 2), np.array(face.normal)
        return Handle(face, face.lifted(middle) + normal * (self.amount or 0.0), normal)


def opening_face(solid: Solid, name: str) -> Face:
    """The pieces of a divided face share its frame, so an opening on one outlives the cut that divided it."""
    return solid.find(name) or solid.find(family(name)) or solid.face(name)


@lru_cache(maxsize=2)
def rectangle_profile(solid: Solid, name: str, size: Vec2, offset: Vec2) -> Profile:
    face = opening_face(solid, name)
    frame_low, frame_high = face.frame
    low, high = frame_low + offset, frame_low + offset + size
    if (low < frame_low - limits.NEAR_MISS).any() or (high > frame_high + limits.NEAR_MISS).any():
        width, height = face.extent
        raise SetoutError(Reason.OFF_FACE, f"The opening does not fit on face {name}, which is {width:g} by {height:g}")
    stem = family(name)
    pieces = [
        piece
        for piece in (solid.face(other) for other in solid.topology.index if other.startswith(stem))
        if family(piece.name) == stem and np.abs((piece.points - face.points[0]) @ face.normal).max() < limits.NEAR_MISS
    ]
    lines = np.vstack([*face.frame, *(piece.flat_points for piece in pieces)])
    (left, bottom), (right, top) = _snapped(low, lines), _snapped(high, lines)
    flat = np.array(((left, bottom), (right, bottom), (right, top), (left, top)))
    area = manifold.shared_area([loop for piece in pieces for loop in piece.flat_loops], [flat])
    if area <= solid.tolerance * sum(size):
        raise SetoutError(Reason.OFF_FACE, f"The opening lies where face {name} has no surface")
    u, v = face.axes
    return Profile(face, face.lifted(flat), (0, 4), np.array((-v, u, v, -u)), _SIDES)


def _snapped(point: Array, lines: Array) -> Array:
    """A side that nearly lines up with a corner of the face would leave a skin beside it."""
    nearest = lines[np.abs(lines - point).argmin(axis=0), (0, 1)]
    return np.where(np.abs(nearest - point) < limits.NEAR_MISS, nearest, point)


def _through_depth(profile: Profile, step: float) -> tuple[float, float]:
    """How deep a cut must go to reach open space, and the depth at which material starts again behind that.

    The cut follows a stepped back face as long as each step is under `step`. A longer run is a floor or a side
    wall that the rectangle overlaps, and cutting along it would slit the room.
    """
    triangles, facing = facing_triangles(profile)
    depths, flat = -profile.heights(triangles), triangles @ profile.face.axes.T
    exits, tolerance = facing < 0, 4 * profile.face.solid.tolerance
    hidden = _behind(flat, depths, flat[exits], depths[exits], tolerance)
    next_wall = float(depths[hidden & ~exits].min(initial=np.inf))
    first_exits = depths[exits & ~hidden]
    depth = 0.0
    for near, far in sorted(zip(first_exits.min(axis=1).tolist(), first_exits.max(axis=1).tolist(), strict=True)):
        if depth == 0 or near <= depth + tolerance or (near - depth <= step and near < next_wall):
            depth = max(depth, far)
    if depth <= tolerance:
        raise SetoutError(Reason.OFF_FACE, "There is nothing behind the opening to cut")
    if depth >= depths.max() - tolerance:
        depth *= 1.0625  # Ending in the open spares the kernel a flush face.
    return depth, next_wall + tolerance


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


def _first_wall(profile: Profile, depth: float) -> manifold.Body:
    """The swept profile without the walls behind the first, for where they slant into the same depths."""
    solid = profile.face.solid
    tool = manifold.body(profile.swept(-depth, len(solid.faces)), solid.tolerance)
    walls = manifold.separate(manifold.intersect(body_of(solid), tool))
    later = [wall for wall in walls if profile.heights(manifold.soup(wall).vertices).max() < -4 * solid.tolerance]
    return manifold.subtract(tool, *later)
