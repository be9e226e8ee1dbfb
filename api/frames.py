"""Positions, orientations and locks, for any object."""

import bpy
import numpy as np

from ..model import rotations
from ..model.commands import SetFrame
from ..model.frames import Frame, Placement, coordinates
from ..model.rotations import Quat
from ..model.solids.parameters import one_of
from ..model.vectors import AXIS_NAMES, ZERO, Vec3, Vector, finite_number, finite_vec3
from ..scene import store
from ..scene.edit import commands
from ..scene.store import locks
from ..scene.transform import placements
from .arguments import live_object


def position(obj: bpy.types.Object, space: str = "WORLD") -> Vec3:
    """The true position or, with `space="PARENT"`, the local translation."""
    obj = _readable(obj)
    return placements.shown(obj).position if _is_world(space) else placements.read(obj).frame.translation


def set_position(obj: bpy.types.Object, xyz: Vector, space: str = "WORLD") -> None:
    placement, target = _placement(obj), coordinates(xyz, "A position")
    _write(obj, placement.placed_at(target) if _is_world(space) else Frame(target, placement.frame.rotation))


def orientation(obj: bpy.types.Object, space: str = "WORLD") -> Quat:
    """A unit quaternion (w, x, y, z)."""
    obj = _readable(obj)
    return placements.shown(obj).orientation if _is_world(space) else placements.read(obj).frame.rotation


def set_orientation(obj: bpy.types.Object, wxyz: Vector, space: str = "WORLD") -> None:
    placement, target = _placement(obj), rotations.normalised(wxyz)
    _write(obj, placement.oriented(target) if _is_world(space) else Frame(placement.frame.translation, target))


def move(obj: bpy.types.Object, delta: Vector, space: str = "WORLD") -> None:
    """Moves by world lengths, along the world's axes or, with `space="LOCAL"`, the object's own."""
    placement, step = _placement(obj), coordinates(delta, "A move")
    _write(obj, placement.moved(placement.directions @ step if _is_local(space) else step))


def rotate(
    obj: bpy.types.Object, axis: str | Vector, degrees: float, space: str = "WORLD", pivot: Vector | None = None
) -> None:
    """Turns about "X", "Y", "Z" or a direction, through the object's origin or through `pivot`, a true position."""
    placement = _placement(obj)
    if isinstance(axis, str):
        axis = np.identity(3)[AXIS_NAMES.index(one_of(axis, tuple(AXIS_NAMES), "The axis"))]
    turn = rotations.about(finite_vec3(axis, "The axis"), finite_number(degrees, "The angle"))
    to_pivot = ZERO if pivot is None else placement.offset_to(Placement(Frame(coordinates(pivot, "The pivot"))))
    _write(obj, placement.turned_locally(turn, to_pivot) if _is_local(space) else placement.turned(turn, to_pivot))


def lock(obj: bpy.types.Object) -> None:
    commands.set_locked(live_object(obj), True)


def unlock(obj: bpy.types.Object) -> None:
    commands.set_locked(live_object(obj), False)


def is_locked(obj: bpy.types.Object) -> bool:
    return locks.is_locked(live_object(obj))


def _placement(obj: bpy.types.Object) -> Placement:
    return placements.read(_readable(obj))


def _readable(obj: bpy.types.Object) -> bpy.types.Object:
    obj = live_object(obj)
    # A script must not be given float32 for an answer without being told.
    store.object_record(obj)
    if placements.needs_evaluation(obj):
        bpy.context.view_layer.update()
    return obj


def _write(obj: bpy.types.Object, frame: Frame) -> None:
    commands.apply([(obj.original, SetFrame(frame))])


def _is_world(space: str) -> bool:
    return one_of(space, ("WORLD", "PARENT"), "The space") == "WORLD"


def _is_local(space: str) -> bool:
    return one_of(space, ("WORLD", "LOCAL"), "The space") == "LOCAL"
