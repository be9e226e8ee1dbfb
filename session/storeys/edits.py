"""Changing the selected wall, room or opening of a storey, from a field, a key or the end of a gesture."""

from collections.abc import Sequence
from typing import Any

from ...model.commands import SetBlock
from ...model.errors import Reason, SetoutError
from ...model.level.members import Member
from ...model.level.stacks import storey_in
from ...model.level.storeys import Twin
from ...model.solids import Block, Opening, Storey, limits
from ...model.solids.edits import reshaped, warnings
from ...model.solids.shapes.storey import drawing, fitting, questions, stairways
from ...model.solids.shapes.storey.parts import WallOpening
from ..level import reach
from ..state import State
from ..world import Change, World
from . import twins
from .landing import carries_a_storey
from .parts import Chosen, Kind, storey_below
from .twins import Edit

REMEMBERED = ("width", "height", "sill", "outline")
_WINDOW_IN_METRES = {"width": 1.2, "height": 1.2, "sill": 0.9}


def rebuilt(subject: Member, edit: Edit, others: Sequence[Twin]) -> tuple[Block, list[Change]]:
    """The storey's new block, and the commands for it and for its twins."""
    assert subject.block is not None
    block = reshaped(subject.block, edit.storey(), follow=True)
    changes: list[Change] = [(subject.id, SetBlock(block))]
    for twin in others:
        with twin.member.editing() as old:
            if (storey := edit.echo(twin)) and storey != twin.storey:
                changes.append((twin.member.serial, SetBlock(reshaped(old, storey, follow=True))))
    return block, changes


def twins_to_edit(world: World, subject: Member) -> tuple[list[Twin], list[str]]:
    """The other selected storeys, and a word about those that are locked."""
    selected = world.selected()
    if subject.id not in selected or len(selected) < 2:
        return [], []
    whom = reach.of(world, sorted(selected - {subject.id})).where(lambda each: storey_in(each.block))
    return Twin.among(world.members([subject.id])[0], whom.members)[1:], whom.notices


def count_alike(world: World, chosen: Chosen) -> int:
    """In how many storeys the part would be edited."""

    def has_it(twin: Twin) -> bool:
        if chosen.kind is Kind.WALL:
            return twin.wall(chosen.index, chosen.at) is not None
        if chosen.kind is Kind.STAIRS:
            return twins.stairs_like(chosen.climb.stairway, twin) is not None
        return chosen.kind is Kind.OPENING and twin.opening(chosen.part.id) is not None

    return 1 + sum(map(has_it, twins_to_edit(world, chosen.subject)[0]))


def is_placing(state: State) -> bool:
    """Whether the Opening tool waits for a click."""
    return bool(state.operation and isinstance(state.operation.feature, Opening) and not state.operation.placed)


def rebuild(state: State, subject: Member, edit: Edit) -> bool:
    """Returns whether that is a change. The Opening tool stays in hand."""
    assert subject.block is not None
    if edit.storey() == subject.block.shape:
        return False
    others, said = twins_to_edit(state.world, subject)
    (block, changes), was_placing = rebuilt(subject, edit, others), is_placing(state)
    state.close_operation()
    try:
        state.world.apply(changes)
    finally:
        if was_placing:
            state.open_operation(Opening.kind)
    state.notices += [*warnings(subject.block, block), *said]
    return True


def chosen_in(state: State) -> Chosen:
    if (chosen := state.chosen()) is None:
        raise SetoutError(Reason.BAD_VALUE, "Click a wall, a room, a door or a window of a storey first")
    return chosen


def values_of(chosen: Chosen) -> dict[str, Any]:
    """What `set_values` takes."""
    storey = chosen.storey
    if chosen.kind is Kind.WALL:
        return {name: getattr(storey.walls[chosen.index], name) for name in ("thickness", "height")}
    if chosen.kind is Kind.ROOM:
        room = storey.fabric.settings[chosen.index]
        clear = limits.tidy(storey.fabric.ceiling_of(room) - room.level)
        return {"name": room.name, "height": clear, "level": room.level, "floor": room.floor, "ceiling": room.ceiling}
    if chosen.kind is Kind.STAIRS:
        own = chosen.climb.stairway
        return {"points": own.path, "width": own.width, "rise": own.rise, "railing": bool(own.railing)}
    opening = chosen.gap.doorway.opening
    return {name: getattr(opening, name) for name in (*REMEMBERED, "spacing")} | {"count": opening.copies}


def edited(world: World, chosen: Chosen, **values: Any) -> Edit:
    storey = chosen.storey
    if all(values_of(chosen).get(name, chosen) == value for name, value in values.items()):
        return Edit(storey)
    if chosen.kind is Kind.WALL:
        return twins.piece_edited(storey, chosen.index, chosen.at, **values)
    if chosen.kind is Kind.ROOM:
        # A ceiling at the storey's own height goes on following that.
        level = values.get("level", storey.fabric.settings[chosen.index].level)
        if values.get("height") is not None and limits.tidy(level + values["height"]) == storey.height:
            values["height"] = None
        return Edit(fitting.with_room_edited(storey, chosen.index, **values))
    if chosen.kind is Kind.STAIRS:
        new = stairways.with_stairs_edited(
            storey, chosen.part.id, world.player, 1 / world.units.metres_per_unit, **values
        )
        return twins.refitted(storey, new)
    return opening_edited(storey, chosen.part.id, **values)


def opening_edited(storey: Storey, id: int, place: tuple[int, complex] | None = None, **values: Any) -> Edit:
    return twins.refitted(storey, twins.with_opening_edited(storey, id, place, **values))


def remember(state: State, opening: WallOpening) -> None:
    values = {name: getattr(opening, name) for name in REMEMBERED}
    state.options.last_wall_kind, state.options.last_wall_openings[opening.kind] = opening.kind, (values, state.metre)


def next_opening(state: State) -> dict[str, Any]:
    """What a click on a wall places."""
    values, metre = state.options.last_wall_openings.get(state.options.last_wall_kind, ({}, None))
    if metre == state.metre:
        return values
    if state.options.last_wall_kind == "WINDOW":
        return {name: state.in_units(each) for name, each in _WINDOW_IN_METRES.items()}
    width, height = fitting.usual_door(state.world.player, state.metre)
    return {"width": width, "height": height, "sill": 0.0}


def set_values(state: State, **values: Any) -> None:
    chosen = chosen_in(state)
    rebuild(state, chosen.subject, edit := edited(state.world, chosen, **values))
    if chosen.kind is Kind.OPENING:
        remember(state, fitting.opening_numbered(edit.storey(), chosen.part.id))
    elif chosen.kind is Kind.STAIRS:
        given = {name: values[name] for name in ("width", "railing") if name in values}
        state.options.last_stairs = (last_stairs(state) | given, state.metre)


def last_stairs(state: State) -> dict[str, Any]:
    values, metre = state.options.last_stairs or ({}, None)
    return values if metre == state.metre else {}


def remove_chosen(state: State) -> None:
    chosen = chosen_in(state)
    if chosen.kind is Kind.OPENING:
        edit = twins.refitted(chosen.storey, fitting.without_opening(chosen.storey, chosen.part.id))
    elif chosen.kind is Kind.STAIRS:
        edit = twins.refitted(chosen.storey, stairways.without_stairs(chosen.storey, chosen.part.id))
    elif chosen.kind is Kind.WALL:
        edit = twins.piece_edited(chosen.storey, chosen.index, chosen.at)
    else:
        edit = Edit(_without_room(chosen.storey, chosen.index))
    # A storey of a building stays when it is empty, so that those above keep their place.
    (member,), storey = state.world.members([chosen.subject.id]), edit.storey()
    if (
        storey.walls
        or storey.stairs
        or storey_below(state.world, chosen.subject)
        or carries_a_storey(state.world, member)
    ):
        rebuild(state, chosen.subject, edit)
    else:
        state.world.remove([chosen.subject.id])
    state.choose_face(None)


def _without_room(storey: Storey, space: int) -> Storey:
    """Without the walls between it and the outside. Those that it shares stay."""
    plan, points = storey.plan, []
    for (wall, _), frontages in plan.frontages.items():
        for low, high, _ in (each for each in frontages if each.space == space and each.high - each.low > storey.reach):
            middle = (low + high) / 2
            if plan.beside(wall, middle - limits.MIN_SIZE, middle + limits.MIN_SIZE) <= {space, None}:
                points.append(plan.strips[wall].placed(middle))
    if not points:
        raise SetoutError(Reason.BAD_VALUE, "This room shares all of its walls. Delete one to merge it with the next")
    for point in points:
        if storey.walls and (found := questions.wall_at(storey, point, limits.MIN_SIZE)) is not None:
            storey = drawing.without_piece(storey, found, point)
    return storey
