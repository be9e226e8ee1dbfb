"""Changing the selected wall, room or opening of a storey, from a field, a key or the end of a gesture."""

from collections.abc import Sequence
from typing import Any

from ...model.commands import SetBlock
from ...model.errors import Reason, SetoutError, naming
from ...model.solids import Block, Opening, Storey, limits
from ...model.solids.edits import reshaped, warnings
from ...model.solids.shapes.storey import drawing, fitting, questions
from ...model.solids.shapes.storey.parts import WallOpening
from ..level import reach
from ..state import State
from ..world import Change, Subject, World
from . import twins
from .parts import Chosen, Kind
from .twins import Edit, Twin

REMEMBERED = ("width", "height", "sill", "outline", "hinge", "swing")


def rebuilt(world: World, subject: Subject, edit: Edit, others: Sequence[Twin]) -> tuple[Block, list[Change]]:
    """The storey's new block, and the commands for it, for its twins and for all that goes along."""
    assert subject.block is not None
    blocks = {subject.id: reshaped(subject.block, edit.storey(), follow=True)}
    for twin in others:
        assert twin.subject.block is not None
        with naming(world.members([twin.subject.id])[0].name):
            if (storey := edit.echo(twin)) and storey != twin.storey:
                blocks[twin.subject.id] = reshaped(twin.subject.block, storey, follow=True)
    return blocks[subject.id], [(id, SetBlock(block)) for id, block in blocks.items()]


def twins_to_edit(state: State, subject: Subject) -> tuple[list[Twin], list[str]]:
    """With a word about those that are locked."""
    found = {each.subject.id: each for each in twins.twins_of(state.world, subject)}
    whom = reach.of(state.world, found)
    return [found[id] for id in whom.ids], whom.notices


def is_placing(state: State) -> bool:
    """Whether the Opening tool waits for a click."""
    return bool(state.operation and isinstance(state.operation.feature, Opening) and not state.operation.placed)


def rebuild(state: State, subject: Subject, edit: Edit) -> bool:
    """Returns whether that is a change. The Opening tool stays in hand."""
    assert subject.block is not None
    if edit.storey() == subject.block.shape:
        return False
    others, said = twins_to_edit(state, subject)
    (block, changes), was_placing = rebuilt(state.world, subject, edit, others), is_placing(state)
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
    opening = chosen.gap.doorway.opening
    return {name: getattr(opening, name) for name in (*REMEMBERED, "spacing")} | {"count": opening.copies}


def edited(chosen: Chosen, **values: Any) -> Edit:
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
    return opening_edited(storey, chosen.part.id, **values)


def opening_edited(storey: Storey, id: int, place: tuple[int, complex] | None = None, **values: Any) -> Edit:
    return twins.refitted(storey, twins.with_opening_edited(storey, id, place, **values))


def remember(state: State, opening: WallOpening) -> None:
    state.options.last_wall_opening = ({name: getattr(opening, name) for name in REMEMBERED}, state.metre)


def set_values(state: State, **values: Any) -> None:
    chosen = chosen_in(state)
    rebuild(state, chosen.subject, edit := edited(chosen, **values))
    if chosen.kind is Kind.OPENING:
        remember(state, fitting.opening_numbered(edit.storey(), chosen.part.id))


def remove_chosen(state: State) -> None:
    chosen = chosen_in(state)
    if chosen.kind is Kind.OPENING:
        edit = twins.refitted(chosen.storey, fitting.without_opening(chosen.storey, chosen.part.id))
    elif chosen.kind is Kind.WALL:
        edit = twins.piece_edited(chosen.storey, chosen.index, chosen.at)
    else:
        edit = Edit(_without_room(chosen.storey, chosen.index))
    if edit.storey().walls:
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
