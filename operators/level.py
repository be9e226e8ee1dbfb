"""Edits across blocks. Invoked, most start a gesture; executed, adjusted or repeated, they take their values."""

import json
from contextlib import suppress
from dataclasses import replace
from typing import Any

import bpy
import numpy as np
from bpy.props import BoolProperty, EnumProperty, FloatProperty, FloatVectorProperty, IntProperty, StringProperty

from .. import api
from ..host import inspection, live, tools, views
from ..model.geometry.planes import Plane
from ..model.solids.edits import warnings
from ..model.vectors import AXIS_NAMES, vec3
from ..session.gestures import cutting, mirroring, resizing, stretching
from ..session.level import edits, reach
from ..session.level.neighbours import Neighbours
from ..session.level.sides import SIDES, SharedSide
from ..session.options import Tool
from ..session.picking import Press
from ..session.state import Step
from .base import Adjustable, OnABlock, leave_operation
from .pointer import Gesturing
from .tools import types_amount

_FRESH = {"SKIP_SAVE"}


def _length(name: str, description: str) -> Any:
    return FloatProperty(name=name, description=description, subtype="DISTANCE", precision=4, options=_FRESH)


def _choice(name: str, *items: tuple[str, str, str]) -> Any:
    return EnumProperty(name=name, items=items, options=_FRESH)


class LevelEdit(Adjustable):
    # The doubles that a gesture ended with, by property.
    exact: StringProperty(options={"HIDDEN", *_FRESH})

    def value(self, name: str) -> Any:
        """A property as its double, for as long as the user has not changed it; after that, as it was typed."""
        shown = np.array(getattr(self, name), np.float32)
        with suppress(ValueError, TypeError, KeyError):
            doubles = json.loads(self.exact)
            if np.array_equal(np.array(doubles[name], np.float32), shown):
                return doubles[name]
            self.exact = json.dumps({key: each for key, each in doubles.items() if key != name})
        return list(map(inspection.as_typed, shown)) if shown.ndim else inspection.as_typed(float(shown))


class ByGesture(Gesturing, LevelEdit):
    gesture: Any

    def invoke(self: Any, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if types_amount(event):
            return {"PASS_THROUGH"}
        if context.region is None or context.region.type != "WINDOW" or context.region_data is None:
            self.report({"WARNING"}, f"Start {self.bl_label} in a 3D viewport")
            return {"CANCELLED"}
        if live.editor.gesture or views.is_navigating(context.window):
            return {"CANCELLED"}
        leave_operation()
        if tools.active(context.window) is None:
            tools.activate(Tool.SELECT)
        live.follow_tool(context.window)
        press = Press(live.world, views.view_of(context.region, context.scene), views.pointer_of(event, context.region))
        live.editor.start(self.gesture, press)
        return set(self.follow(context))

    def record(self, step: Step) -> None:
        """Finishing makes the undo step, and Adjust Last Operation shows these."""
        for name, value in step.values.items():
            setattr(self, name, value)


class OnAPlane(ByGesture):
    point: FloatVectorProperty(
        name="Point",
        description="On the plane, from the working origin",
        subtype="TRANSLATION",
        options={"HIDDEN", *_FRESH},
    )
    direction: FloatVectorProperty(name="Direction", default=(1, 0, 0), options={"HIDDEN", *_FRESH})
    offset: _length("Slide Plane", "How far the plane is moved along its direction")

    def plane(self, direction: Any = None) -> Plane:
        point, normal = Plane.checked(
            np.add(live.world.origin, self.value("point")), direction or self.value("direction")
        )
        return Plane(vec3(point + np.multiply(normal, self.value("offset"))), normal)

    def named(self: Any, context: bpy.types.Context) -> int:
        obj = context.view_layer.objects.get(self.block) if self.block else inspection.primary_object()
        if obj is None:
            raise api.SetoutError(
                api.Reason.BAD_VALUE, f"There is no object '{self.block}'" if self.block else "Select a block first"
            )
        return int(obj.session_uid)


class SETOUT_OT_stretch(OnAPlane, bpy.types.Operator):
    """Pull a wall, floor or ceiling. The room grows, and what lies beyond goes along"""

    bl_idname = "setout.stretch"
    bl_label = "Stretch"
    gesture = stretching.Stretch

    amount: _length("Amount", "How far what lies beyond the plane moves")
    affect: _choice(
        "Affect",
        ("SELECTION", "Selection", "The selected objects"),
        ("JOINED", "Joined", "The block that was pulled, what touches it, what touches those, and so on"),
    )
    block: StringProperty(name="Block", description="The active one, unless given", options={"HIDDEN", *_FRESH})

    def change(self, context: bpy.types.Context) -> None:
        world, amount = live.world, self.value("amount")
        if self.options.is_repeat_last and amount < 0:
            # Or the wall would have passed the plane, and the next room would shrink.
            self.offset = self.value("offset") + amount
        whom = reach.joined(world, self.named(context)) if self.affect == "JOINED" else reach.selection(world)
        edits.stretch(live.state, whom, self.plane(), amount)


class SETOUT_OT_mirror(OnAPlane, bpy.types.Operator):
    """Mirror the selection in a face's plane or across an axis, as a copy or in place"""

    bl_idname = "setout.mirror"
    bl_label = "Mirror"
    gesture = mirroring.Mirror

    axis: _choice(
        "Axis",
        ("PLANE", "As Chosen", "The plane that was chosen"),
        *((name, name, f"Across the world's {name}, through the same point") for name in AXIS_NAMES),
    )
    copy: BoolProperty(name="Copy", description="Leave the originals", default=True, options=_FRESH)

    def change(self, context: bpy.types.Context) -> None:
        plane = self.plane(None if self.axis == "PLANE" else [float(name == self.axis) for name in AXIS_NAMES])
        edits.mirror(live.state, reach.selection(live.world), plane, copy=self.copy)


class SETOUT_OT_split(OnAPlane, bpy.types.Operator):
    """Cut blocks in two along a line on a face, or along a face's plane. The cut stays a feature"""

    bl_idname = "setout.split"
    bl_label = "Split"
    gesture = cutting.Splitting

    keep: _choice(
        "Keep",
        ("BOTH", "Both", "Each part becomes a block"),
        ("BACK", "Back", "What is behind the plane. By mouse, that is the larger part"),
        ("FRONT", "Front", "What is in front of the plane"),
    )
    block: StringProperty(name="Block", description="The selection, unless given", options={"HIDDEN", *_FRESH})

    def change(self, context: bpy.types.Context) -> None:
        if self.options.is_repeat_last and live.world.selected():
            self.block = ""
        whom = reach.of(live.world, [self.named(context)]) if self.block else reach.selection(live.world)
        edits.split(live.state, whom, self.plane(), self.keep)


class SETOUT_OT_carve(ByGesture, bpy.types.Operator):
    """Cut the active block out of the other selected ones or, if it is selected alone, out of all that it reaches"""

    bl_idname = "setout.carve"
    bl_label = "Carve"
    gesture = cutting.Carving

    keep_cutter: BoolProperty(
        name="Keep Cutter", description="Leave the active block, to move and carve with again", options=_FRESH
    )

    def change(self, context: bpy.types.Context) -> None:
        edits.carve(live.state, keep_cutter=self.keep_cutter)


class SETOUT_OT_resize(OnABlock, ByGesture, bpy.types.Operator):
    """Move the selected face, with the sides of the other selected blocks that lie in its plane"""

    bl_idname = "setout.resize"
    bl_label = "Resize"
    gesture = resizing.MoveSides

    side: _choice("Side", *((name, name, "Along the active block's own axes") for name in SIDES))
    amount: _length("Amount", "How far the side moves outward")
    selection: BoolProperty(name="Whole Selection", default=True, options=_FRESH)
    face: StringProperty(name="Face", description="Of the base shape, in place of a side", options={"HIDDEN", *_FRESH})

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.use_property_split = True
        for name in ("amount", "selection") if self.face else ("side", "amount", "selection"):
            self.layout.prop(self, name)

    def change(self, context: bpy.types.Context) -> None:
        if problem := inspection.problem_with(inspection.primary_object()):
            raise problem
        (_, old), primary = live.state.primary_block(), live.world.primary()
        assert primary is not None
        shared = SharedSide(live.world, primary, self.face or self.side, together=self.selection)
        block, plan = shared.moved(self.value("amount"))
        live.world.apply(plan)
        live.state.notices += [*shared.whom.notices, *warnings(old, block)]


class SETOUT_OT_repeat_opening(OnABlock, LevelEdit, bpy.types.Operator):
    """Copy the open or the last opening along its face. Alt-dragging its rectangle does so too"""

    bl_idname = "setout.repeat_opening"
    bl_label = "Repeat Opening"

    id: IntProperty(name="Feature", description="The last opening, unless given", options={"HIDDEN", *_FRESH})
    delta: FloatVectorProperty(
        name="Move", description="Right and up on the face", size=2, subtype="XYZ_LENGTH", precision=4, options=_FRESH
    )
    count: IntProperty(name="Count", description="How many copies", default=1, min=1, soft_max=20, options=_FRESH)
    neighbours: BoolProperty(name="Through Neighbours", default=True, options=_FRESH)

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        chosen = live.state.operation.feature if live.state.operation else live.state.feature_of_face()
        self.id = chosen.id if chosen else 0
        if live.state.operation:
            live.state.history.apply_operation()
        if live.state.operation:
            return {"CANCELLED"}
        with suppress(api.SetoutError):
            self.delta = (2 * edits.opening_numbered(live.state, self.id).size[0], 0)
        self.neighbours = live.state.options.through_neighbours
        return self.execute(context)

    def change(self, context: bpy.types.Context) -> None:
        if self.options.is_repeat_last:
            self.id = 0
        state = live.state
        neighbours = Neighbours(
            live.world, state.primary_block()[0], replace(state.options, through_neighbours=self.neighbours)
        )
        edits.repeat_opening(state, neighbours, self.id, self.count, self.value("delta"))


CLASSES = (
    SETOUT_OT_stretch,
    SETOUT_OT_mirror,
    SETOUT_OT_split,
    SETOUT_OT_carve,
    SETOUT_OT_resize,
    SETOUT_OT_repeat_opening,
)
