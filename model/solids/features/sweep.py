"""Pushing a profile into a solid or pulling it out: the work of both Extrude and Opening."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from ...geometry.arrays import crosses, dots, lengths
from ...geometry.tolerances import PARALLEL, ROUNDING
from ...vectors import Array
from .. import limits
from ..brep.assemble import Assembly, labels_after
from ..brep.naming import UNPINNED, Tag
from ..brep.solid import Face, Solid
from ..kernel import manifold
from ..kernel.booleans import body_of, solid_from
from ..kernel.manifold import Body
from .outcome import Maker, Motion, Outcome
from .profile import Profile, outline_of


class Cut(NamedTuple):
    """A hole through a plain wall that comes near no edge, and so changes nothing for any other such hole."""

    # Worked out only if the cut is made.
    profile: Callable[[], Profile]
    depth: float
    exit: Face
    # Its lowest and highest corner, with a margin.
    box: Array


def cut_all(solid: Solid, cuts: Sequence[tuple[Maker, Cut]]) -> Solid:
    """Cuts that are apart from each other, in one boolean."""
    tags: list[Tag] = []
    normals, tools, count = [], [], 0
    for feature, cut in cuts:
        profile, depth = cut.profile(), cut.depth
        # Both ends stand in the open: nothing lies within the margin.
        tool = profile.swept(-depth - limits.MIN_SIZE / 2, len(solid.faces) + len(tags), limits.MIN_SIZE / 2)
        tools.append(tool._replace(triangles=tool.triangles + count))
        count += len(tool.vertices)
        tags += [profile.face.tag.child(f"{feature.stem}.{name}") for name in ("end", "back", *profile.names)]
        normals.append(np.vstack((profile.normal, -profile.normal, -profile.outward)))
    every = manifold.Soup(*map(np.concatenate, zip(*tools, strict=True)))
    result = manifold.subtract(body_of(solid), manifold.body(every, solid.tolerance))
    return solid_from(
        manifold.soup(result), labels_after(solid, tags, np.concatenate(normals), cuts[-1][0].id), every.vertices
    ).solid


@lru_cache(maxsize=4)
def face_profile(solid: Solid, name: str, overhang: float = 0.0) -> Profile:
    profile = outline_of(solid.face(name))
    return profile.widened(limits.length(overhang, "An overhang")) if overhang else profile


def push(
    profile: Profile,
    amount: float,
    feature: Maker,
    end: Tag,
    *,
    tool: Body = None,
    seam: int | None = None,
    front: float = 0.0,
    pins: bool = False,
) -> Outcome:
    """`end` is the tag of the moved region. A `tool` labelled like the swept profile is used in its place.

    A push starts `front` before the face. With `pins`, the faces that it shortens keep their frames.
    """
    solid, face = profile.face.solid, profile.face
    landing = _landing(profile, amount)
    prefix = feature.stem
    sides = [face.tag.child(f"{prefix}.{name}", seam) for name in profile.names]
    normals = np.vstack((profile.normal, -profile.normal, math.copysign(1, amount) * profile.outward))
    labels = labels_after(solid, [end, face.tag.child(f"{prefix}.back"), *sides], normals, feature.id)

    swept = profile.swept(landing, labels.first_new, front)
    result = _combined(solid, manifold.body(swept, solid.tolerance) if tool is None else tool, amount)
    assembly = solid_from(manifold.soup(result), labels, swept.vertices)
    pinned = with_frames_pinned(solid, assembly, pins)
    motion = partial(_motion, profile, landing, pinned)
    return Outcome(pinned, assembly.face_from(labels.first_new), motion)


@lru_cache(maxsize=2)
def _endless_tool(profile: Profile, direction: int) -> Body:
    """The profile swept beyond the solid, backward (-1) or forward (+1)."""
    solid = profile.face.solid
    reach = 1.125 * float(np.abs(profile.heights(solid.vertices)).max())
    return manifold.body(profile.swept(direction * reach, len(solid.faces)), solid.tolerance)


@lru_cache(maxsize=2)
def _events(profile: Profile, direction: int) -> Array:
    """The heights at which a push could change its topology: every vertex that the moving plane passes."""
    solid, tool = profile.face.solid, _endless_tool(profile, direction)
    # The first shows where the sweep runs into the solid, the second also where it only slides along it.
    results = manifold.intersect(body_of(solid), tool), _combined(solid, tool, direction)
    passed = np.concatenate((solid.vertices, *(manifold.soup(result).vertices for result in results)))
    heights = profile.heights(passed[_in_line(profile, passed)])
    heights = heights[np.abs(heights) < 1.0625 * np.abs(profile.heights(solid.vertices)).max()]  # Not the tool's end.
    return np.concatenate((heights, _levels(profile), (0.0, -limits.MAX_SIZE, limits.MAX_SIZE)))


def _combined(solid: Solid, tool: Body, direction: float) -> Body:
    return manifold.add(body_of(solid), tool) if direction > 0 else manifold.subtract(body_of(solid), tool)


@lru_cache(maxsize=8)
def facing_triangles(profile: Profile, way: int) -> tuple[Array, Array, Array]:
    """The triangles behind (-1) or before the profile, how squarely each faces as it does (-1 to 1), and its face."""
    solid = profile.face.solid
    behind = manifold.soup(manifold.intersect(body_of(solid), _endless_tool(profile, way)))
    own = behind.labels < len(solid.faces)
    triangles = behind.vertices[behind.triangles[own]]
    facing = solid.topology.normals[behind.labels[own]] @ profile.normal
    edges = triangles[:, (1, 2, 0)] - triangles
    shadows = np.abs(crosses(edges[:, 0], edges[:, 1]) @ profile.normal)
    real = shadows > 4 * solid.tolerance * lengths(edges).max(axis=1)
    return triangles[real], facing[real], behind.labels[own][real]


@lru_cache(maxsize=2)
def stops(profile: Profile) -> tuple[float, ...]:
    """The amounts, nearest first, at which a push meets an opposite face."""
    triangles, facing, _ = facing_triangles(profile, -1)
    found: list[float] = []
    for height in sorted(profile.heights(triangles[facing < -1 + ROUNDING, 0]).tolist(), reverse=True):
        if height < (found[-1] if found else 0.0) - 4 * profile.face.solid.tolerance:
            found.append(height)
    return tuple(found)


@lru_cache(maxsize=2)
def _levels(profile: Profile) -> Array:
    """The heights of the parallel faces that the profile could meet or come flush with."""
    solid = profile.face.solid
    topology = solid.topology
    parallel = lengths(crosses(topology.normals, profile.normal)) < PARALLEL
    flat, own = (solid.vertices @ profile.face.axes.T)[topology.corners], profile.points @ profile.face.axes.T
    starts = topology.face_corner_starts[:-1]
    near = (np.minimum.reduceat(flat, starts) <= own.max(axis=0) + limits.NEAR_MISS) & (
        np.maximum.reduceat(flat, starts) >= own.min(axis=0) - limits.NEAR_MISS
    )
    heights = profile.heights(solid.vertices[topology.first_vertices[parallel & near.all(axis=1)]])
    levels: Array = heights[np.abs(heights) > 4 * solid.tolerance]
    return levels


def _landing(profile: Profile, amount: float) -> float:
    levels = _levels(profile)
    misses = np.abs(levels - amount)
    return float(levels[misses.argmin()]) if len(levels) and misses.min() < limits.NEAR_MISS else amount


def with_frames_pinned(before: Solid, assembly: Assembly, every_face: bool) -> Solid:
    """Faces keep their frames when an opening shortens them, or when anything divides them."""
    after, labels = assembly.solid, assembly.face_labels
    chosen = np.flatnonzero((labels < len(before.faces)) & (every_face | (np.bincount(labels)[labels] > 1)))
    if not len(chosen):
        return after
    old = before.spans[labels[chosen]]
    lost = (after.spans[chosen] - old) * (1, 1, -1, -1) > after.tolerance
    if not lost.any():
        return after
    tags = list(after.topology.tags)
    for row in np.flatnonzero(lost.any(axis=1)).tolist():
        tag = tags[chosen[row]]
        pins = np.where(lost[row] & np.equal(tag.pins, UNPINNED), old[row], tag.pins)
        tags[chosen[row]] = tag._replace(pins=tuple(pins.tolist()))
    return Solid(after.vertices, replace(after.topology, tags=tags))


def _motion(profile: Profile, amount: float, after: Solid) -> Motion | None:
    events, margin = _events(profile, 1 if amount > 0 else -1), limits.NEAR_MISS
    if np.abs(events - amount).min() < margin:
        return None

    # A vertex on the moving plane follows it along the edges that leave the plane, which must be in one line.
    starts, ends = after.topology.corners, after.topology.ends
    moving = np.abs(profile.heights(after.vertices) - amount) < 4 * after.tolerance
    moving &= _in_line(profile, after.vertices)
    rails = np.flatnonzero(moving[starts] & ~moving[ends])
    along = after.vertices[ends[rails]] - after.vertices[starts[rails]]
    rise = along @ profile.normal
    if (np.abs(rise) < margin / 2).any():
        return None
    velocities = np.zeros_like(after.vertices)
    velocities[starts[rails]] = along / rise[:, None]
    agreed = np.allclose(velocities[starts[rails]], along / rise[:, None], rtol=0, atol=PARALLEL)
    if not (agreed and velocities[moving].any(axis=1).all()):
        return None
    room = (limits.MAX_SIZE - float(np.ptp(after.vertices, axis=0).max())) / max(
        dots(velocities, velocities).max(), 1
    ) ** 0.5
    least, most = events[events < amount].max() + margin, events[events > amount].min() - margin
    return Motion(velocities, float(least), min(float(most), amount + room))


def _in_line(profile: Profile, points: Array) -> Array:
    """Which points lie over or under the profile's bounding rectangle."""
    flat, outline, margin = points @ profile.face.axes.T, profile.points @ profile.face.axes.T, limits.NEAR_MISS
    inside: Array = ((flat >= outline.min(axis=0) - margin) & (flat <= outline.max(axis=0) + margin)).all(axis=1)
    return inside
