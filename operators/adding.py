"""Add > Mesh entries."""

import math
from typing import Any

import bpy
from bpy.props import FloatProperty, FloatVectorProperty, IntProperty

from ..host import inspection, live
from ..model.frames import Frame
from ..model.solids import Block, Box, Cylinder, Prism, Shape, Stairs, Wedge
from ..model.vectors import Vec3, vec3
from .base import Edit


def _size(*default: float) -> Any:
    return FloatVectorProperty(name="Size", subtype="XYZ_LENGTH", default=default, soft_min=0.01, precision=4)


class Add(Edit):
    location: FloatVectorProperty(
        name="Location",
        description="From the working origin. The 3D cursor's, unless given",
        subtype="TRANSLATION",
        precision=4,
        options={"SKIP_SAVE"},
    )
    # What a size that was not given is measured in: the defaults are metres, and Blender remembers the last call's.
    metres_per_unit: FloatProperty(default=1.0, options={"HIDDEN"})

    def shape(self) -> Shape:
        raise NotImplementedError

    def typed(self, name: str) -> Vec3:
        return vec3(map(inspection.as_typed, getattr(self, name)))

    def change(self: Any, context: bpy.types.Context) -> None:
        if not self.properties.is_property_set("location"):
            self.location = context.scene.cursor.location
        metres = live.world.units.metres_per_unit
        factor, self.metres_per_unit = inspection.as_typed(self.metres_per_unit) / metres, metres
        for name in ("size", "height", "radius"):
            if factor != 1 and hasattr(self, name) and not self.properties.is_property_set(name):
                value = getattr(self, name)
                setattr(self, name, [each * factor for each in value] if name == "size" else value * factor)
        at = vec3(a + b for a, b in zip(live.world.origin, self.typed("location"), strict=True))
        id = live.world.add(self.bl_label.removeprefix("Add "), Block(self.shape()), Frame.checked(at))
        live.world.select((id,), id)

    def draw(self: Any, context: bpy.types.Context) -> None:
        self.layout.use_property_split = True
        for name in (*type(self).__annotations__, "location"):
            self.layout.prop(self, name)


class SETOUT_OT_add_block(Add, bpy.types.Operator):
    """Add a parametric box whose faces can be pushed, inset and bevelled in Object Mode"""

    bl_idname = "setout.add_block"
    bl_label = "Add Block"

    size: _size(2, 2, 2)

    def shape(self) -> Shape:
        return Box(self.typed("size"))


class SETOUT_OT_add_prism(Add, bpy.types.Operator):
    """Add a parametric prism, whose footprint is edited point by point"""

    bl_idname = "setout.add_prism"
    bl_label = "Add Prism"

    sides: IntProperty(name="Sides", default=6, min=3, max=100_000, soft_max=32)
    radius: FloatProperty(name="Radius", subtype="DISTANCE", default=1.0, soft_min=0.01, precision=4)
    height: FloatProperty(name="Height", subtype="DISTANCE", default=2.0, soft_min=0.01, precision=4)

    def shape(self) -> Shape:
        radius, angles = inspection.as_typed(self.radius), (math.tau * i / self.sides for i in range(self.sides))
        points = tuple((radius * round(math.cos(angle), 15), radius * round(math.sin(angle), 15)) for angle in angles)
        return Prism(points, inspection.as_typed(self.height))


class SETOUT_OT_add_wedge(Add, bpy.types.Operator):
    """Add a parametric ramp"""

    bl_idname = "setout.add_wedge"
    bl_label = "Add Wedge"

    size: _size(2, 4, 1)

    def shape(self) -> Shape:
        return Wedge(self.typed("size"))


class SETOUT_OT_add_cylinder(Add, bpy.types.Operator):
    """Add a parametric cylinder"""

    bl_idname = "setout.add_cylinder"
    bl_label = "Add Cylinder"

    size: _size(2, 2, 2)
    segments: IntProperty(name="Segments", default=24, min=3, soft_max=128)

    def shape(self) -> Shape:
        return Cylinder(self.typed("size"), self.segments)


class SETOUT_OT_add_stairs(Add, bpy.types.Operator):
    """Add parametric stairs"""

    bl_idname = "setout.add_stairs"
    bl_label = "Add Stairs"

    size: _size(1, 3, 2)
    steps: IntProperty(name="Steps", default=12, min=1, soft_max=50)

    def shape(self) -> Shape:
        return Stairs(self.typed("size"), self.steps)


CLASSES = (SETOUT_OT_add_block, SETOUT_OT_add_prism, SETOUT_OT_add_wedge, SETOUT_OT_add_cylinder, SETOUT_OT_add_stairs)
