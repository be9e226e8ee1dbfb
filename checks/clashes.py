"""What is wrong between blocks: DUPLICATE, BLOCKED_OPENING and OVERLAPPING_ROOMS."""

from collections.abc import Callable, Iterator
from contextlib import suppress

import bpy
import numpy as np

from ..model.errors import SetoutError
from ..model.geometry.arrays import overlapping_boxes
from ..model.geometry.tolerances import NOTICEABLE, UNSEEN
from ..model.lengths import format_length
from ..model.level import rooms
from ..model.level.clearance import Obstacle, Tunnel, admits
from ..model.level.members import Member
from ..model.level.openings import Found, over_floors
from ..model.level.studies import Study, study
from ..model.solids.cutouts import DOOR
from ..model.walk import Player
from ..scene.snapshot.level import Snapshot, Standing
from ..scene.snapshot.surroundings import Surroundings
from ..scene.store import markers, units
from . import problems
from .problems import Problem

# In metres. Nothing gets through an opening that has a wall this near.
REACH = 0.125
_SAME = 0.0005

# Of two objects that clash alike, the one that this sorts last is at fault.
Order = Callable[[Member], tuple[bool, int]]


def of(level: Snapshot, one: Standing, order: Order) -> Iterator[Problem]:
    if own := _study(level, one):
        yield from _duplicate(level, one, own, order)
        for cutout in own.cutouts:
            opening = over_floors(Found.of(one.member, cutout), Surroundings(), units.metre())
            yield from _blocked(level, one, own, opening)
        yield from _overlapping(level, one, own, order)


def _study(level: Snapshot, one: Standing) -> Study | None:
    """None for what is hidden, such as another version of a wing, and for a block that is scaled to nothing."""
    with suppress(SetoutError):
        if one.member.block and one.counts and (one.member.shown.is_square or _has_volume(one.member)):
            return study(one.member.block, level.metre)
    return None


def _has_volume(member: Member) -> bool:
    return bool(abs(np.linalg.det(member.shown.linear)) > UNSEEN**3)


def _duplicate(level: Snapshot, one: Standing, own: Study, order: Order) -> Iterator[Problem]:
    others = level.standings(level.extents.in_one_place_with(one.member.serial))
    for other in sorted(others, key=lambda each: order(each.member)):
        if not order(other.member) < order(one.member):
            return
        # An invisible collider may well lie on the block that it stands in for.
        its = _study(level, other) if other.role == one.role else None
        if its and _shows_its_block(one) and _shows_its_block(other) and _same_space(one, own, other, its, level.metre):
            message = f"'{one.member.name}' is in the same place as '{other.member.name}'"
            yield Problem(one.object, "DUPLICATE", message, others=(other.member.serial,))
            return


def _shows_its_block(one: Standing) -> bool:
    return not any(modifier.type == "BOOLEAN" for modifier in one.source.modifiers)


def _same_space(one: Standing, own: Study, other: Standing, its: Study, metre: float) -> bool:
    """Equal volumes, and all the corners of one are the other's. An inset adds corners, but no space."""
    a, b, tolerance = one.member.shown, other.member.shown, _SAME * metre
    volumes = [each.surface[2] * abs(np.linalg.det(at.linear)) for each, at in ((own, a), (its, b))]
    if abs(volumes[0] - volumes[1]) > NOTICEABLE * volumes[0]:
        return False
    few, many = sorted((own.surface[0] @ a.linear.T, its.surface[0] @ b.linear.T + a.offset_to(b)), key=len)
    return len(np.unique(overlapping_boxes(few - tolerance, few + tolerance, many, many)[0])) == len(few)


def _blocked(level: Snapshot, one: Standing, own: Study, opening: Found) -> Iterator[Problem]:
    """It looks at what the walk collides with, so that the two agree."""
    reach = opening.depth / 2 + REACH * level.metre
    tunnel = Tunnel(opening.centre, opening.axes, opening.size, -reach, reach, opening.cutout.outline)
    near = level.standings(id for id in level.extents.around(tunnel.corners, 0.0) if id != one.member.serial)
    near = [each for each in near if each.counts and not level.is_only_parts(each.member.serial)]
    shadows = [
        (other.member, shadow)
        for other, obstacles in zip(near, level.obstacles(near), strict=True)
        for obstacle in obstacles
        if (shadow := tunnel.shadow(obstacle)) is not None and (shadow ^ tunnel.whole()).area() > tunnel.sliver
    ]
    if not shadows:
        return
    # What its own floor takes of it was the user's choice.
    clear = made = tunnel.clear_of(Obstacle(one.member.shown.to_world(own.surface[0]), own.surface[1]))
    taken: dict[Member, float] = {}
    for other, shadow in shadows:
        clear -= shadow
        taken[other] = taken.get(other, 0.0) + (shadow ^ made).area()
    by = sorted((other for other in taken if taken[other] > tunnel.sliver), key=lambda other: -taken[other])
    walker = player() if by and opening.kind == DOOR else None
    is_tight = walker and not admits(clear, walker.radius, walker.lowest) and admits(made, walker.radius, walker.lowest)
    if not by or not (is_tight or clear.area() < made.area() / 2 - tunnel.sliver):
        return
    names = " and ".join(f"'{other.name}'" for other in by[:2]) + (" among others" if len(by) > 2 else "")
    what = f"is sealed by {names}"
    if clear.area() > tunnel.sliver:
        left, bottom, right, top = max(clear.decompose(), key=lambda part: part.area()).bounds()
        is_rectangle = clear.area() > 0.99 * (right - left) * (top - bottom)
        left_over = f" to {_size(right - left, top - bottom)}" if is_rectangle else ""
        needed = f"; {walker.noun} needs {_size(2 * walker.radius, walker.lowest)}" if walker and is_tight else ""
        what = f"is narrowed{left_over} by {names}{needed}"
    feature, blamed = None if one.inner else opening.cutout.feature, tuple(other.serial for other in by)
    name = (
        f"A {opening.kind.lower()} of '{one.member.name}'"
        if feature is None
        else problems.feature_name(one.source, feature, opening.kind if opening.kind == DOOR else None)
    )
    yield Problem(one.object, "BLOCKED_OPENING", f"{name} {what}", feature, blamed)


def player() -> Player | None:
    """A damaged one is the walk's to report."""
    with suppress(SetoutError):
        return markers.player(bpy.context.scene)
    return None


def _size(width: float, height: float) -> str:
    scene_units = units.of_scene(bpy.context.scene)
    return " by ".join(format_length(each, scene_units, 3) for each in (width, height))


def _overlapping(level: Snapshot, one: Standing, own: Study, order: Order) -> Iterator[Problem]:
    if own.cavity is None or not rooms.is_room(one.member, level.metre):
        return
    for other in level.standings(sorted(level.extents.touching([one.member.serial], -_SAME * level.metre))):
        if other.member.block is None or not order(other.member) < order(one.member):
            continue
        if (its := _study(level, other)) and its.cavity is not None and rooms.is_room(other.member, level.metre):
            pair = (one.member, own), (other.member, its)
            if _reaches_into(*pair) or _reaches_into(*pair[::-1]):
                message = f"The rooms '{one.member.name}' and '{other.member.name}' overlap"
                yield Problem(one.object, "OVERLAPPING_ROOMS", message, others=(other.member.serial,))


def _reaches_into(room: tuple[Member, Study], other: tuple[Member, Study]) -> bool:
    (member, own), (intruder, its) = room, other
    assert own.cavity is not None
    points = its.surface[0]
    if not rooms.may_overlap(
        own.cavity, member.shown, np.array((points.min(axis=0), points.max(axis=0))), intruder.shown
    ):
        return False
    with suppress(SetoutError):
        return bool(
            own.interior and its.interior and rooms.overlap(own.interior, member.shown, its.interior, intruder.shown)
        )
    return False
