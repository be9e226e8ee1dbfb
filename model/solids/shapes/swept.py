"""The solid that an outline sweeps out along one axis. Most base shapes are one."""

from collections.abc import Sequence

import numpy as np

from ...vectors import Array, Vec3
from ..brep.geometry import units
from ..brep.naming import Tag
from ..brep.solid import Solid
from ..brep.topology import Topology, next_in_loops, starts_of


def swept(
    rings: Sequence[Array], names: Sequence[str], low: float, high: float, axis: int = 2, keep_seams: bool = False
) -> Solid:
    """From a counter-clockwise outline, clockwise holes, and the name of the side that starts at each point."""
    outline, sizes = np.concatenate(rings), [len(ring) for ring in rings]
    count, starts = len(outline), starts_of(sizes)
    here, ahead = np.arange(count), next_in_loops(starts)
    vertices = np.column_stack((np.tile(outline, (2, 1)), np.repeat((low, high), count)))
    along = units(outline[ahead] - outline)
    normals = np.vstack((np.column_stack((along[:, 1], -along[:, 0], np.zeros(count))), (0, 0, 1), (0, 0, -1)))
    backward = np.repeat(starts[:-1] + starts[1:] - 1, sizes) - here
    sides = np.column_stack((here, ahead, ahead + count, here + count)).ravel()
    seams = np.zeros(count, int)
    if keep_seams:
        # Sides in a line stay apart, so that a point added on a side makes a face that can be pulled out alone.
        seams[ahead] = -(ahead + 1) * (np.abs(along[ahead] - along).max(axis=1) < 1e-6)
    tags = [Tag(name, seam=seam) for name, seam in zip(names, seams.tolist(), strict=True)]
    tags += [Tag("+" + "XYZ"[axis]), Tag("-" + "XYZ"[axis])]
    topology = Topology(
        np.concatenate((sides, here + count, backward)),
        starts_of([4] * count + sizes * 2),
        starts_of([1] * count + [len(rings)] * 2),
        np.roll(normals, axis + 1, axis=1) + 0.0,
        tags,
    )
    return Solid(np.roll(vertices, axis + 1, axis=1), topology)


def across_x(size: Vec3, unit_outline: Array, names: Sequence[str]) -> Solid:
    """From a side view in the unit square."""
    return swept([(unit_outline - 0.5) * size[1:]], names, -size[0] / 2, size[0] / 2, axis=0)
