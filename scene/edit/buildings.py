"""Putting a storey into a stack, taking one out, and making one of other blocks."""

from contextlib import ExitStack
from dataclasses import replace
from itertools import count

import bpy
from bpy.types import Object

from ...model.commands import Remove, SetBlock, SetFrame, Unshare, moved
from ...model.errors import Reason, SetoutError
from ...model.frames import Frame
from ...model.level import floors, joining, stacks, storeys
from ...model.level.members import Member, Plan
from ...model.solids import Block, Storey, build, limits
from ...model.vectors import Array
from .. import store
from ..snapshot import members
from ..store import blocks, materials, roles, units
from ..transform import placements, transforms
from . import commands, creation, guards, hanging, stacking


def add_on(obj: Object, shape: Storey, name: str) -> Object:
    """The shape is in the plan of the storey below. Those that stood there stand on it, or else it takes the roof."""
    lower, *children = members.read([obj, *obj.children])
    below = stacks.storey_in(lower.intact)
    assert below is not None
    guards.check_mesh(obj)
    if shape.walls and below.walls and not stacks.overlap_in_plan(below, shape):
        raise SetoutError(Reason.BAD_VALUE, f"Those walls do not stand over '{obj.name}'. They are true positions")
    uppers = [
        member
        for member in children
        if (upper := stacks.upper_on(lower, member)) and stacks.overlap_in_plan(shape, upper.shape, upper.seat)
    ]
    piled = _piled_on(obj, children)
    with lower.editing() as old:
        left, block = (old, Block(shape)) if uppers or piled else storeys.roof_moved(old, Block(shape))
        block = storeys.split_alike(block, old) if shape.walls == below.walls else block
    # A twin keeps its roof.
    alone: Plan = [(obj, Unshare())] if lower.shared and left != old else []
    with ExitStack() as if_refused:
        new = _made(name, block, Frame(), obj)
        if_refused.callback(creation.remove, [new])
        if slots := materials.read_slots(obj.data):
            blocks.write(new.data, block, slots=slots)
        new.parent = obj
        seat = Frame((0.0, 0.0, limits.tidy(below.top + shape.slab)))
        transforms.write(new, replace(placements.read(new), frame=seat))
        for member in uppers:
            hanging.hang(member.id, new, if_refused.callback)
        lift = lower.placement.linear[:, 2] * (shape.top + shape.slab)
        commands.apply([*alone, (obj, SetBlock(left)), (new, SetBlock(block)), *_lifted(uppers + piled, lift, lower)])
        if_refused.pop_all()
    # With no stairs or roof the commands change nothing, and the new storey would get no undo step.
    store.raise_revision()
    return new


def remove(obj: Object) -> None:
    """Those that stand on it come down by its height. With none, its roof does."""
    gone, *children = members.read([obj, *obj.children])
    shape = stacks.storey_in(gone.intact)
    guards.check_object(obj)
    piles = stacking.as_they_stand()
    floor, piled = piles.floor_of(obj), _piled_on(obj, children)
    uppers = [member for member in children if stacks.upper_on(gone, member)]
    plan: Plan = []
    under = piles.under(floor)
    if under and not under.is_part:
        (lower,) = members.read([under.obj])
        is_top = not (uppers or piled or piles.on(under) != [floor])
        block = storeys.as_top(lower, gone) if is_top else lower.intact
        # A twin keeps its own top.
        plan += [(lower.id, Unshare())] if lower.shared and block != lower.block else []
        plan.append((lower.id, SetBlock(block)))
    # How far each that stands right on it comes down. The lowest floor stays at the ground, whatever its slab.
    drops = {}
    for each in piles.on(floor) if shape else ():
        seat, own = piles.seat(floor, each), stacks.storey_in(stacking.stored(each.source))
        assert shape is not None and own is not None
        drops[each.obj] = seat.height(-own.slab) + shape.slab if under else seat.height(0)
    with ExitStack() as if_refused:
        for member in children:
            hanging.hang(member.id, obj.parent, if_refused.callback)
        # Or the storey below would still reach for it.
        hanging.hang(obj, None, if_refused.callback)
        for member in (*uppers, *piled) if drops else ():
            plan += _lifted([member], gone.placement.linear[:, 2] * -drops.get(member.id, min(drops.values())), gone)
        edited = [(member.id, SetBlock(member.intact)) for member in (*uppers, *piled) if not member.is_copy]
        commands.apply([*plan, *edited, (obj, Remove())])
        if_refused.pop_all()


def join(objects: list[Object]) -> Object:
    """One storey in place of the rooms and path walls among these. What hung from them hangs from it."""
    chosen = members.read(objects)
    if spoilt := next((each.trouble for each in chosen if each.trouble), None):
        raise spoilt
    sources = list(filter(joining.can_join, chosen))
    if not sources:
        raise SetoutError(Reason.BAD_VALUE, "There are no hollow rooms or path walls to make a storey of")
    old: list[Object] = [each.id for each in sources]
    for obj in old:
        guards.check_object(obj)
        if obj.modifiers or obj.constraints:
            raise SetoutError(Reason.BAD_VALUE, f"'{obj.name}' has a modifier or a constraint, which would be lost")
    shape, frame = joining.joined(sources, units.metre())
    with ExitStack() as if_refused:
        new = _made("Storey", Block(shape), frame, old[0])
        if_refused.callback(creation.remove, [new])
        _paint_as(new, sources)
        for member in members.read(obj for obj in bpy.data.objects if obj.parent in old and obj not in old):
            hanging.hang(member.id, new, if_refused.callback)
        if parent := next(obj for obj in placements.lineage(old[0])[::-1] if obj in old).parent:
            hanging.hang(new, parent, if_refused.callback)
        commands.apply([(obj, Remove()) for obj in old])
        if_refused.pop_all()
    return new


def absorb(obj: Object, block: Block, others: list[Object]) -> None:
    """The block has all that the other storeys had. They go, and leave it their materials and their children."""
    sources = members.read(others)
    for other in others:
        guards.check_object(other)
        if other.modifiers or other.constraints:
            raise SetoutError(Reason.BAD_VALUE, f"'{other.name}' has a modifier or a constraint, which would be lost")
    commands.apply([(obj, SetBlock(block))])
    solid, space = build(blocks.read(obj)).solid, placements.read(obj)
    for member, other in zip(sources, others, strict=True):
        for name, was in joining.origins(solid, space, member).items():
            commands.paint(obj, name, materials.material_of(other.data, was.name))
    for member in members.read(each for each in bpy.data.objects if each.parent in others and each != obj):
        hanging.hang(member.id, obj)
    commands.apply([(other, Remove()) for other in others])


def next_name() -> str:
    """For a storey that is added on another."""
    return next(name for number in count(2) if (name := f"Storey {number}") not in bpy.data.objects)


def _piled_on(obj: Object, children: list[Member]) -> list[Member]:
    """The storeys and copies above it that would not go along with its children."""
    piles = stacking.as_they_stand()
    above = dict.fromkeys(
        each.obj for each in piles.over(piles.floor_of(obj)) if each.obj not in placements.lineage(obj)
    )
    carriers, inside = {*above, *(each.id for each in children)}, piles.within_reach
    loose = (each for each in above if each.parent != obj and carriers.isdisjoint(placements.lineage(each.parent)))
    return members.read(each for each in loose if not inside or each.session_uid in inside)


def _paint_as(new: Object, sources: list[Member]) -> None:
    solid, space = build(blocks.read(new)).solid, placements.read(new)
    objects: list[Object] = [each.id for each in sources]
    if len({material for obj in objects for material in obj.data.materials or [None]}) > 1:
        for member, obj in zip(sources, objects, strict=True):
            for name, was in joining.origins(solid, space, member).items():
                commands.paint(new, name, materials.material_of(obj.data, was.name))


def _made(name: str, block: Block, frame: Frame, like: Object) -> Object:
    """In the other's collection, with its role and its materials."""
    collection = next((each for each in like.users_collection if not guards.is_linked(each)), None)
    (new,) = creation.planned([(name, block, frame)], collection)()
    for material in like.data.materials:
        new.data.materials.append(material)
    roles.write([new], roles.read(like))
    return new


def _lifted(uppers: list[Member], lift: Array, lower: Member) -> Plan:
    """With what stands in them."""
    if not uppers:
        return []
    everything = [each for each in members.read(bpy.context.scene.objects) if each.id != lower.id]
    moving = {each.id for each in uppers}
    own: Plan = [(each.id, SetFrame(moved(placements.read(each.id), lift))) for each in uppers]
    return own + floors.carried(
        everything, [each for each in everything if each.id not in moving], {}, dict.fromkeys(moving, lift)
    )
