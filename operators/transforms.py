"""Move, Duplicate, Repeat and Rotate by value, for scripts, Adjust Last Operation and Repeat Last."""

import math

import bpy
import numpy as np
from bpy.props import BoolProperty, EnumProperty, FloatProperty, FloatVectorProperty, IntProperty

from ..host import inspection, live, undo
from ..model import rotations
from ..model.errors import SetoutError
from ..model.level.copies import MOST_COPIES
from ..model.solids import limits
from ..model.vectors import AXIS_NAMES
from ..session.level import outlines, reach
from ..session.movers import Movers
from ..session.world import Change
from .base import Adjustable, reporting


class Transform(Adjustable):
    selection: BoolProperty(name="Whole Selection", description="Take every unlocked selected object along")

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return context.mode == "OBJECT" and inspection.primary_object() is not None

    def execute(self, context: bpy.types.Context) -> set[str]:
        if self.already_done or live.state.operation is None:
            return super().execute(context)
        # It becomes part of the open preview, whose Apply makes the undo step.
        reporting(self, lambda: self.change(context))
        return {"CANCELLED"}

    def group(self) -> Movers:
        primary = live.world.primary()
        assert primary is not None
        return Movers(live.world, primary, live.world.selected() if self.selection else ())

    def write(self, changes: list[Change], *, turned: bool) -> None:
        live.world.apply(changes, yielding=True)
        undo.auto_key(live.world.objects(id for id, _ in changes), turned=turned)


class SETOUT_OT_move(Transform, bpy.types.Operator):
    """Move the active object by a distance along the world's axes"""

    bl_idname = "setout.move"
    bl_label = "Move"

    delta: FloatVectorProperty(name="Move", subtype="TRANSLATION", precision=4, options={"SKIP_SAVE"})

    def change(self, context: bpy.types.Context) -> None:
        self.write(self.group().moved([inspection.as_typed(value) for value in self.delta]), turned=False)


class Copies(Transform):
    delta: FloatVectorProperty(name="Move", subtype="TRANSLATION", precision=4, options={"SKIP_SAVE"})
    count: IntProperty(
        name="Count", description="How many copies", default=1, min=1, soft_max=100, options={"SKIP_SAVE"}
    )

    def execute(self, context: bpy.types.Context) -> set[str]:
        # A copy is no part of an open preview.
        return Adjustable.execute(self, context)

    def change(self, context: bpy.types.Context) -> None:
        world, ids = live.world, [member.id for member in self.group().members]
        count = limits.whole_number(self.count, 1, max(MOST_COPIES // len(ids), 1), "The count")
        copies, changes = world.duplicate(ids * count), []
        for turn in range(count):
            row = copies[turn * len(ids) : (turn + 1) * len(ids)]
            lead = world.subject(row[0])
            assert lead is not None
            changes += Movers(world, lead, row).moved([(turn + 1) * inspection.as_typed(each) for each in self.delta])
        try:
            self.write(changes, turned=False)
            world.join_buildings(copies)
        except SetoutError:
            world.remove(copies)
            raise
        live.state.notices += reach.selection(world).notices if self.selection else []
        # The last ones, so that Repeat Last goes on from them.
        world.select(row, row[0])


class SETOUT_OT_duplicate(Copies, bpy.types.Operator):
    """Copy the active object, and move the copy by a distance along the world's axes"""

    bl_idname = "setout.duplicate"
    bl_label = "Duplicate"


class SETOUT_OT_repeat(Copies, bpy.types.Operator):
    """Make a row of copies of the selection. Set the count and the distance afterwards, or Alt-drag in the Move tool"""

    bl_idname = "setout.repeat"
    bl_label = "Repeat"

    selection: BoolProperty(name="Whole Selection", default=True, options={"SKIP_SAVE"})

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        """Side by side, along the active object's X."""
        lead = self.group().lead.placement
        low, high = outlines.extent(reach.selection(live.world).members, lead.position, lead.directions.T)
        self.delta = lead.directions[:, 0] * (high[0] - low[0] or live.state.metre)
        return self.execute(context)


class SETOUT_OT_rotate(Transform, bpy.types.Operator):
    """Turn the active object about an axis through the Rotate tool's pivot"""

    bl_idname = "setout.rotate"
    bl_label = "Rotate"

    angle: FloatProperty(name="Angle", subtype="ANGLE", step=100, precision=3, options={"SKIP_SAVE"})
    axis: EnumProperty(name="Axis", items=[(name, name, "") for name in AXIS_NAMES], default="Z")
    local: BoolProperty(name="Local", description="Turn about the object's own axis")

    def change(self, context: bpy.types.Context) -> None:
        # The property holds float32 radians, which is about seven digits of the degrees that were typed.
        turn = rotations.about(np.identity(3)[AXIS_NAMES.index(self.axis)], round(math.degrees(self.angle), 4))
        group = self.group()
        self.write(group.turned(turn, local=self.local, to_pivot=live.state.to_pivot(group.lead)), turned=True)


CLASSES = (SETOUT_OT_move, SETOUT_OT_duplicate, SETOUT_OT_repeat, SETOUT_OT_rotate)
