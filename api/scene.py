"""What belongs to the current scene: its working origin, its units and its selection."""

from collections.abc import Callable
from dataclasses import dataclass

import bpy

from ..model import lengths
from ..model.errors import Reason, SetoutError
from ..model.frames import coordinates
from ..model.records import short_text
from ..model.vectors import Vec3, Vector, finite_number
from ..scene import store
from ..scene.origin import appended, origins, recentring
from ..scene.store import identity, units
from ..scene.sync import handlers, selection


@dataclass(frozen=True)
class Selection:
    objects: tuple[bpy.types.Object, ...]
    primary: bpy.types.Object | None


def origin() -> Vec3:
    """The true position of Blender's (0, 0, 0)."""
    return origins.of_scene(bpy.context.scene).position


def set_origin(xyz: Vector) -> None:
    """Re-centres the scene on a true position. No object's true position changes."""
    position = coordinates(xyz, "The origin")
    recentring.move_origin(_settled_scene(), position)


def place_scene(xyz: Vector) -> None:
    """Says which true position Blender's (0, 0, 0) stands for. Nothing moves on screen; every true position changes."""
    position = coordinates(xyz, "The origin")
    recentring.place_scene(_settled_scene(), position)


def crs() -> str:
    return origins.of_scene(bpy.context.scene).crs


def set_crs(name: str) -> None:
    """Names the coordinate reference system, such as "EPSG:25832". It is a label: nothing is reprojected."""
    name = short_text(name, "The CRS name").strip()
    recentring.set_crs(_settled_scene(), name)


def parse_length(text: str) -> float:
    """A length as people type it, in scene units. It evaluates no code."""
    return lengths.parse_length(text, units.of_scene(bpy.context.scene))


def format_length(value: float) -> str:
    """The shortest text, in the scene's unit, that `parse_length` reads back as the same double."""
    return lengths.format_length(finite_number(value, "A length"), units.of_scene(bpy.context.scene))


def revision() -> int:
    """A count that every real change through Setout raises. Blender's own edits and undo leave it as it is."""
    return store.revision()


def on_selection_changed(callback: Callable[[Selection], object]) -> Callable[[], None]:
    """Calls `callback(selection)` once after each change, whoever made it. Returns the function that unsubscribes.

    A script's own `select_set` is heard at the next view layer update.
    """
    if not callable(callback):
        raise SetoutError(Reason.BAD_VALUE, f"Expected a function, not {type(callback).__name__}")

    def listener(state: selection.Selected) -> None:
        found = (identity.find(uid) for uid in sorted(state.selected))
        primary = None if state.primary is None else identity.find(state.primary)
        callback(Selection(tuple(obj for obj in found if obj is not None), primary))

    handlers.install()
    selection.notice()
    return selection.changes.subscribe(listener)


def _settled_scene() -> bpy.types.Scene:
    """What a script has just appended, or BlenderGIS has just set, is dealt with under the origin that it met."""
    bpy.context.view_layer.update()
    appended.follow_gis(bpy.context.scene)
    return bpy.context.scene
