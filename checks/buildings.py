"""PARTED_STOREYS: stairs, wells and voids that no longer meet, since Blender itself has moved or deleted a storey."""

from collections.abc import Iterator

from ..model.errors import SetoutError
from ..model.level import stacks
from ..model.level.members import Member
from ..model.solids import Storey
from ..scene.snapshot.level import Snapshot, Standing
from .problems import Problem

_KIND = "PARTED_STOREYS"


def of(level: Snapshot, one: Standing) -> Iterator[Problem]:
    """The upper of two reports it, as that is the one which moves."""
    member, shape = one.member, stacks.storey_in(one.member.block)
    if shape is None or not one.counts:
        return
    near = _storeys_near(level, one)
    lowers = [each for each in near if (upper := stacks.upper_on(each.member, member)) and _rests(each, one, upper)]
    # A copy that was put on top of its original still hangs from the storey under that.
    own = [each for each in lowers if member.ancestors[:1] == (each.member.id,)]
    lowers = [each for each in lowers if _is_under(each.member, member)] or own
    for lower in lowers:
        if not _still_meet(level, lower, member, lowers):
            is_grouped = member.part_of or lower.member.part_of
            cure = "Move it back, or " + ("open the group and edit it" if is_grouped else "edit either with Setout")
            cure = "Move it back, or make it single-user" if member.shared and not is_grouped else cure
            message = f"'{member.name}' does not meet the stairs or the void of '{lower.member.name}'. {cure}"
            yield Problem(one.object, _KIND, message, others=(lower.member.serial,))
        elif room := _void_reached(lower.member, member):
            message = f"The stairs of '{lower.member.name}' end where {room} of '{member.name}' has no floor"
            yield Problem(one.object, _KIND, message, others=(lower.member.serial,))
    if shape.wells and not lowers:
        message = f"'{member.name}' has a stairwell, but no storey under it. Any edit with Setout closes it"
        yield Problem(one.object, _KIND, message)
    if shape.voids and not any(stacks.upper_on(member, each.member) for each in near):
        message = f"The ceiling of '{member.name}' is open to a storey that has gone. Any edit with Setout closes it"
        yield Problem(one.object, _KIND, message)


def _storeys_near(level: Snapshot, one: Standing) -> list[Standing]:
    """Its parent and its children count even while they are hidden, as they often are for working inside."""
    obj = one.source
    family = {each.session_uid for each in (obj.parent, *obj.children) if each}
    if one.inner:
        leaves = {id: level.copies.leaf(id) for id in level.copies.parts(one.object.session_uid)}
        family = {id for id, leaf in leaves.items() if leaf and leaf.standing.member.serial in family}
    touching = level.extents.touching([one.member.serial]) - {one.member.serial}
    found = level.standings(sorted(family | touching))
    return [each for each in found if stacks.storey_in(each.member.block) and (each.counts or each.member.id in family)]


def _rests(lower: Standing, one: Standing, upper: stacks.Upper) -> bool:
    return one.member.ancestors[:1] == (lower.member.id,) or upper.rests_on(_shape(lower.member))


def _is_under(lower: Member, member: Member) -> bool:
    upper, below = stacks.upper_on(lower, member), _shape(lower)
    return bool(upper and upper.rests_on(below) and stacks.shared_in_plan(below, upper))


def _still_meet(level: Snapshot, lower: Standing, member: Member, lowers: list[Standing]) -> bool:
    below, shape = _shape(lower.member), _shape(member)
    if not (below.stairs or below.voids or shape.wells) and all(room.floor for room in shape.rooms):
        return True
    members = {each.member.id: each.member for each in _storeys_near(level, lower)} | {member.id: member}
    uppers = [upper for each in members.values() if (upper := stacks.upper_on(lower.member, each))]
    try:
        new = stacks.joined(below, uppers)
    except SetoutError:
        return False
    seats = ((each.member, stacks.upper_on(each.member, member)) for each in lowers)
    wells = stacks.wells_over((each.intact, _shape(each), upper) for each, upper in seats if upper)
    are_there = all(any(stacks.are_alike(well, each) for each in shape.wells) for well in wells)
    is_same = stacks.are_alike((new.stairs, new.voids), (below.stairs, below.voids))
    return is_same and are_there and len(wells) == len(shape.wells)


def _void_reached(lower: Member, member: Member) -> str | None:
    upper = stacks.upper_on(lower, member)
    rooms = (stacks.room_reached(each, upper) for each in _shape(lower).stairs if upper and each.rise is None)
    return next((room.title for room in rooms if room and not room.floor), None)


def _shape(member: Member) -> Storey:
    shape = stacks.storey_in(member.block)
    assert shape is not None
    return shape
