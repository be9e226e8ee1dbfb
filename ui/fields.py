"""The sidebar's exact fields, as `window_manager.setout_fields`.

They are text, because a FloatProperty is float32 even with a getter and a setter. Blender pushes no undo step for a
window manager's property, so a field that changes the model pushes its own.
"""

import sys
from collections.abc import Callable, Sequence
from typing import Any

import bpy
from bpy.props import BoolProperty, IntProperty, PointerProperty, StringProperty

from .. import api
from ..host import history, inspection, live


def attempt(action: Callable[[], object], step: str | None = None) -> None:
    before = api.revision()
    try:
        action()
        live.field_message = ""
    except api.SetoutError as error:
        live.field_message = str(error)
    live.state.follow_scene()
    # While an operation is open, a move belongs to its preview and to the step of its Apply.
    if step and api.revision() != before and (step != "Move" or live.state.modeling is None):
        history.push_named(step)
    live.changed()


def _length(
    name: str, description: str, read: Callable[[], float | None], write: Callable[[float], object], step: str | None
) -> Any:
    def get(self: object) -> str:
        value = read()
        return "" if value is None else api.format_length(value)

    def set(self: object, text: str) -> None:
        # Tabbing through an empty field sets it too.
        if text or read() is not None:
            attempt(lambda: write(api.parse_length(text)), step)

    return StringProperty(name=name, description=description, get=get, set=set)


def _component(
    index: int,
    name: str,
    description: str,
    read: Callable[[], Sequence[float] | None],
    write: Callable[[tuple[float, ...]], object],
    step: str | None,
) -> Any:
    def read_one() -> float | None:
        values = read()
        return None if values is None else values[index]

    def write_one(value: float) -> None:
        values = read()
        if values is None:
            raise api.SetoutError(api.Reason.BAD_VALUE, f"There is nothing selected that has a {name}")
        write(tuple(value if each == index else old for each, old in enumerate(values)))

    return _length(name, description, read_one, write_one, step)


def _primary_position() -> Sequence[float] | None:
    primary = live.world.primary()
    return primary.shown.position if primary else None


def _shape_value(name: str) -> Any:
    primary = live.world.primary()
    return getattr(primary.block.shape, name, None) if primary and primary.block else None


def _edit_shape(**values: object) -> None:
    api.edit_shape(inspection.primary_object(), **values)


def _feature_value(name: str) -> Any:
    return getattr(live.state.modeling.feature, name, None) if live.state.modeling else None


def _change(**values: object) -> None:
    if live.state.modeling is None:
        raise api.SetoutError(api.Reason.PREVIEW_CLOSED, "No operation is open")
    # The operation's own panel shows why an amount is impossible.
    live.state.modeling.propose(**values)


def _position(index: int) -> Any:
    def write(xyz: Sequence[float]) -> None:
        api.set_position(inspection.primary_object(), xyz)

    return _component(index, "Position", "True coordinate, origin included", _primary_position, write, "Move")


def _size(index: int) -> Any:
    about = "Of the base shape. The features replay"
    return _component(index, "Size", about, lambda: _shape_value("size"), lambda xyz: _edit_shape(size=xyz), "Resize")


def _origin(index: int) -> Any:
    about = "The true coordinate of Blender's zero. Changing it moves no object's true position"
    return _component(index, "Origin", about, api.origin, api.set_origin, "Move Origin")


def _opening(value: str, index: int, name: str, description: str) -> Any:
    return _component(index, name, description, lambda: _feature_value(value), lambda uv: _change(**{value: uv}), None)


def _count(name: str, least: int, value: str) -> Any:
    """For the scene, where Blender pushes one step as a drag ends. The setter runs for every number on the way."""
    return IntProperty(
        name=name,
        options=set(),
        min=least,
        soft_max=64,
        get=lambda self: _shape_value(value) or least,
        set=lambda self, count: attempt(lambda: _edit_shape(**{value: count})),
    )


class SetoutFields(bpy.types.PropertyGroup):
    position_x: _position(0)
    position_y: _position(1)
    position_z: _position(2)
    size_x: _size(0)
    size_y: _size(1)
    size_z: _size(2)
    origin_x: _origin(0)
    origin_y: _origin(1)
    origin_z: _origin(2)
    crs: StringProperty(
        name="CRS",
        description="The name of the coordinate reference system, such as EPSG:25832. It goes into exports",
        get=lambda self: api.crs(),
        set=lambda self, name: attempt(lambda: api.set_crs(name), "Set CRS"),
    )

    amount: _length("Amount", "Not snapped", lambda: _feature_value("amount"), lambda to: _change(amount=to), None)
    width: _opening("size", 0, "Width", "Of the opening")
    height: _opening("size", 1, "Height", "Of the opening")
    offset_u: _opening("offset", 0, "From Left", "From the face's left edge, seen from outside")
    offset_v: _opening("offset", 1, "From Bottom", "From the face's lower edge")
    through: BoolProperty(
        name="Through",
        description="Cut to the first open space, however thick the wall becomes",
        get=lambda self: _feature_value("amount") is None or not live.state.modeling.placed,
        set=lambda self, on: attempt(lambda: _change(amount=None if on else -live.state.grid_step)),
    )
    keep_seam: BoolProperty(
        name="Keep Seam",
        description="Keep flush side faces apart",
        get=lambda self: bool(_feature_value("keep_seam")),
        set=lambda self, on: attempt(lambda: _change(keep_seam=on)),
    )
    segments: IntProperty(
        name="Segments",
        description="More than one rounds the edge",
        min=1,
        soft_max=12,
        get=lambda self: _feature_value("segments") or 1,
        set=lambda self, count: attempt(lambda: _change(segments=count)),
    )


CLASSES = (SetoutFields,)


def attach() -> None:
    # Blender 4.2 never releases this class, and as a Python module it crashes on exit if the class still leads to bpy.
    # Python empties the modules that are alive by then, so the class holds them all.
    root = __name__.removesuffix("ui.fields")
    SetoutFields.modules = [module for name, module in sys.modules.items() if name.startswith(root)]
    bpy.types.WindowManager.setout_fields = PointerProperty(type=SetoutFields)
    bpy.types.Scene.setout_steps = _count("Steps", 1, "steps")
    bpy.types.Scene.setout_segments = _count("Segments", 3, "segments")


def detach() -> None:
    del bpy.types.WindowManager.setout_fields, bpy.types.Scene.setout_steps, bpy.types.Scene.setout_segments
