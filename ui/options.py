"""The tool options, as `window_manager.setout`. Getters and setters lead to the session, so nothing is stored."""

import math
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, PointerProperty, StringProperty

from .. import api
from ..host import live
from ..model.solids import SHAPES
from .fields import attempt

_GRID_STEPS_IN_METRES = (1e-6, 1e4)


def _set(name: str, value: object) -> None:
    setattr(live.state.options, name, value)
    live.changed()


def _toggle(option: str, name: str, description: str) -> Any:
    return BoolProperty(
        name=name,
        description=description,
        get=lambda self: getattr(live.state.options, option),
        set=lambda self, value: _set(option, value),
    )


def _choice(option: str, name: str, items: list[tuple[str, str, str, str]]) -> Any:
    values = [item[0] for item in items]
    return EnumProperty(
        name=name,
        items=[(*item, index) for index, item in enumerate(items)],
        get=lambda self: values.index(getattr(live.state.options, option)),
        set=lambda self, index: _set(option, values[index]),
    )


def _set_grid_step(text: str) -> None:
    metres = float(f"{api.parse_length(text) * live.world.units.metres_per_unit:.15g}")
    if not _GRID_STEPS_IN_METRES[0] <= metres <= _GRID_STEPS_IN_METRES[1]:
        raise api.SetoutError(api.Reason.BAD_VALUE, "The grid step must be between a micrometre and ten kilometres")
    _set("grid_step_in_metres", metres)


_AFFECT = [
    ("PRIMARY", "Active", "Move or turn only the active object", "PIVOT_ACTIVE"),
    ("SELECTION", "Selection", "Move or turn all unlocked selected objects as one rigid group", "PIVOT_MEDIAN"),
]
_PIVOTS = [
    ("OBJECT", "Object", "Turn about the active object's origin", "OBJECT_ORIGIN"),
    ("CURSOR", "3D Cursor", "Turn about the 3D cursor", "PIVOT_CURSOR"),
    ("CORNER", "Corner", "Turn about a corner of the block. Click one to choose it", "SNAP_VERTEX"),
]
_SHAPES = [(kind, kind.title(), f"Draw this shape: {kind.lower()}", shape.icon) for kind, shape in SHAPES.items()]


class SetoutOptions(bpy.types.PropertyGroup):
    local: _toggle("local", "Local", "Use the object's own axes for the handles, not the world's")
    snap_to_blocks: _toggle("snap_to_blocks", "Snap to Blocks", "Snap drags to the corner or face under the pointer")
    show_dimensions: _toggle("show_dimensions", "Dimensions", "Show the active block's overall size in the viewport")
    affect: _choice("affect", "Affect", _AFFECT)
    pivot: _choice("pivot", "Pivot", _PIVOTS)
    shape: _choice("shape", "Shape", _SHAPES)
    grid_step: StringProperty(
        name="Grid Step",
        description="The step that lengths snap to. [ and ] change it",
        get=lambda self: api.format_length(live.state.grid_step),
        set=lambda self, text: attempt(lambda: _set_grid_step(text)),
    )
    angle_step: FloatProperty(
        name="Angle Step",
        description="The step that Ctrl snaps a turn to",
        subtype="ANGLE",
        min=math.radians(0.01),
        max=math.pi,
        step=100,
        precision=2,
        get=lambda self: math.radians(live.state.options.angle_step),
        set=lambda self, value: _set("angle_step", round(math.degrees(value), 4)),
    )


CLASSES = (SetoutOptions,)


def attach() -> None:
    bpy.types.WindowManager.setout = PointerProperty(type=SetoutOptions)


def detach() -> None:
    del bpy.types.WindowManager.setout
