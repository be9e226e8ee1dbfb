"""The sidebar's panel for a storey's selected part, and its fields, as `window_manager.setout_part`."""

from collections.abc import Callable
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, PointerProperty, StringProperty

from ..host import buildings, storeys
from ..model import lengths
from ..model.solids.shapes.storey.parts import OUTLINES
from . import length_text, widgets
from .fields import attempt

_UNSET = {"height": "To Ceiling", "rise": "Next Floor"}
_stop_watching: list[Callable[[], None]] = []


def _set(name: str, value: Callable[[], object]) -> None:
    attempt(lambda: storeys.set_values(**{name: value()}), storeys.step_name())


def _text(name: str, about: str, shown: Callable[[Any], str], typed: Callable[[str], object]) -> Any:
    def get(self: object) -> str:
        value = storeys.values().get(name)
        return "" if value is None else shown(value)

    return StringProperty(
        name=name.title(), description=about, get=get, set=lambda self, text: _set(name, lambda: typed(text))
    )


def _length(name: str, about: str) -> Any:
    def typed(text: str) -> float | None:
        is_unset = not text.strip() and (name == "rise" or (name == "height" and storeys.title() in ("Wall", "Room")))
        return None if is_unset else length_text.typed(text, storeys.values().get(name))

    return _text(name, about, length_text.shown, typed)


def _whole(text: str) -> float:
    number = lengths.parse_number(text)
    return int(number) if number.is_integer() else number


def _flag(name: str, about: str) -> Any:
    return BoolProperty(
        name=name.title(),
        description=about,
        get=lambda self: bool(storeys.values().get(name)),
        set=lambda self, on: _set(name, lambda: on),
    )


class SetoutPart(bpy.types.PropertyGroup):
    room_name: _text("name", "The room's name", str, str)
    width: _length("width", "Clear. It grows about the middle")
    thickness: _length("thickness", "Between two junctions, about the wall's centre line")
    height: _length("height", "Clear, over the floor. Left empty, a wall or a room has the storey's")
    level: _length("level", "Raises or sinks the floor, with what stands on it. The ceiling stays")
    sill: _length("sill", "Over the floor. With none, it is a door")
    rise: _length("rise", "Left empty, stairs reach the floor above")
    railing: _flag("railing", "Put a railing round the well")
    spacing: _length("spacing", "From the middle of one to the middle of the next")
    count: _text("count", "How many there are in a row", str, _whole)
    floor: _flag("floor", "Whether the room has a floor slab")
    ceiling: _flag("ceiling", "Whether the room has a ceiling slab")
    outline: EnumProperty(
        name="Outline",
        items=[(each, each.title(), "") for each in OUTLINES],
        get=lambda self: OUTLINES.index(storeys.values().get("outline", OUTLINES[0])),
        set=lambda self, index: _set("outline", lambda: OUTLINES[index]),
    )


class SETOUT_PT_part(widgets.Sidebar, bpy.types.Panel):
    bl_label = ""

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return storeys.title() is not None

    def draw_header(self, context: bpy.types.Context) -> None:
        self.layout.label(text=storeys.heading(), translate=False)

    def draw(self, context: bpy.types.Context) -> None:
        layout, fields, values = self.layout.column(), context.window_manager.setout_part, storeys.values()
        if "name" in values:
            layout.prop(fields, "room_name", text="")
        column = layout.column(align=True)
        for name in ("width", "thickness", "height", "rise", "level", "sill", "outline", "count", "spacing"):
            if name in values and (name != "spacing" or values["count"] > 1):
                hint = {"placeholder": _UNSET[name]} if name in _UNSET else {}
                widgets.labelled(column, name.title()).prop(fields, name, text="", **hint)
        if "railing" in values:
            widgets.labelled(layout, "Risers").label(text=storeys.risers(), translate=False)
            widgets.flag(layout, fields, "railing")
        if "floor" in values:
            row = layout.row(align=True)
            for name in ("floor", "ceiling"):
                row.prop(fields, name)


CLASSES = (SetoutPart,)


def attach() -> None:
    bpy.types.WindowManager.setout_part = PointerProperty(type=SetoutPart)
    _stop_watching.append(buildings.watch())


def detach() -> None:
    _stop_watching.pop()()
    del bpy.types.WindowManager.setout_part
