"""The building that is being worked on: its storeys, and going from one to another."""

from collections.abc import Callable, Iterable
from functools import lru_cache

import bpy

from ..model.level.members import Member
from ..model.level.stacks import building_of, standing_on, storey_in
from ..scene.edit.buildings import next_name as next_name
from ..scene.store import blocks, identity
from ..scene.sync import handlers
from ..scene.sync.handlers import Occasion
from ..session.floors import CUT_IN_METRES
from . import live, sections, views


def storeys(also: Iterable[int] = ()) -> list[Member]:
    """From the lowest up. It is the primary's building, or else that of the first storey among these."""
    primary = live.world.primary()
    members = live.world.members((primary.id, *also) if primary else also)
    lead = next((each for each in members if storey_in(each.block)), None)
    return _building(lead, live.world.generation) if lead else []


@lru_cache(maxsize=1)
def _building(lead: Member, generation: int) -> list[Member]:
    """Finding an object's children reads the whole file, which is too dear for each redraw."""
    root = identity.find((lead.serial, *lead.ancestors)[-1])  # type: ignore[arg-type]
    family = [root, *root.children_recursive] if root else []
    layer = bpy.context.view_layer.objects
    ids = (identity.of(obj) for obj in family if blocks.has_record(obj) and obj.name in layer)
    return building_of(lead, live.world.members(ids))


def selected() -> list[Member]:
    return [each for each in storeys() if each.id in live.world.selected()]


def cut_by(space: bpy.types.SpaceView3D, building: list[Member]) -> int | None:
    """The index of the storey that the viewport's section shows."""
    height = sections.height(space)
    below = [at for at, each in enumerate(building) if height is not None and each.shown.position[2] < height]
    return below[-1] if below else None


def work_on(context: bpy.types.Context, storey: Member, *, cuts: bool = True) -> None:
    """Makes it the active object, and cuts it as a plan does. A selection that it is part of stays."""
    chosen = live.world.selected()
    live.world.select(chosen if storey.id in chosen else (storey.serial,), storey.serial)
    live.state.follow_scene()
    if cuts and context.area and context.area.type == "VIEW_3D":
        _cut(context.window, context.area, storey)


def _cut(window: bpy.types.Window, area: bpy.types.Area, storey: Member) -> None:
    state, shape, floor = live.state, storey_in(storey.block), storey.shown.position[2]
    assert shape is not None
    if state.locked_floor is not None:
        state.locked_floor = floor
    sections.cut(window, area, round(floor + min(state.in_units(CUT_IN_METRES), shape.height * 0.75), 6))
    sections.moved(state, area.spaces.active)


def watch() -> Callable[[], None]:
    """Undo knows no section, so this takes it to the storey that undo makes active. Returns what stops it."""
    before: list[int | None] = []

    def active() -> int | None:
        obj = bpy.context.view_layer.objects.active
        return obj.session_uid if obj else None

    def on_change(occasion: Occasion) -> None:
        if occasion in (Occasion.ABOUT_TO_UNDO, Occasion.ABOUT_TO_REDO):
            before[:] = [active()]
        is_wanted = occasion is Occasion.UNDONE and before != [active()] and not bpy.app.background
        if is_wanted and not bpy.app.timers.is_registered(_follow_with_sections):
            # Cutting runs an operator, which a handler must not.
            bpy.app.timers.register(_follow_with_sections, first_interval=0)

    def stop() -> None:
        unsubscribe()
        if bpy.app.timers.is_registered(_follow_with_sections):
            bpy.app.timers.unregister(_follow_with_sections)

    unsubscribe = handlers.changes.subscribe(on_change)
    return stop


def _follow_with_sections() -> None:
    primary = live.world.primary()
    if primary is None or (shape := storey_in(primary.block)) is None:
        return
    for window, area in views.viewports():
        height = sections.height(area.spaces.active)
        if height is not None and not 0 < height - primary.shown.position[2] <= shape.height:
            _cut(window, area, primary)


def go_on_top(context: bpy.types.Context) -> bool:
    """For a roof, which a section would hide. Returns whether it took storeys that are covered out of the selection."""
    if sections.height(context.space_data) is not None:
        sections.cut(context.window, context.area, None)
    building, primary, chosen = storeys(), live.world.primary(), live.world.selected()
    covered = {each.serial: upper.serial for each in building if (upper := standing_on(each, building))}
    if primary is None or chosen.isdisjoint(covered):
        return False
    top = primary.id
    while top in covered:
        top = covered[top]
    live.world.select(chosen.difference(covered) | {top}, top)
    live.state.follow_scene()
    return True
