"""The solids of the base shapes. Each is a polygon swept along one axis."""

import math
from collections.abc import Sequence

import numpy as np

from ..vectors import Array
from .geometry import following, signed_area, units
from .naming import Tag
from .shapes import Box, Cylinder, Prism, Shape, Stairs, Wedge
from .solid import Solid
from .topology import Topology, starts_of


def base_solid(shape: Shape) -> Solid:
    match shape:
        case Box():
            solid = Solid(_UNIT_BOX.vertices * shape.size, _UNIT_BOX.topology, _UNIT_BOX.layout)
            solid.triangulation = _UNIT_BOX.triangulation
            return solid
        case Wedge():
            return _along_x(shape, np.array(((0, 0), (1, 0), (1, 1))), ("-Z", "+Y", "slope"))
        case Stairs():
            return _stairs(shape)
        case Cylinder():
            return _cylinder(shape)
        case Prism():
            return _prism(shape)


def _swept(
    outline: Array, names: Sequence[str], low: float, high: float, axis: int = 2, seams: Sequence[int] = ()
) -> Solid:
    """From a counter-clockwise outline, and the name of the side that starts at each of its points."""
    count = len(outline)
    vertices = np.column_stack((np.tile(outline, (2, 1)), np.repeat((low, high), count)))
    along = units(following(outline) - outline)
    normals = np.vstack((np.column_stack((along[:, 1], -along[:, 0], np.zeros(count))), (0, 0, 1), (0, 0, -1)))
    here = np.arange(count)
    ahead = following(here)
    corners = np.concatenate(
        (np.column_stack((here, ahead, ahead + count, here + count)).ravel(), here + count, here[::-1])
    )
    tags = [Tag(name, seam=seam) for name, seam in zip(names, seams or [0] * count, strict=True)]
    tags += [Tag("+" + "XYZ"[axis]), Tag("-" + "XYZ"[axis])]
    normals = np.roll(normals, axis + 1, axis=1) + 0.0
    topology = Topology(corners, starts_of([4] * count + [count] * 2), np.arange(count + 3), normals, tags)
    return Solid(np.roll(vertices, axis + 1, axis=1), topology)


def _along_x(shape: Wedge | Stairs, unit_outline: Array, names: Sequence[str]) -> Solid:
    return _swept((unit_outline - 0.5) * shape.size[1:], names, -shape.size[0] / 2, shape.size[0] / 2, axis=0)


def _stairs(shape: Stairs) -> Solid:
    steps = shape.steps
    points, names = [(0, 0), (steps, 0)], ["-Z", "+Y"]
    for step in range(steps, 0, -1):
        points += [(step, step), (step - 1, step)]
        names += ["+Z" if step == steps else f"tread{step}", "-Y" if step == 1 else f"riser{step}"]
    return _along_x(shape, np.array(points) / steps, names)


def _cylinder(shape: Cylinder) -> Solid:
    """Sides are named by their bearing, so that with another count a name is the same side or none."""
    count = shape.segments
    angles = (np.arange(count) - 0.5) * math.tau / count
    ring = np.column_stack((np.cos(angles), np.sin(angles))).round(15)
    low, high = ring.min(axis=0), ring.max(axis=0)
    on_axis = {0.0: "+X", 90.0: "+Y", 180.0: "-X", 270.0: "-Y"}
    names = [on_axis.get(bearing := 360 * side / count) or f"side{bearing:.5g}" for side in range(count)]
    outline = (ring - (low + high) / 2) / (high - low) * shape.size[:2]
    return _swept(outline, names, -shape.size[2] / 2, shape.size[2] / 2)


def _prism(shape: Prism) -> Solid:
    outline, names = np.array(shape.points), [f"side{side}" for side in shape.sides]
    if signed_area(outline) < 0:
        outline, names = following(outline)[::-1], names[::-1]
    # Sides in a line stay apart, so that a point added on a side makes a face that can be pulled out alone.
    along = units(following(outline) - outline)
    goes_on = np.abs(along - np.roll(along, 1, axis=0)).max(axis=1) < 1e-6
    return _swept(outline, names, 0.0, shape.height, seams=(-np.arange(1, len(names) + 1) * goes_on).tolist())


_UNIT_BOX = _swept(np.array(((1, -1), (1, 1), (-1, 1), (-1, -1))) / 2, ("+X", "+Y", "-X", "-Y"), -0.5, 0.5)
