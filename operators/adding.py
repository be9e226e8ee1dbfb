"""Add > Mesh entries."""

import math
from typing import Any

import bpy
from bpy.props import FloatProperty, FloatVectorProperty, IntProperty

from ..host import inspection, live
from ..model.frames import Frame
from ..model.solids import SHAPES, Block, Box, Hollow, Prism, Shape, add_feature
from ..model.vectors import vec3
from . import declared
from .base import Edit


class AddShape(Edit):
    location: FloatVectorProperty(
        name="Location",
        description="From the working origin. The 3D cursor's, unless given",
        subtype="TRANSLATION",
        precision=4,
        options={"SKIP_SAVE"},
    )
    # What a size that was not given is measured in: the defaults are metres, and Blender remembers the last call's.
    metres_per_unit: FloatProperty(default=1.0, options={"HIDDEN"})

    def shape(self: Any) -> Shape:
        shape: Shape = self.declared.started(live.state.metre, **declared.values_of(self))
        return shape

    def block(self) -> Block:
        return Block(self.shape())

    def change(self: Any, context: bpy.types.Context) -> None:
        if not self.properties.is_property_set("location"):
            self.location = context.scene.cursor.location
        metres = live.world.units.metres_per_unit
        factor, self.metres_per_unit = inspection.as_typed(self.metres_per_unit) / metres, metres
        for each in self.properties.bl_rna.properties:
            name = each.identifier
            if factor != 1 and each.unit == "LENGTH" and not self.properties.is_property_set(name):
                value = getattr(self, name)
                setattr(self, name, value * factor if isinstance(value, float) else [each * factor for each in value])
        at = vec3(a + inspection.as_typed(b) for a, b in zip(live.world.origin, self.location, strict=True))
        id = live.world.add(self.bl_label.removeprefix("Add "), self.block(), Frame.checked(at))
        live.world.select((id,), id)

    def draw(self: Any, context: bpy.types.Context) -> None:
        declared.draw(self, "location")


class SETOUT_OT_add_prism(AddShape, bpy.types.Operator):
    """Add a parametric prism, whose footprint is edited point by point"""

    bl_idname = "setout.add_prism"
    bl_label = "Add Prism"
    declared = Prism

    sides: IntProperty(name="Sides", default=6, min=3, max=100_000, soft_max=32)
    radius: FloatProperty(name="Radius", subtype="DISTANCE", default=1.0, soft_min=0.01, precision=4)
    height: FloatProperty(name="Height", subtype="DISTANCE", default=2.0, soft_min=0.01, precision=4)

    def shape(self) -> Shape:
        radius, angles = inspection.as_typed(self.radius), (math.tau * i / self.sides for i in range(self.sides))
        points = tuple((radius * round(math.cos(angle), 15), radius * round(math.sin(angle), 15)) for angle in angles)
        return Prism(points, inspection.as_typed(self.height))


class SETOUT_OT_add_room(AddShape, bpy.types.Operator):
    """Add a hollow box"""

    bl_idname = "setout.add_room"
    bl_label = "Add Room"
    declared = Box

    size: FloatVectorProperty(name="Size", subtype="XYZ_LENGTH", default=(6, 4, 3), soft_min=0.01, precision=4)
    thickness: FloatProperty(name="Thickness", subtype="DISTANCE", default=0.2, soft_min=0.01, precision=4)

    def block(self) -> Block:
        return add_feature(Block(self.shape()), Hollow(inspection.as_typed(self.thickness)))


CLASSES = (
    SETOUT_OT_add_room,
    SETOUT_OT_add_prism,
    *(
        declared.operator_for(kind, AddShape, f"add_{kind.title.lower()}", f"Add {kind.title}", remembers=True)
        for kind in SHAPES.values()
        if kind is not Prism
    ),
)
