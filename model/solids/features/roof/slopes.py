"""A roof's faces, joined to the block's. Nothing stands above a block's top, so that takes no boolean."""

import math
from contextlib import suppress

import numpy as np

from ....errors import Reason, SetoutError
from ....geometry.arrays import crosses_2d, lengths
from ....geometry.wavefront import Tangled, Wavefront, grown
from ....vectors import Array
from ...brep.assemble import Edges, Labels, assemble, labels_after
from ...brep.contacts import CLEARANCE
from ...brep.solid import Solid
from ...brep.topology import Defect, next_in_loops, starts_of
from ...brep.validate import check_parts, validate
from ...kernel.repair import rejoined
from ..outcome import Maker
from .top import Top

# In tolerances: how near things are that meet in one event, and nodes that are then made one. The first nearly always
# does. The others are for an outline that misses being regular by about the tolerance.
_ATTEMPTS = ((1.0, 0.0), (0.001, 2.0), (0.001, 12.0), (0.001, 40.0), (0.1, 100.0))


def roofed(top: Top, pitch: float, overhang: float, upright: set[int], maker: Maker) -> Solid:
    if len(upright) == len(top.edges):
        raise SetoutError(Reason.BAD_VALUE, "Every side would be a gable. A roof needs one that slopes")
    tolerance = top.face.solid.tolerance
    for near, weld in _ATTEMPTS:
        with suppress(Defect, Tangled):
            edges, labels = _faces(top, math.radians(pitch), overhang, upright, maker, near * tolerance)
            solid = assemble(rejoined(edges, labels, weld * tolerance) if weld else edges, labels).solid
            (validate if overhang or upright or weld or not _is_spread_out(solid) else check_parts)(solid)
            return solid
    advice = "other gables" if upright else "another overhang"
    raise SetoutError(Reason.KERNEL_FAILED, f"The slopes do not close into a sound roof on this outline; try {advice}")


def _is_spread_out(solid: Solid) -> bool:
    """Whether, seen from above, each triangle that faces up is far wider than the reach of a contact.

    Slopes that end on the top's own outline then cover each point of it once, and meet only where they are joined.
    """
    corners = solid.vertices[solid.triangles[solid.topology.normals[solid.triangle_faces, 2] > 0], :2]
    sides = corners[:, (1, 2, 0)] - corners
    least = 20 * CLEARANCE * solid.tolerance
    return bool((crosses_2d(sides[:, 0], sides[:, 1]) > least * lengths(sides).max(axis=1)).all())


def _faces(
    top: Top, pitch: float, overhang: float, upright: set[int], maker: Maker, tolerance: float
) -> tuple[Edges, Labels]:
    solid, old, rim = top.face.solid, top.face.solid.topology, top.edges
    rings = [(solid.vertices[old.corners[ring], :2] @ (1, 1j)).tolist() for ring in top.rings]
    sides = list(range(len(rim)))
    if overhang:
        eaves = grown(rings, overhang, tolerance)
        rings, sides = [[point for point, _ in ring] for ring in eaves], [side for ring in eaves for _, side in ring]
    gables = [at for at, side in enumerate(sides) if side in upright]
    front = Wavefront(rings, tolerance, gables)
    front.run()

    places, times = map(np.array, zip(*front.nodes, strict=True))
    points = np.column_stack((places.real, places.imag, top.face.points[0, 2] + times * math.tan(pitch)))
    vertex = np.arange(len(points)) + len(solid.vertices)
    here, ahead = np.arange(len(sides)), next_in_loops(starts_of([len(ring) for ring in rings]))
    first, (start, end, left, right) = len(old.tags), np.array(front.arcs).T
    ceiling, soffit = first + len(sides), first + len(sides) + 1
    kept = np.flatnonzero(~top.faces[old.corner_faces])
    parts: list[tuple[Array, Array, Array]] = [
        (old.corners[kept], old.ends[kept], old.corner_faces[kept]),
        (old.corners[top.covered], old.ends[top.covered], np.full(len(top.covered), ceiling)),
    ]
    if overhang:
        parts.append((old.corners[rim], old.ends[rim], np.full(len(rim), soffit)))
        parts.append((vertex[ahead], vertex[here], np.full(len(here), soffit)))
    else:
        vertex[here] = old.corners[rim]
    parts.append((vertex[here], vertex[ahead], first + here))
    parts += [(vertex[start], vertex[end], first + left), (vertex[end], vertex[start], first + right)]

    outward = np.array(front.directions) * -1j
    leans = np.full((len(sides), 2), (math.sin(pitch), math.cos(pitch)))
    leans[gables] = 1.0, 0.0
    normals = np.column_stack((outward.real * leans[:, 0], outward.imag * leans[:, 0], leans[:, 1])) + 0.0
    walls = [old.tags[face] for face in old.neighbours[rim[sides]].tolist()]
    # A gable descends from its wall, and so takes that one's material.
    tags = [
        (wall if side in upright else top.face.tag).child(f"{maker.stem}.{wall.name}")
        for side, wall in zip(sides, walls, strict=True)
    ]
    tags += [top.face.tag.child(f"{maker.stem}.{name}") for name in ("ceiling", "eaves")]
    labels = labels_after(solid, tags, np.vstack((normals, (0, 0, -1), (0, 0, -1))), maker.id)
    return Edges(np.concatenate((solid.vertices, points)), *map(np.concatenate, zip(*parts, strict=True))), labels
