"""Where an opening lies after an edit: where it was, but with each edge still on the face that it touched."""

import numpy as np

from ....errors import Reason, SetoutError
from ....geometry.arrays import dots
from ....geometry.tolerances import NEARLY_ROUND
from ....vectors import Array
from ... import limits
from ...brep.solid import Face
from ...figures import Figure
from ..drift import GENTLE, Drift
from .placing import is_bevel


def carried(
    face: Face, figure: Figure, reach: tuple[float, float] | None, drift: Drift, id: int
) -> tuple[Face, Figure] | None:
    """`reach` is the heights over the face that the opening spans, or None if it is known to touch nothing."""
    span = face.frame[0] + figure.span
    middle, half = face.lifted(span.mean(axis=0)), (span[1] - span[0]) / 2
    host = drift.counterpart(face, middle)
    if host is None:
        return None
    # 1 or -1 for each of the face's axes: whether its mirror image runs the same way.
    signs = (
        np.where(dots(drift.carry.direction(face.axes), host.axes) < 0, -1, 1)
        if drift.carry.flip is not None
        else (1, 1)
    )
    if signs[1] < 0 and figure.outline == "ARCH":
        raise SetoutError(Reason.BAD_VALUE, "An arch cannot stand on its head")
    # Each copy of a row goes with the side of a stretch that holds its own centre.
    middles = face.lifted(face.frame[0] + np.mean(figure.boxes(), axis=1))
    centres = (drift.carry.of_feature(id).place(middles) @ host.axes.T)[:: signs[0]]
    if np.ptp(centres[:, 1]) > limits.NEAR_MISS:
        raise SetoutError(Reason.BAD_VALUE, "Its row would no longer be in one line")
    edges = centres[[0, -1]] + np.outer((-0.5, 0.5), figure.size)
    centre, extent = edges.mean(axis=0), edges[1] - edges[0]
    for axis in range(2) if reach else ():
        moves = {}
        for side in (-1, 1):
            if reach and (anchor := _touched(face, span, axis, side, reach)):
                edge = middle + side * half[axis] * face.axes[axis]
                now = host.lifted(centre) + side * signs[axis] * extent[axis] / 2 * host.axes[axis]
                if (move := _way_back_to(anchor, edge, now, host.axes[axis], drift)) is not None:
                    moves[side * signs[axis]] = move
        if moves:
            edges[:, axis] += (moves.get(-1, moves.get(1)), moves.get(1, moves.get(-1)))
    width, height = (edges[1] - edges[0] - extent).tolist()
    size = (figure.size[0] + (width if figure.copies == 1 else 0.0), figure.size[1] + height)
    offset = (edges[0] - host.frame[0]).tolist()
    return host, figure._replace(
        size=(_kept(size[0], figure.size[0]), _kept(size[1], figure.size[1])),
        offset=(_kept(offset[0], figure.offset[0]), _kept(offset[1], figure.offset[1])),
    ).starting((centres[:, 0] - centres[0, 0] + np.linspace(0, width, figure.copies)).tolist())


def _kept(new: float, old: float) -> float:
    return old if abs(new - old) < NEARLY_ROUND else limits.tidy(new)


def _touched(face: Face, span: Array, axis: int, side: int, reach: tuple[float, float]) -> Face | None:
    """The face that one edge lies on, or ends against."""
    solid, topology, margin = face.solid, face.solid.topology, limits.NEAR_MISS
    level, along = span[(side + 1) // 2, axis], 1 - axis
    ends = span.copy()
    ends[:, axis] = level
    gaps = np.abs(face.lifted(ends) @ topology.normals.T - solid.offsets).max(axis=0)
    across = np.abs(topology.normals @ face.axes[axis])
    best, longest = None, margin
    for index in np.flatnonzero(
        (gaps < margin) & (np.abs(topology.normals @ face.normal) < GENTLE) & (across > 0.1)
    ).tolist():
        other = solid.faces[index]
        heights, flat = (other.points - face.points[0]) @ face.normal, other.points @ face.axes[along]
        shared = min(flat.max(), span[1, along]) - max(flat.min(), span[0, along])
        if heights.max() > reach[0] - margin and heights.min() < reach[1] + margin and shared > longest:
            best, longest = other, shared
    return best or _bevelled_off(face, span, axis, side)


def _bevelled_off(face: Face, span: Array, axis: int, side: int) -> Face | None:
    """The bevel that an edge lies on the brink of, when that is too shallow to have been found by its plane."""
    topology = face.solid.topology
    corners = topology.corners_of(face.index)
    ends = face.solid.vertices[np.array((topology.corners[corners], topology.ends[corners]))] @ face.axes[axis]
    on_edge = np.abs(ends - span[(side + 1) // 2, axis]).max(axis=0) < limits.NEAR_MISS
    return next(filter(is_bevel, (face.solid.faces[index] for index in topology.neighbours[corners][on_edge])), None)


def _way_back_to(anchor: Face, edge: Array, now: Array, direction: Array, drift: Drift) -> float | None:
    """How far along `direction` the edge must go from `now` to lie as it did on the anchor."""
    # A bevel that only widens has not moved the wall, so it is the face beyond the bevel that counts.
    toward = drift.carry.direction(direction) * np.sign(drift.carry.direction(direction) @ anchor.normal)
    topology = anchor.solid.topology
    while is_bevel(anchor):
        beside = topology.neighbours[topology.corners_of(anchor.index)]
        onward = anchor.solid.faces[int(beside[(topology.normals[beside] @ toward).argmax()])]
        if np.dot(onward.normal, toward) <= np.dot(anchor.normal, toward):
            break
        anchor = onward
    moved = drift.counterpart(anchor, edge)
    if moved is None or abs(rise := float(direction @ moved.normal)) < 0.1:
        return None
    return float((edge - anchor.points[0]) @ anchor.normal - (now - moved.points[0]) @ moved.normal) / rise
