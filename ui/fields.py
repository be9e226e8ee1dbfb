"""The sidebar's exact fields, as `window_manager.setout_fields`.

They are text, because a FloatProperty is float32 even with a getter and a setter. Blender pushes no undo step for a
window manager's property, so a field that changes the model pushes its own.
"""

import sys
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, islice
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, IntProperty, PointerProperty, StringProperty

from .. import api
from ..host import feature_rows, inspection, live, undo
from ..model import lengths
from ..model.solids import FEATURES, SHAPES, limits
from ..model.solids.parameters import Angle, Choice, Count, Declared, Flag, Length, Parameter
from . import length_text, shape_edits
from .origin import type_origin

# How many of a shape's points have fields at a time.
POINT_ROWS = 8


def attempt(action: Callable[[], object], step: str | None = None) -> None:
    # A script may have changed the object with no update since, and a field writes back the components that it read.
    live.world.invalidate()
    before = api.revision()
    try:
        live.field_message = ""
        action()
    except api.SetoutError as error:
        live.field_message = str(error)
    live.state.follow_scene()
    if step and api.revision() != before:
        if step == "Move" and live.state.operation:
            # It belongs to the preview, and to the step of its Apply.
            live.state.operation.has_typed = True
        else:
            undo.push_named(step)
    live.changed()


def _length(
    name: str, description: str, read: Callable[[], float | None], write: Callable[[float], object], step: str | None
) -> Any:
    def get(self: object) -> str:
        value = read()
        return "" if value is None else length_text.shown(value)

    def set(self: object, text: str) -> None:
        # Tabbing through an empty field sets it too.
        if text or read() is not None:
            attempt(lambda: write(length_text.typed(text, read())), step)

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
        return values[index] if values and index < len(values) else None

    def write_one(value: float) -> None:
        values = read()
        if values is None or index >= len(values):
            raise api.SetoutError(api.Reason.BAD_VALUE, f"There is nothing selected that has a {name}")
        write(tuple(value if each == index else old for each, old in enumerate(values)))

    return _length(name, description, read_one, write_one, step)


def _primary_position() -> Sequence[float] | None:
    primary = live.world.primary()
    return primary.shown.position if primary else None


def _shape_value(name: str) -> Any:
    return getattr(shape_edits.shape(), name, None)


def _feature_value(name: str) -> Any:
    return getattr(live.state.operation.feature, name, None) if live.state.operation else None


def _position(index: int) -> Any:
    def write(xyz: Sequence[float]) -> None:
        api.set_position(inspection.primary_object(), xyz)

    return _component(index, "Position", "True coordinate, origin included", _primary_position, write, "Move")


def _origin(index: int) -> Any:
    about = "The true coordinate of Blender's zero"
    return _component(index, "Origin", about, api.origin, type_origin, "Move Origin")


def _of_similar(name: str, description: str) -> Any:
    def write(value: float) -> None:
        if live.state.similar is None:
            raise api.SetoutError(api.Reason.BAD_VALUE, "No openings are selected")
        checked = limits.coordinate if name == "sill" else limits.length
        live.state.similar.edit(**{name: checked(value, f"The {name}")})

    def read() -> float | None:
        return live.state.similar.shared(name) if live.state.similar else None

    return _length(name.title(), description, read, write, "Edit Opening")


def first_point() -> int:
    """The page of points that has the selected one is shown."""
    return (live.state.point or 0) // POINT_ROWS * POINT_ROWS


def _choose_point(index: int) -> None:
    def choose() -> None:
        if count := sum(map(len, shape_edits.points())):
            live.state.choose_face(None)
            live.state.point = min(index, count - 1)

    attempt(choose)


def _point_fields(row: int) -> dict[str, Any]:
    def read() -> Sequence[float] | None:
        return next(islice(chain.from_iterable(shape_edits.points()), first_point() + row, None), None)

    def write(point: Sequence[float]) -> None:
        shape_edits.set_point(first_point() + row, point)

    fields = {
        f"point_{row}_{axis}": _component(index, "Point", "From the block's origin", read, write, "Edit Points")
        for index, axis in enumerate("xyz")
    }
    fields[f"point_{row}"] = BoolProperty(
        name="Point",
        description="Select this point",
        get=lambda self: live.state.point == first_point() + row,
        set=lambda self, _: _choose_point(first_point() + row),
    )
    return fields


def _declared(
    parameter: Parameter, read: Callable[[str], Any], write: Callable[..., object], step: str | None
) -> dict[str, Any]:
    """The fields of one parameter, by name."""
    name = parameter.name
    shared: dict[str, Any] = {"name": parameter.label, "description": parameter.about, "options": set()}

    def store(value: object) -> None:
        write(**{name: value})

    def set_plainly(self: object, value: object) -> None:
        attempt(lambda: store(value))

    match parameter:
        case Length(parts=()):
            length = {name: _length(parameter.label, parameter.about, lambda: read(name), store, step)}
            if parameter.unset:
                length[parameter.unset.lower()] = BoolProperty(
                    name=parameter.unset,
                    description="Cut to the first open space, however thick the wall becomes",
                    get=lambda self: read(name) is None or not getattr(live.state.operation, "placed", True),
                    set=lambda self, on: set_plainly(self, None if on else -live.state.grid_step),
                )
            return length
        case Length(parts=parts):
            return {
                field: _component(index, label, parameter.about, lambda: read(name), store, step)
                for index, (field, label) in enumerate(parts)
            }
        case Angle():
            return {
                name: StringProperty(
                    **shared,
                    get=lambda self: "" if read(name) is None else f"{read(name):.12g}°",
                    set=lambda self, text: attempt(lambda: store(lengths.parse_number(text)), step),
                )
            }
        case Count(least=least, most=most):
            shared |= {"min": least, "soft_max": min(most, 64)}
            return {name: IntProperty(**shared, get=lambda self: read(name) or least, set=set_plainly)}
        case Flag():
            return {name: BoolProperty(**shared, get=lambda self: bool(read(name)), set=set_plainly)}
        case Choice(options=options):
            return {
                name: EnumProperty(
                    **shared,
                    items=[(each, each.title(), "") for each in options],
                    get=lambda self: options.index(read(name) or options[0]),
                    set=lambda self, index: set_plainly(self, options[index]),
                )
            }
    return {}


def _of_kinds(kinds: Iterable[type[Declared]], *arguments: Any) -> dict[str, Any]:
    parameters = (parameter for kind in kinds for parameter in kind.editable())
    return {name: field for each in parameters for name, field in _declared(each, *arguments).items()}


_FEATURE_FIELDS = _of_kinds(FEATURES.values(), _feature_value, live.type_values, None)
_SHAPE_FIELDS = _of_kinds(SHAPES.values(), _shape_value, shape_edits.set_values, "Resize")
# A number that is dragged is set for every value on the way. On the scene, Blender pushes one step as the drag ends.
_ON_THE_SCENE = {
    f"setout_{name}": field for name, field in _SHAPE_FIELDS.items() if field.function is not StringProperty
}


class SetoutFields(bpy.types.PropertyGroup):
    position_x: _position(0)
    position_y: _position(1)
    position_z: _position(2)
    origin_x: _origin(0)
    origin_y: _origin(1)
    origin_z: _origin(2)
    similar_width: _of_similar("width", "Each grows about its centre")
    similar_height: _of_similar("height", "Each grows from its sill")
    similar_sill: _of_similar("sill", "Above the floor beside each. It is empty while they differ")
    crs: StringProperty(
        name="CRS",
        description="The name of the coordinate reference system, such as EPSG:25832. It goes into exports",
        get=lambda self: api.crs(),
        set=lambda self, name: attempt(lambda: api.set_crs(name), "Set CRS"),
    )
    feature_page: IntProperty(
        name="Page",
        description="Which of the features are listed. Opening one in the viewport turns to its page",
        min=1,
        get=lambda self: feature_rows.page() + 1,
        set=lambda self, page: feature_rows.turn_to(page - 1),
    )
    point_page: IntProperty(
        name="Page",
        description="Which of the points are listed. Selecting one in the viewport turns to its page",
        min=1,
        get=lambda self: first_point() // POINT_ROWS + 1,
        set=lambda self, page: _choose_point((page - 1) * POINT_ROWS),
    )


for _row in range(POINT_ROWS):
    SetoutFields.__annotations__ |= _point_fields(_row)
SetoutFields.__annotations__ |= _FEATURE_FIELDS | {
    name if name.startswith("size_") else f"shape_{name}": field
    for name, field in _SHAPE_FIELDS.items()
    if field.function is StringProperty
}

CLASSES = (SetoutFields,)


def attach() -> None:
    # Blender 4.2 never releases this class, and as a Python module it crashes on exit if the class still leads to bpy.
    # Python empties the modules that are alive by then, so the class holds them all.
    root = __name__.removesuffix("ui.fields")
    SetoutFields.modules = [module for name, module in sys.modules.items() if name.startswith(root)]
    bpy.types.WindowManager.setout_fields = PointerProperty(type=SetoutFields)
    for name, field in _ON_THE_SCENE.items():
        setattr(bpy.types.Scene, name, field)


def detach() -> None:
    del bpy.types.WindowManager.setout_fields
    for name in _ON_THE_SCENE:
        delattr(bpy.types.Scene, name)
