"""Where a room or a wall that is being drawn lands: on which floor, against which wall, and in which storey."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from ...model.frames import Placement
from ...model.geometry.tolerances import SLIGHT, SQUARE
from ...model.level.members import Member
from ...model.level.stacks import storey_in, upper_on
from ...model.solids import Storey
from ...model.solids.shapes.flat.polygons import clipped, holds
from ...model.solids.shapes.storey import questions
from ...model.vectors import Vec2, unit, vec3
from ..landing import plane_to_draw_on
from ..picking import surface_under
from ..sections import working_floor
from ..state import State
from ..targets import EDGE_PIXELS, Target
from ..view import View
from ..workplanes import Workplane, level_plane, workplane_of
from ..world import World
from .parts import on_plan, spot_under, storey_below, storey_of

# Each is read again for every move of the pointer.
_MOST_READ = 48
# The cosine of the steepest ground that is built on.
_STEEPEST = 0.5


def plane_for_walls(state: State, view: View, pixel: Vec2) -> Workplane:
    """A storey's wall stands for its floor. So does its roof from above, where the plan is drawn on that."""
    plane = plane_to_draw_on(state, view, pixel)
    is_plan = view.is_from_above and working_floor(state, view) is None
    if plane.block and storey_in(plane.block.block) and (is_plan or not plane.is_level):
        return floor_plane(state.world, plane.block)
    if (point := plane.under(view, pixel)) is None:
        return plane
    if plane.axes[2, 2] > _STEEPEST and not plane.is_level:
        return level_plane(state.world, round(float(view.eye[2] + plane.relative(view, (*point, 0))[2]), 3))
    # Beside a storey's wall the drawing takes that storey's grid, which may be turned.
    met = _wall_near(state.world, view, plane, pixel) if plane.is_level else None
    return floor_plane(state.world, met[0]) if met and met[0] is not plane.block else plane


def floor_plane(world: World, subject: Member) -> Workplane:
    assert subject.shown_solid is not None
    plane = workplane_of(
        world, subject, subject.shown_solid.faces[int(subject.shown_solid.topology.normals[:, 2].argmax())]
    )
    corner = np.array((0.0, 0.0, plane.host.offset_to(subject.shown)[2]))
    return replace(plane, corner=corner, face=None, outline=None, in_the_open=True)


def storeys_at(world: World, view: View, plane: Workplane, at: Vec2) -> list[Member]:
    """Those whose floor the plane is, the selected one first and then the nearest."""
    metre = 1 / world.units.metres_per_unit
    near = vec3(view.eye + plane.relative(view, (*at, 0)))
    ids = world.pick_index().extents.crossing(plane.height + SLIGHT * metre * 10, near)[:_MOST_READ]
    own = [each.id for each in (plane.block, world.primary()) if each]
    found = []
    for id in dict.fromkeys([*own, *ids]):
        # One inside a group's copy is no member, and takes no drawing.
        subject = world.subject(id)
        if (
            subject
            and (storey := storey_in(subject.block))
            and subject.shown_solid
            and world.is_visible(id, view)
            and world.members([id])
        ):
            height = plane.height - subject.shown.position[2]
            if (
                subject.shown.directions[2, 2] > 1 - SQUARE
                and storey.bounds[0][2] - SLIGHT * metre <= height < storey.height
            ):
                found.append(subject)
    return found


def in_storey(subject: Member, plane: Workplane, points: Sequence[Vec2]) -> list[complex]:
    offsets = subject.shown.offset_to(plane.host) + plane.corner + np.array(points) @ plane.axes[:2]
    return [on_plan(subject, offset)[0] for offset in offsets]


def on_plane(subject: Member, plane: Workplane, points: Sequence[complex]) -> list[Vec2]:
    offsets = np.array([(each.real, each.imag, 0.0) for each in points]) @ subject.shown.linear.T
    return [(x, y) for x, y, _ in plane.coordinates(subject.shown, offsets).tolist()]


def carries_a_storey(world: World, member: Member) -> bool:
    near = world.members(world.pick_index().extents.touching([member.serial]))
    return any(each.ancestors[:1] == (member.id,) and upper_on(member, each) for each in near)


def _wall_near(
    world: World, view: View, plane: Workplane, pixel: Vec2, *, traces: bool = False
) -> tuple[Member, int, complex] | None:
    """The wall whose face or cap the pointer is on, or else one at whose foot it is."""
    if (point := plane.under(view, pixel)) is None:
        return None
    storeys = storeys_at(world, view, plane, (point[0], point[1]))
    hit = surface_under(world, view, pixel, lambda id: world.is_visible(id, view)) if storeys else None
    reach = view.length_of(EDGE_PIXELS, plane.relative(view, (*point, 0)))
    # The faint walls of the storey below can be traced.
    for subject in (*storeys, *filter(None, (storey_below(world, each) for each in storeys[:1] if traces))):
        storey, places = storey_of(subject), in_storey(subject, plane, [(point[0], point[1])])
        assert storey is not None
        spot = spot_under(subject, view, pixel) if hit and hit.id == subject.id else None
        if spot and (spot.face is None or spot.is_upright):
            places.insert(0, spot.at)
        for place in places:
            if (wall := questions.wall_at(storey, place, reach)) is not None:
                return subject, wall, place
    return None


def wall_target(world: World, view: View, plane: Workplane, pixel: Vec2) -> Target | None:
    """The foot of the wall that the pointer is on, so that a wall drawn to it joins it whatever the grid."""
    if (met := _wall_near(world, view, plane, pixel, traces=True)) is None:
        return None
    subject, wall, place = met
    storey, linear = storey_of(subject), subject.shown.linear
    assert storey is not None
    strip = storey.plan.strips[wall]
    own = strip.local(place)
    if subject.shown.position[2] + storey.height < plane.height:
        # A wall of the storey below is traced along its middle.
        foot, way = strip.placed(own.real), unit(linear @ (strip.way.real, strip.way.imag, 0.0))
    elif abs(own.imag) < strip.half / 2 and not -strip.half <= own.real <= strip.length + strip.half:
        foot, way = strip.placed(min(max(own.real, 0.0), strip.length)), None
    else:
        foot = strip.placed(complex(own.real, strip.half if own.imag > 0 else -strip.half))
        way = unit(linear @ (strip.way.real, strip.way.imag, 0.0))
    shown: Placement = subject.shown
    return Target(shown, linear @ (foot.real, foot.imag, 0.0) + (0, 0, plane.height - shown.position[2]), along=way)


def is_met(storey: Storey, path: Sequence[complex], closed: bool, margin: float) -> bool:
    """Whether a path comes within a margin of a wall, starts in a room, or goes round the storey."""
    if not storey.walls:
        return abs(path[0]) < storey.size[0] + margin
    if questions.space_at(storey, path[0]) is not None or (closed and holds([list(path)], storey.walls[0].start)):
        return True
    for strip in storey.plan.strips:
        side = strip.half + margin
        low, high = complex(-side, -side), complex(strip.length + side, side)
        points = [strip.local(point) for point in (*path, *path[:closed])]
        if any(clipped([a, b], low, high) for a, b in pairwise(points)):
            return True
    return False
