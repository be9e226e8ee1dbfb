"""Adding and removing a building's storeys, and choosing the one to work on."""

from collections.abc import Callable

import bpy
from bpy.props import BoolProperty, IntProperty

from .. import api
from ..host import buildings, inspection, live, sections, undo
from ..model.level.stacks import storey_in
from ..model.solids import Storey
from .base import Edit, reporting
from .tools import OnAKey, block_under


class OnAStorey:
    @classmethod
    def poll(cls: type[bpy.types.Operator], context: bpy.types.Context) -> bool:
        primary = live.world.primary()
        cls.poll_message_set("Select a storey first")
        return bool(context.mode == "OBJECT" and primary and storey_in(primary.block))


def _is_cut(context: bpy.types.Context) -> bool:
    return sections.height(context.space_data) is not None


class SETOUT_OT_stack_storey(OnAStorey, Edit, bpy.types.Operator):
    bl_idname = "setout.stack_storey"
    bl_label = "Add Storey Above"

    empty: BoolProperty(name="Empty", description="Start it with no walls", options={"SKIP_SAVE"})

    @classmethod
    def description(cls, context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        what = "an empty storey on this one" if properties.empty else "a copy of this storey's walls on it"
        return f"Put {what}. The storeys above, or the roof, move up"

    def change(self, context: bpy.types.Context) -> None:
        lower, name = inspection.primary_object(), buildings.next_name()
        shape = api.shape(lower)
        assert isinstance(shape, Storey)
        new = api.add_storey(height=shape.height, slab=shape.slab, name=name, on=lower, empty=self.empty)
        live.world.show_in_local_view([new])
        context.view_layer.update()
        buildings.work_on(context, live.world.members([new.session_uid])[0], cuts=self.empty or _is_cut(context))


class SETOUT_OT_remove_storey(OnAStorey, Edit, bpy.types.Operator):
    """Remove the selected storeys. Those above come down and close the gap, and the roof stays on top"""

    bl_idname = "setout.remove_storey"
    bl_label = "Remove Storey"
    bl_options = {"UNDO"}

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        """On a key, it leaves a whole building, other objects and a storey's parts to the other deletions."""
        state, own = live.state, buildings.selected()
        has_part = state.chosen() or state.feature_of_face() or state.operation or state.similar
        is_meant = len(live.world.selected()) == len(own) < len(buildings.storeys()) and not has_part
        return self.execute(context) if is_meant or event.type not in ("X", "DEL") else {"PASS_THROUGH"}

    def change(self, context: bpy.types.Context) -> None:
        building, gone = buildings.storeys(), buildings.selected()
        left = [each.serial for each in building if each not in gone]
        under = [each.serial for each in building[: building.index(gone[0])]]
        if locked := next((each for each in gone if live.world.is_locked(each.serial)), None):
            raise api.SetoutError(api.Reason.LOCKED, f"'{locked.name}' is locked")
        for index, obj in enumerate(live.world.objects(each.serial for each in reversed(gone))):
            try:
                api.remove_storey(obj)
            except api.SetoutError as error:
                if not index:
                    raise
                # Those that have gone need their undo step.
                self.report({"WARNING"}, f"'{obj.name}' stays. {error}")
                return
        context.view_layer.update()
        for storey in live.world.members(under[-1:] or left[:1]):
            buildings.work_on(context, storey, cuts=_is_cut(context))


def _choose(operator: bpy.types.Operator, action: Callable[[], None]) -> set[str]:
    """A new selection is an undo step, as it is in Blender. The section is only a way of looking."""

    def now() -> tuple[frozenset[int], int | None]:
        primary = live.world.primary()
        return live.world.selected(), primary.id if primary else None

    def choose() -> None:
        live.state.leave_operation()
        before = now()
        action()
        if now() != before:
            undo.push_named("Select")

    return reporting(operator, choose)


class SETOUT_OT_choose_storey(OnAStorey, bpy.types.Operator):
    """Work on this storey. Shift adds it to the selection, so that a wall or a window is edited in several"""

    bl_idname = "setout.choose_storey"
    bl_label = "Choose Storey"
    bl_options = {"INTERNAL"}

    index: IntProperty(name="Index", description="From the lowest", min=0)
    extend: BoolProperty(name="Extend", options={"SKIP_SAVE"})

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        self.extend = self.extend or event.shift or event.ctrl
        return self.execute(context)

    def execute(self, context: bpy.types.Context) -> set[str]:
        def action() -> None:
            world, primary = live.world, live.world.primary()
            for storey in buildings.storeys()[self.index :][:1]:
                if self.extend and primary:
                    world.select(world.selected() ^ {storey.serial} | {primary.id}, primary.id)
                else:
                    world.select((storey.serial,), storey.serial)
                    buildings.work_on(context, storey)
                    live.state.choose_face(None)

        return _choose(self, action)


class SETOUT_OT_all_storeys(OnAStorey, bpy.types.Operator):
    """Select all of the building's storeys, to edit the walls and windows that they have in the same place"""

    bl_idname = "setout.all_storeys"
    bl_label = "All Storeys"

    def execute(self, context: bpy.types.Context) -> set[str]:
        ids, primary = {each.serial for each in buildings.storeys()}, live.world.primary()
        assert primary is not None
        return _choose(
            self, lambda: live.world.select({primary.id} if ids <= live.world.selected() else ids, primary.id)
        )


class SETOUT_OT_step_storey(OnAKey, bpy.types.Operator):
    """Work on the next storey up or down. Above the top one, the section is turned off"""

    bl_idname = "setout.step_storey"
    bl_label = "Go Up or Down a Storey"

    up: BoolProperty(name="Up", options={"SKIP_SAVE"})

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        self._pointed_at = block_under(context, event)
        return super().invoke(context, event)

    def execute(self, context: bpy.types.Context) -> set[str]:
        state, pointed_at = live.state, getattr(self, "_pointed_at", None)
        crossed = sorted(state.cut.ids) if state.cut and _is_cut(context) else []
        building = buildings.storeys([*([pointed_at.id] if pointed_at else ()), *crossed])

        def action() -> None:
            if not building:
                raise api.SetoutError(api.Reason.BAD_VALUE, "Select a storey, or point at one")
            top, at = len(building) - 1, buildings.cut_by(context.space_data, building)
            own = next((index for index, each in enumerate(building) if each.id == state.owner), top)
            if self.up and (own if at is None else at) == top:
                if at is not None:
                    sections.cut(context.window, context.area, None)
                buildings.work_on(context, building[top], cuts=False)
                return
            # With no section yet, Page Down opens the selected storey.
            storey = building[own + self.up if at is None else max(at + (1 if self.up else -1), 0)]
            buildings.work_on(context, storey)
            state.notices.append(f"{storey.name}, at {state.readout(storey.shown.position[2])}")

        return _choose(self, action)


class SETOUT_OT_to_storey(Edit, bpy.types.Operator):
    """Join the selected hollow rooms and path walls into one storey, with their doors and windows"""

    bl_idname = "setout.to_storey"
    bl_label = "Convert to Storey"

    def change(self, context: bpy.types.Context) -> None:
        storey = api.to_storey(inspection.selected_objects())
        live.world.select((storey.session_uid,), storey.session_uid)


CLASSES = (
    SETOUT_OT_stack_storey,
    SETOUT_OT_remove_storey,
    SETOUT_OT_choose_storey,
    SETOUT_OT_all_storeys,
    SETOUT_OT_step_storey,
    SETOUT_OT_to_storey,
)
