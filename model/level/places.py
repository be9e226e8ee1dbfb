"""Where a face is, in the words of a plan: "south wall", "ceiling". North is the world's +Y."""

import math

import numpy as np

from ..geometry.rays import first_triangles
from ..solids import Face
from ..vectors import Array, Vector, unit

_COMPASS = ("east", "north-east", "north", "north-west", "west", "south-west", "south", "south-east")
# How far a normal points up, for a face that is level and for one that is upright.
_LEVEL, _UPRIGHT = 0.98, 0.3
_SAMPLES = np.full((3, 3), 0.1) + 0.7 * np.identity(3)
_MOST_TRIANGLES = 16


def compass(direction: Vector) -> str:
    return _COMPASS[round(math.atan2(direction[1], direction[0]) / math.tau * 8) % 8]


def place_of(face: Face, linear: Array) -> str:
    """`linear` takes the block's axes to the world's. A room's south wall is that from inside too."""
    solid, normal = face.solid, np.array(face.normal)
    triangles, step = solid.vertices[solid.triangles], 100 * solid.tolerance * normal

    def distances(starts: Array, direction: Array) -> Array:
        return first_triangles(np.atleast_2d(starts), direction, triangles)[0]

    # Where it is thinnest, for near its edges a wall has the floor or the next wall behind it.
    points = (_SAMPLES @ triangles[solid.triangle_faces == face.index][:_MOST_TRIANGLES]).reshape(-1, 3)
    depths = distances(points - step, -normal)
    point, depth = points[depths.argmin()], depths.min()
    looks_at_more = distances(point + step, normal)[0] < math.inf
    backs_on_more = depth < math.inf and distances(point - 2 * step - depth * normal, -normal)[0] < math.inf
    is_thin = depth <= min(face.extent)
    is_inner = looks_at_more
    if looks_at_more == backs_on_more:
        is_inner = is_thin and (point - solid.vertices.mean(axis=0)) @ normal < 0

    side = _in_world(normal, linear) * (-1 if is_inner else 1)
    is_of_a_room = is_inner or backs_on_more
    if abs(side[2]) > _LEVEL:
        return (("bottom", "top"), ("floor", "ceiling"))[bool(is_of_a_room)][bool(side[2] > 0)]
    return f"{compass(side)} {'slope' if abs(side[2]) > _UPRIGHT else 'wall' if is_thin or is_of_a_room else 'side'}"


def labels_on(face: Face, linear: Array) -> dict[str, str]:
    """What to say in place of the labels that suit a face that is upright in the world."""
    across, up = (unit(linear @ axis) for axis in face.axes)
    if abs(_in_world(np.array(face.normal), linear)[2]) > _LEVEL:
        return {"Height": "Length", "From Left": _from(across), "From Bottom": _from(up)}
    if abs(across[2]) > abs(up[2]):
        return {"Width": "Height", "Height": "Width", "From Left": _from(across), "From Bottom": _from(up)}
    return {"From Bottom": _from(up)} if up[2] < 0 else {}


def _from(direction: Array) -> str:
    if abs(direction[2]) > _UPRIGHT:
        return "From Bottom" if direction[2] > 0 else "From Top"
    return f"From {compass(-direction).title()}"


def _in_world(normal: Array, linear: Array) -> Array:
    return unit(normal @ np.linalg.pinv(linear))
